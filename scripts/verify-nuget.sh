#!/usr/bin/env bash
# Usage: verify-nuget.sh PACKAGE
# Installs the NuGet package in a new .NET project outside the checkout, and fires a shot.
set -euo pipefail
# shellcheck source=scripts/serving.sh
source "$(dirname "$0")/serving.sh"
feed=$(dirname "$(realpath "$1")")
export NUGET_PACKAGES=$work/packages
cd "$work"

dotnet new nugetconfig >/dev/null
dotnet nuget remove source nuget >/dev/null
dotnet nuget add source "$feed" --configfile nuget.config >/dev/null
dotnet new console --name Game --no-restore >/dev/null
dotnet add Game package TrueArc >/dev/null
cp "$root/tests/packages/nuget/Program.cs" Game
printed=$(dotnet run --project Game --disable-build-servers)
echo "$printed"
[[ $printed == 'Launch Enter Exit' ]] || fail "the round should have gone through the plank"
[[ -f $(echo Game/bin/Debug/*/runtimes/win-x64/native/truearc.dll) ]] || fail "it has no library for Windows"
