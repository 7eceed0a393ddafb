//go:build !windows

package sysproxy

import "errors"

func readWindows() (Settings, error) { return Settings{}, errors.ErrUnsupported }
