#!/bin/sh
# What run.sh, consumer.sh, dump.sh and their docker- forms share.
# Usage: job.sh background|foreground KIND ID [JMX_PORT [DEBUG_PORT [START_ID [ROWS]]]]
#
#   JMX_PORT    on 127.0.0.1, with the login in DUCKULA_DATA/jmx.password. If DUCKULA_JAVA_OPTS has any
#               -Dcom.sun.management.jmxremote option, the JVM's own agent takes the port instead, and those options
#               decide its address, passwords and TLS
#   DEBUG_PORT  for a debugger, on DUCKULA_DEBUG_HOST (default: 127.0.0.1)
#   START_ID    for a dump, the lowest key to read
#   ROWS        for a dump, the most rows to read of each table; -1 for all
#
# An empty argument, "-" or "null" leaves one out. So does 0 as a port.
set -eu
umask 077

refuse() {
  printf 'duckula: %s\n' "$1" >&2
  exit 2
}

is_given() {
  case $1 in '' | - | null) return 1 ;; esac
}

# Takes the port's name and its value.
is_wanted_port() {
  if ! is_given "$2" || [ "$2" = 0 ]; then
    return 1
  fi
  case $2 in
    *[!0-9]* | 0* | ??????*) ;;
    *) if [ "$2" -le 65535 ]; then return 0; fi ;;
  esac
  refuse "The $1 port '$2' is not a number from 1 to 65535. Give 0 for none."
}

[ $# -ge 2 ] || refuse "Use run.sh, consumer.sh or dump.sh."
mode=$1
kind=$2
shift 2
if [ "$kind" = dump ]; then
  most=5 usage='ID [JMX_PORT [DEBUG_PORT [START_ID [ROWS]]]]'
else
  most=3 usage='ID [JMX_PORT [DEBUG_PORT]]'
fi
id=${1:-} jmx_port=${2:-} debug_port=${3:-} start_id=${4:-} rows=${5:-}
[ $# -le "$most" ] || refuse "There are too many arguments. Give: $usage"
# The id becomes the name of a folder.
case $id in '' | [.-]* | */*) refuse "The first argument must be the id of a $kind. Give: $usage" ;; esac

export DUCKULA_JAVA_OPTS="${DUCKULA_JAVA_OPTS:-}"
if is_wanted_port JMX "$jmx_port"; then
  case $DUCKULA_JAVA_OPTS in
    *-Dcom.sun.management.jmxremote*)
      agent=-Dcom.sun.management.jmxremote
      DUCKULA_JAVA_OPTS="$agent.port=$jmx_port $agent.rmi.port=$jmx_port $DUCKULA_JAVA_OPTS"
      ;;
    *) export DUCKULA_JMX_PORT="$jmx_port" ;;
  esac
fi
if is_wanted_port debug "$debug_port"; then
  address=${DUCKULA_DEBUG_HOST:-127.0.0.1}:$debug_port
  DUCKULA_JAVA_OPTS="-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,quiet=y,address=$address $DUCKULA_JAVA_OPTS"
fi

set -- "$(dirname -- "$(readlink -f -- "$0")")/duckula" run "$kind" "$id"
if is_given "$start_id"; then set -- "$@" "--start-id=$start_id"; fi
if is_given "$rows"; then set -- "$@" "--max-rows=$rows"; fi

if [ "$mode" = foreground ]; then
  exec "$@"
fi

folder=${DUCKULA_DATA:-${HOME:?Set DUCKULA_DATA.}/.duckula}/logs/$kind/$id
log=$folder/job.log
if ! mkdir -p -- "$folder" || ! touch -- "$log"; then
  printf 'duckula: Cannot write %s. Point DUCKULA_DATA at a folder that this user may write.\n' "$log" >&2
  exit 1
fi
first_byte=$(($(wc -c <"$log") + 1))
# The job rolls this file over when it is full.
export DUCKULA_OUTPUT_FILE="$log"

# The job deletes this file once it has found its spec and reached its lock.
DUCKULA_STARTING_FILE=$(mktemp "$folder/starting.XXXXXX")
export DUCKULA_STARTING_FILE
trap 'rm -f -- "$DUCKULA_STARTING_FILE"' EXIT

# A session of its own keeps the job from signals that are meant for this terminal.
if command -v setsid >/dev/null; then set -- setsid "$@"; fi
nohup "$@" </dev/null >>"$log" 2>&1 &
pid=$!

# Wait for that, so that a mistake shows here and not only in the log.
tenths=0
while [ "$tenths" -lt 300 ] && [ -e "$DUCKULA_STARTING_FILE" ]; do
  if ! kill -0 "$pid" 2>/dev/null && [ -e "$DUCKULA_STARTING_FILE" ]; then
    # A log that has become shorter was rolled over by this job.
    [ "$(wc -c <"$log")" -ge $((first_byte - 1)) ] || first_byte=1
    tail -c "+$first_byte" "$log" >&2
    wait "$pid"
    exit
  fi
  sleep 0.1
  tenths=$((tenths + 1))
done
printf '%s/%s runs as process %s. Its log is %s\n' "$kind" "$id" "$pid" "$log"
