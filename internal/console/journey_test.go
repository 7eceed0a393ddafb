package console

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/xuri/excelize/v2"

	"github.com/feedwright/feedwright/internal/demoshop"
)

const shop = "http://" + demoshop.Host

// TestAnOperatorsFirstDay goes from an empty data folder to a daily schedule, in a browser alone.
func TestAnOperatorsFirstDay(t *testing.T) {
	s := setup(t)
	s.work()
	p := s.person()
	p.open("/")
	p.fill("Token", token)
	p.page.Keyboard.MustType(input.Enter)

	p.press("Install a script")
	p.await(`() => document.querySelector('#file')`)
	example, _ := filepath.Abs("../../examples/product.user.js")
	p.find("#file").MustSetFiles(example)
	p.press("Review")
	p.sees(shop)
	p.press("Approve and install")
	p.sees("Template: Stock alert")
	p.press("Save")
	p.sees("Fill in Low stock.")
	p.fill("Low stock", "100000")
	p.press("Save")
	p.sees("Saved Stock alert.")
	scriptPage := strings.TrimPrefix(p.page.MustInfo().URL, s.url)

	p.logInToTheShop()
	chat := p.addChannel()

	p.open(scriptPage)
	p.press("Run")
	p.choose("Preset", "Stock alert")
	p.await(`() => document.querySelector('[name=offered]').value.includes('lowStock')`)
	p.choose("Profile", "我的店")
	p.press("Run")
	p.sees("Product number is required")
	p.fill("Product number", "A1")
	p.press("Run")
	p.sees("and is running out")
	p.photograph("task")

	p.runBatchPastTheRobotCheck(scriptPage, chat)

	p.open(scriptPage + "/run")
	p.fill("Product number", "A2")
	p.press("Schedule")
	p.press("Weekly")
	p.press("Fri")
	p.fill("Time zone", "Asia/Shanghai")
	p.sees("09:00 Fri")
	p.press("Add the schedule")
	p.sees("Mon, Fri at 09:00 (Asia/Shanghai)")
	schedules, err := s.app.Schedules.List(t.Context())
	s.check(err)
	expect(t, "the schedule", fmt.Sprint(schedules[0].Rule, " ", schedules[0].Profile, " ", string(schedules[0].Input)), `0 9 * * mon,fri 我的店 {"productId":"A2"}`)
	p.open("/")
	p.sees("Mon, Fri at 09:00")
	p.photograph("home")
}

// placeInShop measures where an element lies in the live view, on a page of the same size.
func (p *person) placeInShop(path, selector string) (x, y float64) {
	const width, height = 1280, 720
	page := p.browser.MustPage().Timeout(patience).MustSetViewport(width, height, 1, false).MustNavigate("http://" + p.shop.Addr + path).MustWaitLoad()
	box := page.MustElement(selector).MustShape().Box()
	page.MustClose()
	p.page.MustActivate()
	return (box.X + box.Width/2) / width, (box.Y + box.Height/2) / height
}

// showsShop waits for the picture of a page, whose middle differs from the white of an empty one.
func (p *person) showsShop() {
	p.await(`() => {
		const picture = document.querySelector('#picture'), copy = new OffscreenCanvas(64, 36).getContext('2d');
		if (picture.hidden) return false;
		copy.drawImage(picture, 0, 0, 64, 36);
		return new Set(copy.getImageData(16, 9, 32, 18).data).size > 20;
	}`)
}

func (p *person) logInToTheShop() {
	x, y := p.placeInShop("/login", "#username")
	p.open("/profiles")
	p.fill("Name", "我的店")
	p.press("Add")
	p.sees("Import cookies")
	p.press("Live login")
	p.sees("Nothing is open yet")
	p.find("#address").MustSelectAllText().MustInput(shop + "/login")
	p.press("Open")
	p.showsShop()
	p.clickLive(x, y)
	p.page.Keyboard.MustType([]input.Key(demoshop.Username)...).MustType(input.Tab)
	p.page.MustInsertText(demoshop.Password)
	p.photograph("login")
	p.page.Keyboard.MustType(input.Enter)
	p.awaitLiveAddress(shop + "/orders")
	p.press("Done, save the login")
	p.sees("Saved the login of 我的店")
	p.sees("session")
}

// addChannel returns what the chat bot is sent.
func (p *person) addChannel() <-chan string {
	messages := make(chan string, 100)
	bot := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		messages <- string(body)
		io.WriteString(w, `{"code":0}`)
	}))
	p.t.Cleanup(bot.Close)
	p.open("/channels")
	p.fill("Name", "team")
	p.fill("Address", bot.URL+"/open-apis/bot/v2/hook/abc")
	p.press("Failures only")
	p.press("Add")
	p.press("Send a test")
	p.sees("team took the test message.")
	<-messages
	return messages
}

func (p *person) runBatchPastTheRobotCheck(scriptPage string, chat <-chan string) {
	const rows = 7 // the shop's check comes after its fourth product, which is row three
	book, file := excelize.NewFile(), filepath.Join(p.t.TempDir(), "商品.xlsx")
	p.check(book.SetSheetRow("Sheet1", "A1", &[]string{"Product number", "备注"}))
	for i := 1; i <= rows; i++ {
		p.check(book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &[]string{fmt.Sprint("A", i), fmt.Sprint("第", i, "个")}))
	}
	p.check(book.SaveAs(file))

	p.open(scriptPage + "/run")
	p.press("Batch")
	p.find("#file").MustSetFiles(file)
	p.sees("Rows to run: 7.")
	p.photograph("batch-form")
	p.press("Start the batch")
	p.sees("The profile 我的店 is paused")
	p.photograph("batch")
	batchPage := strings.TrimPrefix(p.page.MustInfo().URL, p.url)

	link := "/profiles/login?name=" + url.QueryEscape("我的店")
	p.eventually("the chat message", func() bool { return len(chat) > 0 })
	if message := <-chat; !strings.Contains(message, p.url+link) {
		p.t.Errorf("the message does not link to the live login: %s", message)
	}
	x, y := p.placeInShop("/", "#robot-check button")
	p.open(link)
	p.press("Open")
	p.showsShop()
	p.clickLive(x, y)
	p.eventually("the shop to let us in", func() bool {
		answer := httptest.NewRecorder()
		p.shop.ServeHTTP(answer, httptest.NewRequestWithContext(p.t.Context(), http.MethodGet, "/", nil))
		return answer.Code == http.StatusOK
	})
	p.press("Done, save the login")
	p.sees("Its waiting tasks go on.")

	p.open(batchPage)
	p.sees("Finished, not all rows succeeded")
	p.press("Retry the failed rows")
	p.await(`() => document.querySelector('h1 .pill').innerText === 'Succeeded'`)

	downloaded := p.browser.Timeout(patience).MustWaitDownload()
	p.press("Download for Excel")
	result, err := excelize.OpenReader(bytes.NewReader(downloaded()))
	p.check(err)
	table, err := result.GetRows(result.GetSheetName(0))
	p.check(err)
	expect(p.t, "the sheet's rows", len(table), rows+1)
	for i, row := range table[1:] {
		product, _ := demoshop.Find(fmt.Sprint("A", i+1))
		if want := fmt.Sprintf(`^A%d\|第%[1]d个\|succeeded\|%s`, i+1, product.Title); !regexp.MustCompile(want).MatchString(strings.Join(row, "|")) {
			p.t.Errorf("row %d is %q", i+2, row)
		}
	}
}
