package script

import (
	"errors"
	"strconv"
	"strings"

	"github.com/feedwright/feedwright/script/internal/urlpattern"
)

const (
	keyMode     = "sellerfeeds-execution-mode"
	keyEntryURL = "sellerfeeds-entry-url"
	keyTool     = "sellerfeeds-tool"
	keyVariable = "sellerfeeds-variable"
	keyAccept   = "feedwright-accept"
	keyLabels   = "feedwright-labels"
	keyDialogs  = "feedwright-dialogs"
)

func (p *parser) apply(d directive) {
	switch d.key {
	case "name":
		p.Name = p.single(d)
	case "namespace":
		p.Namespace = p.single(d)
	case "version":
		p.Version = p.single(d)
	case "description":
		p.Description = p.single(d)
	case "updateURL":
		p.UpdateURL = p.updateAddress(d)
	case "downloadURL":
		p.DownloadURL = p.updateAddress(d)
	case keyEntryURL:
		p.EntryURL = p.single(d)
	case keyMode:
		p.setMode(d)
	case "run-at":
		p.setRunAt(d)
	case "inject-into":
		p.setWorld(d)
	case "grant":
		p.addGrant(d)
	case "match":
		p.addPattern(d, urlpattern.ParseMatch, &p.Matches, &p.scope.matches)
	case "include":
		p.addPattern(d, urlpattern.ParseInclude, &p.Includes, &p.scope.includes)
	case "exclude":
		p.addPattern(d, urlpattern.ParseExclude, &p.Excludes, &p.scope.excludes)
	case "exclude-match":
		p.addPattern(d, urlpattern.ParseMatch, &p.Excludes, &p.scope.excludes)
	case "connect":
		p.addConnect(d)
	case "require":
		p.addRequire(d)
	case keyTool:
		p.addTool(d)
	case keyVariable:
		p.addTemplate(d)
	case keyAccept:
		p.addAccepted(d)
	case keyDialogs:
		p.setDialogs(d)
	default:
		p.applyOther(d)
	}
}

func (p *parser) applyOther(d directive) {
	switch key, locale, _ := strings.Cut(d.key, ":"); {
	case key == "name":
		p.names[foldLocale(locale)] = p.single(d)
	case key == "description":
		p.descriptions[foldLocale(locale)] = p.single(d)
	case key == keyLabels:
		p.addLabels(d, foldLocale(locale))
	case strings.HasPrefix(strings.ToLower(key), "sellerfeeds"):
		p.warnf(d.line, "@%s is unknown and has no effect: use @%s, @%s, @%s or @%s", d.key, keyMode, keyEntryURL, keyTool, keyVariable)
	case strings.HasPrefix(strings.ToLower(key), "feedwright"):
		p.warnf(d.line, "@%s is unknown and has no effect: use @%s or @%s", d.key, keyAccept, keyDialogs)
	}
}

// single returns the value of a key that takes only one: the first that was given.
func (p *parser) single(d directive) string {
	first := p.first[d.key]
	if first.value == "" {
		p.first[d.key] = d
		return d.value
	}
	if d.value != first.value {
		p.warnf(d.line, "@%s is already set on line %d, which wins: remove one of the two", d.key, first.line)
	}
	return first.value
}

func (p *parser) updateAddress(d directive) string {
	address := p.single(d)
	if u, _ := urlpattern.ParseURL(address); u.Scheme != "https" && address != "none" {
		p.warnf(d.line, "@%s cannot be used for updates: give an https:// address", d.key)
	}
	return address
}

func (p *parser) setMode(d directive) {
	switch mode := Mode(p.single(d)); mode {
	case ModePage, ModeOffscreen, ModeDriver:
		p.Mode = mode
	default:
		p.failf(d.line, "@%s %q is unknown: use page, offscreen or driver", d.key, mode)
	}
}

func (p *parser) addAccepted(d directive) {
	p.first[keyAccept] = d
	words := strings.Fields(strings.NewReplacer(",", " ", "，", " ").Replace(d.value))
	if len(words) == 0 {
		p.warnf(d.line, "@%s names nothing: list HTTP statuses, such as 404 410, or login", d.key)
	}
	for _, word := range words {
		status, err := strconv.Atoi(word)
		switch {
		case strings.EqualFold(word, "login"):
			p.AcceptsLogin = true
		case err == nil && status >= 100 && status <= 999:
			p.AcceptedStatuses = append(p.AcceptedStatuses, status)
		default:
			p.failf(d.line, "@%s %q is unknown: list HTTP statuses, such as 404 410, or login", d.key, word)
		}
	}
}

func (p *parser) setDialogs(d directive) {
	switch answer := Answer(strings.ToLower(p.single(d))); answer {
	case AnswerAccept, AnswerDismiss:
		p.Dialogs = answer
	default:
		p.failf(d.line, "@%s %q is unknown: use accept or dismiss", d.key, answer)
	}
}

func (p *parser) setRunAt(d directive) {
	switch moment := RunAt(p.single(d)); moment {
	case DocumentStart, DocumentBody, DocumentEnd, DocumentIdle:
		p.RunAt = moment
	default:
		p.warnf(d.line, "@run-at %q is unknown, so the script runs at %s: use that, %s, %s or %s",
			moment, DocumentIdle, DocumentStart, DocumentBody, DocumentEnd)
	}
}

func (p *parser) setWorld(d directive) {
	switch world := p.single(d); world {
	case "page":
		p.enterMainWorld(d)
	case "content", "auto":
	default:
		p.warnf(d.line, "@inject-into %q is unknown and has no effect: use page or content", world)
	}
}

func (p *parser) enterMainWorld(d directive) {
	if !p.MainWorld {
		p.MainWorld, p.mainWorldLine = true, d.line
	}
}

func (p *parser) addPattern(d directive, parse func(string) (urlpattern.Pattern, error), written *[]string, parsed *[]urlpattern.Pattern) {
	pattern, err := parse(d.value)
	if err != nil {
		if d.key == "match" || d.key == "include" {
			p.badSites = append(p.badSites, len(p.Problems))
		}
		p.dropPattern(d, err)
		return
	}
	if site, ok := pattern.Site(); ok {
		p.checkSuffix(d, site)
	}
	*written, *parsed = append(*written, d.value), append(*parsed, pattern)
}

func (p *parser) addConnect(d directive) {
	if d.value == "self" {
		p.scope.connectsSelf = true
	} else {
		site, err := urlpattern.ParseConnect(d.value)
		if err != nil {
			p.dropPattern(d, err)
			return
		}
		p.checkSuffix(d, site)
		p.scope.connects = append(p.scope.connects, site)
	}
	p.Connects = append(p.Connects, d.value)
}

// checkSuffix warns of the .tld that some userscript managers read as any public suffix. Read so, it
// would hand the script's variables and requests to whoever registers the name under another suffix.
func (p *parser) checkSuffix(d directive, site urlpattern.Site) {
	if site.EndsInTLD() {
		p.warnf(d.line, "@%s %s covers no real site, since .tld stands for other endings only in @include and @exclude: "+
			"write a line for each ending, such as .com and .co.jp", d.key, d.value)
	}
}

func (p *parser) dropPattern(d directive, err error) {
	if errors.Is(err, urlpattern.ErrNotHTTP) {
		p.warnf(d.line, "@%s %s covers nothing, since only web pages are opened: name an http or https site", d.key, d.value)
		return
	}
	p.warnf(d.line, "@%s %s is not a valid pattern: %v", d.key, d.value, err)
}
