#!/bin/sh
# shellcheck disable=SC2154 # It follows server.sh, whose variables it uses.
# Jobs as containers. The engine is the only record: a label gives a container's owner, and its name the workload.

# shellcheck disable=SC2034 # server.sh reads it.
NEEDED=current/user-plugins

# use_engine PROGRAM OWNER
use_engine() {
  case $1 in
    /*) engine=$1 ;;
    */*) engine=$HOME/$1 ;;
    *) engine=$1 ;;
  esac
  owner=$2
  command -v "$engine" >/dev/null ||
    refuse "The server $server has no program $engine." "Install it, or set engine to docker, podman or a full path."
}

# names FILTER...: this server's containers, ended ones included.
names() {
  "$engine" ps --all --filter "label=io.duckula.owner=$owner" "$@" --format '{{.Names}}' 9>&-
}

running() {
  names --filter status=running --filter status=paused "$@"
}

# is_among NAME COMMAND...: an engine that does not answer ends the script, and so is not taken for an empty one.
is_among() {
  wanted=$1
  shift
  found=$("$@") || exit
  printf '%s\n' "$found" | grep -qxF "$wanted"
}

users_of() {
  running --filter "label=io.duckula.release=$1"
}

has_image() {
  "$engine" image inspect "$1" >/dev/null 2>&1
}

describe_engine() {
  said=$("$engine" ps --quiet 2>&1) ||
    refuse "$engine does not answer on the server $server: $(echo "$said" | tail -n 3 | tr '\n' ' ')" \
      "Start it, and let the user run it without sudo."
  "$engine" --version
}

# Prints whether the image had to be pulled.
fetch_image() {
  if has_image "$1"; then
    echo present
  else
    said=$("$engine" pull --quiet "$1" 2>&1) ||
      refuse "The server $server cannot pull the image $1: $(echo "$said" | tail -n 3 | tr '\n' ' ')" \
        "Check the name, which Podman wants with its registry, and the user's login there. Or load the image."
    echo pulled
  fi
}

# try_image IMAGE
try_image() {
  said=$("$engine" run --rm --network=none "$1" --version 2>&1) ||
    refuse "duckula does not run in the image $1 on the server $server: $(echo "$said" | tail -n 3 | tr '\n' ' ')" \
      "Build the image again, on a base with a complete Java 17 or later."
}

# survey IMAGE
survey() {
  found=$(running)
  for name in $found; do
    echo "alive $name"
  done
  echo "version $1"
  cat /proc/meminfo
}

# start NAME IMAGE ARGUMENT_OF_RUN...: the console defines export_variables, and --env NAME takes each value from there.
start() {
  name=$1
  image=$2
  shift 2
  lock
  if is_among "$name" running; then
    return
  fi
  has_image "$image" || uninitialised "lacks the image $image"
  if is_among "$name" names; then
    "$engine" rm --force "$name" >/dev/null 9>&-
  fi
  current_release
  if [ -f environment ]; then
    set -- "--env-file=$directory/environment" "$@"
  fi
  set -- "$engine" run --detach "--name=$name" \
    "--label=io.duckula.owner=$owner" "--label=io.duckula.release=$release" \
    --read-only --tmpfs=/tmp --cap-drop=ALL --security-opt=no-new-privileges \
    "--volume=duckula-$owner-data:/data/duckula-data" \
    "--volume=$directory/releases/$release/user-plugins:/data/duckula-data/plugins:ro,z" \
    "--volume=$directory/releases/$release/conf:/opt/duckula/conf:ro,z" "$@"
  (
    export_variables
    exec "$@"
  ) >/dev/null 9>&-
}

# signal NAME SIGNAL: the container may end by itself at any moment.
signal() {
  if is_among "$1" running; then
    "$engine" kill "--signal=$2" "$1" >/dev/null || ! is_among "$1" running
  fi
}

# Waits for the end, so that a start which follows does not find the container alive.
kill_at_once() {
  signal "$1" KILL
  tries=0
  while is_among "$1" running; do
    [ $((tries += 1)) -le 40 ] || { echo "The container $1 has outlived SIGKILL." >&2 && return 1; }
    sleep 0.25
  done
}

# log NAME LINES
log() {
  if is_among "$1" names; then
    "$engine" logs "--tail=$2" "$1" 2>&1 | last_lines "$2"
  fi
}
