package executor

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/feedwright/feedwright/script"
)

const (
	// leastVersion is the first Chrome with all that the injected JavaScript uses. URL.parse is the newest.
	leastVersion = 126
	// worldPolicyVersion is the first Chrome that gives an isolated world a policy of its own. Older ones ignore [worldPolicy].
	worldPolicyVersion = 151
)

var productVersion = regexp.MustCompile(`(?:Chrome|Chromium|Edg)/(\d+)`)

// olderThan takes a product that it does not know for a new one.
func (info BrowserInfo) olderThan(version int) bool {
	found := productVersion.FindStringSubmatch(info.Product)
	if found == nil {
		return false
	}
	major, err := strconv.Atoi(found[1])
	return err == nil && major < version
}

func (info BrowserInfo) checkVersion() error {
	if info.olderThan(leastVersion) {
		return fmt.Errorf("the browser is %s, and Feedwright needs version %d or later: update it, or use another", info.Product, leastVersion)
	}
	return nil
}

// Limit says what the browser is too old for, or is empty.
func (info BrowserInfo) Limit() string {
	if !info.olderThan(worldPolicyVersion) {
		return ""
	}
	return fmt.Sprintf("in %s a page's Content Security Policy also binds the script: update the browser to version %d or later", info.Product, worldPolicyVersion)
}

var (
	// policyError matches what Chrome throws when a policy forbids something.
	policyError = regexp.MustCompile(`Content Security Policy|Trusted ?(Type|HTML|Script)`)
	// requestError matches a failed request, which does not say whether a policy was the cause.
	requestError = regexp.MustCompile(`Failed to fetch|Failed to execute 'send'`)
)

// policyLimit is the browser's [BrowserInfo.Limit], if that applies to this script. In the main world a page's policy always does.
func (t *task) policyLimit() string {
	if t.host.kind.mainWorld || t.offscreen() {
		return ""
	}
	return t.tab.browser().info.Limit()
}

// blamePolicy names the browser's age in a failure that a newer one may not have had.
func (t *task) blamePolicy(failed *script.Error) {
	limit := t.policyLimit()
	if limit != "" && (policyError.MatchString(failed.Message) || requestError.MatchString(failed.Message) && t.nav.document.policies != "") {
		failed.Message, failed.Setting = fmt.Sprintf("%s. The cause may be that %s", strings.TrimSuffix(failed.Message, "."), limit), "browser"
	}
}
