package demoshop

import (
	"encoding/csv"
	"encoding/json"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A visitor keeps cookies and follows no redirect.
type visitor struct {
	t       *testing.T
	shop    *Shop
	cookies []*http.Cookie
}

// request makes a request such as "GET /cart" or "POST /cart id=A1", and checks the reply.
func (v *visitor) request(request string, status int, contents ...string) *httptest.ResponseRecorder {
	v.t.Helper()
	parts := append(strings.Fields(request), "")
	r := httptest.NewRequestWithContext(v.t.Context(), parts[0], parts[1], strings.NewReader(parts[2]))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for _, cookie := range v.cookies {
		r.AddCookie(cookie)
	}
	reply := httptest.NewRecorder()
	v.shop.ServeHTTP(reply, r)
	if set := reply.Result().Cookies(); len(set) > 0 {
		v.cookies = set
	}
	if reply.Code != status {
		v.t.Fatalf("%s: status %d, want %d\n%s", request, reply.Code, status, reply.Body)
	}
	for _, content := range contents {
		if !strings.Contains(reply.Body.String(), content) {
			v.t.Errorf("%s: no %q in\n%s", request, content, reply.Body)
		}
	}
	return reply
}

func (v *visitor) redirected(request, location string) {
	v.t.Helper()
	if got := v.request(request, http.StatusSeeOther).Header().Get("Location"); got != location {
		v.t.Errorf("%s: sent to %q, want %q", request, got, location)
	}
}

const logIn = "POST /login username=" + Username + "&password=" + Password

func TestPages(t *testing.T) {
	t.Parallel()
	v := visitor{t: t, shop: New(Config{})}
	v.request("GET /", 200, "Desk lamp", "陶瓷茶杯")
	v.request("GET /product/A1", 200, "<h1>Desk lamp</h1>", "¥129.90", "7 in stock")
	v.request("GET /product/A13", 200, "Sold out")
	v.request("GET /api/products/A2", 200, `{"id":"A2","title":"陶瓷茶杯","colour":"青瓷","price":39.50,"stock":14}`)
	v.request("GET /search?q=lamp&page=2", 200, "Page 2 of 5", `rel="prev"`, `rel="next"`)
	v.request("GET /search?q=%3Cb%3E", 200, `id="empty"`, "&lt;b&gt;")
	v.request("GET /api/products?q=piano", 200, `"products":[]`)
	v.request("GET /api/products?q=lamp&page=6", 400, `"code":"invalid_page"`, "1 to 5")
	v.request("GET /api/nothing", 404, `{"error":{"code":"not_found"`)
	for _, id := range []string{"nope", "A0", "A01", "A+1", "A-1", "a1", "1", "A1000000000"} {
		v.request("GET /product/"+id, 404, "was not found")
		v.request("GET /images/"+id, 404)
	}
}

func TestProductPageIsTheBenchmarkPage(t *testing.T) {
	t.Parallel()
	v := visitor{t: t, shop: New(Config{})}
	for _, id := range []string{"A1", "A100000", "A999999999"} {
		page := v.request("GET /product/"+id, 200).Body.String()
		if len(page) < 27_000 || len(page) > 29_000 {
			t.Errorf("%s has %d bytes, want about 28,000", id, len(page))
		}
		images := regexp.MustCompile(`<img src="(.*?)"`).FindAllStringSubmatch(page, -1)
		if len(images) != 10 {
			t.Fatalf("%s has %d images, want 10", id, len(images))
		}
		if _, err := png.Decode(v.request("GET "+images[9][1], 200).Body); err != nil {
			t.Errorf("%s: %v", images[9][1], err)
		}
	}
}

func TestEveryProductHasAPicture(t *testing.T) {
	t.Parallel()
	if want := len(kinds) * len(colours); len(pictures) != want {
		t.Errorf("%d pictures for %d pairs of kind and colour", len(pictures), want)
	}
}

func TestPagingAndDownloadAgree(t *testing.T) {
	t.Parallel()
	v := visitor{t: t, shop: New(Config{})}
	paged := []string{"\uFEFFid"}
	for next := "/api/products?q=" + url.QueryEscape("台灯"); next != ""; {
		var page struct {
			Next     string
			Products []struct{ ID string }
		}
		if err := json.NewDecoder(v.request("GET "+next, 200).Body).Decode(&page); err != nil {
			t.Fatal(err)
		}
		for _, p := range page.Products {
			paged = append(paged, p.ID)
		}
		next = page.Next
	}
	rows, err := csv.NewReader(v.request("GET /search.csv?q=LAMP", 200).Body).ReadAll()
	if err != nil || len(rows) != 53 || len(paged) != 53 {
		t.Fatalf("%d rows and %d paged, want a header and 52 lamps in both; error %v", len(rows), len(paged), err)
	}
	for i, row := range rows {
		if row[0] != paged[i] {
			t.Errorf("row %d is %s, and %s when paging", i, row[0], paged[i])
		}
	}
}

func TestLogin(t *testing.T) {
	t.Parallel()
	v := visitor{t: t, shop: New(Config{})}
	v.redirected("GET /orders", "/login?next=%2Forders")
	v.request("GET /api/orders", 401, "login_required")
	v.request(logIn+"x", 401, "is wrong")
	v.redirected(logIn+"&next=//elsewhere.test", "/orders")
	v.redirected(logIn+"&next=/cart", "/cart")
	session := v.cookies
	if !session[0].HttpOnly {
		t.Error("scripts can read the session cookie")
	}
	v.request("GET /orders", 200, "2026031500000001", "¥287.90", "Log out")
	v.shop = New(Config{}) // a restart
	v.request("GET /orders", 200)
	v.redirected("POST /logout", "/")
	v.cookies = session
	v.request("GET /api/orders", 401)
}

func TestAVisitorCanRaiseTheRobotCheck(t *testing.T) {
	t.Parallel()
	v := visitor{t: t, shop: New(Config{})}
	v.request("GET /robot-check", 200, "/robot-check/raise")
	v.redirected("POST /robot-check/raise", "/")
	v.request("GET /product/A1", 403)
	v.redirected("POST /robot-check", "/")
	v.request("GET /product/A1", 200)
}

func TestCheckout(t *testing.T) {
	t.Parallel()
	v := visitor{t: t, shop: New(Config{})}
	v.redirected("POST /cart id=A1", "/login?next=%2F")
	v.redirected(logIn, "/orders")
	v.request("POST /cart id=nope", 404)
	v.request("POST /cart id=A1&quantity=0", 400)
	v.request("POST /cart id=A13", 409, "out_of_stock")
	v.redirected("POST /cart id=A1", "/cart")
	v.redirected("POST /cart id=A1&quantity=2", "/cart")
	v.request("POST /cart id=A1&quantity=5", 409, "We have 7")
	v.request("GET /cart", 200, "¥389.70")
	v.redirected("POST /checkout", "/orders")
	v.request("GET /api/orders", 200, `"id":"2026031500000004"`, `"status":"placed","total":389.70`)
	v.request("POST /checkout", 409, "empty_cart")
}

func TestRobotCheckLastsUntilCleared(t *testing.T) {
	t.Parallel()
	v := visitor{t: t, shop: New(Config{RobotCheckAfter: 2})}
	v.request("GET /product/A1", 200)
	v.request("GET /product/A2", 200)
	v.request("GET /product/A3", 403, `id="robot-check"`, `value="/product/A3"`)
	v.request("GET /api/products", 403, "robot_check")
	v.redirected("POST /robot-check next=/product/A3", "/product/A3")
	for range 3 {
		v.request("GET /product/A3", 200)
	}
}

func TestRateLimitAndLatency(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		v := visitor{t: t, shop: New(Config{RateLimit: 2, RateWindow: time.Minute, Latency: 10 * time.Second})}
		v.request("GET /", 200)
		v.request("GET /", 200)
		if got := v.request("GET /", 429).Header().Get("Retry-After"); got != "40" {
			t.Errorf("Retry-After is %q, want the 40 s left after two more slow replies", got)
		}
		time.Sleep(30 * time.Second)
		v.request("GET /", 200)
	})
}

func TestServer(t *testing.T) {
	t.Parallel()
	server, err := Start(Config{})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Start(Config{Listen: server.Addr}); err == nil {
		t.Error("a second shop started on the same port")
	}
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+server.Addr+"/product/A1", nil)
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	if page, _ := io.ReadAll(reply.Body); !strings.Contains(string(page), "Desk lamp") {
		t.Errorf("not the product page:\n%s", page)
	}
	if err := server.Close(); err != nil {
		t.Error(err)
	}
}
