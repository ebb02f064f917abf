#!/usr/bin/env bash
# Usage: windows.sh FOLDER
# Checks a finished MinGW build under Wine, against the server in build/.
set -euo pipefail
cd "$(dirname "$0")/.."
folder=$1
export WINEPREFIX=$PWD/build/wine WINEPATH=$PWD/$folder/bin WINEDEBUG=-all
export WINEDLLOVERRIDES='mscoree,mshtml=' # So that it offers to download nothing.
trap 'wineserver --wait' EXIT

wine wineboot --init
ctest --test-dir "$folder" --output-on-failure --no-tests=error
tests/capi/volley.sh build wine "$folder/bin/truearc-volley.exe"
RUNNER=wine tests/capi/examples.sh "$folder/examples"

description=$(x86_64-w64-mingw32-objdump --private-headers "$folder/bin/truearc.dll")
if grep -P '^\t\[ *\d+\] (?!truearc_|\+base)' <<<"$description" ||
  grep -iP 'DLL Name: (?!kernel32|msvcrt)' <<<"$description"; then
  echo "truearc.dll should not export or need those." >&2 && exit 1
fi
