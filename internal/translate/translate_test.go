package translate_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/feedwright/feedwright/internal/translate"
)

var examples = []struct{ english, chinese string }{
	{`there is no preset "the tab crashed"`, `找不到常用配置 "the tab crashed"`},
	{"task is required; 数量 must be at least 1; unit price must be a number, not a string", "task 为必填项；数量不能小于 1；unit price 必须是数字，不能是文本"},
	{
		"nothing was run, since 12 of the rows cannot be. Fix or remove them:\n  row 3: id is required; n must be at most 5\n  and 11 more",
		"有 12 行无法运行，因此所有行都没有运行。请修改或删除这些行：\n  第 3 行：id 为必填项；n 不能大于 5\n  另有 11 项",
	},
	{
		"5 rows failed in a row, the last with network_error: http://a.example/ did not load: nothing listens at that address (net::ERR_CONNECTION_REFUSED)",
		"连续 5 行失败，最后一次的错误是 network_error：无法打开 http://a.example/：该地址拒绝连接（net::ERR_CONNECTION_REFUSED）",
	},
	{
		"the task reached its limit of 1m30s while its handler was running: raise its time limit if it needs longer",
		"任务达到了 1 分 30 秒的时限，当时脚本还在运行：如需更长时间，请延长任务时限",
	},
	{`Feedwright.click("a: b"): gave up after 500 ms: <a> is covered by <div>`, `Feedwright.click("a: b")：等待 500 毫秒后放弃：<a> 被 <div> 挡住了`},
	{
		"Sold out; try later (https://a.example/ answered HTTP 429. Wait, and run fewer tasks at a time)",
		"Sold out; try later（https://a.example/ 返回了 HTTP 429。请稍后再试，并减少同时运行的任务）",
	},
	{
		`"Orders" needs your approval for the site a.example, the site b.example, the page's main world`,
		`"Orders" 需要你授权才能使用：网站 a.example、网站 b.example、页面的主环境（main world）`,
	},
	{
		`the channel "ops" did not take the message: Feishu answered 19021: sign match fail (check the channel's secret and this machine's clock)`,
		`消息未能发送到通知渠道 "ops"：飞书返回了错误 19021：sign match fail（请检查通知渠道的密钥和本机时间）`,
	},
	{`"sid" of a.example is rejected by Chrome: it has a semicolon`, `a.example 的 Cookie "sid"：被 Chrome 拒绝：其中含有分号`},
	{"/opt/my chrome did not start: it exited and said:\n  Segmentation fault\n", "/opt/my chrome 未能启动：它已退出，并输出了：\n  Segmentation fault\n"},
}

func TestChinese(t *testing.T) {
	for _, e := range examples {
		if got := translate.Chinese(e.english); got != e.chinese {
			t.Errorf("%s\n got %s\nwant %s", e.english, got, e.chinese)
		}
	}
}

var foreignWords = []string{
	"", " \r\n\n", "task", "Error: file", "库存不足; 请稍后再试", "Price must be positive or zero", "A valid coupon is required",
	"The cart is empty", "Checkout is disabled", "the search page answered HTTP 500", "{1} %s %!d \xff", "a; ; b; ",
}

func TestOtherWordsStay(t *testing.T) {
	for _, text := range foreignWords {
		if got := translate.Chinese(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

// Without the bounds on work and depth, these would not end.
func TestHostileTextKeepsItsEnd(t *testing.T) {
	for _, unit := range []string{"row 1: ", "a: ", "a; ", "a or ", "x must be a ", " (", `"`, "a b\n", "the tab crashed; "} {
		for _, size := range []int{2_000, 1_000_000} {
			if got := translate.Chinese(strings.Repeat(unit, size/len(unit)) + "END"); !strings.HasSuffix(got, "END") {
				t.Errorf("%d bytes of %q lost their end", size, unit)
			}
		}
	}
}

func FuzzChinese(f *testing.F) {
	for _, e := range examples {
		f.Add(e.english)
	}
	for _, text := range foreignWords {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, message string) {
		got := translate.Chinese(message)
		if utf8.ValidString(message) && !utf8.ValidString(got) {
			t.Errorf("%q became %q, which is not UTF-8", message, got)
		}
		if strings.Count(got, "\n") != strings.Count(message, "\n") {
			t.Errorf("%q became %q, which has other lines", message, got)
		}
		if got != message && len(got) == utf8.RuneCountInString(got) {
			t.Errorf("%q was changed to %q, which has no Chinese", message, got)
		}
	})
}
