#!/bin/sh
# Runs a task in the foreground, as a container's command. job.sh describes the arguments.
# Usage: docker-run.sh ID [JMX_PORT [DEBUG_PORT]]
exec "$(dirname -- "$(readlink -f -- "$0")")/job.sh" foreground task "$@"
