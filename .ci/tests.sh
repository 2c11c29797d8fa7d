# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash

# Takes a build folder and options for `meson test`, and ends with the totals.
# To have run nothing is a failure.
run_tests() {
  local status=0

  rm -f "$1"/meson-logs/testlog*.json
  meson test --print-errorlogs -C "$@" || status=$?
  awk -f "$(dirname "${BASH_SOURCE[0]}")/count.awk" \
    "$1"/meson-logs/testlog*.json && return "$status"
}
