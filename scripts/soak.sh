#!/usr/bin/env bash
# Usage: soak.sh [SECONDS [BOTS]]
# Players and rooms come and go for 10 minutes, under loss. Meanwhile rooms are opened, watched and
# closed over HTTP, everything is recorded, and the key changes. In a soak of 3 minutes or more, the
# last minute's memory must be within 5% of the second's.
set -euo pipefail
# shellcheck source=scripts/serving.sh
source "$(dirname "$0")/serving.sh"
seconds=${1:-600} bots=${2:-24}

for name in key secret viewer; do "$bin/truearc" token --new-key "$work/$name" >/dev/null; done
bearer=$(<"$work/secret")
start_server --key-file "$work/key" --secret-file "$work/secret" --record "$work/recordings" \
  --viewer-secret-file "$work/viewer" --allow-viewer-fire --threads 3 --key-overlap 20
"${BOTS:-$bin/truearc-bots}" --server "http://$http" --secret-file "$work/secret" \
  --game "$root/examples/range.toml" --bots "$bots" --rooms 4 --stay 5 --seconds "$seconds" \
  --frame-rate 60 --loss 0.02 --latency 0.01 --rejoin >"$work/report" 2>"$work/bots.log" &
swarm=$!

look() { bearer=$(<"$work/viewer") request POST "/viewer/$1" "$2" >/dev/null; }

do_chores() {
  request POST /v1/rooms '{"room": "chore"}' >/dev/null
  look fire '{"room": "chore", "weapon": "grenade", "from": [0, 1.6, 0], "dir": [1, 1, 0]}'
  look frame '{"room": "chore", "after": 1}'
  request GET /v1/rooms >/dev/null
  request GET /metrics >/dev/null
  request DELETE /v1/rooms/chore
  if (($1 % 10 == 5)); then
    "$bin/truearc" token --new-key "$work/next-key" >/dev/null
    mv "$work/next-key" "$work/key"
  fi
}

began=$SECONDS
for ((round = 0; SECONDS - began < seconds; ++round)); do
  do_chores "$round"
  echo "$(((SECONDS - began) / 60)) $(resident_kilobytes)" >>"$work/memory"
  sleep 1
done
wait "$swarm" || fail "$(cat "$work/report" && tail -n 5 "$work/bots.log")"
cat "$work/report"
request GET /metrics | grep -E '^truearc_(joins|rooms_closed|key_rotations|recordings_failed)_total'
stop_server

((seconds >= 180)) || exit 0
awk -v last=$((seconds / 60 - 1)) '
  { sum[$1] += $2; ++count[$1] }
  END {
    for (m = 0; m <= last; ++m) printf "minute %d: %.0f kB\n", m + 1, sum[m] / count[m]
    exit sum[last] / count[last] > 1.05 * sum[1] / count[1]
  }' "$work/memory" || fail "memory grew"
