package console

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/app/channels"
)

// dealScript reads a product's price, or that of the deal, which falls with each visit.
const dealScript = `// ==UserScript==
// @name 查价
// @match http://shop.feedwright.test/*
// @sellerfeeds-execution-mode offscreen
// @sellerfeeds-tool {"name":"price","inputSchema":{"type":"object","properties":{"page":{"type":"string","title":"页面"},"pin":{"type":"string","format":"password"}},"required":["page"]}}
// ==/UserScript==
SellerFeeds.onTask(async ({ input }) => {
  if (input.pin !== 'hunter22') throw new Error('the pin was lost');
  const text = await (await SellerFeeds.fetch('http://shop.feedwright.test/' + input.page + '?' + Math.random())).text();
  return { data: { price: Number(text.match(/class="price">¥([\d.]+)/)[1]), seen: Date.now() } };
});
`

// TestTheDailyJobInChinese schedules a sheet, hears only of the price that changed, and replaces the sheet.
func TestTheDailyJobInChinese(t *testing.T) {
	s := setup(t)
	s.work()
	messages := make(chan string, 100)
	bot := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		messages <- string(body)
		io.WriteString(w, `{"code":0}`)
	}))
	t.Cleanup(bot.Close)
	nextMessage := func() string {
		s.eventually("the chat message", func() bool { return len(messages) > 0 })
		return <-messages
	}
	p := s.signedIn()
	p.page.MustSetExtraHeaders("Accept-Language", "zh-CN")
	upload := func(rows string) {
		file := filepath.Join(t.TempDir(), "商品.csv")
		s.check(os.WriteFile(file, []byte("页面\n"+rows), 0o600))
		p.find("#file").MustSetFiles(file)
		p.sees("全部检查通过")
	}

	p.open("/channels")
	p.find("main [name=name]").MustInput("运营群")
	p.find("main [name=url]").MustInput(bot.URL + "/open-apis/bot/v2/hook/abc")
	p.press("添加")
	p.sees("运营群")

	p.open("/scripts/" + s.install(dealScript) + "/run")
	p.press("定时批量")
	p.find("input[type=password]").MustInput("hunter22")
	upload("deal\nproduct/A1\n")
	p.find("#schedule-name").MustInput("每日查价")
	p.press("只在有变化或失败时通知我")
	p.find("#ignore").MustInput("seen")
	p.find("#attach").MustSelect("Excel")
	p.press("添加定时任务")
	p.sees("仅变化和失败")
	run := func() {
		p.press("立即运行")
		p.await(`() => location.pathname.startsWith('/batches/')`)
		p.open("/schedules/每日查价")
	}
	run()
	p.sees("作为之后运行的比较基准")
	nextMessage()

	run()
	p.await(`() => /deal price [\d.]+ → [\d.]+/.test(document.body.innerText)`)
	p.await(`() => document.querySelector('#number').value === 'deal price' && document.querySelectorAll('.chart line').length === 2`)
	if message := nextMessage(); !regexp.MustCompile(`(?s)每日查价.*deal price [\d.]+ → [\d.]+.*\.xlsx`).MatchString(message) || strings.Contains(message, "product/A1") {
		t.Errorf("the message is %s", message)
	}

	p.press("编辑")
	p.sees("继续使用 商品.csv")
	if strings.Contains(p.page.MustHTML(), "hunter22") {
		t.Error("the form holds the stored secret")
	}
	upload("product/A1\n")
	p.press("保存")
	p.sees("已保存定时任务")
	run()
	p.sees("deal 已消失")
	nextMessage()
	run()
	p.sees("没有变化")
	deliveries, err := s.app.Channels.Deliveries(t.Context(), channels.DeliveryFilter{})
	s.check(err)
	expect(t, "the notifications", len(deliveries), 3)
	p.photograph("schedule")
}
