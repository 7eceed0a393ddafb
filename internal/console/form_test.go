package console

import (
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/feedwright/feedwright/script"
)

const formSchema = `{"type":"object","required":["id","agree"],"properties":{` +
	`"id":{"type":"string","title":"Shop number"},"count":{"type":"integer","title":"Count","default":10,"minimum":1},"agree":{"type":"boolean"},` +
	`"size":{"enum":["S","XL",3]},"day":{"type":"string","format":"date"},"apiKey":{"type":"string","title":"Key"},"a.b":{},` +
	`"tags":{"type":"array","title":"Tags","items":{"type":"string"}},"parts":{"type":"array","items":{"enum":["x","y"]}},` +
	`"range":{"type":"object","properties":{"min":{"type":"number","title":"Lowest"},"max":{"type":"number"}}},` +
	`"page":{"type":"object","default":{"size":20,"from":1},"properties":{"size":{"type":"integer"},"from":{"type":"integer"}}},` +
	`"rows":{"type":"array","items":{"type":"object","properties":{"sku":{"type":"string","title":"SKU"},"token":{"type":"string"}}}}}}`

var formScript = userscript("Fields", "({ input }) => ({ data: input })", `@sellerfeeds-tool {"name":"fields","inputSchema":`+formSchema+`}`)

func formFields(t testing.TB) []script.Field {
	s, err := script.Parse([]byte(formScript))
	if err != nil {
		t.Fatal(err)
	}
	return s.Tools[0].Fields()
}

// submit posts a form as a browser would, after changes to its fields, which come in pairs.
func submit(f *form, changes ...string) (*form, error) {
	posted := url.Values{"typed": {string(f.Typed)}, "offered": {string(f.Offered)}}
	var add func(*control)
	add = func(c *control) {
		posted.Set(c.Key, strings.ReplaceAll(c.Text, "\n", "\r\n"))
		for _, child := range c.Children {
			add(child)
		}
	}
	add(f.root())
	for i := 0; i < len(changes); i += 2 {
		posted.Set(changes[i], changes[i+1])
	}
	return readForm(english(), nil, posted, func(json.RawMessage) []script.Field { return f.fields })
}

func TestAFormChangesOnlyWhatWasChanged(t *testing.T) {
	const preset = `{"id":"007","count":"5","apiKey":"***","range":{"min":1,"max":9},"tags":["a"],"rows":[{"sku":"A"}]}`
	fields := formFields(t)
	for _, c := range []struct {
		typed   string
		changes []string
		want    string
	}{
		{`{}`, nil, `{"agree":false}`},
		{`{}`, []string{"input/id", "008", "input/count", "012345678901234567890", "input/agree", "true"}, `{"id":"008","count":12345678901234567890,"agree":true}`},
		{`{"agree":true}`, []string{"input/agree", "", "input/count", "many", "input/size", "3", "input/a.b", "<"}, `{"agree":false,"count":"many","size":3,"a.b":"<"}`},
		{`{"agree":true}`, []string{"input/range/max", ".5", "input/page/size", "50"}, `{"agree":true,"range":{"max":0.5},"page":{"size":50,"from":1}}`},
		{`{"id":"1","agree":true,"range":{"max":2},"extra":null}`, []string{"input/id", "", "input/range/max", ""}, `{"agree":true,"extra":null}`},
		{`{"agree":true}`, []string{"input/tags", " b \r\n\r\n1", "input/parts", `"y"`}, `{"agree":true,"tags":["b","1"],"parts":["y"]}`},
		{`{"agree":true}`, []string{"input/count", "-07615917337495251231"}, `{"agree":true,"count":-7615917337495251231}`},
		{`{"agree":true}`, []string{"input/count", "7615917337495251231."}, `{"agree":true,"count":7615917337495251231}`},
		{`{"agree":true}`, []string{"input/count", "010"}, `{"agree":true,"count":10}`},
		{`{"agree":true}`, []string{"input/tags", ""}, `{"agree":true,"tags":[]}`},
		{`{"agree":true}`, []string{"input/rows/0/sku", "B", "add", "input/rows"}, `{"agree":true,"rows":[{"sku":"B"},{}]}`},
		{`{"agree":true,"rows":[{"sku":"A"},{"sku":"B"}]}`, []string{"input/rows/1/sku", "C", "remove", "input/rows/0"}, `{"agree":true,"rows":[{"sku":"C"}]}`},
		{`{"agree":true,"rows":[{"sku":"A"},{"sku":"B"}]}`, []string{"input/rows/0/sku", ""}, `{"agree":true,"rows":[{},{"sku":"B"}]}`},
	} {
		got, err := submit(&form{fields: fields, Typed: []byte(c.typed), Offered: []byte(preset)}, c.changes...)
		if err != nil {
			t.Fatal(err)
		}
		expect(t, c.typed+" after "+strings.Join(c.changes, " "), string(got.Typed), c.want)
	}
}

