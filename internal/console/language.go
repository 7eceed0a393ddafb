package console

import (
	"fmt"
	"html/template"
	"net/http"
	"sync"
	"time"

	"go.yaml.in/yaml/v3"

	languages "github.com/feedwright/feedwright/internal/kit/language"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/translate"
)

// The cookies that hold a person's preferences. The page's script sets the zone.
const (
	languageCookie = "feedwright_language"
	themeCookie    = "feedwright_theme"
	zoneCookie     = "feedwright_zone"
)

// language is the console in one language. Its own texts are written in English, as the argument of t,
// and zh.yaml has their Chinese. What the layers below say goes through explain.
type language struct {
	tag       string
	texts     map[string]string
	explain   func(message string) string
	templates *template.Template
}

// Each is made at its first use, so that a command or an idle server pays nothing.
var (
	english = sync.OnceValue(func() *language {
		return newLanguage("en", nil, func(message string) string { return message })
	})
	chinese = sync.OnceValue(func() *language {
		var texts map[string]string
		catalog, _ := files.ReadFile("zh.yaml")
		_ = yaml.Unmarshal(catalog, &texts) // a test holds it complete
		return newLanguage("zh-CN", texts, translate.Chinese)
	})
)

func newLanguage(tag string, texts map[string]string, explain func(string) string) *language {
	l := &language{tag: tag, texts: texts, explain: explain}
	l.templates = template.Must(template.New("").Funcs(l.functions()).ParseFS(files, "templates/*.html"))
	return l
}

// languageOf follows the person's choice, and else the browser's first that there is.
func languageOf(r *http.Request) *language {
	if languages.Match(cookieValue(r, languageCookie), r.Header.Get("Accept-Language")) == languages.Chinese {
		return chinese()
	}
	return english()
}

// t translates one of the console's texts, and fills it in.
func (l *language) t(text string, args ...any) string {
	if translated, ok := l.texts[text]; ok {
		text = translated
	}
	if len(args) == 0 {
		return text
	}
	return fmt.Sprintf(text, args...)
}

// word puts a value of the program, such as the "status" "queued", in words.
func (l *language) word(kind string, value any) string {
	if text, ok := words[kind][fmt.Sprint(value)]; ok {
		return l.t(text)
	}
	return fmt.Sprint(value)
}

// zone is the browser's time zone, or else this machine's.
func (r *request) zone() *time.Location {
	name := cookieValue(r.Request, zoneCookie)
	if zone, err := time.LoadLocation(name); err == nil && name != "" {
		return zone
	}
	return time.Local
}

func setPreferences(r *request) error {
	const year = 365 * 24 * time.Hour
	if err := r.ParseForm(); err != nil {
		return refusal.Mark(err)
	}
	for field, cookie := range map[string]string{"language": languageCookie, "theme": themeCookie} {
		if r.checked(field) {
			r.setCookie(cookie, r.text(field), year)
		}
	}
	return r.goTo(local(r.text("next")))
}
