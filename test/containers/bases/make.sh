#!/bin/sh
# Makes stand-ins for the three published images, where none can be pulled:
# PREFIX-debian, PREFIX-go and PREFIX-postgres. Runs as root on Debian, with debootstrap and Go.
# Usage: make.sh ENGINE PREFIX
set -eu
engine=$1 prefix=$2
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT
trap 'exit 130' INT TERM

# The packages come from where this machine gets its own, with the same settings.
mirror() {
	apt-get indextargets --format '$(REPO_URI)' "Label: $1" 'Created-By: Packages' | head -n 1
}
packages=$(mirror Debian) security=$(mirror Debian-Security)
: "${packages:?apt knows no mirror of Debian: run apt-get update}"
debootstrap --variant=minbase trixie "$work/debian" "$packages" >&2
apt-config dump | grep -E '^Acquire::(https?::|Check-)' >"$work/debian/etc/apt/apt.conf.d/50host" || true
if [ -n "$security" ]; then
	echo "deb $security trixie-security main" >>"$work/debian/etc/apt/sources.list"
fi
# As in the published image, a package starts no service when it is installed.
printf '#!/bin/sh\nexit 101\n' >"$work/debian/usr/sbin/policy-rc.d"
chmod +x "$work/debian/usr/sbin/policy-rc.d"
rm -rf "$work"/debian/var/cache/apt/archives/*.deb "$work"/debian/var/lib/apt/lists/*
tar -C "$work/debian" -c . |
	"$engine" import --change 'ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin' - "$prefix-debian"

# This machine's Go, with the project's modules: a container may not be able to download them.
mkdir "$work/go"
cp -RL "$(go env GOROOT)" "$work/go/root"
cd "$here/../../.."
go mod download
cache=$(go env GOMODCACHE)
GOPROXY="file://$cache/cache/download" GOMODCACHE="$work/go/modules" GOFLAGS=-modcacherw go mod download
"$engine" build --build-arg "BASE_IMAGE=$prefix-debian" --file "$here/go.Dockerfile" --tag "$prefix-go" "$work/go"

"$engine" build --build-arg "BASE_IMAGE=$prefix-debian" --file "$here/postgres.Dockerfile" --tag "$prefix-postgres" "$here"
