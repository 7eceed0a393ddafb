#!/bin/sh
# Runs a command with FEEDWRIGHT_BROWSER set to the oldest Chromium that Debian still offers.
# It is unpacked into OLD_CHROMIUM_DIR, and the installed browser is left alone.
# OLD_CHROMIUM=chromium picks the full browser in place of the headless shell.
set -eu

dir=${OLD_CHROMIUM_DIR:-$(cd "$(dirname "$0")/.." && pwd)/.tools/old-chromium}
browser=$dir/root/usr/lib/chromium/${OLD_CHROMIUM:-chromium-headless-shell}

if [ ! -d "$dir/root" ]; then
  version=$(apt-cache madison chromium 2>/dev/null | awk '{print $3}' | sort -V | head -n 1)
  if [ -z "$version" ]; then
    echo "apt lists no Chromium. On Debian, run: sudo apt-get update" >&2
    exit 1
  fi
  rm -rf "$dir/unpacking"
  mkdir -p "$dir/unpacking"
  (
    cd "$dir/unpacking"
    apt-get download "chromium=$version" "chromium-common=$version" "chromium-headless-shell=$version"
    for package in ./*.deb; do dpkg-deb --extract "$package" root; done
    mv root ..
  ) >&2
  rm -rf "$dir/unpacking"
fi

"$browser" --version >&2
FEEDWRIGHT_BROWSER=$browser exec "$@"
