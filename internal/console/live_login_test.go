package console

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/app/logins"
	"github.com/feedwright/feedwright/internal/demoshop"
	"github.com/feedwright/feedwright/script"
)

// siteOf serves pages by path, each with the function tell, and makes the profile "shop".
func (s *service) siteOf(pages map[string]string) *liveSite {
	site := &liveSite{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		site.heard.Store(r.URL.Query().Get("what"), true)
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		io.WriteString(w, `<!doctype html><style>body{margin:0}</style><script>
			function tell(what) { fetch('/tell?what=' + encodeURIComponent(what)); }
			onload = () => requestAnimationFrame(() => requestAnimationFrame(() => tell('loaded ' + location.pathname)));
			</script>`+pages[r.URL.Path])
	}))
	s.t.Cleanup(server.Close)
	site.url = server.URL
	_, err := s.app.Logins.Set(s.t.Context(), "shop", logins.ProfileChange{})
	s.check(err)
	return site
}

func (p *person) openInLiveView(site *liveSite) {
	p.open("/profiles/login?name=shop")
	p.find("#address").MustInput(site.url + "/").MustType(input.Enter)
	p.hears(site, "loaded /")
	p.await(`() => !document.querySelector('#picture').hidden`)
}

func TestALiveLoginInIndexedDBAndSessionStorageWorksInAnotherBrowser(t *testing.T) {
	s := setup(t)
	const open = `const db = await new Promise((ok) => { const r = indexedDB.open('auth'); r.onupgradeneeded = () => r.result.createObjectStore('s'); r.onsuccess = () => ok(r.result); });`
	site := s.siteOf(map[string]string{"/": `<body style="height:100vh"><script>onclick = async () => {` + open + `
		const key = await crypto.subtle.generateKey({name: 'AES-GCM', length: 128}, false, ['encrypt']);
		const store = db.transaction('s', 'readwrite').objectStore('s');
		store.put('in-database', 'token'); store.put(key, 'key'); sessionStorage.token = 'in-session';
	}</script>`})
	p := s.signedIn()
	p.openInLiveView(site)
	p.clickLive(0.5, 0.3)
	p.sees("does not keep a value (CryptoKey)")
	p.press("Done, save the login")
	p.sees("IndexedDB databases of " + site.url + ": 1")
	p.sees("Session storage of " + site.url + ": 1")
	s.check(s.executor.Close())

	later, err := executor.New(executor.Config{})
	s.check(err)
	defer later.Close()
	profile, err := s.app.Logins.ForBrowser(t.Context(), "shop")
	s.check(err)
	reader, err := script.Parse([]byte(userscript("Reader", `async () => {`+open+`
		const r = db.transaction('s').objectStore('s').get('token');
		await new Promise((ok) => { r.onsuccess = ok; });
		return {message: r.result + ' ' + sessionStorage.token};
	}`, "@match "+site.url+"/*")))
	s.check(err)
	call, err := reader.Bind("", nil, nil, script.WithURL(site.url+"/"))
	s.check(err)
	result, err := later.Run(t.Context(), call, executor.Options{Profile: profile})
	s.check(err)
	expect(t, "the tokens", result.Message, "in-database in-session")
}

func dropdown(name string) string {
	return fmt.Sprintf(`<select style="display:block;width:200px;height:30px" onchange="tell('%s ' + value)"><option>+1<option>+86<option disabled>+0</select>`, name)
}

