package console

import "cmp"

// labels are a script's translations for the reader's language: see [script.Script.Labels].
type labels map[string]string

// Of returns the translation of text, or else text.
func (l labels) Of(text string) string { return cmp.Or(l[text], text) }
