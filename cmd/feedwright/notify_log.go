package main

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/channels"
	"github.com/feedwright/feedwright/internal/store"
)

func newNotifyLogCommand(c *cli) *cobra.Command {
	var filter channels.DeliveryFilter
	cmd := &cobra.Command{
		Use:               "log [NAME]",
		Short:             "List deliveries, and why any failed",
		Args:              takes(0, 1),
		ValidArgsFunction: completeChannelArgument,
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			filter.Channel = cmp.Or(args...)
			deliveries, err := a.Channels.Deliveries(ctx, filter)
			if err != nil {
				return err
			}
			var rows [][]string
			for _, d := range deliveries {
				rows = append(rows, []string{localTime(d.CreatedAt), d.Channel, d.Event + " " + d.Subject, string(d.State), strconv.Itoa(d.Attempts), localTime(d.NextAt), d.Error})
			}
			return c.printList(deliveries, []string{"ADDED", "CHANNEL", "ABOUT", "STATE", "TRIES", "NEXT", "ERROR"}, rows, "There is no such delivery.")
		}),
	}
	flags := cmd.Flags()
	flags.StringVar((*string)(&filter.State), "state", "", "only those in this `STATE`: pending, sending, delivered or failed")
	flags.StringVar(&filter.Subject, "about", "", "only those about the task, batch, schedule or profile with this `ID`")
	flags.IntVar(&filter.Limit, "limit", 50, "list at most `N`")
	flags.StringVar(&filter.Before, "before", "", "only those older than the delivery with this `ID`")
	completeFlag(cmd, "state", cobra.FixedCompletions([]string{"pending", "sending", "delivered", "failed"}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

// deliver makes the first attempt at what a command with --notify has caused. It only ever warns:
// the exit status is the tasks'.
func (c *cli) deliver(ctx context.Context, a *app.App, since time.Time, subjects ...string) {
	const later = "'feedwright serve' sends it later, and 'feedwright notify log' shows how that goes"
	if ctx.Err() != nil {
		c.warn("no notification was sent: " + later)
		return
	}
	if channels, err := a.Channels.List(ctx); err == nil && len(channels) == 0 {
		c.warn("--notify has no channel to tell: 'feedwright notify add' adds one")
		return
	}
	deliveries, err := a.Channels.DeliverNow(ctx, since, subjects...)
	if err != nil && ctx.Err() == nil {
		c.warn("sending notifications: " + err.Error())
	}
	for _, d := range deliveries {
		switch d.State {
		case store.Delivered:
		case store.DeliveryFailed:
			c.warn(fmt.Sprintf("the channel %s was not notified: %s", d.Channel, d.Error))
		default:
			c.warn(fmt.Sprintf("the channel %s is not notified yet: %s. %s", d.Channel, cmp.Or(d.Error, "it is waiting for its turn"), later))
		}
	}
}
