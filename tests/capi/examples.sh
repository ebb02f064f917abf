#!/usr/bin/env bash
# Usage: examples.sh EXAMPLES_FOLDER [BIN_FOLDER]
# Runs the built examples and checks what they print. Without the folder that holds the server, it
# runs only those that need no more than the simulation. RUNNER may name an emulator for them.
set -euo pipefail
examples=$1 bin=${2:-}
root=$(dirname "$0")/../..

example() { ${RUNNER:-} "$examples/$1${RUNNER:+.exe}" "${@:2}" | tr -d '\r'; }

# expect PATTERN TEXT
expect() {
  echo "$2"
  [[ $2 =~ ^$1$ ]] || { echo "That should have matched: $1" >&2 && exit 1; }
}

expect 'launch enter exit expire ' "$(example through-wall)"
expect 'Rewound: launch enter exit hit stop
Rolled back and overruled: launch stop' "$(example embed)"
[[ -n $bin ]] || exit 0

if [[ -z ${RUNNER:-} ]]; then
  # The README shows this program, and what it prints.
  readme=$(<"$root/README.md")
  printed=$(example first-shot "$root/examples/range.toml")
  expect 'Hit in the head after .* J' "$printed"
  [[ $readme == *"$(<"$root/examples/c/first_shot.c")"*"$printed"* ]] ||
    { echo "The README differs from examples/c/first_shot.c or its output." >&2 && exit 1; }
fi

printed=$(example listen-server "$root/examples/range.toml")
expect ".*player 'ann' in room 'default' joined.*Hit the guard in the [a-z_]+.*shutting down" \
  "$printed"

work=$(mktemp -d)
"$bin/truearc" token --new-key "$work/key" >/dev/null
servers=()
trap 'kill "${servers[@]}"; wait "${servers[@]}"; rm -rf "$work"' EXIT

# serve [GAME]: starts a server, and sets $address.
serve() {
  local output addresses
  exec {output}< <(exec "$bin/truearc" serve "$@" --bind 127.0.0.1:0 --http 127.0.0.1:0 --json \
    --key-file "$work/key")
  servers+=($!)
  read -r addresses <&"$output"
  [[ $addresses =~ \"bind\":\"([^\"]+)\" ]]
  address=${BASH_REMATCH[1]}
}

token() { example backend "$work/key" "$address" "$@"; }

serve
example host "$(token game host)" >"$work/host" &
host=$!
expect 'Firing along an arc of [0-9]+ points
Hit target 2147483648 in the [a-z_]+' "$(example player "$(token ann)")"
wait "$host"
expect 'ann has joined.*The guard is down' "$(<"$work/host")"

game=$root/examples/bodies.toml
serve "$game"
printed=$(example head-shot "$game" "$(token ann)" "$(token bob)")
expect 'Hit in the head, 1.0 m above the ground' "$printed"
[[ $(<"$root/docs/bodies.md") == *"$printed"* ]] ||
  { echo "docs/bodies.md differs from the output of examples/c/head_shot.c." >&2 && exit 1; }
