#!/bin/sh
# Outlives the JVM to clean up after it. Standard input is a pipe that only that JVM holds, so it
# ends when the JVM closes the workspace or dies, however it dies.
workspace=$1
trap '' HUP INT TERM
read -r _

# A process enters itself in pids/ before it starts, so after this move no further one can start.
mv "$workspace/pids" "$workspace/ending"
for entry in "$workspace"/ending/[0-9]*; do
  [ -e "$entry" ] || continue
  pid=${entry##*/}
  kill -s KILL -- "-$pid" || kill -s KILL "$pid"
done

# What an SSH server's commands detached has left the process group, but still names this workspace.
if [ -e "$workspace/detaches" ]; then
  grep -lsxzF "DUCKULA_SANDBOX_WORKSPACE=$workspace" /proc/[0-9]*/environ | while IFS=/ read -r _ _ pid _; do
    kill -s KILL "$pid"
  done
fi

# A killed process may still finish the system call it was in, and so leave one more file.
rm -rf "$workspace" || { sleep 1 && rm -rf "$workspace"; }
