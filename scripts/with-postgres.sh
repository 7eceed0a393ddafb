#!/bin/sh
# Usage: with-postgres.sh COMMAND...
#
# Runs the command with TEST_POSTGRES set to a throwaway PostgreSQL server on loopback, and
# with the server's programs on PATH. As root on Debian it installs PostgreSQL if it must.
set -eu

find_programs() {
	for dir in $(dirname "$(command -v initdb || echo /nowhere)") /usr/lib/postgresql/*/bin; do
		if [ -x "$dir/initdb" ]; then programs=$dir; fi
	done
}

programs=
find_programs
if [ -z "$programs" ] && [ "$(id -u)" = 0 ] && grep -qsx ID=debian /etc/os-release; then
	echo 'Installing PostgreSQL' >&2
	apt-get update -qq
	DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends postgresql
	find_programs
fi
if [ -z "$programs" ]; then
	echo 'The tests need PostgreSQL. Debian: sudo apt-get install postgresql; macOS: brew install postgresql' >&2
	exit 1
fi
export PATH="$PATH:$programs"
[ -z "${TEST_POSTGRES:-}" ] || exec "$@"

data=$(mktemp -d)
server() { (cd / && "$@"); }
if [ "$(id -u)" = 0 ]; then # PostgreSQL refuses root
	chown nobody "$data"
	server() { (cd / && setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups "$@"); }
fi
trap 'server "$programs/pg_ctl" stop -s -D "$data/db" -m immediate 2>/dev/null; rm -rf "$data"' EXIT
trap 'exit 130' INT TERM

password=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "$password" >"$data/password"
server "$programs/initdb" -D "$data/db" -U postgres -E UTF8 --no-locale --no-sync -A scram-sha-256 --pwfile "$data/password" >/dev/null
for port in $(seq 25432 25452); do
	if server "$programs/pg_ctl" start -s -D "$data/db" -l "$data/log" \
		-o "-h 127.0.0.1 -p $port -k '' -c fsync=off -c max_connections=400" 2>/dev/null; then
		TEST_POSTGRES="postgres://postgres:$password@127.0.0.1:$port/postgres?sslmode=disable" "$@"
		exit
	fi
done
cat "$data/log" >&2
exit 1
