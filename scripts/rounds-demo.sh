#!/usr/bin/env bash
# Usage: rounds-demo.sh [ROUNDS [KILLS]]
# Six bots play the team deathmatch sample on loopback, and the host tells how it goes.
set -euo pipefail
# shellcheck source=scripts/rounds.sh
source "$(dirname "$0")/rounds.sh"

colour() {
  [[ -t 1 && -z ${NO_COLOR:-} ]] || exec cat
  local red="${names[0]}|${names[1]}|${names[2]}|red" blue="${names[3]}|${names[4]}|${names[5]}|blue"
  sed -u -E "s/\\b($red)\\b/\\x1b[91m&\\x1b[39m/g; s/\\b($blue)\\b/\\x1b[94m&\\x1b[39m/g
    s/^(Round|Score|Final).*/\\x1b[1m&\\x1b[0m/"
}

# A drain would only wait for the host, whose checkpoint keeps the room open.
start_server "$arena" --drain-seconds 0
printf '\nTo watch in 3D, open http://%s in a browser.\n' "$http"
printf 'For a longer match: ./run demo rounds 20\n\n'
start_bots
become_host "$@" | colour
printf '\nWhat the bots did:\n'
await_bots
stop_server
