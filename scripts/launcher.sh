#!/bin/sh
# Runs the jar of this script's own name, from the directory above its own. It may be linked to.
# JAVA_HOME picks the runtime, and JAVA_OPTS holds options for it, which win over those here.
set -eu
self=$(readlink -f "$0")
name=${self##*/}
jar=${self%/*/*}/$name.jar
classes=${self%/*/*}/classes/$name.txt
java=${JAVA_HOME:+$JAVA_HOME/bin/}java

if [ ! -r "$jar" ]; then
  printf '%s: cannot read %s; link to this launcher, do not copy it\n' "$name" "$jar" >&2
  exit 2
fi
if ! found=$(command -v "$java"); then
  printf '%s: %s not found; install Java 11 or later, or set JAVA_HOME\n' "$name" "$java" >&2
  exit 2
fi

# A device gains less from the optimising compiler, or from a collector's threads, than they cost.
# Debian's JVM for 32-bit ARM ignores the second option without the first.
options=
case $name:${1:-} in
csprop-validator:* | csprop-tls:get)
  options='-XX:+TieredCompilation -XX:TieredStopAtLevel=1 -XX:-UsePerfData'
  # In a short command, most code that is compiled early never runs again.
  [ "${1:-}" = serve ] || options="$options -XX:CompileThresholdScaling=4"
  # The JVM refuses a second collector.
  chosen="${JAVA_OPTS:-} ${JDK_JAVA_OPTIONS:-} ${JAVA_TOOL_OPTIONS:-} ${_JAVA_OPTIONS:-}"
  case $chosen in
  *-XX:+Use*GC* | *-XX:VMOptionsFile* | *@*) ;;
  *) options="$options -XX:+UseSerialGC -Xms8m -Xmn2m -XX:MaxTenuringThreshold=1 -XX:MinHeapFreeRatio=20" ;;
  esac
  # With an arena for each thread, glibc keeps much of what the compiler has freed.
  export MALLOC_ARENA_MAX="${MALLOC_ARENA_MAX:-1}"
  ;;
esac

# An archive is code, so it is kept only where no other user can have put one.
own_directory() {
  above=$1
  while [ ! -e "$above" ]; do above=$(dirname "$above"); done
  [ -O "$above" ] && (umask 077 && mkdir -p "$1") && [ -O "$1" ]
}

# Stores the jar's classes as the JVM holds them in memory. An empty file says that this is under
# way or has failed, and holds off other attempts for an hour.
make_archive() {
  find "$cache/" -maxdepth 1 -name "$name-[0-9]*.jsa*" \
    \( -mtime +30 -o -mmin +60 \( -empty -o ! -name '*.jsa' \) \) -delete
  (set -C && : >"$archive") || return
  # Java 11 knows no lambdas in the list, and other JVMs need only skip them.
  for skipped in '^$' '^@'; do
    if grep -v "$skipped" "$classes" >"$archive.list" &&
      "$java" -Xshare:dump -XX:+UseSerialGC -Xmx128m -XX:-UsePerfData \
        -XX:SharedClassListFile="$archive.list" -XX:SharedArchiveFile="$archive.new" -cp "$jar" &&
      sync "$archive.new"; then
      # The JVM would crash on an archive that a power cut had left with holes.
      mv -f "$archive.new" "$archive"
      break
    fi
  done
  rm -f "$archive.list" "$archive.new"
}

# With an archive the JVM starts in a fraction of the time. Whatever goes wrong, it starts without.
archive=
cache=${CACHE_DIRECTORY:-${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/csprop}
if [ -n "$options" ] && [ -r "$classes" ] && [ -z "${cache##/*}" ] &&
  { [ -O "$cache" ] || own_directory "$cache" 2>/dev/null; }; then
  stamp=$(stat -Lc '%n %i %s %Y' "$found" "$jar" | cksum)
  archive=$cache/$name-${stamp%% *}.jsa
  [ -s "$archive" ] || make_archive </dev/null >/dev/null 2>&1 || true
fi
set -- -jar "$jar" "$@"
set -f
# shellcheck disable=SC2086 # Each word is an option.
set -- $options ${JAVA_OPTS:-} "$@"
if [ -s "$archive" ] && [ -O "$archive" ]; then
  # A JVM that cannot use it would say so on stdout.
  set -- -Xshare:auto -XX:SharedArchiveFile="$archive" '-Xlog:cds*=off,class+path=off' "$@"
fi
exec "$java" "$@"
