#!/usr/bin/env bash
# Usage: godot-run.sh PROJECT [GODOT FLAGS...]
# Runs Godot for at most five minutes. It also fails if Godot has printed an error or a warning,
# which do not show in Godot's own exit status.
set -euo pipefail
godot=$("$(dirname "$0")/godot.sh")
log=$(mktemp)
trap 'rm -f "$log"' EXIT

timeout 300 "$godot" --no-header --path "$@" 2>&1 | tee "$log"
! grep -qE '^\W*([0-9;]+m)?(SCRIPT |USER )?(ERROR|WARNING):' "$log"
