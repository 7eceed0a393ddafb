package executor_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/script"
)

func grants(names string, more ...string) []string {
	for name := range strings.FieldsSeq(names) {
		more = append(more, "@grant "+name)
	}
	return more
}

func TestGrantedFunctionsWorkInEachMode(t *testing.T) {
	t.Parallel()
	for mode, colour := range map[string]string{
		"@inject-into content":               "getComputedStyle(document.body).color",
		"@inject-into page":                  "getComputedStyle(document.body).color",
		offscreen:                            "getComputedStyle(document.documentElement).color",
		"@sellerfeeds-execution-mode driver": "await Feedwright.page.evaluate('getComputedStyle(document.body).color')",
	} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, routes{"/api": reply(201, `{"n":1}`, "X-Shop", "a"), "/slow": silence})
			kept := map[string]json.RawMessage{"__proto__": []byte(`[1]`), "old": []byte(`0`)}
			values := executor.Values{Stored: maps.Clone(kept), Save: func(_ context.Context, changes map[string]json.RawMessage) error {
				maps.Copy(kept, changes)
				return nil
			}}
			result := probe{
				url: s.URL, options: executor.Options{Values: values},
				meta: grants("GM_getValue GM.setValue GM_deleteValue GM_listValues GM.xmlHttpRequest GM_addStyle GM_log GM_info", mode),
				code: `GM_addStyle('html { color: rgb(1, 2, 3) }');
				SellerFeeds.onTask(async () => {
					GM_getValue('__proto__').push(2);
					await GM.setValue('新', { list: await GM.getValue('__proto__') });
					GM_deleteValue('old');
					GM_log('seen', { a: 1 });
					const url = '` + s.URL + `';
					const ending = (details) => new Promise((done) => GM_xmlhttpRequest({ ...details, onload: () => done('load'), onerror: () => done('error'), ontimeout: () => done('timeout') }));
					const reply = await GM.xmlHttpRequest({ url: url + '/api', method: 'post', data: new URLSearchParams('a=1'), responseType: 'json' });
					return { data: [GM_listValues(), GM_getValue('old', 'none'), GM.info.script.grant.length, ` + colour + `,
						reply.status, reply.response, reply.responseHeaders.includes('x-shop: a\r\n'),
						await ending({ url: '` + otherSite(s.URL) + `/outside' }), await ending({ url: url + '/slow', timeout: 50 })] };
				});`,
			}.gives(t, `[["__proto__","新"],"none",8,"rgb(1, 2, 3)",201,{"n":1},true,"error","timeout"]`)
			if got := fmt.Sprintf("%s", kept); got != `map[__proto__:[1] old: 新:{"list":[1]}]` {
				t.Errorf("the values are %s", got)
			}
			if len(result.Warnings) > 0 || len(s.to("/outside")) > 0 || s.to("/api")[0].Method != http.MethodPost || !strings.HasPrefix(result.Logs[0].Message, `seen {"a":1}`) {
				t.Errorf("warnings %q, logs %s, requests outside %d", result.Warnings, result.Logs, len(s.to("/outside")))
			}
		})
	}
}

func TestWhatAGrantedFunctionLosesFailsTheTask(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	p := probe{url: s.URL, meta: grants("GM_setValue GM_xmlhttpRequest", offscreen)}
	p.body = "GM_setValue('a', 'x'.repeat(9 << 20))"
	p.fails(t, script.CodeScriptError, "8 MiB in all")
	p.body = "GM_xmlhttpRequest({ url: '" + otherSite(s.URL) + "', method: 'POST' })"
	p.fails(t, script.CodeScriptError, "@connect")

	p.options.Values.Save = func(context.Context, map[string]json.RawMessage) error { return errors.New("the disk is full") }
	p.body = "GM_setValue('sent', true)"
	p.fails(t, script.CodeCrashed, "could not be saved: the disk is full")
	p.body += "; await SellerFeeds.fetch('" + s.URL + "/send')"
	if p.fails(t, script.CodeCrashed, "could not be saved"); len(s.to("/send")) > 0 {
		t.Error("the request was sent, though the value before it was not saved")
	}
}
