#!/bin/sh
# Starts a task in the background. job.sh describes the arguments.
# Usage: run.sh ID [JMX_PORT [DEBUG_PORT]]
exec "$(dirname -- "$(readlink -f -- "$0")")/job.sh" background task "$@"
