# shellcheck shell=bash
# Sourced by the scripts that need programs from Debian.

# install_missing NEED:PACKAGE...: installs each package whose NEED, a program or a path, is absent.
# If it cannot, it says so and goes on, except under CI.
install_missing() {
  local need missing=() root=(env DEBIAN_FRONTEND=noninteractive)
  for need; do
    command -v "${need%:*}" >/dev/null || compgen -G "${need%:*}" >/dev/null || missing+=("${need#*:}")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || root=(sudo "${root[@]}")
  if [[ -z ${cannot_install:-} ]] && command -v apt-get >/dev/null && command -v "${root[0]}" >/dev/null && (
    # The tests run their own servers on loopback, so the packages must not start theirs.
    if [[ ! -e /usr/sbin/policy-rc.d ]]; then
      printf '#!/bin/sh\nexit 101\n' | "${root[@]}" install -m 755 /dev/stdin /usr/sbin/policy-rc.d || exit
      trap '"${root[@]}" rm -f /usr/sbin/policy-rc.d' EXIT
    fi
    "${root[@]}" apt-get update -qq &&
      "${root[@]}" apt-get install -qq -y --no-install-recommends "${missing[@]}"
  ) >&2; then
    return 0
  fi
  cannot_install=true
  echo "cannot install these Debian packages, so what needs them will not run: ${missing[*]}" >&2
  [[ ${CI:-} != true ]]
}

# What builds for the Cortex-M0+, and makes the emulator's Python environment.
install_thumb_tools() {
  install_missing make:make arm-none-eabi-g++:gcc-arm-none-eabi \
    /usr/lib/arm-none-eabi/newlib/nano.specs:libnewlib-arm-none-eabi python3:python3 \
    dpkg-source:dpkg-dev
  python3 -c 'import ensurepip' 2>/dev/null || install_missing /nonexistent:python3-venv
}

# What builds for the Mega 2560, and the simulator that counts its cycles.
install_avr_tools() {
  install_missing avr-g++:gcc-avr /usr/lib/avr/include/avr/io.h:avr-libc clang++:clang \
    /usr/include/simavr/sim_avr.h:libsimavr-dev
}
