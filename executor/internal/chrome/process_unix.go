//go:build unix

package chrome

import (
	"os"
	"os/exec"
	"syscall"
)

// janitor runs the browser and then removes its folder, which matters when
// this program was killed and cannot.
const janitor = `dir=$1; shift; "$@"; status=$?; rm -rf -- "$dir"; exit $status`

func command(path string, flags []string, dir string, reads, writes *os.File) *exec.Cmd {
	cmd := exec.Command("/bin/sh", append([]string{"-c", janitor, "sh", dir, path}, flags...)...) //nolint:noctx // the user's own browser; Stop ends it
	cmd.ExtraFiles = []*os.File{reads, writes}
	return cmd
}

// family is the browser's process group. Distributions wrap the browser in
// shell scripts, so one process is not enough to kill; and in a group of its
// own it does not get the terminal's Ctrl-C before running tasks are settled.
type family struct{ group int }

func startFamily(cmd *exec.Cmd) (family, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return family{}, err
	}
	return family{group: cmd.Process.Pid}, nil
}

func (f family) kill() {
	_ = syscall.Kill(-f.group, syscall.SIGKILL) // fails only if all are dead
}
