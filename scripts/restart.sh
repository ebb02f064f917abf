#!/usr/bin/env bash
# Kills a server under bots, and starts it again with the same key. They must all be playing within
# 5 s of /readyz.
set -euo pipefail
# shellcheck source=scripts/serving.sh
source "$(dirname "$0")/serving.sh"

for name in key secret; do "$bin/truearc" token --new-key "$work/$name" >/dev/null; done
secrets=(--key-file "$work/key" --secret-file "$work/secret")
start_server "${secrets[@]}"
"$bin/truearc-bots" --server "http://$http" --secret-file "$work/secret" --bots 64 --rooms 4 \
  --frame-rate 60 --seconds 60 --rejoin --require 'connections_lost>=64' 2>"$work/bots.log" &
swarm=$!
await 30 grep '2 s: ' "$work/bots.log"

kill -KILL "$server"
wait "$server" 2>/dev/null || true
start_server "${secrets[@]}"
await 10 request GET /readyz
ready=${EPOCHREALTIME/[.,]/}
await 30 grep 'playing again' "$work/bots.log"
milliseconds=$(((${EPOCHREALTIME/[.,]/} - ready) / 1000))

kill "$swarm"
wait "$swarm"
stop_server
echo "All were playing again $milliseconds ms after /readyz."
((milliseconds <= 5000)) || fail "that is over 5 s"
