// Package language names the languages in which Feedwright writes for people.
package language

import (
	"cmp"
	"os"
	"strings"

	tags "golang.org/x/text/language"
)

// Language is a tag. The zero value means that nobody has chosen one, and reads as English.
type Language string

// The languages that there are.
const (
	English Language = "en"
	Chinese Language = "zh-CN"
)

// Match returns the first language that there is in lists such as an Accept-Language header, or "".
func Match(lists ...string) Language {
	for _, list := range lists {
		wanted, _, _ := tags.ParseAcceptLanguage(strings.ReplaceAll(list, "_", "-"))
		for _, tag := range wanted {
			switch base, _ := tag.Base(); base.String() {
			case "zh":
				return Chinese
			case "en":
				return English
			}
		}
	}
	return ""
}

// OfUser is the language of whoever runs this process: that of the locale variables, or else the system's.
func OfUser() Language {
	locale, _, _ := strings.Cut(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG")), ".")
	return cmp.Or(Match(locale), Match(systemLanguages()...), English)
}
