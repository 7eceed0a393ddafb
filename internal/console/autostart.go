package console

import "github.com/feedwright/feedwright/internal/kit/autostart"

// autostartState is empty where the service cannot start at login.
func (c *Console) autostartState() (autostart.State, error) {
	if c.config.Autostart == nil {
		return "", nil
	}
	return c.config.Autostart.State()
}

func (c *Console) setAutostart(r *request) error {
	if c.config.Autostart == nil {
		return errNoPage
	}
	change := c.config.Autostart.Disable
	if r.checked("on") {
		change = c.config.Autostart.Enable
	}
	if err := change(); err != nil {
		return err
	}
	return r.goTo("/schedules")
}
