#!/bin/sh
# Builds duckula's image from an unpacked distribution.
# Usage: docker-build.sh [FOLDER [VERSION [push]]]
#
#   FOLDER              the distribution (default: this one)
#   VERSION             the image's tag (default: the distribution's version)
#   DUCKULA_IMAGE       the image's name, with its registry (default: duckula)
#   DUCKULA_BASE_IMAGE  an image with Java 17 or later to build on (default: the Dockerfile's)
#   DUCKULA_DOCKER      the program to use (default: docker, else podman)
set -eu

fail() {
  printf 'duckula: %s\n' "$2" >&2
  exit "$1"
}

script=$(readlink -f -- "$0")
folder=${1:-${script%/*/*}}
version=${2:-}
push=${3:-}
if [ $# -gt 3 ] || [ "${push:-push}" != push ]; then
  fail 2 "Give: [FOLDER [VERSION [push]]]"
fi
if [ ! -f "$folder/docker/Dockerfile" ] || [ ! -d "$folder/lib" ]; then
  fail 2 "$folder is not a distribution. Name the folder that duckula.tar unpacks to."
fi
folder=$(CDPATH='' cd -P -- "$folder" && pwd -P)

if [ -z "$version" ]; then
  for jar in "$folder"/lib/duckula-install-*.jar; do
    version=${jar##*/duckula-install-}
    version=${version%.jar}
  done
fi
image=${DUCKULA_IMAGE:-duckula}:$version

docker=${DUCKULA_DOCKER:-$(command -v docker || command -v podman || true)}
command -v "$docker" >/dev/null || fail 1 "Neither docker nor podman was found. Install one, or set DUCKULA_DOCKER."

set -- --file "$folder/docker/Dockerfile" --tag "$image"
if [ -n "${DUCKULA_BASE_IMAGE:-}" ]; then
  set -- "$@" --build-arg "BASE=$DUCKULA_BASE_IMAGE"
fi
"$docker" build "$@" "$folder" ||
  fail 1 "The build has failed. If the base was not found, give DUCKULA_BASE_IMAGE its full name, with the registry."
if [ -n "$push" ]; then
  "$docker" push "$image"
fi
