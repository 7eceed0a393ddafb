package api

import (
	"cmp"
	"context"
	"net/http"

	"github.com/feedwright/feedwright/internal/app/channels"
	"github.com/feedwright/feedwright/internal/kit/language"
	"github.com/feedwright/feedwright/internal/store"
)

func (a *API) addChannels() {
	handleList(a, route{id: "listChannels", at: "GET /channels", summary: "List the channels, without their secrets"},
		a.app.Channels.List, func(c channels.Channel) string { return c.Name })
	handle(a, route{id: "addChannel", at: "POST /channels", summary: "Add a channel", status: http.StatusCreated},
		func(ctx context.Context, in *channelAddition) (channels.Channel, error) {
			in.Body.Language = cmp.Or(in.Body.Language, language.Match(in.Accepted))
			return a.app.Channels.Add(ctx, in.Body)
		})
	handleSilent(a, route{id: "testChannel", at: "POST /channels/{id}/test", summary: "Send a short message now"}, a.app.Channels.Test)
	handleSilent(a, route{id: "removeChannel", at: "DELETE /channels/{id}", summary: "Remove a channel with its deliveries"}, a.app.Channels.Remove)
	handle(a, route{id: "listDeliveries", at: "GET /deliveries", summary: "List notifications, sent or not, the newest first"}, a.listDeliveries)
}

type channelAddition struct {
	Accepted string `header:"Accept-Language"`
	Body     channels.ChannelRequest
}

type deliveryQuery struct {
	Paging
	Channel string              `query:"channel"`
	State   store.DeliveryState `query:"state" enum:"pending,sending,delivered,failed"`
}

func (a *API) listDeliveries(ctx context.Context, q *deliveryQuery) (page[channels.Delivery], error) {
	deliveries, err := a.app.Channels.Deliveries(ctx, channels.DeliveryFilter{Channel: q.Channel, State: q.State, Before: q.Cursor, Limit: q.Limit})
	return pageOf(deliveries, q.Paging, func(d channels.Delivery) string { return d.ID }), err
}
