package script

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"
)

// A Require is a library that runs before the script.
type Require struct {
	Location string // an address or a path, without its #hash
	SHA256   []byte // nil if the script pins none
	Line     int
}

func (p *parser) addRequire(d directive) {
	location, hashes, _ := strings.Cut(d.value, "#")
	if location == "" {
		p.warnf(d.line, "@require names no library: give an https:// address or a path, or remove the line")
		return
	}
	if scheme, _, ok := strings.Cut(location, "://"); ok && !strings.EqualFold(scheme, "https") {
		p.warnf(d.line, "@require cannot load from %s://: give an https:// address, or a path beside the script", scheme)
	}
	library := Require{Location: location, Line: d.line}
	// Managers allow a list, as in #md5=…,sha256=…, and the sha256-… of integrity attributes.
	for hash := range strings.FieldsFuncSeq(hashes, func(r rune) bool { return r == ',' || r == ';' }) {
		i := strings.IndexAny(hash, "=-")
		if i < 0 || !strings.EqualFold(hash[:i], "sha256") {
			continue
		}
		if library.SHA256 = decodeDigest(hash[i+1:]); library.SHA256 == nil {
			p.failf(d.line, "@require has a malformed hash: after #sha256= write 64 hexadecimal digits, or their base64")
			return
		}
	}
	if hashes != "" && library.SHA256 == nil {
		p.warnf(d.line, "@require has a hash that is not checked: pin the library with #sha256=")
	}
	p.Requires = append(p.Requires, library)
}

func decodeDigest(text string) []byte {
	digest, err := decodeBase64([]byte(text))
	if len(text) == hex.EncodedLen(sha256.Size) {
		digest, err = hex.DecodeString(text)
	}
	if err != nil || len(digest) != sha256.Size {
		return nil
	}
	return digest
}

// decodeBase64 takes either alphabet, with or without padding. It overwrites text with what that stands for.
func decodeBase64(text []byte) ([]byte, error) {
	text = slices.DeleteFunc(bytes.TrimRight(text, "=\r\n"), func(c byte) bool { return c == '\r' || c == '\n' })
	for i, c := range text {
		switch c {
		case '-':
			text[i] = '+'
		case '_':
			text[i] = '/'
		}
	}
	var block [768]byte
	decoded := text[:0]
	for encoded := range slices.Chunk(text, base64.RawStdEncoding.EncodedLen(len(block))) {
		n, err := base64.RawStdEncoding.Decode(block[:], encoded)
		if err != nil {
			return nil, err
		}
		decoded = append(decoded, block[:n]...)
	}
	return decoded, nil
}
