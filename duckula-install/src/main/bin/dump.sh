#!/bin/sh
# Starts a dump in the background. job.sh describes the arguments.
# Usage: dump.sh ID [JMX_PORT [DEBUG_PORT [START_ID [ROWS]]]]
exec "$(dirname -- "$(readlink -f -- "$0")")/job.sh" background dump "$@"
