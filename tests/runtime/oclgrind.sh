#!/bin/sh
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# Runs a program on Oclgrind, and fails if that reports a race or a bad access.
# usage: oclgrind.sh ICD_LIBRARY PROGRAM [ARGUMENT...]

set -eu
log=$(mktemp)
trap 'rm -f "$log"' EXIT

# Oclgrind 21.10 widens vectors of booleans wrongly in optimised code, and knows
# neither the intrinsic that inlining leaves nor the one for prefetching.
export OCLGRIND_BUILD_OPTIONS='-cl-opt-disable -Dalways_inline=unused -D__builtin_prefetch=(void)'

icd=$1
shift
status=0
OCL_ICD_VENDORS=$icd OCLGRIND_DATA_RACES=1 OCLGRIND_MAX_ERRORS=20 \
  OCLGRIND_LOG=$log "$@" || status=$?
cat "$log"
[ "$status" -eq 0 ] && [ ! -s "$log" ]
