package console

import (
	"net/http"
	"testing"

	"github.com/feedwright/feedwright/internal/app/runner"
	languages "github.com/feedwright/feedwright/internal/kit/language"
	"github.com/feedwright/feedwright/internal/task"
)

func TestATasksPageExportsInTheReadersLanguage(t *testing.T) {
	s := setup(t)
	const tool = `@sellerfeeds-tool {"name":"price","inputSchema":{"type":"object"},"outputSchema":{"properties":{"price":{"title":"价格"}}}}`
	program, err := s.app.Scripts.Installed(t.Context(), s.install(userscript("Probe", "() => ({ data: { price: 5 } })", tool)))
	s.check(err)
	report, err := s.app.Runner.Run(t.Context(), runner.Request{Program: program, Source: task.Manual}, runner.Watcher{})
	s.check(err)
	page := "/tasks/" + report.TaskID
	s.get(page).is(http.StatusOK, page+"/export?format=xlsx")
	s.get(page+"/export?format=csv").is(http.StatusOK, "status,message,error,价格", "succeeded,,,5")
	s.get(page+"/export?format=csv", "Accept-Language", "zh-CN").is(http.StatusOK, "运行状态,运行消息,错误原因,价格", "成功,,,5")
}

func TestAChannelTakesTheLanguageOfWhoeverAddsIt(t *testing.T) {
	s := setup(t)
	s.get("/channels", "Accept-Language", "zh-CN").is(http.StatusOK, `lang="zh-CN" selected`)
	s.post("/channels", "name", "ops", "kind", "webhook", "url", s.url+"/hook", "language", "zh-CN").is(http.StatusOK)
	added, err := s.app.Channels.List(t.Context())
	s.check(err)
	expect(t, "the language", added[0].Language, languages.Chinese)
}
