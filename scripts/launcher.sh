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

# Tells whether a directory is ours, and no other user can swap anything on the way to it. A sticky
# directory, like /tmp, lets nobody else move what is ours.
is_out_of_reach() {
  [ -O "$1" ] || return
  above=$1
  while [ -n "$above" ]; do
    above=${above%/*}
    set -- "$@" "${above:-/}"
  done
  open=$(find "$@" -maxdepth 0 ! -user "$(id -u)" ! -user 0 -o ! -type l -perm /022 ! -perm -1000) &&
    [ -z "$open" ]
}

# An archive is code, so it is kept only where no other user can put one. This makes the directory,
# and prints its real path.
private_directory() {
  if [ ! -d "$1" ]; then
    there=$1
    while [ ! -e "$there" ]; do there=$(dirname "$there"); done
    is_out_of_reach "$there" && (umask 077 && mkdir -p "$1") || return
  fi
  real=$(readlink -f "$1") || return
  [ "$real" = "$1" ] || is_out_of_reach "$1" || return
  is_out_of_reach "$real" && [ ! -k "$real" ] && printf %s "$real"
}

# The JVM would crash on an archive that a power cut or a worn card has damaged.
is_whole() {
  [ -O "$archive" ] && read -r sum <"$archive.sum" && [ "$(cksum <"$archive")" = "$sum" ]
}

# Stores the jar's classes as the JVM holds them in memory. A lock that is left behind says that
# this is under way or has failed, and holds off other attempts for an hour. Archives over 30
# days old go. Java 17 stores only its own classes if the jar's path has a space.
make_archive() {
  find "$cache" -maxdepth 1 -name "$name-[0-9]*.jsa*" \
    \( -mtime +30 -o -mmin +60 ! -name '*.jsa' ! -name '*.sum' \) -delete
  (set -C && : >"$archive.lock") || return
  # Java 11 refuses the lambdas in the list.
  for skipped in '^$' '^@'; do
    if grep -v "$skipped" "$classes" >"$archive.list" &&
      "$java" -Xshare:dump -XX:+UseSerialGC -Xmx128m -XX:-UsePerfData \
        -XX:SharedClassListFile="$archive.list" -XX:SharedArchiveFile="$archive.new" -cp "$jar" &&
      cksum <"$archive.new" >"$archive.sum" && mv -f "$archive.new" "$archive"; then
      rm -f "$archive.list" "$archive.lock"
      return
    fi
  done
  rm -f "$archive.list" "$archive.new"
  return 1
}

# With an archive the JVM starts in a fraction of the time. Whatever goes wrong, it starts without.
archive=
cache=${CACHE_DIRECTORY:-${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/csprop}
if [ -n "$options" ] && [ -r "$classes" ] && [ -z "${cache##/*}" ] &&
  cache=$(private_directory "$cache" 2>/dev/null); then
  stamp=$(stat -Lc '%n %i %s %Y' "$found" "$jar" | cksum)
  archive=$cache/$name-${stamp%% *}.jsa
  { is_whole || make_archive; } </dev/null >/dev/null 2>&1 || archive=
fi
set -- -jar "$jar" "$@"
set -f
# shellcheck disable=SC2086 # Each word is an option.
set -- $options ${JAVA_OPTS:-} "$@"
if [ -n "$archive" ]; then
  # A JVM that cannot use it would say so on stdout.
  set -- -Xshare:auto -XX:SharedArchiveFile="$archive" '-Xlog:cds*=off,class+path=off' "$@"
fi
exec "$java" "$@"
