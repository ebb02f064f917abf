#!/usr/bin/env bash
# Packs the finished build in build/, and uses it as a game would, from outside the checkout: the
# archive through find_package and pkg-config, the .deb's programs, and the source by FetchContent.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CCACHE_BASEDIR=$work CMAKE_GENERATOR=Ninja CMAKE_{C,CXX}_COMPILER_LAUNCHER=ccache

# quietly COMMAND...: shows its output only if it fails.
quietly() { "$@" &>"$work/log" || { cat "$work/log" >&2 && return 1; }; }

# build_game SOURCE FOLDER [CMAKE FLAGS...]
build_game() {
  quietly cmake -S "$1" -B "$2" "${@:3}"
  quietly cmake --build "$2"
}

rm -f build/package/*.{deb,tar.gz}
quietly cpack --config build/CPackConfig.cmake
ls build/package/*.{deb,tar.gz}
cd "$work"

echo "== find_package, in the unpacked archive"
mkdir prefix
tar --extract --strip-components=1 --directory prefix --file "$root"/build/package/*.tar.gz
if grep -rlF "$root" --include='*.cmake' --include='*.pc' prefix; then
  echo "Those name the checkout." >&2 && exit 1
fi
examples=prefix/share/truearc/examples
build_game "$examples" found -DCMAKE_PREFIX_PATH="$work/prefix"
"$root/tests/capi/examples.sh" found prefix/bin
cp -r "$root/tests/capi/consumer" .
build_game consumer whole -DCMAKE_PREFIX_PATH="$work/prefix"
whole/consumer

echo "== pkg-config"
PKG_CONFIG_PATH=$(dirname "$(find prefix -name truearc.pc)")
export PKG_CONFIG_PATH
read -r -a flags <<<"$(pkg-config --cflags --libs truearc)"
cc -std=c99 -pedantic -Wall -Werror "$examples/c/first_shot.c" "${flags[@]}" -o first-shot
LD_LIBRARY_PATH=$(pkg-config --variable=libdir truearc) ./first-shot "$examples/range.toml" | grep Hit

echo "== the .deb"
quietly apt-get install --simulate "$root"/build/package/*.deb
dpkg-deb --extract "$root"/build/package/*.deb deb
"$root/scripts/play.sh" deb/usr/bin deb/usr/share/truearc/examples/range.toml --bots 4 --seconds 1

echo "== FetchContent, with the server's dependencies hidden"
mkdir origin
(cd "$root" && git ls-files -z --cached --others --exclude-standard |
  tar --create --null --ignore-failed-read --files-from -) | tar --extract --directory origin
git -C origin init --quiet --initial-branch main
git -C origin add .
git -C origin -c user.name=test -c user.email= -c commit.gpgsign=false commit --quiet --message Copy
build_game "$examples" fetched -DTRUEARC_GIT_URL="file://$work/origin" -DTRUEARC_STATIC_DISPATCH=ON \
  -DCMAKE_DISABLE_FIND_PACKAGE_{PkgConfig,hwy,fmt,nlohmann_json,spdlog,CLI11,GTest}=ON
if grep -E '^(FLATC|NPM|asio|flatbuffers)' fetched/CMakeCache.txt; then
  echo "The simulation looked for those." >&2 && exit 1
fi
"$root/tests/capi/examples.sh" fetched
