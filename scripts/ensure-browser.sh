#!/bin/sh
# Usage: ensure-browser.sh FEEDWRIGHT
#
# Succeeds if that binary can start a browser. As root on Debian, which is how a
# container or a CI machine runs, it installs Chromium. Anywhere else it installs
# nothing, and doctor's report names the command to run.
set -eu
feedwright=$1

"$feedwright" doctor >/dev/null 2>&1 && exit

if [ "$(id -u)" = 0 ] && grep -qsx ID=debian /etc/os-release; then
	echo 'Installing Chromium' >&2
	apt-get update -qq
	DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium chromium-headless-shell
fi
exec "$feedwright" doctor
