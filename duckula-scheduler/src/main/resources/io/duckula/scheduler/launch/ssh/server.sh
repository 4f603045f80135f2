#!/bin/sh
# Functions for ssh and docker servers. The console sends this text, a second file of functions and its calls to `sh -s`, so
# nothing in them reaches a command line but the arguments of the programs that they run.
set -eu
umask 077
unset CDPATH

FORMAT=1

# refuse PROBLEM CURE [STATUS]: exits with an error that an operator must fix.
refuse() {
  printf '\n%s\n%s\n' "$1" "$2" >&2
  exit "${3:-78}"
}

# locate SERVER DIRECTORY: every script begins with it.
locate() {
  server=$1
  case $2 in
    /*) directory=$2 ;;
    *) directory=$HOME/$2 ;;
  esac
}

uninitialised() {
  refuse "The server $server $1." "Initialise it, in the console or with \`duckula server init $server\`." 79
}

enter() {
  cd "$directory"
  read -r format <.duckula-server
  [ "$format" -le $FORMAT ] ||
    refuse "A later duckula has initialised $directory on the server $server." "Upgrade this one."
}

# Enters the directory, or fails if there is none yet, and so nothing to stop or to read.
try_to_enter() {
  [ -f "$directory/.duckula-server" ] || return 1
  enter
}

# The second file of functions sets NEEDED to a file that its kind of release has.
enter_initialised() {
  if ! try_to_enter || [ ! -e "$NEEDED" ]; then
    uninitialised "has no duckula in $directory"
  fi
}

# Keeps other consoles from starting, publishing and pruning until this script ends.
lock() {
  exec 9>>.lock
  flock 9
}

# Makes the directory. Old releases are deleted from it, so it must be ours alone.
claim() {
  [ -r /proc/self/stat ] || refuse "The server $server does not run Linux." "Use one that does."
  for program in flock setsid sha256sum mktemp find dd; do
    command -v $program >/dev/null ||
      refuse "The server $server lacks the program $program." "Install coreutils, findutils and util-linux there."
  done
  if ! mkdir -p "$directory" || [ ! -w "$directory" ]; then
    refuse "The user cannot write to $directory on the server $server." "Allow it, or set another directory."
  fi
  if [ ! -f "$directory/.duckula-server" ]; then
    [ -z "$(find "$directory/." ! -name . -prune ! -name lost+found ! -name environment ! -name '.duckula-*')" ] ||
      refuse "The directory $directory on the server $server holds other files." "Set an empty or a new directory."
    echo $FORMAT >"$directory/.duckula-server"
  fi
  enter
  mkdir -p releases
}

# Prints the checksum and the path of each file of the current release.
list_current() {
  if [ -d current ]; then
    (cd current && find . -type f -exec sha256sum {} +)
  fi
}

# The same for the user's plugins alone.
list_plugins() {
  cd current
  find ./user-plugins -type f -exec sha256sum {} +
}

# Makes the folder in which a release is assembled, and prints its full path.
new_stage() {
  stage=$(mktemp -d "$directory"/releases/.stage-XXXXXXXX)
  mkdir "$stage/files"
  echo "$stage"
}

use_stage() {
  stage=$1
  mkdir -p "$stage/release/conf" "$stage/release/user-plugins"
}

# Releases share their equal files, which are never written again.
link_or_copy() {
  ln "$1" "$2" 2>/dev/null || cp "$1" "$2"
}

# reuse CHECKSUM PATH: takes a file from the current release, which spares its upload.
reuse() {
  link_or_copy "current/$2" "$stage/files/$1"
}

# place CHECKSUM PATH
place() {
  target=$stage/release/$2
  [ -d "${target%/*}" ] || mkdir -p "${target%/*}"
  link_or_copy "$stage/files/$1" "$target"
  printf '%s  %s\n' "$1" "$2" >>"$stage/checksums"
}

# A container's user must be able to read the release. Other users cannot enter the folder above it.
seal() {
  if [ -f "$stage/checksums" ]; then
    (cd "$stage/release" && sha256sum -c ../checksums >/dev/null)
  fi
  chmod -R u=rwX,go=rX "$stage/release"
  if [ -d "$stage/release/bin" ]; then
    chmod -R a+x "$stage/release/bin"
  fi
}

# publish NAME: jobs that start from now on use this release.
publish() {
  lock
  mv "$stage/release" "releases/$1"
  ln -s "releases/$1" "$stage/current"
  mv -fT "$stage/current" current
  rm -rf "$stage"
}

current_release() {
  release=$(readlink current)
  release=${release#releases/}
}

# Deletes the releases that no job uses, and what interrupted uploads left. Prints what it kept and removed.
prune() {
  lock
  current_release
  for folder in releases/*; do
    old=${folder#releases/}
    [ "$old" != "$release" ] || continue
    users=$(users_of "$old")
    if [ -n "$users" ]; then
      echo "kept $old"
    else
      rm -rf "$folder"
      echo "removed $old"
    fi
  done
  find releases/. ! -name . -prune -name '.stage-*' -mtime +0 -exec rm -rf {} +
}

# The end of a log is cut to a megabyte, whatever the length of its lines.
last_lines() {
  tail -n "$1" | tail -c 1048576
}
