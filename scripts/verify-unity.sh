#!/usr/bin/env bash
# Usage: verify-unity.sh PACKAGE
# Unity cannot run here. This checks the package's layout, and runs its sources and its library on Mono.
set -euo pipefail
# shellcheck source=scripts/serving.sh
source "$(dirname "$0")/serving.sh"
tar --extract --directory "$work" --file "$1"
cd "$work/package"

jq --exit-status '.name and (.version | test("^[0-9.]+$"))' package.json >/dev/null
while read -r path; do
  [[ -f $path.meta ]] || fail "$path has no .meta"
done < <(find . -mindepth 1 ! -name '*.meta')
[[ -z $(grep -rh --include='*.meta' '^guid' . | sort | uniq --repeated) ]] || fail "two files share a GUID"
mcs -unsafe -langversion:7.2 -out:"$work/Sample.exe" Runtime/*.cs "$root"/bindings/csharp/Sample/*.cs
LD_LIBRARY_PATH=Runtime/Plugins/x86_64 mono "$work/Sample.exe"
