package examples_test

import (
	"encoding/json"
	"errors"
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/feedwright/feedwright/examples"
	"github.com/feedwright/feedwright/executor"
	"github.com/feedwright/feedwright/internal/demoshop"
	"github.com/feedwright/feedwright/profiles"
	"github.com/feedwright/feedwright/script"
)

func TestMain(m *testing.M) {
	// The clock of regular expressions runs on for two seconds after the last match.
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("github.com/dlclark/regexp2/v2.runClock"))
}

// An example is one script, with a shop and a browser of its own.
type example struct {
	t        *testing.T
	script   *script.Script
	shop     *demoshop.Server
	executor *executor.Executor

	variables string
	profile   *profiles.Profile
}

// setup sends the shop's host, and each of standIns, to a server on loopback.
func setup(t *testing.T, file string, standIns map[string]string) *example {
	t.Helper()
	if testing.Short() {
		t.Skip("'make test-long' runs the examples")
	}
	shop, err := demoshop.Start(demoshop.Config{})
	if err != nil {
		t.Fatal(err)
	}
	hosts := map[string]string{demoshop.Host: shop.Addr}
	maps.Copy(hosts, standIns)
	// A stand-in's certificate is self-signed.
	ex, err := executor.New(executor.Config{HostMap: hosts, Block: []string{"image"}, Insecure: len(standIns) > 0})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := errors.Join(ex.Close(), shop.Close()); err != nil {
			t.Error(err)
		}
	})
	return &example{t: t, script: parse(t, file), shop: shop, executor: ex, variables: "{}"}
}

func parse(t *testing.T, file string) *script.Script {
	t.Helper()
	source, err := examples.FS.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	s, err := script.Parse(source)
	if err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	return s
}

func (e *example) logIn() {
	session := e.shop.NewSession()
	e.profile = profiles.New("customer", profiles.State{Cookies: []profiles.Cookie{
		{Name: session.Name, Value: session.Value, Domain: demoshop.Host, Path: "/", HTTPOnly: true},
	}})
}

func (e *example) run(input string) (*executor.Result, error) {
	e.t.Helper()
	call, err := e.script.Bind("", json.RawMessage(input), json.RawMessage(e.variables))
	if err != nil {
		e.t.Fatal(err)
	}
	return e.executor.Run(e.t.Context(), call, executor.Options{Profile: e.profile})
}

func (e *example) succeeds(input, message string) *executor.Result {
	e.t.Helper()
	result, err := e.run(input)
	if err != nil {
		e.t.Fatalf("%s: %v", input, err)
	}
	if result.Message != message || len(result.Warnings) > 0 {
		e.t.Errorf("%s: message %q and warnings %q, want %q and none", input, result.Message, result.Warnings, message)
	}
	return result
}

func (e *example) fails(input string, code script.Code, cause string) {
	e.t.Helper()
	_, err := e.run(input)
	if failure, ok := errors.AsType[*script.Error](err); !ok || failure.Code != code || !strings.Contains(failure.Message, cause) {
		e.t.Errorf("%s: got %#v, want %s with %q", input, err, code, cause)
	}
}

func wantJSON(t *testing.T, got json.RawMessage, want string) {
	t.Helper()
	var gotValue, wantValue any
	if err := errors.Join(json.Unmarshal(got, &gotValue), json.Unmarshal([]byte(want), &wantValue)); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(wantValue, gotValue); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
