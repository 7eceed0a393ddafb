package examples_test

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/internal/demoshop"
	"github.com/feedwright/feedwright/script"
)

func TestOfficeList(t *testing.T) {
	t.Parallel()
	e := setup(t, "office-list.user.js", nil)

	result := e.succeeds(`{"status":"New"}`, "Found 26 orders")
	var data struct{ Orders []struct{ ID string } }
	if err := json.Unmarshal(result.Data, &data); err != nil || len(result.Files) != 1 {
		t.Fatalf("%d files, want the export; %v", len(result.Files), err)
	}
	exported := strings.Split(string(result.Files[0].Content), "\r\n")[1:]
	for i, order := range data.Orders {
		if !strings.HasPrefix(exported[i], order.ID+",") {
			t.Errorf("row %d was read as %s, and exported as %q", i+1, order.ID, exported[i])
		}
	}
	wantJSON(t, e.succeeds(`{"keyword":"1002"}`, "Found 1 order").Data, `{"orders":[{"id":"SO-1002","product":"陶瓷茶杯","status":"New"}]}`)
	e.succeeds(`{"keyword":"piano"}`, "Found 0 orders")
}

func TestOfficeShip(t *testing.T) {
	t.Parallel()
	e := setup(t, "office-ship.user.js", nil)
	const order = `{"password":"open-sesame","orderId":"SO-1002","carrier":"纸鹤快递"}`

	e.fails(`{"password":"not-the-one","orderId":"SO-1002"}`, script.CodeBlocked, "password is wrong")
	e.fails(`{"password":"open-sesame","orderId":"SO-100"}`, script.CodeScriptError, "There is no order SO-100.")
	wantJSON(t, e.succeeds(order, "Shipped SO-1002 to 成都").Data, `{"shipped":true,"carrier":"纸鹤快递","invoice":"invoice.txt, 20 bytes"}`)
	e.succeeds(order, "SO-1002 was shipped before")
}

// A page's blocks of code that use the page are either whole scripts, or in their order the body of one handler.
// They check themselves, with expect.
func TestTheManualsCodeDrivesTheOffice(t *testing.T) {
	t.Parallel()
	for _, page := range []string{"driving.md", "ai-guide.md"} {
		text, err := os.ReadFile("../docs/" + page)
		if err != nil {
			t.Fatal(err)
		}
		sources, body := map[string]string{}, ""
		for _, block := range regexp.MustCompile("(?s)```js\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
			if code := block[1]; !strings.Contains(code, "==UserScript==") {
				body += "{\n" + code + "}\n"
			} else if strings.Contains(code, "= Feedwright;") {
				sources["whole"] = code
			}
		}
		if body == "" {
			t.Fatalf("%s has no code", page)
		}
		for _, mode := range []string{"page", "driver"} {
			sources[mode] = "// ==UserScript==\n// @name Manual\n// @match http://" + demoshop.Host + "/*\n// @sellerfeeds-execution-mode " + mode +
				"\n// @sellerfeeds-entry-url http://" + demoshop.Host + "/office\n// ==/UserScript==\n" +
				"const { page, expect } = Feedwright;\nSellerFeeds.onTask(async () => {\n" + body + "});"
		}
		for name, source := range sources {
			t.Run(page+"/"+name, func(t *testing.T) {
				t.Parallel()
				e := setup(t, "product.user.js", nil)
				e.logIn()
				var err error
				if e.script, err = script.Parse([]byte(source)); err != nil {
					t.Fatal(err)
				}
				if result, err := e.run(`{}`); err != nil || len(result.Warnings) > 0 {
					t.Errorf("%#v, with the warnings %q", err, result.Warnings)
				}
			})
		}
	}
}
