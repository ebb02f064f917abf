#!/usr/bin/env bash
# Usage: verify-windows.sh ZIP
# Checks the finished build in build/windows and its package under Wine, against the programs in build/.
set -euo pipefail
# shellcheck source=scripts/serving.sh
source "$(dirname "$0")/serving.sh"
cd "$root"
folder=build/windows
export WINEPREFIX=$PWD/build/wine WINEPATH=$PWD/$folder/bin WINEDEBUG=-all LC_ALL=C.UTF-8
export WINEDLLOVERRIDES='mscoree,mshtml=' # So that it offers to download nothing.
trap 'wineserver --wait; clean_up' EXIT

# check_dll NAME EXPORTS NEEDS: the last two are patterns.
check_dll() {
  local description
  description=$(x86_64-w64-mingw32-objdump --private-headers "$folder/bin/$1")
  if grep -P "^\t\[ *\d+\] (?!$2|\+base)" <<<"$description" ||
    grep -iP "DLL Name: (?!kernel32|msvcrt|$3)" <<<"$description"; then
    fail "$1 should not export or need those"
  fi
}

check_dll truearc.dll truearc_ 'advapi32|winmm|ws2_32'
check_dll truearc_godot.dll truearc_godot_init truearc.dll
wine wineboot --init
ctest --test-dir "$folder" --output-on-failure --no-tests=error
tests/capi/volley.sh build wine "$folder/bin/truearc-volley.exe"
RUNNER=wine tests/capi/examples.sh "$folder/examples" "$bin"

echo "== The loaders give the same baked games as on Linux"
cp tests/released/level.obj "$work/Höhle.obj"
echo "world.mesh = 'Höhle.OBJ'" >"$work/game.toml"
for game in examples/*.toml examples/rounds/arena.toml "$work/game.toml"; do
  build/examples/bake "$game" "$work/linux.truearc"
  wine "$folder/examples/bake.exe" "$game" "$work/windows.truearc"
  cmp "$work"/{linux,windows}.truearc
done

unset WINEPATH
unzip -q "$1" -d "$work/zip"
cd "$work"/zip/*/
for program in recording_server simulating_player; do
  x86_64-w64-mingw32-gcc-posix "$root/tests/packages/$program.c" -Iinclude -Iexamples/c -Llib -ltruearc \
    -o "bin/$program.exe"
done

echo "== A server that is built from the zip makes a recording that replays on Linux"
wine bin/recording_server.exe examples/range.toml
"$bin/truearc" replay 録画/*.tarc

echo "== A simulating player that is built from the zip, among Linux bots"
start_server examples/range.toml
"$bin/truearc-bots" --server "http://$http" --game examples/range.toml --bots 16 --seconds 25 &>"$work/bots.log" &
bots=$!
has_bots() { [[ $(request GET /v1/rooms) == *'"players":16'* ]]; }
await 20 has_bots
room=$(text_in room "$(request GET /v1/rooms)")
token=$(text_in token "$(request POST /v1/tokens "{\"player\": \"windows\", \"room\": \"$room\"}")")
wine bin/simulating_player.exe examples/range.toml "$token" 20
wait "$bots" || fail "$(cat "$work/bots.log")"
stop_server
