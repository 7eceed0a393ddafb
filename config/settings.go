package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// Setting describes one thing that a user can set.
type Setting struct {
	// Key names the setting in the settings file.
	Key string
	// Flag is the name on the command line. It is empty for a secret, which a process list would show.
	Flag string
	// Default is written as a user would write it. Where it is empty, Description says what happens.
	Default string
	// Description is one sentence. A word in `backquotes` names the flag's value in help.
	Description string

	// field points into a Config; its type decides how the value is read.
	field func(*Config) any
}

// Variable is the setting's name in the environment.
func (s Setting) Variable() string {
	return "FEEDWRIGHT_" + strings.ToUpper(strings.ReplaceAll(s.Key, "-", "_"))
}

// Settings lists every setting, in the order of the reference.
func Settings() []Setting {
	return []Setting{{
		Key: "home", Flag: "home",
		Description: "keep Feedwright's own data in `DIR` (default: the user's data directory)",
		field:       func(c *Config) any { return (*path)(&c.Home) },
	}, {
		Key: "database", Flag: "database",
		Description: "use the PostgreSQL database at this postgres:// `URL` (default: SQLite in the data folder)",
		field:       func(c *Config) any { return &c.Database },
	}, {
		Key:         "secret-key",
		Description: "encrypt stored secrets with this long, random text (default: made on first use, as secret.key in the data folder)",
		field:       func(c *Config) any { return &c.SecretKey },
	}, {
		Key: "keep-for", Flag: "keep-for", Default: "90d",
		Description: "keep ended tasks in the history for this `TIME`",
		field:       func(c *Config) any { return &c.KeepFor },
	}, {
		Key: "keep-size", Flag: "keep-size", Default: "5GiB",
		Description: "remove the oldest tasks once the history is larger than this `SIZE`",
		field:       func(c *Config) any { return (*size)(&c.KeepSize) },
	}, {
		Key: "browser", Flag: "browser",
		Description: "start the Chrome, Chromium or Edge at `PATH` (default: found on PATH and in the usual places)",
		field:       func(c *Config) any { return (*path)(&c.Browser) },
	}, {
		Key: "cdp-url", Flag: "cdp-url",
		Description: "use the browser already running at `URL`, with its logins",
		field:       func(c *Config) any { return &c.CDPURL },
	}, {
		Key: "no-sandbox", Flag: "no-sandbox", Default: "false",
		Description: "turn off Chrome's sandbox, where a container cannot provide it",
		field:       func(c *Config) any { return &c.NoSandbox },
	}, {
		Key: "headed", Flag: "headed", Default: "false",
		Description: "show the browser's window",
		field:       func(c *Config) any { return &c.Headed },
	}, {
		Key: "insecure", Flag: "insecure", Default: "false",
		Description: "accept bad TLS certificates",
		field:       func(c *Config) any { return &c.Insecure },
	}, {
		Key: "host-map", Flag: "host-map",
		Description: "send a host to another address, as `HOST=ADDRESS:PORT`; repeat for more",
		field:       func(c *Config) any { return &c.HostMap },
	}, {
		Key: "block", Flag: "block",
		Description: "do not load these `KINDS` of resource: image,font,media",
		field:       func(c *Config) any { return &c.Block },
	}, {
		Key: "timeout", Flag: "timeout", Default: "5m",
		Description: "limit the whole task to this `TIME`",
		field:       func(c *Config) any { return &c.Timeout },
	}, {
		Key: "load-timeout", Flag: "load-timeout", Default: "30s",
		Description: "limit the loading of the entry page to this `TIME`",
		field:       func(c *Config) any { return &c.LoadTimeout },
	}, {
		Key: "out", Flag: "out",
		Description: "save a task's files and evidence in `DIR` (default: feedwright-out/TASK_ID)",
		field:       func(c *Config) any { return (*path)(&c.Out) },
	}, {
		Key: "encoding", Flag: "encoding",
		Description: "read a batch's text file in the encoding with this `NAME`, such as gb18030, unless it has a byte-order mark (default: UTF-8)",
		field:       func(c *Config) any { return &c.Encoding },
	}, {
		Key: "listen", Flag: "listen", Default: "127.0.0.1:8420",
		Description: "serve HTTP at this `ADDRESS:PORT`",
		field:       func(c *Config) any { return &c.Listen },
	}, {
		Key: "public-url", Flag: "public-url",
		Description: "begin the links in notifications with this `URL` (default: the address that serve listens at)",
		field:       func(c *Config) any { return &c.PublicURL },
	}, {
		Key:         "token",
		Description: "require this token for the API and the console (default: made on first use, as api.token in the data folder)",
		field:       func(c *Config) any { return &c.Token },
	}, {
		Key: "concurrency", Flag: "concurrency", Default: "4",
		Description: "let serve or worker run `N` tasks at once",
		field:       func(c *Config) any { return &c.Concurrency },
	}, {
		Key: "site-concurrency", Flag: "site-concurrency", Default: "8",
		Description: "let all workers together run `N` tasks of one site and profile at once",
		field:       func(c *Config) any { return &c.SiteConcurrency },
	}, {
		Key: "queue-limit", Flag: "queue-limit", Default: "100000",
		Description: "refuse new tasks while `N` are queued",
		field:       func(c *Config) any { return &c.QueueLimit },
	}, {
		Key: "drain", Flag: "drain", Default: "5m",
		Description: "on SIGTERM or Ctrl-C, wait up to this `TIME` for running tasks",
		field:       func(c *Config) any { return &c.Drain },
	}}
}

// AddFileFlag adds --config, which names the settings file.
func AddFileFlag(flags *pflag.FlagSet) {
	flags.String(fileFlag, "", "read settings from `FILE` (default: "+FileName+" in the data folder and in the working folder)")
}

// AddFlags adds the flags of the settings with these keys. It panics on a key that has no flag.
func AddFlags(flags *pflag.FlagSet, keys ...string) {
	settings := Settings()
	for _, key := range keys {
		i := slices.IndexFunc(settings, func(s Setting) bool { return s.Key == key && s.Flag != "" })
		if i < 0 {
			panic(fmt.Sprintf("config: no setting %q has a flag", key))
		}
		switch s := settings[i]; s.field(&Config{}).(type) {
		case *bool:
			flags.Bool(s.Flag, s.Default == "true", s.Description)
		case *[]string, *map[string]string:
			flags.StringArray(s.Flag, nil, s.Description)
		default:
			flags.String(s.Flag, s.Default, s.Description)
		}
		flags.Lookup(settings[i].Flag).Annotations = map[string][]string{settingMark: nil}
	}
}

// settingMark tells a setting's flag from a command's own of the same name, such as batch's --concurrency.
const settingMark = "setting"

func flagOf(flags *pflag.FlagSet, s Setting) *pflag.Flag {
	if flag := flags.Lookup(s.Flag); flag != nil {
		if _, marked := flag.Annotations[settingMark]; marked {
			return flag
		}
	}
	return nil
}
