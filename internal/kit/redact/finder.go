package redact

import (
	"iter"
	"slices"
	"strings"
)

const maxAnchor = 32

// finder searches for any number of words in one pass: a list of {key, value} pairs makes
// thousands of secrets. No word is shorter than minSearchLength.
type finder struct {
	// A word is filed under its anchor, which is its first maxAnchor bytes or the whole of it.
	byAnchor map[string][]string
	// anchorSizes is by the first minSearchLength bytes.
	anchorSizes map[string][]int
}

func newFinder() *finder {
	return &finder{byAnchor: map[string][]string{}, anchorSizes: map[string][]int{}}
}

func (f *finder) add(word string) {
	start, anchor := word[:minSearchLength], word[:min(len(word), maxAnchor)]
	f.byAnchor[anchor] = append(f.byAnchor[anchor], word)
	if !slices.Contains(f.anchorSizes[start], len(anchor)) {
		f.anchorSizes[start] = append(f.anchorSizes[start], len(anchor))
	}
}

// find yields the start and end of each word in text, from the left. A word may overlap others, but not itself.
func (f *finder) find(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		ends := map[*string]int{}
		for i := 0; i+minSearchLength <= len(text) && len(f.byAnchor) > 0; i++ {
			for _, size := range f.anchorSizes[text[i:i+minSearchLength]] {
				words := f.byAnchor[text[i:min(i+size, len(text))]]
				for w, word := range words {
					if i < ends[&words[w]] || !strings.HasPrefix(text[i:], word) {
						continue
					}
					if ends[&words[w]] = i + len(word); !yield(i, i+len(word)) {
						return
					}
				}
			}
		}
	}
}
