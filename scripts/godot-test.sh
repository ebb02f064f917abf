#!/usr/bin/env bash
# Usage: godot-test.sh [TEXT]
# Runs the add-on's tests, or those whose names have TEXT, on the libraries in build/lib.
set -euo pipefail
cd "$(dirname "$0")/.."
project=$PWD/build/godot/tests

scripts/godot-project.sh tests/godot/addon "$project"
# Many provoke errors, so they watch Godot's console themselves.
XDG_DATA_HOME=$project/.data timeout 200 "$(scripts/godot.sh)" --no-header --headless --path "$project" \
  --script run.gd -- "$@"
