// Package heap keeps the garbage around a very long value from adding to a process's peak of memory.
package heap

import "runtime/debug"

// Long is the size from which a value is worth a collection, which takes some milliseconds.
const Long = 16 << 20

// Reclaim frees the garbage now if size is long. Call it around the making of a value of that size:
// the collector waits until the heap has doubled, and cannot put a long value into scattered free space.
func Reclaim(size int) {
	if size >= Long {
		debug.FreeOSMemory()
	}
}
