#!/bin/sh
# Runs the jar of this script's own name, from the directory above its own. It may be linked to.
# JAVA_HOME picks the runtime, and JAVA_OPTS holds options for it.
set -eu
self=$(readlink -f "$0")
name=${self##*/}
jar=${self%/*/*}/$name.jar
java=${JAVA_HOME:+$JAVA_HOME/bin/}java

if [ ! -r "$jar" ]; then
  printf '%s: cannot read %s; link to this launcher, do not copy it\n' "$name" "$jar" >&2
  exit 2
fi
if ! command -v "$java" >/dev/null; then
  printf '%s: %s not found; install Java 11 or later, or set JAVA_HOME\n' "$name" "$java" >&2
  exit 2
fi
set -f
# shellcheck disable=SC2086 # Each word is an option.
exec "$java" ${JAVA_OPTS:-} -jar "$jar" "$@"
