#!/usr/bin/env bash
# Usage: volley.sh BUILD_FOLDER COMMAND...
# Runs COMMAND on the baked range. It must print the hash that the server gives for the volley.
set -euo pipefail
build=$1
shift
range=$(dirname "$0")/../../examples/range.toml
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$build/bin/truearc-volley" >"$work/volley.json"
"$build/examples/bake" "$range" "$work/range.baked"
ruled=$("$build/bin/truearc" simulate "$range" "$work/volley.json" --json |
  "$build/bin/truearc-volley-hash")
played=$("$@" "$work/range.baked" | tr -d '\r')
printf '%s from the server\n%s from %s\n' "$ruled" "$played" "$*"
[[ $played == "$ruled" ]]
