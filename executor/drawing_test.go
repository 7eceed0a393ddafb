package executor_test

import (
	"bytes"
	"image"
	"image/png"
	"testing"

	"github.com/feedwright/feedwright/script"
)

// becomesVisible tells its parent when it has been seen, has had its lazy image, and has had some animation frames.
const becomesVisible = `<h1>Here</h1><style>@keyframes appear { from { opacity: 0 } }</style><img loading="lazy">
<script>
const seen = new Promise((done) => new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && done()).observe(document.querySelector('h1')));
const asked = new Promise((done) => Object.assign(document.querySelector('img'), { onerror: done, src: '/image' }));
const animated = new Promise((done) => addEventListener('animationend', done));
document.querySelector('h1').style.animation = 'appear 20ms';
const frames = (async () => { for (let i = 0; i < 5; i++) await new Promise(requestAnimationFrame); })();
Promise.all([seen, asked, animated, frames]).then(() => top.postMessage(location.hostname + ' ' + document.visibilityState, '*'));
</script>`

func TestAPageThatIsNotDrawnCannotTell(t *testing.T) {
	t.Parallel()
	other := newSite(t, routes{"/": becomesVisible})
	s := newSite(t, routes{"/": `<script>addEventListener('message', ({ data }) => document.body.append(Object.assign(document.createElement('p'), { textContent: data })))</script>
		<iframe src="` + otherSite(other.URL) + `"></iframe>` + becomesVisible})
	probe{url: s.URL, body: `
		while (document.querySelectorAll('p').length < 2) await sleep(10);
		const heard = [...document.querySelectorAll('p')].map((p) => p.textContent).sort();
		return { data: [...heard, innerWidth, innerHeight, visualViewport.pageLeft, devicePixelRatio] }`,
	}.gives(t, `["127.0.0.1 visible","localhost visible",1280,720,0,1]`)
}

func TestTheScreenshotOfAFailureShowsThePageAndItsFrames(t *testing.T) {
	t.Parallel()
	other := newSite(t, routes{"/": `<body style="background: #00f">`})
	s := newSite(t, routes{"/": `<body style="margin: 0"><div style="height: 100px; background: #f00"></div><iframe src="` + otherSite(other.URL) + `"></iframe>`})
	result, _ := probe{url: s.URL, body: `while (document.readyState !== 'complete') await sleep(10); await sleep(200); throw new Error('look')`}.fails(t, script.CodeScriptError, "look")
	shot, err := png.Decode(bytes.NewReader(result.Evidence[0].Content))
	if err != nil {
		t.Fatal(err)
	}
	if size := shot.Bounds().Size(); size != image.Pt(1280, 720) {
		t.Errorf("the screenshot's size is %v", size)
	}
	for at, want := range map[image.Point][3]uint32{{1200, 50}: {0xffff, 0, 0}, {100, 150}: {0, 0, 0xffff}} {
		if r, g, b, _ := shot.At(at.X, at.Y).RGBA(); [3]uint32{r, g, b} != want {
			t.Errorf("the colour at %v is %v, want %v", at, [3]uint32{r, g, b}, want)
		}
	}
}
