package redact

import (
	"slices"
	"strings"
	"unicode"
)

var (
	// secretWords count only as whole words, since "monkey" and "author" hold them too.
	secretWords = strings.Fields("key auth oauth jwt bearer otp totp pw psw creds")
	// secretEndings count at the end of a word, as in "accesstoken", and in the plural.
	secretEndings = strings.Fields(`token secret password passwd pwd passphrase passcode cookie credential authorization authorisation
		apikey appkey accesskey secretkey privatekey signkey signingkey sessionkey authkey licensekey encryptkey encryptionkey
		clientkey masterkey aeskey sshkey accesskeyid secretid authcode sessionid sessid`)
	// Chinese has no spaces between words, so these count anywhere.
	secretChinese = strings.Fields("密码 密碼 口令 密钥 秘钥 密匙 密鑰 金鑰 私钥 私鑰 令牌 權杖 授权码 授權碼 凭据 访问凭证 登录凭证")
	// tokenCounts are the names under which language models count their text.
	tokenCounts = strings.Fields("maxtokens totaltokens inputtokens outputtokens prompttokens completiontokens")
)

// IsSecretName reports whether name says that its value is a secret: apiKey, apikey, access_token,
// Authorization, pwd and 密码 do; keyword and author do not.
func IsSecretName(name string) bool {
	if slices.ContainsFunc(secretChinese, func(word string) bool { return strings.Contains(name, word) }) {
		return true
	}
	words, previous := wordsOf(name), ""
	for _, word := range words {
		pair := previous + word
		if slices.Contains(secretWords, word) || hasSecretEnding(pair) && !slices.Contains(tokenCounts, pair) {
			return true
		}
		previous = word
	}
	return len(words) > 0 && previous == "pass" // smtp_pass, and not passRate
}

func hasSecretEnding(word string) bool {
	word = strings.TrimSuffix(word, "s")
	return slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(word, ending) })
}

// wordsOf splits a name into words in lower case.
func wordsOf(name string) (words []string) {
	letters := []rune(name)
	start := 0
	for i := 0; i <= len(letters); i++ {
		separator := i == len(letters) || !unicode.IsUpper(letters[i]) && !unicode.IsLower(letters[i])
		if !separator && !startsWord(letters, i) {
			continue
		}
		if i > start {
			words = append(words, strings.ToLower(string(letters[start:i])))
		}
		start = i
		if separator {
			start++
		}
	}
	return words
}

// startsWord finds the K of both apiKey and APIKey.
func startsWord(letters []rune, i int) bool {
	return i > 0 && unicode.IsUpper(letters[i]) &&
		(unicode.IsLower(letters[i-1]) || i+1 < len(letters) && unicode.IsLower(letters[i+1]))
}
