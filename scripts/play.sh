#!/usr/bin/env bash
# Usage: play.sh BIN_FOLDER GAME [BOT FLAGS...]
# Starts a server on free loopback ports, plays bots against it, and stops it. SERVE_FLAGS holds any
# more flags for the server.
set -euo pipefail
bin=$1 game=$2
shift 2
read -r -a flags <<<"${SERVE_FLAGS:-}"

coproc server { exec "$bin/truearc" serve "$game" --bind 127.0.0.1:0 --http 127.0.0.1:0 --json \
  "${flags[@]}" 2> >(grep --line-buffered -v -E " info (player|room) " >&2); }
# shellcheck disable=SC2154 # coproc sets it.
pid=$server_PID
trap 'kill "$pid" 2>/dev/null || true' EXIT

read -r addresses <&"${server[0]}"
[[ $addresses =~ \"http\":\"([^\"]+)\" ]]
echo "Watch in a browser at ${BASH_REMATCH[1]}"
"$bin/truearc-bots" --server "${BASH_REMATCH[1]}" --game "$game" "$@"
kill "$pid"
wait "$pid"
trap - EXIT
