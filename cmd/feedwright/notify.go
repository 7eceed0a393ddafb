package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/channels"
	"github.com/feedwright/feedwright/internal/kit/language"
	"github.com/feedwright/feedwright/internal/kit/refusal"
)

func newNotifyCommand(c *cli) *cobra.Command {
	return group("notify", "Send results to chats, mailboxes and webhooks",
		"A channel gets a message for each task and batch that the service runs, except MCP's tasks.\n'run' and 'batch' send one only with --notify.",
		newNotifyAddCommand(c), newNotifyTestCommand(c), newNotifyListCommand(c), newNotifyLogCommand(c), newNotifyRemoveCommand(c))
}

func newNotifyAddCommand(c *cli) *cobra.Command {
	var request channels.ChannelRequest
	var reader languageFlag
	cmd := &cobra.Command{
		Use:   "add NAME --kind KIND --url URL",
		Short: "Add a channel",
		Example: `  feedwright notify add ops --kind feishu --url "https://open.feishu.cn/open-apis/bot/v2/hook/TOKEN" --secret SECRET
  feedwright notify add erp --kind webhook --url https://erp.example/in --script "Product lookup"
  feedwright notify add mail --kind email --only-failures --secret PASSWORD \
      --url "smtps://smtp.example.com?from=bot@example.com&to=ops@example.com"`,
		Args:              takes(1, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			if request.Name = args[0]; request.Kind == "" || request.URL == "" {
				return refusal.New("a channel needs --kind (webhook, feishu, dingtalk, wecom, slack or email) and --url")
			}
			request.Language = cmp.Or(reader.Language, language.OfUser())
			channel, err := a.Channels.Add(ctx, request)
			if err != nil {
				return err
			}
			return c.printDone(channel, "Added the channel %s. Try it: feedwright notify test %s", channel.Name, shellWord(channel.Name))
		}),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&request.Kind, "kind", "", "the `KIND` of channel: webhook, feishu (or Lark), dingtalk, wecom, slack or email")
	flags.StringVar(&request.URL, "url", "", "send to this `URL`")
	flags.StringVar(&request.Secret, "secret", "", "sign messages with this `SECRET`; for email, the password")
	reader.addTo(cmd, "write the messages in this `LANGUAGE`: en or zh-CN (default: yours)")
	flags.BoolVar(&request.OnlyFailures, "only-failures", false, "notify only about failures")
	flags.StringArrayVar(&request.Scripts, "script", nil, "notify only about this installed `SCRIPT`; repeat it for more")
	completeFlag(cmd, "kind", cobra.FixedCompletions([]string{"webhook", "feishu", "dingtalk", "wecom", "slack", "email"}, cobra.ShellCompDirectiveNoFileComp))
	completeFlag(cmd, "script", func(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return completeInstalled(cmd, nil, typed)
	})
	return cmd
}

func newNotifyTestCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:               "test NAME",
		Short:             "Send a test message to a channel",
		Args:              takes(1, 1),
		ValidArgsFunction: completeChannelArgument,
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			if err := a.Channels.Test(ctx, args[0]); err != nil {
				return err
			}
			return c.printDone(map[string]string{"name": args[0], "state": "delivered"}, "The channel %s took the test message.", args[0])
		}),
	}
}

func newNotifyListCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List channels",
		Args:  takes(0, 0),
		RunE: c.withApp(func(ctx context.Context, a *app.App, _ []string) error {
			channels, err := a.Channels.List(ctx)
			if err != nil {
				return err
			}
			var rows [][]string
			for _, channel := range channels {
				hears, latest := cmp.Or(strings.Join(channel.Scripts, ", "), "all scripts"), ""
				if channel.OnlyFailures {
					hears = "failures of " + hears
				}
				if d := channel.Latest; d != nil {
					latest = strings.TrimSuffix(fmt.Sprintf("%s: %s", d.State, d.Error), ": ")
				}
				if channel.Failure != "" {
					latest = "failing: " + channel.Failure
				}
				rows = append(rows, []string{channel.Name, channel.Kind, channel.Address, string(channel.Language), hears, latest})
			}
			return c.printList(channels, []string{"CHANNEL", "KIND", "ADDRESS", "LANGUAGE", "HEARS OF", "LATEST"}, rows,
				"There is no channel. 'feedwright notify add --help' shows how to add one.")
		}),
	}
}

func newNotifyRemoveCommand(c *cli) *cobra.Command {
	return &cobra.Command{
		Use:               "remove NAME",
		Short:             "Remove a channel and its unsent messages",
		Args:              takes(1, 1),
		ValidArgsFunction: completeChannelArgument,
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			if err := a.Channels.Remove(ctx, args[0]); err != nil {
				return err
			}
			return c.printDone(map[string]string{"name": args[0]}, "Removed the channel %s.", args[0])
		}),
	}
}

func completeChannelArgument(cmd *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return completeStored(cmd, func(ctx context.Context, a *app.App, found *completions) error {
		channels, err := a.Channels.List(ctx)
		for _, channel := range channels {
			found.add(channel.Name, channel.Kind)
		}
		return err
	})
}
