#!/usr/bin/env bash
# Usage: csharp.sh compile | mono | dotnet
# Compiles the C# binding, its tests and its sample with Mono, or also runs them on that runtime.
# `dotnet` builds them for .NET Standard 2.1 with its analysers, and runs them on .NET.
set -euo pipefail
cd "$(dirname "$0")/.."
source=bindings/csharp out=build/mono
export LD_LIBRARY_PATH=$PWD/build/lib

compile() {
  local mcs=(mcs -unsafe -optimize -langversion:7.2 -warn:4 -warnaserror)
  mkdir -p "$out"
  "${mcs[@]}" -target:library -out:"$out/TrueArc.Managed.dll" "$source"/TrueArc/*.cs
  mcs+=(-r:"$out/TrueArc.Managed.dll")
  "${mcs[@]}" -out:"$out/Sample.exe" "$source"/Sample/*.cs
  "${mcs[@]}" -out:"$out/Tests.exe" "$source"/Tests/*.cs "$source/Sample/AimDots.cs"
}

run_tests() {
  "$@"
  tests/capi/volley.sh build "$@"
}

case ${1:-} in
  compile) compile ;;
  mono)
    compile
    run_tests mono "$out/Tests.exe"
    mono "$out/Sample.exe"
    ;;
  dotnet)
    # It needs no package, so its only source is a folder that has none.
    dotnet build "$source/Tests" --configuration Release --source "$PWD/$source" --disable-build-servers
    dotnet format whitespace "$source" --folder --verify-no-changes
    run_tests dotnet build/dotnet/bin/Tests/release/Tests.dll
    ;;
  *) sed -n '2,4s/^# //p' "$0" >&2 && exit 2 ;;
esac
