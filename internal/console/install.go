package console

import (
	"errors"
	"io/fs"
	"net/url"
	"strings"

	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/script"
)

type example struct{ File, Title, About string }

func (c *Console) showInstall(r *request) error {
	var examples []example
	if c.config.Examples != nil {
		names, _ := fs.Glob(c.config.Examples, "*.user.js") // only a bad pattern fails
		for _, name := range names {
			source, err := fs.ReadFile(c.config.Examples, name)
			if err != nil {
				return err
			}
			s, _ := script.Parse(source) // the review says what is wrong with one
			title, about := s.Localized(r.tag)
			examples = append(examples, example{name, title, about})
		}
	}
	return r.render("install", r.t("Install a script"), examples)
}

// reviewNew takes every source as pasted, so that none can name a file of the server.
func (c *Console) reviewNew(r *request) (err error) {
	source := []byte(r.source())
	switch from := r.text("from"); {
	case from == "address":
		return r.offer(c.app.Scripts.ReviewAddress(r.Context(), r.text("address")))
	case from == "file":
		source, err = r.upload()
	case from == "example" && c.config.Examples != nil:
		source, err = fs.ReadFile(c.config.Examples, r.text("example"))
		err = refusal.Mark(err) // the examples are built in, so only the name can be wrong
	}
	if err != nil {
		return err
	}
	return r.offer(c.app.Scripts.ReviewPasted(r.Context(), source))
}

// source is a text area's script, without the CRLF that a form puts at each line's end.
func (r *request) source() string { return strings.ReplaceAll(r.Form.Get("source"), "\r\n", "\n") }

// offer leads to a review's page.
func (r *request) offer(review *scripts.Review, err error) error {
	if err != nil {
		return err
	}
	r.session.hold(review)
	return r.goTo("/reviews/" + review.Hash)
}

func (r *request) heldReview() (*scripts.Review, error) {
	review, held := r.session.review(r.id())
	if !held {
		return nil, refusal.New(r.t("This review is no longer open. Install or update the script again."))
	}
	return review, nil
}

type reviewPage struct {
	*scripts.Review
	// Profile, if set, is the one with which the script is to be run next.
	Profile string
	Labels  labels
}

func (c *Console) showReview(r *request) error {
	review, err := r.heldReview()
	if err != nil {
		return err
	}
	shown := *review
	s, _ := script.Parse([]byte(review.Source)) // it has passed before
	shown.Name, shown.Description = s.Localized(r.tag)
	return r.render("review", r.t("Review %s", shown.Name), reviewPage{&shown, r.text("profile"), s.Labels(r.tag)})
}

func (c *Console) approve(r *request) error {
	review, err := r.heldReview()
	if err != nil {
		return err
	}
	s, err := c.app.Scripts.Install(r.Context(), review, scripts.Consent{Approved: review.Hash, OverwriteEdits: r.checked("overwrite")})
	if err != nil {
		return err
	}
	title, _ := s.Parsed.Localized(r.tag)
	if r.checked("profile") {
		return r.goTo("/scripts/"+s.ID+"/run?profile="+url.QueryEscape(r.text("profile")), r.t("Installed %s. Run it now, or put it on a schedule.", title))
	}
	if review.Installed != nil {
		return r.goTo("/scripts/"+s.ID, r.t("Saved %s.", title))
	}
	return r.goTo(templateOffer(s, 0), r.t("Installed %s.", title))
}

func (c *Console) reviewUpdate(r *request) error {
	review, err := c.app.Scripts.ReviewUpdate(r.Context(), r.id())
	if errors.Is(err, scripts.ErrUpToDate) {
		return r.goTo("/scripts/"+r.id(), r.t("This is the latest version."))
	}
	return r.offer(review, err)
}
