package schema

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/width"
)

var (
	// typedNumber is a number as people type it: JSON's, and also +5, 007, .5 and 5.
	typedNumber = regexp.MustCompile(`^(?:\+|(-))?0*(\d*)(?:(\.\d+)|\.)?([eE][-+]?\d+)?$`)
	// amount has a sign before or after its currency, and commas only between groups of three digits.
	amount = regexp.MustCompile(`^([-+]?)(?:(?:[¥$€£]|RMB|CNY)\pZ*)?(-?)([1-9]\d{0,2}(?:,\d{3})+|\d+)(\.\d+)?\pZ*元?$`)
)

// spellNumber returns a typed number as JSON, or "". It moves digits and computes nothing, so none is lost.
func spellNumber(text string) string {
	if isPlainNumber(text) {
		return text
	}
	text = strings.Replace(width.Fold.String(text), "−", "-", 1)
	if m := amount.FindStringSubmatch(text); m != nil {
		text = m[1] + m[2] + strings.ReplaceAll(m[3], ",", "") + m[4]
	}
	mantissa, _, _ := strings.Cut(strings.ToLower(text), "e")
	if m := typedNumber.FindStringSubmatch(text); m != nil && strings.ContainsAny(mantissa, "0123456789") {
		return m[1] + cmp.Or(m[2], "0") + m[3] + m[4]
	}
	return ""
}

// isPlainNumber finds the usual cell, such as 12 or 0.5, without the cost of a pattern.
func isPlainNumber(text string) bool {
	isDigits := func(part string) bool { return part != "" && strings.Trim(part, "0123456789") == "" }
	whole, fraction, hasFraction := strings.Cut(text, ".")
	return isDigits(whole) && (whole == "0" || whole[0] != '0') && (!hasFraction || isDigits(fraction))
}

// hundredth moves the point of a JSON number two places to the left. It returns "" for one with an exponent, or for none.
func hundredth(number string) string {
	if number == "" || strings.ContainsAny(number, "eE") {
		return ""
	}
	digits := strings.TrimPrefix(number, "-")
	sign := number[:len(number)-len(digits)]
	whole, fraction, _ := strings.Cut("00"+digits, ".")
	point := len(whole) - 2
	return spellNumber(sign + whole[:point] + "." + strings.TrimRight(whole[point:]+fraction, "0"))
}

func (s Shape) goesUpToHundred() bool {
	return slices.ContainsFunc(s.parts, func(p part) bool {
		return p.written.Get("maximum").Text() == "100" || p.written.Get("exclusiveMaximum").Text() == "100"
	})
}
