package script_test

import (
	"testing"

	"github.com/feedwright/feedwright/script"
)

func TestAcceptedPagesAndDialogs(t *testing.T) {
	s := parse(t, shop, plainTool, "@feedwright-accept 404, 410，500", "@feedwright-accept Login", "@feedwright-dialogs Accept")
	equal(t, s.Problems, nil)
	equal(t, s.AcceptedStatuses, []int{404, 410, 500})
	equal(t, s.AcceptsLogin, true)
	equal(t, s.Dialogs, script.AnswerAccept)

	for line, says := range map[string]string{
		"@feedwright-accept 4xx":  `"4xx" is unknown: list HTTP statuses`,
		"@feedwright-accept 4040": `"4040" is unknown`,
		"@feedwright-dialogs yes": "use accept or dismiss",
	} {
		_, err := script.Parse([]byte(header(shop, line)))
		failsWith(t, err, script.CodeInvalidScript, says)
	}
	warnsOf(t, parse(t, shop, "@feedwright-accept"), 4, "names nothing")
	warnsOf(t, parse(t, shop, "@feedwright-dialog accept"), 4, "use @feedwright-accept or @feedwright-dialogs")
	warnsOf(t, parse(t, shop, "@feedwright-dialogs accept", "@feedwright-dialogs dismiss"), 5, "already set on line 4")
	for _, line := range []string{"@feedwright-accept 404", "@feedwright-dialogs accept"} {
		warnsOf(t, parse(t, shop, line, "@sellerfeeds-execution-mode offscreen"), 4, "opens no page")
	}
}

func TestTLDIsWarnedOfWhereItStandsOnlyForItself(t *testing.T) {
	for _, line := range []string{"@match http://*.shop.tld/*", "@exclude-match *://shop.TLD:80/a", "@connect shop.tld"} {
		s := parse(t, shop, line)
		warnsOf(t, s, 4, "write a line for each ending")
		equal(t, s.Covers("http://www.shop.com/"), false)
	}
	equal(t, parse(t, shop, plainTool, "@include http://*.shop.tld/*", "@exclude http://a.shop.tld/*", "@match http://tld.example/a.tld").Problems, nil)
}
