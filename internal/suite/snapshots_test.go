package suite

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/kit/redact"
)

// drawing is white and ten pixels high, and its first column is grey.
func drawing(t *testing.T, width int, grey uint8) []byte {
	picture := image.NewGray(image.Rect(0, 0, width, 10))
	copy(picture.Pix, bytes.Repeat([]byte{255}, len(picture.Pix)))
	for y := range 10 {
		picture.SetGray(0, y, color.Gray{Y: grey})
	}
	var out bytes.Buffer
	if err := png.Encode(&out, picture); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func newCase(t *testing.T) *testCase {
	return &testCase{name: "a", suite: &suite{file: filepath.Join(t.TempDir(), "a.test.yaml")}}
}

func TestScreenshotTolerances(t *testing.T) {
	c, black := newCase(t), drawing(t, 10, 0)
	if _, err := newSnapshots(c, true).compare(executor.Screenshot{PNG: drawing(t, 10, 255)}); err != nil {
		t.Fatal(err)
	}
	for i, test := range []struct {
		shot     executor.Screenshot
		want     string
		pictures int
	}{
		{executor.Screenshot{PNG: drawing(t, 10, 250)}, "", 0},
		{executor.Screenshot{PNG: drawing(t, 10, 250), Threshold: new(0.0)}, "10 of 100 pixels", 3},
		{executor.Screenshot{PNG: black, MaxDiffPixels: new(10)}, "", 0},
		{executor.Screenshot{PNG: black, MaxDiffPixelRatio: new(0.1)}, "", 0},
		{executor.Screenshot{PNG: black, MaxDiffPixels: new(9), MaxDiffPixelRatio: new(0.5)}, "10 of 100 pixels", 3},
		{executor.Screenshot{PNG: drawing(t, 11, 0), MaxDiffPixelRatio: new(1.0)}, "11x10 pixels, not 10x10", 3},
		{executor.Screenshot{PNG: black, Threshold: new(20.0)}, "from 0 to 1", 0},
		{executor.Screenshot{PNG: black, Name: "other"}, "is missing", 1},
	} {
		shots := newSnapshots(c, false)
		got, err := shots.compare(test.shot)
		if err != nil {
			got = err.Error()
		}
		var a Attempt
		shots.report(&a, redact.New(), true)
		pictures := 0
		for _, m := range a.mismatches {
			pictures += len(m.Pictures)
		}
		if (got == "") != (test.want == "") || !strings.Contains(got, test.want) || pictures != test.pictures {
			t.Errorf("%d: got %q and %d pictures, want %q and %d", i, got, pictures, test.want, test.pictures)
		}
	}
}

func TestUpdateReplacesADamagedPictureOnce(t *testing.T) {
	c, black := newCase(t), executor.Screenshot{PNG: drawing(t, 10, 0)}
	file := snapshotPath(c.suite.file, c.name, "")
	if err := replaceFile(file, []byte("a pointer")); err != nil {
		t.Fatal(err)
	}
	if _, err := newSnapshots(c, false).compare(black); !strings.Contains(fmt.Sprint(err), "not a whole PNG") {
		t.Errorf("a damaged picture gave %v", err)
	}
	shots := newSnapshots(c, true)
	if difference, err := shots.compare(black); difference != "" || err != nil {
		t.Fatal(difference, err)
	}
	difference, _ := shots.compare(executor.Screenshot{PNG: drawing(t, 10, 255)})
	if kept, _ := os.ReadFile(file); difference == "" || !bytes.Equal(kept, black.PNG) {
		t.Error("a second picture of the same name replaced the first")
	}
}

func TestSnapshotNamesStayInTheFolderAndApart(t *testing.T) {
	folder, seen := filepath.Dir(snapshotPath("a.test.yaml", "..", "a")), map[string]bool{}
	for _, name := range []string{"a.png", "A.png", "../a.png", `..\a.png`, "/a.png", "C:a.png", "..", "", "a\x00", "首页.png", strings.Repeat("𠀀", 999)} {
		file := snapshotPath("a.test.yaml", "..", name)
		if filepath.Dir(file) != folder || filepath.Dir(folder) != "a.screenshots" || len(filepath.Base(file)) > 200 || seen[strings.ToLower(file)] {
			t.Errorf("%.20q is at %s", name, file)
		}
		seen[strings.ToLower(file)] = true
	}
}
