#!/bin/sh
# Starts a consumer in the background. job.sh describes the arguments.
# Usage: consumer.sh ID [JMX_PORT [DEBUG_PORT]]
exec "$(dirname -- "$(readlink -f -- "$0")")/job.sh" background consumer "$@"
