// Package config reads Feedwright's settings into one validated struct.
//
// A flag wins over a FEEDWRIGHT_* variable, which wins over feedwright.yaml, which wins over the default.
// A feedwright.yaml that is only found in the working folder may hold harmless settings alone.
package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/spf13/pflag"
	"github.com/spf13/viper"

	"github.com/feedwright/feedwright/internal/kit/refusal"
)

// Config holds the value of every setting. [Settings] describes each.
type Config struct {
	// File is the settings file that was read, if any.
	File string
	// BaseFile is the data folder's file, if File is the working folder's and was laid over it.
	BaseFile string
	// Home is empty only on an account that has no data directory and named none.
	Home      string
	Database  string
	SecretKey string
	KeepFor   time.Duration
	KeepSize  int64

	Browser   string
	CDPURL    string
	NoSandbox bool
	Headed    bool
	Insecure  bool
	HostMap   map[string]string
	Block     []string

	Timeout     time.Duration
	LoadTimeout time.Duration
	Out         string
	Encoding    string

	Listen          string
	PublicURL       string
	Token           string
	Concurrency     int
	SiteConcurrency int
	QueueLimit      int
	Drain           time.Duration
}

// Load reads the settings. Of flags, it uses those that [AddFlags] and [AddFileFlag] added.
// An error names the flag, variable or file that holds the mistake.
func Load(flags *pflag.FlagSet) (Config, error) {
	v := viper.New()
	for _, s := range Settings() {
		v.SetDefault(s.Key, s.Default)
		v.MustBindEnv(s.Key, s.Variable())
		if flag := flagOf(flags, s); flag != nil {
			if err := v.BindPFlag(s.Key, flag); err != nil {
				return Config{}, err
			}
		}
	}

	// The data folder may hold the file, so it is read once before the file and again with it.
	var c Config
	if err := c.read(v, flags); err != nil {
		return Config{}, err
	}
	fileHosts := map[string]string{}
	for _, file := range findFiles(flags, c.Home) {
		if err := file.layOver(v, fileHosts); err != nil {
			return Config{}, refusal.Errorf("%s: %w", file.name, err)
		}
		c.BaseFile, c.File = c.File, file.name
		if err := c.read(v, flags); err != nil {
			return Config{}, err
		}
	}
	return c, nil
}

func (c *Config) read(v *viper.Viper, flags *pflag.FlagSet) error {
	var errs []error
	for _, s := range Settings() {
		if err := decode(v.Get(s.Key), s.field(c)); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", c.origin(s, flags), err))
		}
	}
	if c.Home == "" {
		c.Home = defaultHome()
	}
	return refusal.Mark(errors.Join(errs...))
}

func (c *Config) origin(s Setting, flags *pflag.FlagSet) string {
	switch {
	case flagOf(flags, s) != nil && flags.Changed(s.Flag):
		return "--" + s.Flag
	case os.Getenv(s.Variable()) != "":
		return s.Variable()
	default:
		return c.File + ": " + s.Key
	}
}

func defaultHome() string {
	var base string
	switch runtime.GOOS {
	case "windows":
		base = os.Getenv("LocalAppData")
	case "darwin":
		base, _ = os.UserConfigDir()
	default:
		base = os.Getenv("XDG_DATA_HOME")
		if home, err := os.UserHomeDir(); base == "" && err == nil {
			base = filepath.Join(home, ".local", "share")
		}
	}
	if base == "" {
		return ""
	}
	return filepath.Join(base, "feedwright")
}
