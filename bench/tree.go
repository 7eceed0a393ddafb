package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A tree is some processes as Linux's /proc showed them. Elsewhere it is empty.
type tree []process

type process struct {
	pid, parent int
	// cpu includes that of its children that have ended.
	cpu time.Duration
}

func readProcess(pid int) (process, bool) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	if len(fields) < 15 {
		return process{}, false
	}
	p := process{pid: pid}
	p.parent, _ = strconv.Atoi(fields[1])
	for _, field := range fields[11:15] {
		ticks, _ := strconv.Atoi(field)
		p.cpu += time.Duration(ticks) * 10 * time.Millisecond
	}
	return p, true
}

func descendants(root int) (below tree) {
	children := map[int]tree{}
	folders, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range folders {
		pid, _ := strconv.Atoi(filepath.Base(folder))
		if p, ok := readProcess(pid); ok {
			children[p.parent] = append(children[p.parent], p)
		}
	}
	below = slices.Clone(children[root])
	for i := 0; i < len(below); i++ {
		below = append(below, children[below[i].pid]...)
	}
	return below
}

func (t tree) cpu() (total time.Duration) {
	for _, p := range t {
		total += p.cpu
	}
	return total
}

// megabytes is the proportional set size, which counts shared pages once.
func (t tree) megabytes() (total float64) {
	for _, p := range t {
		rollup, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", p.pid))
		_, rest, _ := strings.Cut(string(rollup), "\nPss:")
		var kibibytes float64
		_, _ = fmt.Sscan(rest, &kibibytes) // zero for a process that has ended
		total += kibibytes * 1024 / 1e6
	}
	return total
}

// count returns how many of the processes have part in their command line.
func (t tree) count(part string) (n int) {
	for _, p := range t {
		if command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", p.pid)); strings.Contains(string(command), part) {
			n++
		}
	}
	return n
}
