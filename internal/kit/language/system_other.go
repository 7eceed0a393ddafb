//go:build !windows

package language

// systemLanguages is empty, since the locale variables say it all.
func systemLanguages() []string { return nil }
