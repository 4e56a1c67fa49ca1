# shellcheck shell=bash
# What the scripts share. Tools and data go into benches/.cache; results go to standard output.

set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C

benches=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
root=$(dirname "$benches")
cache=$benches/.cache
mkdir -p "$cache"
work=$(mktemp -d "$cache/work.XXXXXX")
trap 'rm -rf "$work"' EXIT

fail() {
  echo "error: $*" >&2
  exit 1
}

need() {
  local program
  for program; do
    type -P "$program" >/dev/null || fail "this script needs $program"
  done
}

need_corpus() {
  need jq
  [[ -f ${AVRO_CORPUS:-}/manifest.json ]] || fail "set AVRO_CORPUS to the corpus's folder"
}

# Sets AVROC to a release build, unless the caller has set it.
need_avroc() {
  if [[ -z ${AVROC:-} ]]; then
    cargo build --release --manifest-path "$root/Cargo.toml" --target-dir "$root/target" -p avro-cli
    AVROC=$root/target/release/avroc
  fi
}

# seconds COMMAND...: the wall time of one run, whose output is dropped.
seconds() {
  local start=$EPOCHREALTIME
  "$@" >/dev/null || return
  awk -v start="$start" -v end="$EPOCHREALTIME" 'BEGIN { printf "%.3f\n", end - start }'
}

# best COMMAND...: the least wall time of RUNS runs.
best() {
  local run
  for ((run = 0; run < ${RUNS:-3}; run++)); do
    seconds "$@" || fail "this failed: $*"
  done | sort -n | sed -n 1p
}

ratio() {
  awk -v a="$1" -v b="$2" 'BEGIN { printf "%.2f\n", a / b }'
}

# verdict FIGURE OPERATOR BOUND
verdict() {
  awk "BEGIN { print ($1 $2 $3) ? \"met\" : \"MISSED\" }"
}

row() {
  printf '| %s ' "$@"
  echo '|'
}

heading() {
  row "$@"
  printf '| --- %.0s' "$@"
  echo '|'
}
