package chrome

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// command passes the pipes as handles, since Windows has no descriptors 3 and 4.
func command(path string, flags []string, _ string, reads, writes *os.File) *exec.Cmd {
	pipes := fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", reads.Fd(), writes.Fd())
	cmd := exec.Command(path, append([]string{pipes}, flags...)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		AdditionalInheritedHandles: []syscall.Handle{syscall.Handle(reads.Fd()), syscall.Handle(writes.Fd())},
		// Ctrl-C and the closing of the window are for this program to handle. The headless shell would share its console.
		CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW,
	}
	return cmd
}

// family is a job object. Closing its last handle, which the system does when
// this program dies, ends the browser and its children.
type family struct{ job windows.Handle }

func startFamily(cmd *exec.Cmd) (family, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return family{}, err
	}
	f := family{job: job}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		f.kill()
		return family{}, err
	}
	var assignErr error
	err = cmd.Process.WithHandle(func(process uintptr) {
		assignErr = windows.AssignProcessToJobObject(job, windows.Handle(process))
	})
	if err = errors.Join(err, assignErr); err != nil {
		f.kill()
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		return family{}, err
	}
	return f, nil
}

func (f family) kill() {
	_ = windows.CloseHandle(f.job)
}
