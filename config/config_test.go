package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/pflag"
)

// isolate gives the test an empty working folder and data folder, and no variables.
func isolate(t *testing.T) (home string) {
	t.Helper()
	t.Chdir(t.TempDir())
	t.Setenv(fileVariable, "")
	for _, s := range Settings() {
		t.Setenv(s.Variable(), "")
	}
	home = t.TempDir()
	t.Setenv("FEEDWRIGHT_HOME", home)
	return home
}

func write(t *testing.T, name, content string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func load(t *testing.T, args ...string) (Config, error) {
	t.Helper()
	flags := pflag.NewFlagSet("test", pflag.ContinueOnError)
	AddFileFlag(flags)
	for _, s := range Settings() {
		if s.Flag != "" {
			AddFlags(flags, s.Key)
		}
	}
	if err := flags.Parse(args); err != nil {
		t.Fatal(err)
	}
	return Load(flags)
}

func TestFlagBeatsVariableBeatsFileBeatsDefault(t *testing.T) {
	home := isolate(t)
	expect := func(timeout time.Duration, headed bool, host string, args ...string) {
		t.Helper()
		c, err := load(t, args...)
		if err != nil || c.Timeout != timeout || c.Headed != headed || c.HostMap["a.example"] != host {
			t.Fatalf("got %+v, %v; want timeout %v, headed %v, host %q", c, err, timeout, headed, host)
		}
	}
	expect(5*time.Minute, false, "")
	write(t, filepath.Join(home, FileName), "timeout: 1s\nheaded: true")
	expect(time.Second, true, "")
	write(t, FileName, "timeout: 2s\nhost-map: {a.example: 'file:1'}")
	expect(2*time.Second, true, "file:1")
	write(t, "named.yaml", "timeout: 3s")
	expect(3*time.Second, false, "", "--config", "named.yaml")
	t.Setenv("FEEDWRIGHT_TIMEOUT", "4s")
	t.Setenv("FEEDWRIGHT_HEADED", "yes ")
	t.Setenv("FEEDWRIGHT_HOST_MAP", "b.example=b:1,a.example=variable:1")
	expect(4*time.Second, true, "variable:1")
	expect(5*time.Second, false, "flag:1", "--timeout", "5s", "--headed=false", "--host-map", "a.example=flag:1")
}

func TestFileAsPeopleWriteIt(t *testing.T) {
	user, err := os.UserHomeDir()
	if err != nil {
		t.Fatal(err)
	}
	hosts := map[string]string{"a.example": "10.0.0.5:80"}
	for text, change := range map[string]func(*Config){
		"":                                       func(*Config) {},
		"# nothing yet\n---\n":                   func(*Config) {},
		"timeout:\n":                             func(*Config) {},
		"\ufeffHeaded: Yes\r\n":                  func(c *Config) { c.Headed = true },
		"\xff\xfeo\x00u\x00t\x00:\x00 \x00x\x00": func(c *Config) { c.Out = "x" },
		"out: 007":                               func(c *Config) { c.Out = "007" },
		"out: 2026-01-31":                        func(c *Config) { c.Out = "2026-01-31" },
		`out: C:\new\结果`:                         func(c *Config) { c.Out = `C:\new\结果` },
		"out: ~/shop":                            func(c *Config) { c.Out = filepath.Join(user, "shop") },
		"out: a\n---\nheaded: on":                func(c *Config) { c.Out, c.Headed = "a", true },
		"block: image, font":                     func(c *Config) { c.Block = []string{"image", "font"} },
		"block:\n- image\n- font":                func(c *Config) { c.Block = []string{"image", "font"} },
		"host-map:\n  A.example: 10.0.0.5:80":    func(c *Config) { c.HostMap = hosts },
		"host-map: [a.example=10.0.0.5:80]":      func(c *Config) { c.HostMap = hosts },
	} {
		t.Run(text, func(t *testing.T) {
			isolate(t)
			want, err := load(t)
			if err != nil {
				t.Fatal(err)
			}
			want.File = FileName
			change(&want)
			write(t, FileName, text)
			got, err := load(t, "--config", FileName)
			if diff := cmp.Diff(want, got); err != nil || diff != "" {
				t.Errorf("error %v; -want +got:\n%s", err, diff)
			}
		})
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for _, c := range []struct{ file, variable, flag, want string }{
		{file: "headed: true\ntimeot: 5s", want: `feedwright.yaml: line 2: unknown setting "timeot": did you mean "timeout"?`},
		{file: "FEEDWRIGHT_CDP_URL: x", want: `did you mean "cdp-url"?`},
		{file: "zzzzzzzzzzzz: {}", want: "the settings are home, "},
		{file: "timeout: 1s\nTimeout: 2s", want: "line 2: timeout is set twice"},
		{file: "timeout: 30", want: `feedwright.yaml: timeout: "30" is not a length of time`},
		{file: "timeout:5s", want: "a space after the colon"},
		{file: "timeout：5s", want: "a space after the colon"},
		{file: "out: \xbd\xe1\xb9\xfb", want: "in UTF-8"},
		{file: `out: "C:\temp\new"`, want: "single quotes"},
		{file: `out: "C:\Users"`, want: "single quotes"},
		{file: "out: [a, b]", want: "want one value"},
		{file: "block: {image: true}", want: "want a list"},
		{file: "block: &a [*a]", want: "line 1: block: want plain values"},
		{file: "host-map: [a=x:1, A=y:1]", want: "a is given twice"},
		{file: strings.Repeat("#", maxFileSize+1), want: "limit of 256 KiB"},
		{variable: "maybe", want: `FEEDWRIGHT_HEADED: "maybe" is neither true nor false`},
		{flag: "--timeout=-1s", want: `--timeout: "-1s" is not a length of time`},
		{flag: "--host-map=shop.example", want: "--host-map: \"shop.example\" needs a name and a value"},
		{flag: "--config=absent.yaml", want: "absent.yaml: "},
		{flag: "--config=.", want: ".: "},
	} {
		t.Run(c.want, func(t *testing.T) {
			isolate(t)
			write(t, FileName, c.file)
			t.Setenv("FEEDWRIGHT_HEADED", c.variable)
			if _, err := load(t, c.flag); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %s", err, c.want)
			}
		})
	}
}

func FuzzFile(f *testing.F) {
	for _, seed := range []string{"timeout: 5s", "host-map: {a: b}", "block: &a [x]\nout: *a", "---\n...\n---", "? [a]\n: b", "!!null [a]"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		values, _ := parseFile(text)
		for _, s := range Settings() {
			value := values[s.Key]
			delete(values, s.Key)
			if value == nil {
				continue
			}
			field := s.field(&Config{})
			err := decode(value, field)
			if d, ok := field.(*time.Duration); ok && err == nil && *d <= 0 {
				t.Errorf("%s accepted %v", s.Key, *d)
			}
		}
		if len(values) > 0 {
			t.Errorf("unknown keys were accepted: %v", values)
		}
	})
}
