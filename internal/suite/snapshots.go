package suite

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"io/fs"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/orisano/pixelmatch"

	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/kit/redact"
	"github.com/feedwright/feedwright/internal/task"
)

const (
	maxSnapshotSize = 64 << 20
	// maxPixels bounds the memory of a comparison, which takes 12 bytes for each.
	maxPixels = 64 << 20
	// defaultThreshold is Playwright's.
	defaultThreshold = 0.2
)

// snapshots serves toHaveScreenshot for one attempt.
type snapshots struct {
	testCase *testCase
	update   bool

	mu sync.Mutex
	// These are by the expected picture's file. One that is settled is not updated again, or a name that is used twice would flip.
	settled   map[string]bool
	differing map[string]pair
	saved     []string
	unsaved   error
}

// pair is two PNG files to compare. The expected one may be missing.
type pair struct {
	expected, actual []byte
	threshold        float64
}

// mismatch is a screenshot that is not as expected, for the HTML report.
type mismatch struct {
	File     string
	Pictures []task.File
}

func newSnapshots(c *testCase, update bool) *snapshots {
	return &snapshots{testCase: c, update: update, settled: map[string]bool{}, differing: map[string]pair{}}
}

// compare is [executor.Options.CompareScreenshot].
func (s *snapshots) compare(shot executor.Screenshot) (difference string, err error) {
	if err := checkTolerance(shot); err != nil {
		return "", err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	file := snapshotPath(s.testCase.suite.file, s.testCase.name, shot.Name)
	p := pair{actual: shot.PNG, threshold: *cmp.Or(shot.Threshold, new(defaultThreshold))}
	if p.expected, err = readFile(file, maxSnapshotSize); err == nil {
		difference, err = p.difference(shot)
	}
	switch {
	case err == nil && difference == "":
		s.settled[file] = true
		delete(s.differing, file)
		return "", nil
	case s.update && !s.settled[file]:
		return "", s.save(file, shot.PNG)
	}
	s.differing[file] = p
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("the expected picture %s is missing: make it with --update-snapshots", file)
	case err != nil:
		return "", fmt.Errorf("cannot compare with %s: %w", file, err)
	default:
		return fmt.Sprintf("it is not like %s: %s. If the change is right, run with --update-snapshots", file, difference), nil
	}
}

func checkTolerance(shot executor.Screenshot) error {
	isFraction := func(value *float64) bool { return value == nil || *value >= 0 && *value <= 1 }
	switch {
	case !isFraction(shot.Threshold):
		return errors.New("threshold must be from 0 to 1")
	case !isFraction(shot.MaxDiffPixelRatio):
		return errors.New("maxDiffPixelRatio must be from 0 to 1")
	case shot.MaxDiffPixels != nil && *shot.MaxDiffPixels < 0:
		return errors.New("maxDiffPixels cannot be negative")
	default:
		return nil
	}
}

func (s *snapshots) save(file string, picture []byte) error {
	if err := replaceFile(file, picture); err != nil {
		s.unsaved = err
		return err
	}
	s.settled[file], s.saved = true, append(s.saved, file)
	return nil
}

// report tells the attempt what was saved, and with pictures, what still differs.
func (s *snapshots) report(a *Attempt, mask *redact.Redactor, pictures bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, file := range s.saved {
		a.Notes = append(a.Notes, mask.Text("saved "+file))
	}
	if s.unsaved != nil {
		a.verdict = Broken
		a.Differences = append(a.Differences, Difference{"the screenshot", "saved", mask.Text(s.unsaved.Error())})
	}
	if !pictures {
		return
	}
	for _, file := range slices.Sorted(maps.Keys(s.differing)) {
		a.mismatches = append(a.mismatches, mismatch{mask.Text(file), s.differing[file].pictures()})
	}
}

// difference is "" if the pictures are as alike as the assertion asks. Of two limits the stricter holds.
func (p pair) difference(shot executor.Screenshot) (string, error) {
	if bytes.Equal(p.expected, p.actual) {
		return "", nil
	}
	want, got, err := p.sizes()
	if err != nil {
		return "", err
	}
	if want != got {
		return fmt.Sprintf("it is %dx%d pixels, not %dx%d", got.X, got.Y, want.X, want.Y), nil
	}
	differing, err := p.match(want)
	if err != nil {
		return "", err
	}
	all := want.X * want.Y
	var limits []int
	if shot.MaxDiffPixels != nil {
		limits = append(limits, *shot.MaxDiffPixels)
	}
	if shot.MaxDiffPixelRatio != nil {
		limits = append(limits, int(math.Floor(*shot.MaxDiffPixelRatio*float64(all))))
	}
	if differing == 0 || len(limits) > 0 && differing <= slices.Min(limits) {
		return "", nil
	}
	return fmt.Sprintf("%d of %d pixels differ", differing, all), nil
}

func (p pair) sizes() (expected, actual image.Point, err error) {
	want, err := png.DecodeConfig(bytes.NewReader(p.expected))
	if err != nil {
		return expected, actual, notPNG(err)
	}
	got, err := png.DecodeConfig(bytes.NewReader(p.actual))
	return image.Pt(want.Width, want.Height), image.Pt(got.Width, got.Height), err
}

func notPNG(cause error) error {
	return fmt.Errorf("it is not a whole PNG file (%w): fetch it if Git LFS keeps it, or make it again with --update-snapshots", cause)
}

// match counts the pixels that differ, with both pictures on a canvas of this size.
func (p pair) match(size image.Point, options ...pixelmatch.MatchOption) (int, error) {
	if size.X*size.Y > maxPixels {
		return 0, fmt.Errorf("it has more than the limit of %d pixels: compare a part of the page", maxPixels)
	}
	var canvases []image.Image
	for _, content := range [][]byte{p.expected, p.actual} {
		picture, err := png.Decode(bytes.NewReader(content))
		if err != nil {
			return 0, notPNG(err)
		}
		if picture.Bounds().Size() != size {
			canvas := image.NewRGBA(image.Rectangle{Max: size})
			draw.Draw(canvas, picture.Bounds(), picture, image.Point{}, draw.Src)
			picture = canvas
		}
		canvases = append(canvases, picture)
	}
	return pixelmatch.MatchPixel(canvases[0], canvases[1], append(options, pixelmatch.Threshold(p.threshold))...)
}

// pictures are the expected one, the actual one and their difference, as far as those exist.
func (p pair) pictures() []task.File {
	actual := task.File{Name: "Actual", Content: p.actual}
	want, got, err := p.sizes()
	if err != nil {
		return []task.File{actual}
	}
	both := []task.File{{Name: "Expected", Content: p.expected}, actual}
	var marked image.Image // stays nil if no pixel differs
	var encoded bytes.Buffer
	if _, err := p.match(image.Pt(max(want.X, got.X), max(want.Y, got.Y)), pixelmatch.WriteTo(&marked)); err != nil || marked == nil || png.Encode(&encoded, marked) != nil {
		return both
	}
	return append(both, task.File{Name: "Difference", Content: encoded.Bytes()})
}
