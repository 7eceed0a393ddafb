package script_test

import (
	"testing"

	"github.com/feedwright/feedwright/script"
)

func TestAMemberThatDoesNotExistIsWarnedOf(t *testing.T) {
	head := header(shop, plainTool)
	for code, warning := range map[string]string{
		"Feedwright.hover('a')":                     "Feedwright.hover does not exist: use one of click, expect,",
		"SellerFeeds.ontask(a)":                     "SellerFeeds.ontask does not exist: use one of emit, fetch, log, onTask",
		"window.SellerFeeds?.['storage'].get(a)":    "SellerFeeds.storage does not",
		"const { page, test: it } = Feedwright":     "Feedwright.test does not",
		"const { log, page, } = SellerFeeds":        "SellerFeeds.page does not",
		"a = `${Feedwright.url} ${Feedwright.url}`": "Feedwright.url does not",
	} {
		s, _ := script.Parse([]byte(head + code))
		t.Run(code, func(t *testing.T) {
			warnsOf(t, s, 6, warning)
			equal(t, len(s.Problems), 1)
		})
	}
	for _, code := range []string{
		"Feedwright.page.locator('a')", "const { page: tab, expect } = Feedwright", "// Feedwright.hover", "'SellerFeeds.a'", "a.Feedwright.b",
		"if (typeof SellerFeeds.notify === 'function') SellerFeeds.notify(a)", "SellerFeeds.mine = 1; a(SellerFeeds.mine)", "Feedwright[a]",
		"SellerFeeds.hasOwnProperty(a)", "const { page: { keyboard } } = Feedwright", "const { page, ...rest } = Feedwright", "const { keyboard } = Feedwright.page",
	} {
		s, _ := script.Parse([]byte(head + code))
		t.Run(code, func(t *testing.T) { equal(t, s.Problems, nil) })
	}
}

func TestAMemberThatTheModeLacksIsWarnedOf(t *testing.T) {
	s, _ := script.Parse([]byte(header(shop, plainTool, "@sellerfeeds-execution-mode offscreen") + "Feedwright.click('a')"))
	warnsOf(t, s, 7, "Feedwright.click does not exist in offscreen mode")
	s, _ = script.Parse([]byte(header(shop, plainTool, "@sellerfeeds-execution-mode driver") + "Feedwright.nextPage(a, b)"))
	warnsOf(t, s, 7, "Feedwright.nextPage is for page mode")
}
