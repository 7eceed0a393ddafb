package demoshop

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"net/http"
	"sync"
)

const imageSize = 320

// A shape is a rounded rectangle on a canvas 100 units square.
type shape struct {
	centreX, centreY, halfWidth, halfHeight, radius float64
	paint                                           paint
}

// A paint derives a shade from the product's colour.
type paint func(rgb) rgb

func body(c rgb) rgb     { return c }
func dark(c rgb) rgb     { return c.towards(rgb{30, 28, 36}, 0.7) }
func light(c rgb) rgb    { return c.towards(rgb{255, 253, 245}, 0.97) }
func backdrop(c rgb) rgb { return c.towards(rgb{255, 255, 255}, 0.84) }

type rgb [3]float64

func (c rgb) towards(other rgb, share float64) rgb {
	for i := range c {
		c[i] += (other[i] - c[i]) * share
	}
	return c
}

// pictures holds a PNG for each kind and colour, drawn when first asked for.
var pictures = func() map[pictureKey]func() ([]byte, error) {
	all := map[pictureKey]func() ([]byte, error){}
	for _, p := range productRange(1, len(kinds)*len(colours)) {
		all[pictureKey{p.kind, p.colour}] = sync.OnceValues(p.draw)
	}
	return all
}()

type pictureKey struct {
	kind   *kind
	colour *colour
}

func serveImage(w http.ResponseWriter, r *http.Request) {
	p, ok := Find(r.PathValue("id"))
	if !ok {
		http.NotFound(w, r)
		return
	}
	picture, err := pictures[pictureKey{p.kind, p.colour}]()
	send(w, http.StatusOK, "image/png", picture, err)
}

func (p Product) draw() ([]byte, error) {
	const unitsPerPixel = 100.0 / imageSize
	canvas := image.NewRGBA(image.Rect(0, 0, imageSize, imageSize))
	background := backdrop(p.colour.rgb)
	for y := range imageSize {
		for x := range imageSize {
			pixel := background
			for _, s := range p.kind.drawing {
				// A pixel that an edge crosses is painted in part, which smooths the edge.
				if covered := 0.5 - s.distance(float64(x)*unitsPerPixel, float64(y)*unitsPerPixel)/unitsPerPixel; covered > 0 {
					pixel = pixel.towards(s.paint(p.colour.rgb), min(covered, 1))
				}
			}
			canvas.SetRGBA(x, y, color.RGBA{R: uint8(pixel[0]), G: uint8(pixel[1]), B: uint8(pixel[2]), A: 255})
		}
	}
	var encoded bytes.Buffer
	err := png.Encode(&encoded, canvas)
	return encoded.Bytes(), err
}

// distance is how far a point is from the shape's edge; negative inside.
func (s shape) distance(x, y float64) float64 {
	dx := math.Abs(x-s.centreX) - s.halfWidth + s.radius
	dy := math.Abs(y-s.centreY) - s.halfHeight + s.radius
	return math.Hypot(max(dx, 0), max(dy, 0)) + min(max(dx, dy), 0) - s.radius
}
