#!/usr/bin/env bash
# Usage: rounds-check.sh [short]
# Bots play the team deathmatch sample against a server that records, while the host is killed and
# restarted. The host's final score must be the one that rounds-score.jq works out from the
# recording, and the one that each bot was sent.
set -euo pipefail
# shellcheck source=scripts/rounds.sh
source "$(dirname "$0")/rounds.sh"

# The host is killed at each of these in turn: a line that it prints, the seconds after that line,
# and the seconds for which it then stays down. Just after a line, it has not yet saved its news.
if [[ ${1:-} == short ]]; then
  rounds=1 kills=1 crashes=(' kills .* with,0,0.3')
else
  rounds=10 kills=4 crashes=(
    '^Round 1 of,0,0' ' kills .* with,0,0' ' kills .* with,0.02,2' '^Round 2 goes,0,0.5'
    '^Round 3 of|in round 3,0.02,1.5' '^The host is back,0,0' '^Round 4 of,3,4' '^Round 5 of,0.5,0'
    ' kills .* with,1.5,0.2' '^Round 6 of,2.5,8' '^Round 8 of,1,1' ' 4 : | : 4 ,0.5,2'
    '^Round 10 goes,0,0.5')
fi

start_host() {
  rm -f "$work/host" && mkfifo "$work/host"
  become_host "$rounds" "$kills" >"$work/host" &
  host=$!
  exec 4<"$work/host"
}

# read_host_until PATTERN: passes on what the host prints, up to a line that matches.
read_host_until() {
  local line
  while IFS= read -r -t 60 -u 4 line; do
    echo "$line"
    [[ ! $line =~ $1 ]] || return 0
  done
  fail "the host ended, or was silent for a minute, before it printed: $1"
}

# Turns a scoreboard into the lines that rounds-score.jq prints.
normalise() {
  awk '/^Final score/ { print } $2 ~ /^(red|blue)$/ { print $1, $3, $4, $5 }' | LC_ALL=C sort
}

# score_of LOG
score_of() {
  jq --slurp --raw-output --argjson kills "$kills" --from-file "$root/scripts/rounds-score.jq" "$1" |
    LC_ALL=C sort
}

# A drain would only wait for the host, whose checkpoint keeps the room open.
start_server "$arena" --drain-seconds 0 --record "$work/recordings"
start_bots
start_host
for crash in "${crashes[@]}"; do
  IFS=, read -r pattern delay downtime <<<"$crash"
  read_host_until "$pattern"
  [[ $delay == 0 ]] || sleep "$delay"
  kill -KILL "$host"
  wait "$host" 2>/dev/null || true
  cat <&4
  echo "== The host is killed, and stays down for $downtime s"
  sleep "$downtime"
  start_host
done
read_host_until '^Final score' | tee "$work/printed"
tee --append "$work/printed" <&4
sed -n '/^Final score/,$p' "$work/printed" | normalise >"$work/score"
wait "$host" || fail "the host exited with $?"
await_bots >"$work/tallies"
cat "$work/tallies"
stop_server

"$bin/truearc" replay "$work"/recordings/* --combat-log --json >"$work/log"
score_of "$work/log" >"$work/recorded"
diff "$work/score" "$work/recorded" || fail "the host's score (<) is not the recording's (>)"
for name in "${names[@]}"; do
  normalise <"$work/$name" | diff "$work/score" - || fail "$name was sent another score"
done
resets=$(grep -c '"event":"reset"' "$work/log")
((resets == rounds)) || fail "the room was reset $resets times for $rounds rounds"

# The comparison must be able to fail. Here, one player's hits are missing from the log.
shooter=$(jq --slurp 'map(select(.weapon == "rifle"))[0].shooter' "$work/log")
jq "select(.shooter != $shooter)" "$work/log" >"$work/wrong-log"
if score_of "$work/wrong-log" 2>/dev/null | cmp --silent "$work/score"; then
  fail "the comparison does not notice lost hits"
fi

if ((rounds > 1)); then
  for deed in throws reloads jumps doors; do
    grep -q "$deed [1-9]" "$work/tallies" || fail "the bots made no $deed"
  done
fi
echo "The score is the recording's. Rounds: $rounds. Restarts of the host: ${#crashes[@]}."
