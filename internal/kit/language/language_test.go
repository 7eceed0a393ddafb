package language

import "testing"

func TestTheUsersLanguageFollowsTheLocale(t *testing.T) {
	t.Setenv("LC_ALL", "")
	t.Setenv("LC_MESSAGES", "")
	for locale, want := range map[string]Language{"zh_CN.UTF-8": Chinese, "zh_TW": Chinese, "en_GB.UTF-8": English} {
		t.Setenv("LANG", locale)
		if got := OfUser(); got != want {
			t.Errorf("%s gave %q", locale, got)
		}
	}
}
