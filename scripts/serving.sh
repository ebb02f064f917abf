# shellcheck shell=bash
# For scripts that run a server on loopback. BIN holds the programs, if build/bin does not.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
bin=${BIN:-$root/build/bin}
work=$(mktemp -d)
launcher=() # Words to put before the server's command.

clean_up() {
  local job
  for job in $(jobs -p); do kill -KILL "$job" 2>/dev/null || true; done
  wait 2>/dev/null
  rm -rf "$work"
}
trap clean_up EXIT

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# await SECONDS COMMAND...: runs it until it succeeds.
await() {
  local deadline=$((SECONDS + $1))
  shift
  until "$@" &>/dev/null; do
    ((SECONDS < deadline)) || fail "gave up waiting for: $*"
    sleep 0.05
  done
}

# text_in NAME JSON: the first string or number of that name.
text_in() {
  [[ $2 =~ \"$1\":\"?([^\",\}]+) ]] && echo "${BASH_REMATCH[1]}"
}

# start_server [FLAGS...]: sets server, udp and http, and takes the same ports the next time.
start_server() {
  local addresses
  rm -f "$work/addresses" && mkfifo "$work/addresses"
  "${launcher[@]}" "$bin/truearc" serve --bind "${udp:-127.0.0.1:0}" --http "${http:-127.0.0.1:0}" \
    --json "$@" >"$work/addresses" 2>"$work/server.log" &
  server=$!
  read -r addresses <"$work/addresses" || fail "$(cat "$work/server.log")"
  udp=$(text_in bind "$addresses")
  http=$(text_in http "$addresses")
  http=${http#http://}
}

stop_server() {
  kill "$server"
  wait "$server" || fail "the server exited with $?: $(grep -v ' info ' "$work/server.log")"
}

# request METHOD PATH [BODY]: prints the answer's body, and fails unless its status is 2xx. It bears
# $bearer, if that is set.
request() (
  local body=${3:-} status
  exec 3<>"/dev/tcp/${http%:*}/${http##*:}" || exit
  printf '%s %s HTTP/1.0\r\nHost: %s\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s' \
    "$1" "$2" "$http" "${bearer:-}" "${#body}" "$body" >&3
  read -r _ status _ <&3
  sed '1,/^\r$/d' <&3
  [[ $status == 2* ]]
)

resident_kilobytes() {
  awk '/^VmRSS:/ { print $2 }' "/proc/$server/status"
}
