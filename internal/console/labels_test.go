package console

import (
	"io/fs"
	"net/http"
	"strings"
	"testing"
	"unicode"

	"github.com/feedwright/feedwright/examples"
	"github.com/feedwright/feedwright/script"
)

func TestAScriptsLabelsAreInTheReadersLanguage(t *testing.T) {
	s := setup(t)
	source := userscript("Orders", "() => 1",
		`@sellerfeeds-tool {"name":"orders","title":"List orders","inputSchema":{"properties":{"state":{"title":"Order state","description":"Which ones.","enum":["open"]}}}}`,
		`@sellerfeeds-variable {"title":"My shop","schema":{"required":["id"],"properties":{"id":{"title":"Shop number"}}}}`,
		`@feedwright-labels:zh-CN {"List orders":"列出订单","Order state":"<订单状态>","open":"未完成"}`,
		`@feedwright-labels:zh-CN {"Which ones.":`,
		`@feedwright-labels:ja {"Order state":"注文状況"}`,
		`@feedwright-labels:zh-cn {"My shop":"我的店","Shop number":"店铺编号"}`,
	) + `// @feedwright-labels:zh-CN {"List orders":"正文"}`
	s.post("/preferences", "language", "zh-CN")
	s.post("/scripts/new", "source", source).is(http.StatusOK, "<strong>列出订单")
	id := s.install(source)
	page, template := "/scripts/"+id, "/presets/edit?script="+id+"&template=0"

	s.get(page).is(http.StatusOK, "<strong>列出订单", "配置模板：我的店")
	s.get(page+"/run").is(http.StatusOK, "<h1>列出订单", "<span data-label>&lt;订单状态&gt;", `value="&#34;open&#34;" >未完成`, "Which ones.")
	s.post(page+"/run/input", "typed", "{}").is(http.StatusOK, "<span data-label>&lt;订单状态&gt;")
	s.get("/presets").is(http.StatusOK, "配置模板：我的店")
	s.get(template).is(http.StatusOK, `value="我的店"`, "<span data-label>店铺编号")
	s.post(template, "typed", "{}", "new-name", "shop").is(http.StatusUnprocessableEntity, "请填写 店铺编号")

	s.post("/preferences", "language", "en")
	s.get(page+"/run").is(http.StatusOK, "<h1>List orders", "<span data-label>Order state").lacks("订单")
}

func TestEveryExampleIsCompleteInChinese(t *testing.T) {
	t.Parallel()
	names, _ := fs.Glob(examples.FS, "*.user.js")
	if len(names) == 0 {
		t.Fatal("found no examples")
	}
	for _, name := range names {
		source, _ := examples.FS.ReadFile(name)
		s, err := script.Parse(source)
		if err != nil {
			t.Fatal(err)
		}
		chinese := s.Labels("zh-CN")
		title, about := s.Localized("zh-CN")
		texts := []string{title, about}
		add := func(title, description string, fields []script.Field) {
			for _, f := range append(fields, script.Field{Title: title, Description: description}) {
				texts = append(texts, chinese[f.Title], chinese[f.Description])
			}
		}
		for _, tool := range s.Tools {
			add(tool.Title, tool.Description, tool.Fields())
		}
		for _, template := range s.Templates {
			add(template.Title, template.Description, template.Fields())
		}
		for _, text := range texts {
			if !strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
				t.Errorf("%s lacks a Chinese title or description: it has %q", name, texts)
				break
			}
		}
	}
}
