package console

import (
	"cmp"

	"github.com/feedwright/feedwright/internal/app/channels"
	languages "github.com/feedwright/feedwright/internal/kit/language"
)

func (c *Console) listChannels(r *request) error {
	const recent = 20
	all, channelsErr := c.app.Channels.List(r.Context())
	deliveries, deliveriesErr := c.app.Channels.Deliveries(r.Context(), channels.DeliveryFilter{Limit: recent})
	scripts, scriptsErr := c.scripts(r)
	if err := cmp.Or(channelsErr, deliveriesErr, scriptsErr); err != nil {
		return err
	}
	return r.render("channels", r.t("Notifications"), struct {
		Channels   []channels.Channel
		Deliveries []channels.Delivery
		Scripts    []shownScript
		Language   string
	}{all, deliveries, scripts, r.tag})
}

func (c *Console) addChannel(r *request) error {
	channel, err := c.app.Channels.Add(r.Context(), channels.ChannelRequest{
		Name: r.text("name"), Kind: r.text("kind"), URL: r.text("url"), Secret: r.text("secret"),
		OnlyFailures: r.checked("failures"), Scripts: r.Form["script"], Language: languages.Match(r.text("language"), r.tag),
	})
	if err != nil {
		return err
	}
	return r.goTo("/channels", r.t("Added %s. Send a test to see that it works.", channel.Name))
}

func (c *Console) testChannel(r *request) error {
	if err := c.app.Channels.Test(r.Context(), r.name()); err != nil {
		return err
	}
	return r.goTo("/channels", r.t("%s took the test message.", r.name()))
}

func (c *Console) removeChannel(r *request) error {
	if err := c.app.Channels.Remove(r.Context(), r.name()); err != nil {
		return err
	}
	return r.goTo("/channels", r.t("Removed %s.", r.name()))
}
