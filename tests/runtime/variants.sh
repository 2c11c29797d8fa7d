#!/usr/bin/env bash
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# Fails unless the runs that oclgrind.sh recorded have launched every variant
# listed here, compiled every branch of the kernels and called every function.
# usage: variants.sh KERNEL_FOLDER RECORD...

set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C
kernels=$1
shift
records=("$@")

# Each argument lists choices, and a choice joins options with commas. Every
# combination of one choice from each argument must have been launched.
list_variants() {
  local cpu='CPU=0 CPU=1' types='DEPTH=8 DEPTH=16' tuned='dense separable'
  local on='[1-9][0-9]*' lumas planes layers packed methods

  # Planes of chroma alone have no response.
  lumas=$(echo DEPTH=8,STEP={1,3,4} STEP=2,PERIOD=4,LUMA_PARITY={0,1} \
    DEPTH=10,SHIFT={0,6},STEP=1 DEPTH=16,STEP={1,4})
  planes="$lumas $(echo DEPTH={8,10,16},STEP=2,PERIOD=2)"
  layers=$(echo DEPTH=8,STEP={1,3} DEPTH=8,STEP=2,LANES=1 LANES=2,GAP=2 \
    DEPTH={8,10,16},STEP=2,LANES=2 DEPTH={8,16},LANES=4 \
    DEPTH=10,SHIFT={0,6},STEP=1 DEPTH=16,STEP=1)
  packed=$(echo KEPT="$on",{STEP=3,DEPTH=16,PERIOD=4\,STEP=2\,LUMA_PARITY={0,1}})
  methods=$(echo METHOD={0..5})

  want dense "$cpu" "$planes" 'CHUNKED=0 CHUNKED=1'
  want dense "$cpu" "$types" 'CHUNKED=0 CHUNKED=1' 'RESPONSE=0 RESPONSE=2'
  want separable "$cpu" "$planes" 'SHARPENS=1 TEMPORAL=1 SHARPENS=0,TEMPORAL=0'
  want separable "$cpu" "$types" SHARPENS=1 'RESPONSE=2,TEMPORAL=1 MOVES=1'
  want "$tuned" "$cpu" "$lumas" 'RESPONSE=0 RESPONSE=1 RESPONSE=2'
  want "$tuned" "$cpu" "$packed" 'MOVES=0 MOVES=1'
  want "$tuned" CPU=0 "$(echo DEPTH=8,ALIGN={1,4,8,16} DEPTH=16,ALIGN={2,4,8,16})"
  want "$tuned" "$(echo CPU=0,SKEW={0..3} CPU=0,GROUP={64,128} CPU=1,BLOCK={4,8})"
  want passes "$cpu" "$planes"
  want rows "$cpu" "$layers"
  want warp "$cpu" "$methods TUNED=0" "$layers LANES=4,ALPHA_LANE=-1
    ALPHA_LANE=0 ALPHA_LANE=3 ALPHA_LANE=1,ALPHA_SCALE=1 ALPHA_SCALE=2"
  want warp "$cpu" "$methods" "$types" 'HAS_LENS=0 HAS_LENS=1'
  want warp CPU=0,TUNED=1 "$layers" 'ALIGN=[12]'
  want 'warp pattern' CPU=0 'ALIGN=4 ALIGN=16' 'STEP=1 STEP=2 LANES=4'
  want pattern "$cpu" "$layers"

  # Lengths of loops: the least, a middling one and the most.
  want dense "$cpu" "$(echo CHUNK_X={2,9,32} CHUNK_Y={2,9,16} UNROLL_X={1,3})"
  want dense CPU=0 'UNROLL_X=2 UNROLL_X=4 UNROLL_X=9 CHUNK_Y=32 BLOCK=12'
  want separable "$cpu" \
    "$(echo TAPS_X={1,9,67,144} TAPS_Y={1,9,14.} UNROLL_X={16,67} UNROLL_Y={1,9})"
  want separable 'CPU=1,UNROLL_Y=17 CPU=0,UNROLL_Y=35'
}

# Options that follow from those above.
derived='VEC COLUMNS BANDS STRIP RUNS ROWS GROUP_X GROUP_Y'

want() {
  narrow "$launches" '' "$@"
}

# Takes launches, the choices that they share, and lists of further choices.
narrow() {
  local choices choice matching

  (($# > 2)) || return 0
  read -r -d '' -a choices <<<"$3" || true
  for choice in "${choices[@]}"; do
    matching=$(grep -P "^(?=.* ${choice//,/ )(?=.* } )" <<<"$1" || true)
    if [[ $matching ]]; then
      narrow "$matching" "$2 $choice" "${@:4}"
    else
      echo "Never launched:$2 $choice"
    fi
  done
}

# Puts a line that names it into each branch, even an #else that is implied.
mark_branches() {
  awk '
    function mark(what) { printf "\"BRANCH %s:%d %s\"\n", file, FNR - skip, what }
    FNR == 1 { file = FILENAME; sub(/.*\//, "", file); skip = 0 }
    /^#line 1/ { file = $3; gsub(/"/, "", file); skip = FNR }
    /^#include/ { next }
    /^#if/ { has_else[++depth] = 0 }
    /^#else/ { has_else[depth] = 1 }
    /^#endif/ && !has_else[depth--] { print "#else"; mark("none of the above") }
    /^#(if|el)/ { pending = $1 }
    { print }
    pending && !/\\$/ { mark(pending); pending = "" }' "$@"
}

# A GPU's runs may have seen only the binary.
source_of() {
  find "${records[@]}" -name "$1.cl" -print -quit
}

compiled_branches() {
  local record name line options extra

  for record in "${records[@]}"; do
    read -r -a extra <"$record/options"
    sort -u "$record/launches" | sed 's/ -cl-[^ ]*//g' |
      while read -r name line; do
        read -r -a options <<<"$line"
        mark_branches "$(source_of "$name")" |
          cpp -undef -D__clang__ -D__OPENCL_VERSION__ "${extra[@]}" "${options[@]}"
      done
  done
}

# Takes a message, what there is and what was seen.
missing() {
  comm -23 <(sort -u <<<"$2") <(sort -u <<<"$3") | sed "s/^/$1: /"
}

find_gaps() {
  local compiled

  list_variants
  missing 'Option not listed' "$(grep -oP '\w+(?==)' <<<"$launches")" \
    "$(declare -f list_variants | grep -oP '\w+(?==)'; tr ' ' '\n' <<<"$derived")"
  compiled=$(compiled_branches | grep '^"BRANCH')
  missing 'Never compiled' \
    "$(mark_branches "$kernels"/*.cl | grep '^"BRANCH')" "$compiled"
  missing 'Never called' "$(grep -ohP '^[a-z]\w+(?= \()' "$kernels"/*.cl)" \
    "$(cat "${records[@]/%//calls}")"
}

launches=$(sort -u "${records[@]/%//launches}" |
  sed 's/ -cl-[^ ]*//g; s/ -D/ /g; s/.*/ & /')
gaps=$(find_gaps)
echo "${gaps:-$(wc -l <<<"$launches") variants ran}"
[[ -z $gaps ]]
