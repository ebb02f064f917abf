# shellcheck shell=bash
# For scripts that play the team deathmatch sample. EXAMPLES holds its programs, if build/examples
# does not.
# shellcheck source=scripts/serving.sh
source "$(dirname "${BASH_SOURCE[0]}")/serving.sh"
examples=${EXAMPLES:-$root/build/examples}
arena=$root/examples/rounds/arena.toml
names=(Ada Bea Cal Dov Eli Fay) # The first three are red.
bots=()

# token JSON_FIELDS
token() { text_in token "$(request POST /v1/tokens "{$1}")"; }

has_players() { [[ $(text_in players "$(request GET /v1/rooms/default)") == "$1" ]]; }

# Starts a bot for each name, which prints to $work/NAME.
start_bots() {
  local name team
  for name in "${names[@]}"; do
    team=$((${#bots[@]} < 3 ? 1 : 2))
    "$examples/rounds-bot" "$arena" "$(token "\"player\": \"$name\", \"team\": $team")" \
      >"$work/$name" &
    bots+=($!)
    await 20 has_players ${#bots[@]}
  done
}

# become_host [ROUNDS [KILLS]]: call it in a subshell, which it replaces.
become_host() {
  exec "$examples/rounds-host" "$arena" "$(token '"player": "rules", "role": "host"')" "$@"
}

# Waits for the bots to leave, and prints what each did.
await_bots() {
  local index
  for index in "${!bots[@]}"; do
    wait "${bots[index]}" || fail "${names[index]} exited with $?: $(tail -n 1 "$work/${names[index]}")"
    echo "${names[index]}: $(tail -n 1 "$work/${names[index]}")"
  done
}
