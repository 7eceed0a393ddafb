package examples_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/feedwright/feedwright/script"
)

const (
	appID       = "cli_example"
	appSecret   = "the-app-secret"
	tenantToken = "t-example"
	baseToken   = "pt-example"
	tableURL    = "https://example.feishu.cn/base/bascnShop?table=tblProducts&view=vewGrid"
)

func TestBitable(t *testing.T) {
	t.Parallel()
	feishu := startFeishu(t)
	e := setup(t, "bitable.user.js", map[string]string{"open.feishu.cn": feishu.addr})
	const input = `{"keyword":"lamp plum"}`

	e.fails(input, script.CodeScriptError, "lacks appId, appSecret, tableUrl")
	for _, mistake := range []struct{ secret, table, cause string }{
		{"another-secret", tableURL, "code 10014"},
		{appSecret, "https://example.feishu.cn/wiki/wikcnShop?table=tblProducts", "/wiki/"},
		{appSecret, strings.Replace(tableURL, "tblProducts", "tblGone", 1), "TableIdNotFound"},
	} {
		e.fillTemplate(mistake.secret, mistake.table)
		e.fails(input, script.CodeScriptError, mistake.cause)
	}

	e.fillTemplate(appSecret, tableURL)
	feishu.busy.Store(true)
	e.fails(input, script.CodeRateLimited, "TooManyRequest")
	feishu.busy.Store(false)
	e.succeeds(`{"keyword":"piano"}`, `Nothing matches "piano"`)

	result := e.succeeds(input, `Added 10 of 10 products for "lamp plum"`)
	wantJSON(t, result.Data, `{"recordIds":["rec1","rec2","rec3","rec4","rec5","rec6","rec7","rec8","rec9","rec10"]}`)
	if len(result.Links) != 1 || result.Links[0].URL != tableURL {
		t.Errorf("links %v, want the table's", result.Links)
	}
	feishu.mu.Lock()
	defer feishu.mu.Unlock()
	if len(feishu.rows) != 10 {
		t.Fatalf("the table has %d rows, want only the 10 of the last task", len(feishu.rows))
	}
	wantJSON(t, feishu.rows[1], `{"Number":"A50","Title":"护眼台灯 M8","Price":154.4}`)
}

func TestBitableTakesAPersonalTokenAndLark(t *testing.T) {
	t.Parallel()
	feishu := startFeishu(t)
	standIns := map[string]string{}
	for _, host := range []string{"open.feishu.cn", "base-api.feishu.cn", "open.larksuite.com", "base-api.larksuite.com"} {
		standIns[host] = feishu.addr
	}
	e := setup(t, "bitable.user.js", standIns)
	const input = `{"keyword":"lamp plum"}`
	personal := func(baseURL string) string {
		return fmt.Sprintf(`{"baseToken":%q,"appToken":"bascnShop","tableId":"tblProducts","baseUrl":%q}`, baseToken, baseURL)
	}
	larkURL := strings.Replace(tableURL, "feishu.cn", "jp.larksuite.com", 1)

	e.variables = `{"baseToken":"pt-example"}`
	e.fails(input, script.CodeScriptError, "lacks appToken, tableId")
	e.variables = personal("https://feishu.cn.example/base/bascnShop")
	e.fails(input, script.CodeScriptError, "under feishu.cn or larksuite.com")

	feishu.conflicts.Store(2)
	for _, baseURL := range []string{"", tableURL, "https://base-api.larksuite.com"} {
		e.variables = personal(baseURL)
		e.succeeds(input, `Added 10 of 10 products for "lamp plum"`)
	}
	e.fillTemplate(appSecret, larkURL)
	e.succeeds(input, `Added 10 of 10 products for "lamp plum"`)
	feishu.conflicts.Store(100)
	e.fails(input, script.CodeRateLimited, "code 1254291")

	feishu.mu.Lock()
	defer feishu.mu.Unlock()
	const want = "base-api.feishu.cn base-api.feishu.cn base-api.larksuite.com open.larksuite.com"
	if got := strings.Join(feishu.writtenAt, " "); got != want || len(feishu.rows) != 40 {
		t.Errorf("%d rows were written at %s, want 40 at %s", len(feishu.rows), got, want)
	}
}

