#!/usr/bin/env bash
# Usage: verify-godot.sh ZIP [SECONDS]
# Uses the add-on's package in new projects outside the checkout, against the server in build/bin.
set -euo pipefail
# shellcheck source=scripts/serving.sh
source "$(dirname "$0")/serving.sh"
zip=$(realpath "$1") seconds=${2:-60}
export XDG_DATA_HOME=$work/data

godot() { "$root/scripts/godot-run.sh" "$PWD" --headless "$@"; }

# open_project NAME: installs the add-on in it, and imports it as the manual says.
open_project() {
  cd "$work/$1"
  unzip -q "$zip"
  godot --import --frame-delay 1000 --quiet
}

# bake_and_serve SCENE FILE
bake_and_serve() {
  godot --script addons/truearc/bake.gd -- "$1"
  "$bin/truearc" inspect --strict "$2" >"$work/report" || fail "$(cat "$work/report")"
  start_server "$2"
}

expect_a_hit() {
  local printed
  printed=$(godot "$@") || fail "$printed"
  echo "$printed"
  [[ $printed == *'Hit in the head'* ]] || fail "the guide's first shot did not hit"
}

echo "== The guide, with the server inside the game"
mkdir "$work/guide"
cp "$root"/tests/godot/guide/* "$work/guide"
open_project guide
godot --script follow.gd -- "$root/docs/godot-guide.md"
expect_a_hit --script click.gd

echo "== The guide, against truearc serve"
bake_and_serve range.tscn range.truearc
"$bin/truearc" trace range.truearc --weapon 762 --from 0,1.6,0 --dir 0,0,-1 --points 0 | grep 'exit: Plank, pine'
"$bin/truearc-bots" --server "http://$http" --game range.truearc --bots 4 --seconds 2 --kind simulating 2>&1 | tail -n 1
expect_a_hit --script click.gd -- "http://$http"

echo "== The same, exported as a pack"
godot --export-pack Linux "$work/guide.pck" --quiet
mkdir -p "$work/exported/addons/truearc"
cp -r addons/truearc/bin "$work/exported/addons/truearc"
cd "$work/exported"
expect_a_hit --main-pack "$work/guide.pck" --script click.gd -- "http://$http"
stop_server

echo "== The sample, for $seconds s against truearc serve"
cp -r "$root/bindings/godot/sample" "$work"
open_project sample
godot --script "$root/tests/godot/sample/controls.gd"
bake_and_serve arena/arena.tscn arena/arena.truearc
godot --script "$root/tests/godot/sample/play.gd" -- "$seconds" --url="http://$http"
stop_server
