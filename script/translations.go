package script

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Localized returns the name and description for a locale such as zh-CN: those given for it,
// or for its language, or else the plain ones.
func (s *Script) Localized(locale string) (name, description string) {
	return cmp.Or(forLocale(s.names, locale), s.Name), cmp.Or(forLocale(s.descriptions, locale), s.Description)
}

// Labels maps the titles, descriptions and choices of the script's tools and templates to their
// translations for a locale. They come from lines such as
//
//	// @feedwright-labels:zh-CN {"Keyword":"关键词"}
//
// These stand outside the schemas, so that the extension and MCP clients meet no unknown keyword.
func (s *Script) Labels(locale string) map[string]string {
	return maps.Clone(forLocale(s.labels, locale))
}

// Translations returns what [Script.Labels] gives for text in each locale that has it.
func (s *Script) Translations(text string) (all []string) {
	for _, locale := range slices.Sorted(maps.Keys(s.labels)) {
		if translated := s.labels[locale][text]; translated != "" {
			all = append(all, translated)
		}
	}
	return all
}

func (p *parser) addLabels(d directive, locale string) {
	var given map[string]string
	if err := json.Unmarshal([]byte(d.value), &given); err != nil || locale == "" {
		p.warnf(d.line, "@%s has no effect: write a locale and one line of JSON, as in %s", d.key, `@feedwright-labels:zh-CN {"Keyword":"关键词"}`)
		return
	}
	if p.labels[locale] == nil {
		p.labels[locale] = map[string]string{}
	}
	maps.Copy(p.labels[locale], given)
}

func foldLocale(locale string) string {
	return strings.ToLower(strings.ReplaceAll(locale, "_", "-"))
}

func forLocale[T string | map[string]string](byLocale map[string]T, locale string) (found T) {
	locale = foldLocale(locale)
	language, _, _ := strings.Cut(locale, "-")
	for _, candidate := range append([]string{locale, language}, slices.Sorted(maps.Keys(byLocale))...) {
		if len(byLocale[candidate]) > 0 && strings.HasPrefix(candidate+"-", language+"-") {
			return byLocale[candidate]
		}
	}
	return found
}
