package main

import _ "unsafe" // for go:linkname

// Wine 8 lacks the call with which os.RemoveAll deletes, and answers with a status that Go does not
// expect. This makes Go use the call that it uses on older versions of Windows.
//
//go:linkname deleteFallback internal/syscall/windows.TestDeleteatFallback
var deleteFallback bool

func init() { deleteFallback = true }
