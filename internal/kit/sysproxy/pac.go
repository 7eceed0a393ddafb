package sysproxy

import (
	"context"
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxPACSize = 1 << 20 // as in Chrome
	pacTimeout = 10 * time.Second
)

//go:embed pac-functions.js
var pacFunctions string

// PAC is a proxy auto-config file. It runs in an interpreter that can look up names, and do nothing else.
type PAC struct {
	Address, Source string

	// turn holds the interpreter, which serves one caller at a time.
	turn chan *goja.Runtime
}

// detectPAC asks the name that WPAD reserves. Chrome too gives it a second to resolve.
func detectPAC(ctx context.Context) *PAC {
	quick, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if _, err := net.DefaultResolver.LookupHost(quick, "wpad"); err != nil {
		return nil
	}
	pac, _ := loadPAC(ctx, "http://wpad/wpad.dat") // most networks have none
	return pac
}

func loadPAC(ctx context.Context, address string) (*PAC, error) {
	ctx, cancel := context.WithTimeout(ctx, pacTimeout)
	defer cancel()
	body, err := openPAC(ctx, address)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	source, err := io.ReadAll(io.LimitReader(transform.NewReader(body, unicode.BOMOverride(unicode.UTF8.NewDecoder())), maxPACSize+1))
	if err != nil {
		return nil, err
	}
	if len(source) > maxPACSize {
		return nil, errors.New("it is larger than 1 MiB")
	}
	return compilePAC(ctx, address, string(source))
}

func openPAC(ctx context.Context, address string) (io.ReadCloser, error) {
	if kind, data, found := strings.Cut(address, ","); found && strings.HasPrefix(kind, "data:") {
		text, err := url.PathUnescape(data)
		if strings.HasSuffix(kind, ";base64") {
			return io.NopCloser(base64.NewDecoder(base64.StdEncoding, strings.NewReader(text))), err
		}
		return io.NopCloser(strings.NewReader(text)), err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, http.NoBody)
	if err != nil {
		return nil, errors.Unwrap(err) // without the address, which may hold a secret
	}
	response, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}).Do(request)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if response.StatusCode != http.StatusOK {
		return nil, errors.Join(fmt.Errorf("it answered HTTP %d", response.StatusCode), response.Body.Close())
	}
	return response.Body, nil
}

func compilePAC(ctx context.Context, address, source string) (*PAC, error) {
	vm := goja.New()
	vm.SetParserOptions(parser.WithDisableSourceMaps) // a comment could name a file to read
	vm.SetMaxCallStackSize(1000)
	p := &PAC{Address: address, Source: source, turn: make(chan *goja.Runtime, 1)}
	p.turn <- vm
	err := p.run(ctx, func(vm *goja.Runtime) error {
		if err := errors.Join(vm.Set("isInNetEx", isInRange), vm.Set("myIpAddressEx", ownAddresses)); err != nil {
			return err
		}
		for _, code := range []string{pacFunctions, source} {
			if _, err := vm.RunScript("PAC", code); err != nil {
				return err
			}
		}
		if _, ok := goja.AssertFunction(vm.Get("FindProxyForURL")); !ok {
			return errors.New("it has no function FindProxyForURL")
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return p, nil
}

// run lends the interpreter to use, and stops it when its time is up.
func (p *PAC) run(ctx context.Context, use func(*goja.Runtime) error) error {
	var vm *goja.Runtime
	select {
	case vm = <-p.turn:
	case <-ctx.Done():
		return ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, pacTimeout)
	interrupted := make(chan struct{})
	context.AfterFunc(ctx, func() {
		vm.Interrupt("it took too long")
		close(interrupted)
	})
	defer func() {
		cancel()
		<-interrupted
		vm.ClearInterrupt()
		p.turn <- vm
	}()
	if err := vm.Set("dnsResolveEx", func(host string) string { return addressesOf(ctx, host) }); err != nil {
		return err
	}
	return use(vm)
}

// choices lists the ways to an address, best first. Nil is a direct connection.
func (p *PAC) choices(ctx context.Context, target *url.URL) ([]*url.URL, error) {
	shown := target.Scheme + "://" + target.Host + "/"
	if target.Scheme == "http" { // Chrome hides the path of a secure address
		shown = "http://" + target.Host + target.RequestURI()
	}
	var answer string
	err := p.run(ctx, func(vm *goja.Runtime) error {
		find, ok := goja.AssertFunction(vm.Get("FindProxyForURL"))
		if !ok {
			return errors.New("it has no function FindProxyForURL")
		}
		value, err := find(goja.Undefined(), vm.ToValue(shown), vm.ToValue(target.Hostname()))
		if err == nil && goja.IsString(value) {
			answer = value.String()
		}
		return err
	})
	if err != nil { // a direct connection might show the site an address that its pages do not
		return nil, fmt.Errorf("the PAC file %s failed for %s: %w", Public(p.Address), target.Host, err)
	}
	return parseChoices(answer), nil
}

var pacSchemes = map[string]string{"PROXY": "http", "HTTPS": "https", "SOCKS": "socks4", "SOCKS4": "socks4", "SOCKS5": "socks5"}

// parseChoices reads an answer such as "PROXY a:8080; DIRECT", and skips what it does not know.
func parseChoices(answer string) (choices []*url.URL) {
	for entry := range strings.SplitSeq(answer, ";") {
		switch words := strings.Fields(entry); {
		case len(words) == 1 && strings.EqualFold(words[0], "DIRECT"):
			choices = append(choices, nil)
		case len(words) == 2:
			if proxy := parseServer(pacSchemes[strings.ToUpper(words[0])]+"://"+words[1], ""); proxy != nil {
				choices = append(choices, proxy)
			}
		}
	}
	return choices
}
