// Closewindow tells the process with the given id that its console window is being closed. Wine has no
// window here, so this does what Windows then does: it starts a thread at CtrlRoutine in that process.
package main

import (
	"log"
	"os"
	"strconv"

	"golang.org/x/sys/windows"
)

func main() {
	id, err := strconv.ParseUint(os.Args[1], 10, 32)
	if err != nil {
		log.Fatal(err)
	}
	process, err := windows.OpenProcess(windows.PROCESS_ALL_ACCESS, false, uint32(id))
	if err != nil {
		log.Fatal(err)
	}
	routine := windows.NewLazySystemDLL("kernelbase.dll").NewProc("CtrlRoutine").Addr() // the same in every process
	create := windows.NewLazySystemDLL("kernel32.dll").NewProc("CreateRemoteThread")
	if thread, _, err := create.Call(uintptr(process), 0, 0, routine, windows.CTRL_CLOSE_EVENT, 0, 0); thread == 0 {
		log.Fatal(err)
	}
}
