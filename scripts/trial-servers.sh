# shellcheck shell=bash
# Sourced by the scripts that run servers on loopback. They end with the script, and $work goes.

work=$(mktemp -d)
servers=()
finish() {
  if ((${#servers[@]})); then
    kill "${servers[@]}" 2>/dev/null || true
    wait "${servers[@]}" 2>/dev/null || true
  fi
  rm -rf "$work"
}
trap finish EXIT

# start COMMAND...: runs a server on a free port, and sets $address once it is ready.
start() {
  local log="$work/server-${#servers[@]}.log"
  : >"$log"
  "$@" --listen 127.0.0.1:0 >>"$log" 2>&1 &
  servers+=($!)
  until address=$(sed -n 's/^listening on //p' "$log") && [[ $address ]]; do
    kill -0 $! 2>/dev/null || { echo "$* did not start:" >&2; cat "$log" >&2; exit 1; }
    sleep 0.2
  done
}
