# SPDX-License-Identifier: LGPL-2.1-or-later
#
# Totals Meson's testlog.json, which has a line for each test program. A
# gst-check suite counts as its cases, and any other program as one.

/"result": "SKIP"/ { next }

{
  cases = bad = 0
  rest = $0
  while (match(rest, /Checks: [0-9]+, Failures: [0-9]+, Errors: [0-9]+/)) {
    split(substr(rest, RSTART, RLENGTH), count, /[^0-9]+/)
    cases += count[2]
    bad += count[3] + count[4]
    rest = substr(rest, RSTART + RLENGTH)
  }
  passed += cases - bad
  failed += bad
  if ($0 !~ /"result": "(OK|EXPECTEDFAIL)"/)
    failed += bad == 0
  else
    passed += cases == 0
}

END {
  printf "%d passed, %d failed\n", passed, failed
  exit passed == 0
}
