package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// listProcesses prints what the kernel says of each process, with an empty line after each.
const listProcesses = `for p in /proc/[0-9]*; do
	printf 'Command:%s\n' "$(tr '\0\n' '  ' <$p/cmdline)"; cat $p/status; echo
done 2>/dev/null`

// process holds the lines of /proc/PID/status by name, and Command.
type process map[string]string

// namespaces counts the process-id namespaces that it is in, from the container's down.
func (p process) namespaces() int { return len(strings.Fields(p["NSpid"])) }

func (p process) filters() int {
	count, _ := strconv.Atoi(p["Seccomp_filters"])
	return count
}

func (t *trial) processes(ctx context.Context, container string) (all []process, err error) {
	printed, err := t.cli(ctx, "exec", container, "sh", "-c", listProcesses)
	for block := range strings.SplitSeq(printed, "\n\n") {
		p := process{}
		for line := range strings.Lines(block) {
			name, value, _ := strings.Cut(line, ":")
			p[name] = strings.TrimSpace(value)
		}
		if p["Pid"] != "" { // it may have ended meanwhile
			all = append(all, p)
		}
	}
	return all, err
}

// checkConfinement asks the kernel, and not Feedwright, about a container in which a page is open.
func (t *trial) checkConfinement(ctx context.Context, container string, sandboxed bool) error {
	all, err := t.processes(ctx, container)
	if err != nil {
		return err
	}
	var first process
	var pages []process
	for _, p := range all {
		if p["Pid"] == "1" {
			first = p
		} else if strings.Contains(p["Command"], "--type=renderer") {
			pages = append(pages, p)
		}
	}
	if !strings.HasPrefix(first["Uid"], "10001\t10001") || first["CapBnd"] != "0000000000000000" || first["NoNewPrivs"] != "1" {
		return fmt.Errorf("%s should run as user 10001, with no capabilities and no way to gain any: %v", container, first)
	}
	if options, err := t.cli(ctx, "exec", container, "findmnt", "--noheadings", "--output=OPTIONS", "/"); !strings.HasPrefix(options, "ro,") {
		return errors.Join(fmt.Errorf("the root of %s should be read-only: %s", container, options), err)
	}
	if len(pages) == 0 {
		return fmt.Errorf("%s has no process for a page", container)
	}
	// Chrome's sandbox has two layers: namespaces of its own, and a system-call filter of its own.
	for _, p := range pages {
		if p.namespaces() > first.namespaces() != sandboxed || p.filters() > first.filters() != sandboxed {
			return fmt.Errorf("in %s, sandboxed should be %t, but a page has %d namespaces and %d filters, and the container %d and %d",
				container, sandboxed, p.namespaces(), p.filters(), first.namespaces(), first.filters())
		}
	}
	note("%s: user 10001, read-only, no capabilities; its %d page processes have %d namespaces and %d filters more than the container",
		container, len(pages), pages[0].namespaces()-first.namespaces(), pages[0].filters()-first.filters())
	return nil
}