func TestAMaskIsNeverCopiedOutOfAPreset(t *testing.T) {
	f := &form{fields: formFields(t), Typed: []byte(`{}`), Offered: []byte(`{"id":"shop-***","rows":[{"sku":"A","token":"***"}]}`)}
	for _, change := range [][]string{{"input/rows/0/sku", "B"}, {"add", "input/rows"}, {"input/id", "store-***"}} {
		if got, err := submit(f, change...); err == nil {
			t.Errorf("%q gave %s", change, got.Typed)
		}
	}
}

// FuzzAnUntouchedFormLosesNothing is the promise of the switch between the form and JSON.
func FuzzAnUntouchedFormLosesNothing(f *testing.F) {
	for _, typed := range []string{
		`{"id":"","count":1.0,"size":"M","day":"2026/1/5","a.b":[1],"tags":[""," x"],"parts":["y","x","y"],"range":null,"rows":[{},3],"other":{"z":1e400}}`,
		`{"id":"a\r\nb\u0000","count":12345678901234567890,"apiKey":"***","tags":["a\nb"],"page":{},"rows":[{"sku":7,"more":true}],"a.b":"\ud800"}`,
		`{"id":"\ntwo\nlines\n","count":"3","size":3.0,"day":"2026-01-05","tags":[],"parts":[],"range":{"min":-0.0}}`,
	} {
		f.Add(typed, `{"id":"7","count":"x","rows":[{"sku":"A"}],"range":{"max":1}}`)
	}
	fields := formFields(f)
	f.Fuzz(func(t *testing.T, typed, preset string) {
		before, typedErr := readObject(typed)
		offered, presetErr := readObject(preset)
		if typedErr != nil || presetErr != nil {
			return
		}
		before = json.RawMessage(put(string(before), []step{{name: "agree"}}, "true"))
		for _, fields := range [][]script.Field{fields, presetFields(nil, before)} {
			after, err := submit(&form{fields: fields, Typed: before, Offered: offered})
			if err != nil {
				t.Fatal(err)
			}
			expect(t, "the object", string(after.Typed), string(before))
		}
	})
}

func TestTheRunFormInABrowser(t *testing.T) {
	s := setup(t)
	id := s.install(formScript)
	s.setPreset("shop", `{"id":"007","apiKey":"s3cret-value","range":{"min":1.5}}`)
	p := s.signedIn()
	p.open("/scripts/" + id + "/run")
	p.fill("Tags", "红\n蓝")
	p.choose("Preset", "shop")
	p.sees("Shop number* From the preset")
	p.sees("Count Default")
	expect(t, "the preset's value", p.field("Shop number").MustText(), "007")
	expect(t, "the secret is in the page", strings.Contains(p.page.MustHTML(), "s3cret"), false)
	p.fill("Lowest", "2")
	p.sees("Lowest Entered")
	p.press("Add an item")
	p.fill("SKU", "A1")
	p.find("[data-date-for]").MustSelect("The day before the run")

	p.press("JSON")
	asJSON := p.field("The values, as JSON").MustText()
	expect(t, "the date that was chosen is in the JSON", strings.Contains(asJSON, `"day": "{{yesterday}}"`), true)
	asJSON = strings.Replace(asJSON, "{{yesterday}}", "2026-01-31", 1)
	p.fill("The values, as JSON", "{")
	p.press("Form")
	p.await(`() => document.querySelector('.feedback .alert') && document.querySelector('#json').value === '{'`)
	p.fill("The values, as JSON", strings.Replace(asJSON, "{", `{"extra":12345678901234567890,"a.b":"\nx\t ","day":"2026-01-31","size":3,"parts":["y","x"],`, 1))
	p.press("Form")
	p.fill("Count", "0")
	p.press("Run")
	p.await(`() => document.activeElement.ariaInvalid === 'true' && document.querySelector('.field-error').innerText.startsWith('Count must')`)
	p.fill("Count", "7615917337495251231")
	p.find("#start").MustEval(`() => { this.click(); this.click(); }`)
	p.sees("Queued")

	tasks := s.tasks()
	expect(t, "the number of tasks", len(tasks), 1)
	report, err := s.app.Runner.Report(t.Context(), tasks[0].TaskID)
	s.check(err)
	expect(t, "the input", string(report.Input), `{"extra":12345678901234567890,"a.b":"\nx\t ","day":"2026-01-31","size":3,"parts":["y","x"],"tags":["红","蓝"],"agree":false,`+
		`"range":{"min":2},"rows":[{"sku":"A1"}],"count":7615917337495251231,"id":"007","apiKey":"***","page":{"size":20,"from":1}}`)
	p.press("Cancel the task")
	p.sees("Cancelled")
	p.press("Retry")
	p.sees("Queued")

	file := filepath.Join(t.TempDir(), "rows.csv")
	s.check(os.WriteFile(file, []byte("count\n1\n"), 0o600))
	p.open("/scripts/" + id + "/run?mode=batch&preset=shop")
	p.find("#file").MustSetFiles(file)
	p.sees("Rows to run: 1.")
	p.fill("Lowest", "2")
	expect(t, "the preview of other values", p.find("#preview").MustText(), "")
	s.check(os.Chtimes(file, time.Time{}, time.Now().Add(time.Hour)))
	p.press("Start the batch")
	p.sees("The file has changed")
}
