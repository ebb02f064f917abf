#!/usr/bin/env bash
# Usage: game-packages.sh windows | godot | unity | nuget
# Packs the finished builds in build/linux and build/windows for a game's own project, into build/package.
set -euo pipefail
cd "$(dirname "$0")/.."
version=$(sed -n 's/^project(TrueArc VERSION \([0-9.]*\).*/\1/p' CMakeLists.txt)
out=$PWD/build/package
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$out"

# add_libraries FOLDER FILE...: without their symbols.
add_libraries() {
  local file prefix
  mkdir -p "$1"
  for file in "${@:2}"; do
    prefix=
    [[ $file != *.dll ]] || prefix=x86_64-w64-mingw32-
    "${prefix}strip" --strip-unneeded "$file" -o "$1/${file##*/}"
  done
}

# add_licences FOLDER: ours, and those of all that is linked into the libraries.
add_licences() {
  local package
  mkdir -p "$1/licences"
  cp LICENSE "$1/licences/TrueArc.txt"
  cp build/libraries-windows/licences/* "$1/licences"
  for package in libasio-dev libflatbuffers-dev libhwy-dev libxxhash-dev gcc-12-base mingw-w64-common; do
    cp "/usr/share/doc/$package/copyright" "$1/licences/$package.txt"
  done
  # Debian's files refer to these, and do not hold them.
  for package in Apache-2.0 GPL-3; do cp "/usr/share/common-licenses/$package" "$1/licences/$package.txt"; done
}

# zip_work FILE
zip_work() {
  rm -f "$out/$1"
  (cd "$work" && zip --quiet --recurse-paths "$out/$1" .)
  echo "$out/$1"
}

pack_windows() {
  local top=$work/truearc-$version
  add_libraries "$top/bin" build/windows/bin/truearc.dll
  add_licences "$top"
  mkdir "$top/lib"
  cp build/windows/bindings/c/libtruearc.dll.a "$top/lib"
  { printf 'LIBRARY truearc.dll\nEXPORTS\n' && x86_64-w64-mingw32-nm "$top/lib/libtruearc.dll.a" |
    sed -n 's/.* T \(truearc_\)/\1/p' | sort; } >"$top/lib/truearc.def"
  cp -r bindings/c/include examples docs README.md LICENSE "$top"
  zip_work "truearc-$version-windows-x86_64.zip"
}

pack_godot() {
  local top=$work/addons/truearc
  cp -r bindings/godot/addons "$work"
  add_libraries "$top/bin" build/linux/lib/libtruearc{,_godot}.so build/windows/bin/truearc{,_godot}.dll
  add_licences "$top"
  cp LICENSE "$top"
  zip_work "truearc-godot-$version.zip"
}

# Unity ignores a package's file that has no .meta, and does not write one inside a package.
unity_meta() {
  local path=$1
  printf 'fileFormatVersion: 2\nguid: %s\n' "$(md5sum <<<"truearc/$path" | cut -c1-32)"
  case $path in
    *.dll) sed 's/@OS@/Windows/; s/@PLAYER@/Win64/' "$2" ;;
    *.so) sed 's/@OS@/Linux/; s/@PLAYER@/Linux64/' "$2" ;;
    *) [[ ! -d $path ]] || echo 'folderAsset: yes' ;;
  esac
}

pack_unity() {
  local top=$work/package source=$PWD/bindings/csharp path paths
  add_libraries "$top/Runtime/Plugins/x86_64" build/linux/lib/libtruearc.so build/windows/bin/truearc.dll
  add_licences "$top"
  cp "$source"/TrueArc/*.{cs,asmdef} "$top/Runtime"
  cp LICENSE "$top/LICENSE.md"
  sed "s/@VERSION@/$version/" "$source/unity/package.json.in" >"$top/package.json"
  cd "$top"
  mapfile -t paths < <(find . -mindepth 1)
  for path in "${paths[@]}"; do unity_meta "$path" "$source/unity/plugin.meta.in" >"$path.meta"; done
  tar --create --gzip --owner=0 --group=0 --directory "$work" --file "$out/com.truearc.truearc-$version.tgz" package
  echo "$out/com.truearc.truearc-$version.tgz"
}

pack_nuget() {
  add_libraries "$work/runtimes/linux-x64/native" build/linux/lib/libtruearc.so
  add_libraries "$work/runtimes/win-x64/native" build/windows/bin/truearc.dll
  add_licences "$work"
  rm -f "$out/TrueArc.$version.nupkg"
  # It needs no package, so its only source is a folder that has none.
  dotnet pack bindings/csharp/TrueArc --source "$work" --disable-build-servers --output "$out" \
    --verbosity quiet -p:Version="$version" -p:PackedFiles="$work" >&2
  echo "$out/TrueArc.$version.nupkg"
}

case ${1:-} in
  windows | godot | unity | nuget) "pack_$1" ;;
  *) sed -n '2,3s/^# //p' "$0" >&2 && exit 2 ;;
esac
