#!/bin/sh
# Prepares this machine to run jobs: checks Java, and makes the data folder with a copy of the settings' templates.
# It keeps every file that exists, so run it again after an upgrade.
# Usage: duckula-init.sh [USER]
#
#   USER  the account that will run the jobs; only root may name another than itself
set -eu

fail() {
  printf 'duckula: %s\n' "$2" >&2
  exit "$1"
}

script=$(readlink -f -- "$0")
home=${script%/*/*}

[ $# -le 1 ] || fail 2 "duckula-init.sh sets no password and adds no hosts. Use passwd and /etc/hosts, and give only USER."

if [ $# -eq 1 ] && [ "$1" != "$(id -un 2>/dev/null)" ]; then
  id -u -- "$1" >/dev/null 2>&1 || fail 2 "There is no user '$1'. Create it first, as with: useradd -m $1"
  [ "$(id -u)" -eq 0 ] || fail 2 "Only root can prepare for another user. Run this as $1, or as root."
  if [ -n "${DUCKULA_DATA:-}" ] && [ ! -e "$DUCKULA_DATA" ]; then
    install -d -m 700 -o "$1" -g "$(id -g -- "$1")" -- "$DUCKULA_DATA"
  fi
  # The rest is done as that user, which also proves that it can read the distribution and run Java.
  exec "$(command -v runuser || echo /sbin/runuser)" -u "$1" -- "$script"
fi

data=${DUCKULA_DATA:-${HOME:?Set DUCKULA_DATA.}/.duckula}
# The folder will hold the key to the secrets.
umask 077
mkdir -p -- "$data/conf" "$data/plugins" "$data/logs" ||
  fail 1 "Cannot make $data. Point DUCKULA_DATA at a folder that this user may write."
"$home/bin/duckula" --version

for template in "$home"/conf/*; do
  if [ ! -e "$data/conf/${template##*/}" ]; then
    cp -R -- "$template" "$data/conf/"
  fi
done
printf 'The data folder is %s. Set your ZooKeeper in its conf/zk.properties.\n' "$data"
