package schema

import (
	"encoding/json"
	"math/big"
	"strings"
	"testing"
	"time"
	"unicode"

	"golang.org/x/text/width"
)

// FuzzTypedNumbers checks that a cell's number keeps its value, whatever stands around its digits.
func FuzzTypedNumbers(f *testing.F) {
	for _, seed := range []string{"12", "-¥1,200.50", "RMB -007元", "１２．５", "+.5", "5.", "−1e3", "0.05"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		number := spellNumber(text)
		if number == "" {
			return
		}
		if !json.Valid([]byte(number)) || spellNumber(number) != number {
			t.Fatalf("%q became %q", text, number)
		}
		if strings.ContainsAny(number, "eE") { // a large exponent would take for ever to compare
			return
		}
		bare := strings.Map(func(r rune) rune {
			if r == '−' {
				return '-'
			} else if unicode.IsDigit(r) || r == '-' || r == '.' {
				return r
			}
			return -1
		}, width.Fold.String(text))
		got, _ := new(big.Rat).SetString(number)
		if want, ok := new(big.Rat).SetString(bare); !ok || got.Cmp(want) != 0 {
			t.Fatalf("%q became %q", text, number)
		}
		if part, ok := new(big.Rat).SetString(hundredth(number)); !ok || part.Mul(part, big.NewRat(100, 1)).Cmp(got) != 0 {
			t.Errorf("%s%% became %q", number, hundredth(number))
		}
	})
}

// FuzzTypedDates checks that a day is either left for validation, or becomes a real date with the year and day that were typed.
func FuzzTypedDates(f *testing.F) {
	for _, seed := range []string{"2026/1/31 0:00", "２０２６年1月2号", "20260131", "Jan 2, 2026", "1/2/2026", "2026.1.2 9:30 +08"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if day, err := spellDay(text); err == nil && day != text {
			date, err := time.Parse(time.DateOnly, day)
			if typed := width.Fold.String(text); err != nil || !strings.Contains(typed, date.Format("2006")) || !strings.Contains(typed, date.Format("2")) {
				t.Errorf("%q became %q", text, day)
			}
		}
		if moment, err := spellDateTime(text); err == nil {
			if _, err := time.Parse(time.RFC3339, moment); err != nil {
				return // validation refuses it
			}
			if again, err := spellDateTime(moment); err != nil || again != moment {
				t.Errorf("%q became %q, and then %q, %v", text, moment, again, err)
			}
		}
	})
}
