package script

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// CompareVersions returns -1, 0 or +1 as a is lower than, equal to or higher than b.
// It orders any text as userscript managers do: 1.10 > 1.9, 1.0 = 1.0.0 and 1.0.0-beta < 1.0.0.
func CompareVersions(a, b string) int {
	releaseA, previewA := splitVersion(a)
	releaseB, previewB := splitVersion(b)
	return cmp.Or(
		compareParts(releaseA, releaseB, func(a, b string) int { return compareNumbers(leadingDigits(a), leadingDigits(b)) }),
		comparePreviews(previewA, previewB),
		// Managers stop here, but 1.0b is plainly meant to follow 1.0a.
		compareParts(releaseA, releaseB, func(a, b string) int { return comparePreviews(letters(a), letters(b)) }),
	)
}

func splitVersion(version string) (release []string, preview string) {
	version, preview, _ = strings.Cut(strings.TrimLeft(strings.TrimSpace(version), "vV"), "-")
	preview, _, _ = strings.Cut(preview, "+")
	return strings.Split(version, "."), preview
}

// compareParts takes a missing part for an empty one.
func compareParts(a, b []string, compare func(a, b string) int) int {
	size := max(len(a), len(b))
	pad := func(parts []string) []string { return slices.Concat(parts, make([]string, size-len(parts))) }
	return slices.CompareFunc(pad(a), pad(b), compare)
}

func leadingDigits(part string) string {
	return part[:len(part)-len(strings.TrimLeft(part, "0123456789"))]
}

// letters returns what follows a part's number, without +build.
func letters(part string) string {
	rest, _, _ := strings.Cut(part[len(leadingDigits(part)):], "+")
	return rest
}

// compareNumbers compares digits of any length.
func compareNumbers(a, b string) int {
	a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
	return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
}

var previewWord = regexp.MustCompile(`\d+|[^\d.]+`)

// comparePreviews puts beta2 before beta10, numbers before words, and no preview last.
func comparePreviews(a, b string) int {
	if a == "" || b == "" {
		return cmp.Compare(len(b), len(a))
	}
	return slices.CompareFunc(previewWord.FindAllString(a, -1), previewWord.FindAllString(b, -1), func(a, b string) int {
		switch numberA, numberB := leadingDigits(a) != "", leadingDigits(b) != ""; {
		case numberA && numberB:
			return compareNumbers(a, b)
		case numberA:
			return -1
		case numberB:
			return +1
		default:
			return strings.Compare(a, b)
		}
	})
}
