#!/usr/bin/env bash
# Usage: load.sh LEVEL [PLAYERS [ROOMS [SECONDS [BOT FLAGS...]]]]
# The sizing test: the server on one core, and thin bots that walk LEVEL on another. Each fires 5
# shots a second, a tenth of them grenades. It fails unless the load was really offered, no event is
# lost, and under 1% of shots are refused and of ticks overrun. The machine must be idle.
# TICK_RATE and FOG_OF_WAR set those keys of its game.
set -euo pipefail
# shellcheck source=scripts/serving.sh
source "$(dirname "$0")/serving.sh"
(($# > 0)) || { sed -n 's/^# Usage/Usage/p' "$0" >&2 && exit 2; }
level=$(realpath -e "$1") players=${2:-512}
rooms=${3:-$(((players + 63) / 64))} seconds=${4:-30}
shift $(($# < 4 ? $# : 4))

cat >"$work/game.toml" <<GAME
[world]
mesh = '$level'
default_material = "brick"

[server]
tick_rate = ${TICK_RATE:-60}
client_budget = 32000 # About one datagram for each snapshot.
${FOG_OF_WAR:+fog_of_war = $FOG_OF_WAR}

[material]
brick.preset = "brick"

[weapon]
556 = { preset = "556", lifetime = 5 }
grenade = { preset = "grenade", rate = 600 } # So that a throw does not hold up the next shot.
GAME

launcher=(taskset --cpu-list "${SERVER_CORE:-0}")
start_server "$work/game.toml" --log-level warning --max-rooms "$rooms" --max-connections "$players"
# The server works out the level's visibility once, in its first seconds.
# shellcheck disable=SC2317 # It is called through await.
has_precomputed() { ! grep -qx precompute "/proc/$server"/task/*/comm; }
await 60 has_precomputed
echo "== $players players in $rooms rooms for $seconds s; the empty server takes $(resident_kilobytes) kB"
status=0
taskset --cpu-list "${BOTS_CORE:-1}" "$bin/truearc-bots" --server "http://$http" \
  --game "$work/game.toml" --bots "$players" --rooms "$rooms" --seconds "$seconds" --ramp 8 \
  --frame-rate 60 --fire-rate 5 --weapons 556=9,grenade=1 \
  --require 'shots_per_client_per_second>=4.9' 'packets_per_client_per_second>=29.5' \
  'arcs_per_client_per_second>=9.8' 'refused_share<0.01' 'overrun_share<0.01' "$@" \
  2> >(grep -v ' s: \|ramping' >&2) || status=$?
stop_server
cat "$work/server.log" >&2
exit $status