func TestDropdownListsOpenInTheLiveView(t *testing.T) {
	s := setup(t)
	site := s.siteOf(map[string]string{
		"/": `<style>body>*{position:absolute;top:0;width:300px;height:300px;border:0;margin:0;padding:0}</style><body>
			<div>` + dropdown("page") + `</div>
			<div style="left:300px"><template shadowrootmode=open>` + dropdown("shadow") + `</template></div>
			<iframe style="left:600px" src="/same"></iframe><iframe id=other style="left:900px"></iframe>
			<script>other.src = 'http://localhost:' + location.port + '/other'</script>`,
		"/same": dropdown("frame"), "/other": `<dialog id=d style="margin:0;padding:0;border:0">` + dropdown("other site") + `</dialog><script>d.showModal()</script>`,
	})
	p := s.signedIn()
	p.resize(1280, 1000)
	p.openInLiveView(site)
	s.hears(site, "loaded /other")
	picture := p.find("#picture")
	width, height := picture.MustProperty("width").Num(), picture.MustProperty("height").Num()
	for i, name := range []string{"page", "shadow", "frame", "other site"} {
		x := float64(300*i+50) / width
		p.clickLive(x, 15/height)
		p.await(`(x) => { // the chosen row is blue
			const copy = new OffscreenCanvas(1, 1).getContext('2d');
			copy.drawImage(document.querySelector('#picture'), -x, -45);
			const [red, , blue] = copy.getImageData(0, 0, 1, 1).data;
			return blue - red > 25;
		}`, 300*i+150)
		p.clickLive(x, 78/height)
		s.hears(site, name+" +86")
	}
}

func TestTheLiveViewOnAPhone(t *testing.T) {
	s := setup(t)
	site := s.siteOf(map[string]string{"/": `<style>input{display:block;margin:0;box-sizing:border-box;width:100%;height:60px}</style>
		<body style="height:300vh" onscroll="tell('scrolled')"><input oninput="tell(value + ' at ' + innerWidth)">
		<input type=range value=0 onchange="tell('slid to ' + value)" onpointerdown="tell('held')">` + dropdown("phone")})
	p := s.signedIn()
	p.tab().MustSetViewport(360, 740, 2, true)
	p.check(proto.EmulationSetTouchEmulationEnabled{Enabled: true}.Call(p.page))
	p.openInLiveView(site)
	box, finger := p.find("#picture").MustShape().Box(), p.page.Touch
	if box.Width != 360 || box.Height < 500 || box.Y+box.Height > 740 {
		t.Errorf("the picture is at %+v", box)
	}
	at := func(x, y float64) *proto.InputTouchPoint { return &proto.InputTouchPoint{X: x, Y: box.Y + y} }

	finger.MustTap(100, box.Y+30)
	p.press("Keyboard")
	p.page.MustInsertText("你好x")
	p.find("#keys").MustEval(`() => this.dispatchEvent(new InputEvent('beforeinput', {inputType: 'deleteContentBackward'}))`)
	s.hears(site, "你好 at 360")

	finger.MustStart(at(8, 90))
	s.hears(site, "held")
	finger.MustMove(at(200, 90)).MustMove(at(359, 90)).MustEnd()
	s.hears(site, "slid to 100")

	finger.MustTap(50, box.Y+135)
	p.save("login-phone")
	finger.MustTap(50, box.Y+198)
	s.hears(site, "phone +86")

	s.eventually("a swipe to scroll", func() bool { // on a busy machine, one may be slow enough to be a hold
		finger.MustStart(at(100, 400)).MustMove(at(100, 300)).MustEnd()
		_, scrolled := site.heard.Load("scrolled")
		return scrolled
	})
	p.await(`() => document.elementFromPoint(300, 710).id === 'done'`)
	p.press("Done, save the login") // a real tap just after a swipe would only stop its momentum
	p.sees("Saved the login of shop")
}

func TestTheLoginCheckInTheConsole(t *testing.T) {
	s := setup(t)
	s.work()
	_, err := s.app.Logins.Set(t.Context(), "shop", logins.ProfileChange{})
	s.check(err)
	p := s.signedIn()
	p.open(profilePage("shop"))
	p.fill("Check page", shop+"/orders")
	p.press("Save and check now")
	p.sees("Login expired")
	s.get("/profiles/login?name=shop").is(http.StatusOK, `value="`+shop+`/orders"`)
	s.get(profilePage("shop"), "Accept-Language", "zh-CN").is(http.StatusOK, "检查时网站跳转到了登录页")

	session := s.shop.NewSession()
	s.post("/profiles/import?name=shop", "cookies", session.Name+"="+session.Value, "domain", demoshop.Host)
	s.eventually("the service to check the new login", func() bool { return strings.Contains(s.get("/profiles").body, "Last seen working") })
}
