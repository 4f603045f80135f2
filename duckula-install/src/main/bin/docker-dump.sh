#!/bin/sh
# Runs a dump in the foreground, as a container's command. job.sh describes the arguments.
# Usage: docker-dump.sh ID [JMX_PORT [DEBUG_PORT [START_ID [ROWS]]]]
exec "$(dirname -- "$(readlink -f -- "$0")")/job.sh" foreground dump "$@"
