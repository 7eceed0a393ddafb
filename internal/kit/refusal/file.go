package refusal

import (
	"errors"
	"io/fs"
	"runtime"
	"slices"
	"syscall"
)

// MarkPath marks an error from using a path that the asker named, if another path would settle it.
// A full or failing disk stays a fault of the machine.
func MarkPath(err error) error {
	causes := []error{
		fs.ErrNotExist, fs.ErrExist, fs.ErrPermission,
		syscall.ENOTDIR, syscall.EISDIR, syscall.ENAMETOOLONG, syscall.ELOOP, syscall.EROFS, syscall.EINVAL,
	}
	if runtime.GOOS == "windows" {
		const sharingViolation, invalidName syscall.Errno = 32, 123
		causes = append(causes, sharingViolation, invalidName)
	}
	if slices.ContainsFunc(causes, func(cause error) bool { return errors.Is(err, cause) }) {
		return Mark(err)
	}
	return err
}