// fillTemplate makes the preset as a user would, through the script's own form.
func (e *example) fillTemplate(secret, table string) {
	e.t.Helper()
	preset := json.RawMessage("{}")
	for field, text := range map[string]string{"appId": appID, "appSecret": secret, "tableUrl": table} {
		var err error
		if preset, err = e.script.Templates[0].Assign(preset, field, text); err != nil {
			e.t.Fatal(err)
		}
	}
	e.variables = string(preset)
}

// feishu stands in for two calls of Feishu's open platform, and for one table.
// Like Feishu, it refuses inside HTTP 200; and it sends no CORS headers.
type feishu struct {
	addr string
	busy atomic.Bool
	// conflicts is how many of the next writes meet another.
	conflicts atomic.Int32

	mu        sync.Mutex
	rows      []json.RawMessage
	writtenAt []string // the host of each write
}

type object = map[string]any

func startFeishu(t *testing.T) *feishu {
	t.Helper()
	f := &feishu{}
	routes := http.NewServeMux()
	for path, call := range map[string]func(*http.Request) object{
		"auth/v3/tenant_access_token/internal":                       f.issueToken,
		"bitable/v1/apps/{base}/tables/{table}/records/batch_create": f.createRecords,
	} {
		routes.HandleFunc("POST /open-apis/"+path, func(w http.ResponseWriter, r *http.Request) {
			if got := r.Header.Get("Content-Type"); got != "application/json; charset=utf-8" {
				t.Errorf("%s: Content-Type %q", r.URL, got)
			}
			w.Header().Set("Content-Type", "application/json; charset=utf-8")
			if err := json.NewEncoder(w).Encode(call(r)); err != nil {
				t.Error(err)
			}
		})
	}
	server := httptest.NewTLSServer(routes)
	t.Cleanup(server.Close)
	f.addr = server.Listener.Addr().String()
	return f
}

func refusal(code int, message string) object { return object{"code": code, "msg": message} }

func (f *feishu) issueToken(r *http.Request) object {
	var app map[string]string
	switch err := json.NewDecoder(r.Body).Decode(&app); {
	case err != nil || app["app_id"] != appID:
		return refusal(10003, "invalid param")
	case app["app_secret"] != appSecret:
		return refusal(10014, "app secret invalid")
	}
	return object{"code": 0, "msg": "ok", "tenant_access_token": tenantToken, "expire": 7200}
}

func (f *feishu) createRecords(r *http.Request) object {
	var batch struct {
		Records []struct{ Fields json.RawMessage }
	}
	token := tenantToken
	if strings.HasPrefix(r.Host, "base-api.") {
		token = baseToken
	}
	switch err := json.NewDecoder(r.Body).Decode(&batch); {
	case r.Header.Get("Authorization") != "Bearer "+token:
		return refusal(99991663, "Invalid access token for authorization")
	case f.busy.Load():
		return refusal(1254290, "TooManyRequest")
	case f.conflicts.Add(-1) >= 0:
		return refusal(1254291, "Write conflict")
	case err != nil:
		return refusal(1254000, "WrongRequestJson")
	case r.PathValue("base") != "bascnShop":
		return refusal(1254040, "BaseTokenNotFound")
	case r.PathValue("table") != "tblProducts":
		return refusal(1254041, "TableIdNotFound")
	}

	f.mu.Lock()
	defer f.mu.Unlock()
	f.writtenAt = append(f.writtenAt, r.Host)
	var created []object
	for _, record := range batch.Records {
		f.rows = append(f.rows, record.Fields)
		created = append(created, object{"record_id": fmt.Sprint("rec", len(f.rows)), "fields": record.Fields})
	}
	return object{"code": 0, "msg": "success", "data": object{"records": created}}
}
