package sysproxy

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// fromWindows reads the user's Internet settings. servers is one address, or a list such as "http=a:80;socks=b:1080".
func fromWindows(servers, bypass, pac string, detect bool) Settings {
	const name = "the system's proxy"
	s := Settings{Source: "Windows' proxy settings", Bypass: bypassList(splitList(bypass)), PAC: pac, Detect: detect}
	for _, entry := range splitList(servers) {
		scheme, address, perScheme := strings.Cut(entry, "=")
		switch {
		case !perScheme && s.HTTP == "" && s.HTTPS == "" && s.SOCKS == "":
			s.HTTP = s.server(name, entry, "http")
			s.HTTPS = s.HTTP
			return s
		case scheme == "http":
			s.HTTP = s.server(name, address, "http")
		case scheme == "https":
			s.HTTPS = s.server(name, address, "http")
		case scheme == "socks":
			s.SOCKS = s.server(name, address, "socks4")
		}
	}
	return s
}

// fromMacOS reads what "scutil --proxy" prints.
func fromMacOS(listing string) Settings {
	values := map[string]string{}
	var within, bypass []string
	for line := range strings.Lines(listing) {
		line = strings.TrimSpace(line)
		key, value, _ := strings.Cut(line, " : ")
		switch {
		case strings.HasSuffix(line, "{"):
			within = append(within, key)
		case line == "}" && len(within) > 0:
			within = within[:len(within)-1]
		case len(within) == 1: // deeper ones belong to single interfaces
			values[key] = value
		case len(within) == 2 && within[1] == "ExceptionsList":
			bypass = append(bypass, splitList(value)...)
		}
	}
	if values["ExcludeSimpleHostnames"] == "1" {
		bypass = slices.Insert(bypass, 0, "<local>")
	}
	s := Settings{Source: "macOS's proxy settings", Bypass: bypassList(bypass), Detect: values["ProxyAutoDiscoveryEnable"] == "1"}
	server := func(kind, scheme string) string {
		if values[kind+"Enable"] != "1" {
			return ""
		}
		return s.server("the system's proxy", hostAndPort(values[kind+"Proxy"], values[kind+"Port"]), scheme)
	}
	s.HTTP, s.HTTPS, s.SOCKS = server("HTTP", "http"), server("HTTPS", "http"), server("SOCKS", "socks5")
	if values["ProxyAutoConfigEnable"] == "1" {
		s.PAC = values["ProxyAutoConfigURLString"]
	}
	return s
}

// gnomeDesktops keep their proxy in GNOME's settings, where Chrome reads it.
var gnomeDesktops = []string{"gnome", "unity", "x-cinnamon", "deepin", "dde", "pantheon", "ukui", "mate", "cosmic"}

func readDesktop(ctx context.Context, getenv func(string) string) (Settings, error) {
	for desktop := range strings.SplitSeq(strings.ToLower(getenv("XDG_CURRENT_DESKTOP")+":"+getenv("DESKTOP_SESSION")), ":") {
		if strings.HasPrefix(desktop, "kde") {
			return readKDE(getenv)
		}
		if slices.Contains(gnomeDesktops, desktop) {
			listing, err := output(ctx, "gsettings", "list-recursively", "org.gnome.system.proxy")
			if _, refused := errors.AsType[*exec.ExitError](err); refused { // the schema is not installed
				return Settings{}, nil
			}
			return fromGNOME(listing), err
		}
	}
	return Settings{}, nil
}

// fromGNOME reads what "gsettings list-recursively" prints.
func fromGNOME(listing string) Settings {
	values := map[string]string{}
	for line := range strings.Lines(listing) {
		if fields := strings.SplitN(strings.TrimSpace(line), " ", 3); len(fields) == 3 {
			values[strings.TrimPrefix(fields[0], "org.gnome.system.proxy")+"."+fields[1]] = strings.Trim(fields[2], `'"`)
		}
	}
	s := Settings{Source: "the desktop's proxy settings"}
	server := func(kind, scheme string) string {
		return s.server("the system's proxy", hostAndPort(values[kind+".host"], values[kind+".port"]), scheme)
	}
	switch values[".mode"] {
	case "auto":
		s.PAC = values[".autoconfig-url"]
		s.Detect = s.PAC == ""
	case "manual":
		s.HTTP, s.HTTPS, s.SOCKS = server(".http", "http"), server(".https", "http"), server(".socks", "socks5")
		list := strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(values[".ignore-hosts"], "@as "), "["), "]")
		s.Bypass = bypassList(splitList(strings.ReplaceAll(list, "'", "")))
	}
	return s
}

func readKDE(getenv func(string) string) (Settings, error) {
	folders := filepath.SplitList(getenv("XDG_CONFIG_DIRS"))
	slices.Reverse(folders) // a later file overrides an earlier one
	var text strings.Builder
	for _, folder := range append(folders, cmp.Or(getenv("XDG_CONFIG_HOME"), filepath.Join(getenv("HOME"), ".config"))) {
		file, err := os.ReadFile(filepath.Join(folder, "kioslaverc"))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return Settings{}, err
		}
		text.WriteString("\n[]\n" + string(file))
	}
	return fromKDE(text.String(), getenv), nil
}

// fromKDE reads the file kioslaverc.
func fromKDE(file string, getenv func(string) string) Settings {
	values := map[string]string{}
	section := ""
	for line := range strings.Lines(file) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "[") {
			section = line
		} else if key, value, found := strings.Cut(line, "="); found && strings.HasPrefix(section, "[Proxy Settings]") {
			key, _, _ = strings.Cut(key, "[") // such as NoProxyFor[$e]
			values[strings.TrimSpace(key)] = strings.TrimSpace(value)
		}
	}
	const manual, pacFile, detect, namesOfVariables = "1", "2", "3", "4"
	s := Settings{Source: "the desktop's proxy settings"}
	switch values["ProxyType"] {
	case pacFile:
		s.PAC = values["Proxy Config Script"]
	case detect:
		s.Detect = true
	case namesOfVariables:
		for _, key := range []string{"httpProxy", "httpsProxy", "socksProxy", "NoProxyFor"} {
			values[key] = getenv(values[key])
		}
		fallthrough
	case manual:
		if reversed := values["ReversedException"]; reversed == "true" || reversed == "1" {
			return Settings{Problem: "the desktop's proxy is only for a list of hosts, which SellerFeeds.fetch cannot follow: use a PAC file, or a profile's proxy"}
		}
		server := func(key, scheme string) string {
			host, port, _ := strings.Cut(values[key], " ")
			if strings.HasPrefix(host, "//:") { // KDE's way to write none
				return ""
			}
			return s.server("the system's proxy", hostAndPort(host, port), scheme)
		}
		if _, address, found := strings.Cut(values["socksProxy"], "http://"); found { // the form adds that to any address
			values["socksProxy"] = address
		}
		s.HTTP, s.HTTPS, s.SOCKS = server("httpProxy", "http"), server("httpsProxy", "http"), server("socksProxy", "socks5")
		s.Bypass = withSubdomains(values["NoProxyFor"])
	}
	return s
}
