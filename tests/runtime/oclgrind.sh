#!/bin/sh
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# Runs a program on Oclgrind, and fails if that reports a race or a bad access.
# The folder RECORD takes what variants.sh needs to know of the run.
# usage: oclgrind.sh ICD_LIBRARY RECORD PROGRAM [ARGUMENT...]

set -eu
icd=$1
record=$2
shift 2
mkdir -p "$record"
rm -f "$record"/*.cl "$record/launches"
echo "${OCLGRIND_BUILD_OPTIONS:=}" >"$record/options"

# Oclgrind 21.10 widens vectors of booleans wrongly in optimised code, and knows
# neither the intrinsic that inlining leaves nor the one for prefetching.
export OCLGRIND_BUILD_OPTIONS="$OCLGRIND_BUILD_OPTIONS -cl-opt-disable \
-Dalways_inline=unused -D__builtin_prefetch=(void)"

# As much as the largest tiles use.
export OCLGRIND_LOCAL_MEM_SIZE=49152

# Reports go to standard error, since each new context empties OCLGRIND_LOG.
status=0
OCL_ICD_VENDORS=$icd OCL_SHIM_RECORD=$record OCLGRIND_DATA_RACES=1 \
  OCLGRIND_INST_COUNTS=1 OCLGRIND_MAX_ERRORS=20 \
  "$@" >"$record/output" 2>"$record/errors" || status=$?

sed -n 's/.* - call \(.*\)()$/\1/p
  s/^Instructions executed for kernel .\(.*\).:$/\1/p' "$record/output" |
  sort -u >"$record/calls"
grep -Ev '^Instructions executed|^ +[^ ]+ - |^$' "$record/output" || true
grep -v ' generated\.$' "$record/errors" || true
[ "$status" -eq 0 ] &&
  ! grep -Eq '^[[:space:]]+Kernel:|OCLGRIND|Oclgrind' "$record/errors"
