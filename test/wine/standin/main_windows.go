// Standin takes the place of chrome.exe under Wine. It hands its flags and its DevTools pipe
// to the test at STANDIN_RELAY, which runs a Linux Chromium for it.
//
// Like Chrome it starts a child. Unlike Chrome, neither of them ends when the pipe closes, so if they
// end while the test still listens, the job object has ended them.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(flags []string) error {
	relay, err := net.Dial("tcp", os.Getenv("STANDIN_RELAY"))
	if err != nil {
		return err
	}
	if err := json.NewEncoder(relay).Encode(flags); err != nil {
		return err
	}
	if slices.Contains(flags, "--type=child") {
		_, err := io.Copy(io.Discard, relay)
		return err
	}

	commands, answers, err := pipes(flags)
	if err != nil {
		return err
	}
	if _, err := io.CopyN(relay, commands, 1); err != nil {
		return fmt.Errorf("reading the pipe: %w", err)
	}
	if err := exec.Command(os.Args[0], "--type=child").Start(); err != nil {
		return err
	}
	go func() { _, _ = io.Copy(relay, commands) }()
	_, _ = io.Copy(answers, relay)
	_, err = io.Copy(io.Discard, relay)
	return err
}

// pipes adopts the two handles as Chromium does: decimal numbers, of which the first is for reading.
func pipes(flags []string) (commands, answers *os.File, err error) {
	const flag = "--remote-debugging-io-pipes="
	i := slices.IndexFunc(flags, func(f string) bool { return strings.HasPrefix(f, flag) })
	if i < 0 {
		return nil, nil, fmt.Errorf("no %s in %q", flag, flags)
	}
	var reads, writes uint32
	if _, err := fmt.Sscanf(flags[i], flag+"%d,%d", &reads, &writes); err != nil {
		return nil, nil, err
	}
	return os.NewFile(uintptr(reads), "commands"), os.NewFile(uintptr(writes), "answers"), nil
}
