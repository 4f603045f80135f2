#!/bin/sh
# shellcheck disable=SC2154 # It follows server.sh, whose variables it uses.
# Jobs as processes. Each has a file run/LABEL/ID.pid with its pid, its start time and its release.

# shellcheck disable=SC2034 # server.sh reads it.
NEEDED=current/bin/duckula

# Sets stamp to the boot and the clock tick at which a process began, which tells it from a process that reuses its pid.
# Fails if the process has ended, even if nobody has collected its exit status.
stamp_of() {
  { read -r stat <"/proc/$1/stat"; } 2>/dev/null || return 1
  read -r boot </proc/sys/kernel/random/boot_id
  # shellcheck disable=SC2086 # The fields after the program's name are a letter and numbers.
  set -- ${stat##*) }
  [ "$1" != Z ] && [ "$1" != X ] && stamp=$boot/${20}
}

# is_alive PID_FILE: also sets pid and used.
is_alive() {
  { read -r pid started used <"$1"; } 2>/dev/null && stamp_of "$pid" && [ "$stamp" = "$started" ]
}

users_of() {
  for file in run/*/*.pid; do
    if is_alive "$file" && [ "$used" = "$1" ]; then
      echo "$pid"
    fi
  done
}

# Exports the operator's NAME=VALUE lines, which mean what they would in Docker's --env-file.
export_operator_variables() {
  [ -f environment ] || return 0
  while IFS= read -r line || [ -n "$line" ]; do
    line=${line%"$carriage_return"}
    line=${line#"$byte_order_mark"}
    line=${line#"${line%%[![:space:]]*}"}
    case ${line%%=*} in
      '' | '#'* | "$line") ;;
      [0-9]* | *[!A-Za-z0-9_]*)
        refuse "A line of $directory/environment on the server $server is malformed." "Write NAME=VALUE." ;;
      *) export "${line?}" ;;
    esac
  done <environment
}

# use_java JAVA_HOME: an empty one leaves the choice to the environment.
use_java() {
  carriage_return=$(printf '\r')
  byte_order_mark=$(printf '\357\273\277')
  export_operator_variables
  case $1 in
    '') ;;
    /*) export JAVA_HOME="$1" ;;
    *) export JAVA_HOME="$HOME/$1" ;;
  esac
  export DUCKULA_DATA="$directory/data"
}

make_data_folder() {
  mkdir -p data
  [ -L data/plugins ] || ln -sT ../current/user-plugins data/plugins
}

describe_java() {
  java=${JAVA_HOME:+$JAVA_HOME/bin/}java
  "$java" -version 2>&1 || refuse "The server $server cannot run $java." \
    "Install Java 17 or later there, and set javaHome unless it is on the PATH of a shell that is not interactive."
}

describe_engines() {
  for engine in docker podman; do
    "$engine" --version 2>/dev/null || :
  done
}

try_release() {
  said=$("$stage/release/bin/duckula" --version 2>&1) ||
    refuse "duckula does not run on the server $server: $(echo "$said" | tail -n 3 | tr '\n' ' ')" \
      "Check its Java, and that programs may run from $directory."
}

survey() {
  for file in run/*/*.pid; do
    if is_alive "$file"; then
      workload=${file#run/}
      printf 'alive %s\n' "${workload%.pid}"
    fi
  done
  for jar in current/lib/duckula-install-*.jar; do
    jar=${jar##*/duckula-install-}
    echo "version ${jar%.jar}"
  done
  cat /proc/meminfo
}

# start LABEL/ID JVM_OPTIONS ARGUMENT...: the console defines export_variables.
start() {
  workload=$1
  options=$2
  shift 2
  lock
  if is_alive "run/$workload.pid"; then
    return
  fi
  current_release
  make_data_folder
  log=data/logs/$workload.log
  mkdir -p "run/${workload%/*}" "${log%/*}"
  if [ -f "$log" ]; then
    mv -f "$log" "$log.previous"
    rm -f "$log.1"
  fi
  # A full disk must fail here, not once there is a process to be recorded.
  echo 0 none none >"run/$workload.new"
  : >"$log"
  set -- "$directory/releases/$release/bin/duckula" "$@"
  (
    cd data || exit
    export_variables
    export DUCKULA_JAVA_OPTS="${DUCKULA_JAVA_OPTS:-} $options" DUCKULA_OUTPUT_FILE="$directory/$log"
    exec setsid "$@"
  ) >>"$log" 2>&1 9>&- &
  stamp_of $! || stamp=ended
  echo "$! $stamp $release" 1<>"run/$workload.new"
  mv -f "run/$workload.new" "run/$workload.pid"
}

stop() {
  if try_to_enter && is_alive "run/$1.pid"; then
    kill -s TERM "$pid" || ! is_alive "run/$1.pid"
  fi
}

# Waits for the end, so that a start which follows does not find the process alive.
kill_at_once() {
  if try_to_enter && is_alive "run/$1.pid"; then
    kill -s KILL -- "-$pid" 2>/dev/null || kill -s KILL "$pid" || :
    tries=0
    while is_alive "run/$1.pid"; do
      [ $((tries += 1)) -le 100 ] || { echo "The process $pid has outlived SIGKILL." >&2 && return 1; }
      sleep 0.1
    done
  fi
}

# log LABEL/ID LINES
log() {
  if try_to_enter; then
    for file in "data/logs/$1.log.1" "data/logs/$1.log"; do
      [ ! -f "$file" ] || tail -n "$2" "$file"
    done | last_lines "$2"
  fi
}
