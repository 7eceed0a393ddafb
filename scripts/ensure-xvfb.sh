#!/bin/sh
# Succeeds if the tests of the login window can have a display. As root on Debian it
# installs Xvfb and the full Chromium; anywhere else it says how.
set -eu

[ "$(uname)" = Linux ] || exit 0
command -v Xvfb >/dev/null && exit

if [ "$(id -u)" = 0 ] && grep -qsx ID=debian /etc/os-release; then
	echo 'Installing Xvfb' >&2
	apt-get update -qq
	DEBIAN_FRONTEND=noninteractive exec apt-get install -qq --no-install-recommends xvfb chromium
fi
echo 'The tests need Xvfb and a full browser. Debian: sudo apt-get install xvfb chromium' >&2
exit 1
