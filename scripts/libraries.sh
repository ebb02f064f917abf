#!/usr/bin/env bash
# Usage: libraries.sh linux | windows
# Builds the C API's dependencies as static libraries for that system, into build/libraries-SYSTEM,
# with their licences. They come from Debian 12's source packages, so they are the versions, with
# the patches, that the server runs on. It does nothing if they are up to date.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/private-apt.sh
source scripts/private-apt.sh

system=${1:-}
prefix=$PWD/build/libraries-$system
cmake_flags=(-G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_{C,CXX}_FLAGS_RELEASE='-O2 -DNDEBUG'
  -DCMAKE_{INSTALL_PREFIX,PREFIX_PATH}"=$prefix" -DCMAKE_INSTALL_LIBDIR=lib -DBUILD_SHARED_LIBS=OFF
  -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMAKE_{C,CXX}_COMPILER_LAUNCHER=ccache -DBUILD_TESTING=OFF)
case $system in
  linux) cc=gcc cxx=g++ host=$(gcc -dumpmachine) ;;
  windows)
    host=x86_64-w64-mingw32 cc=$host-gcc-posix cxx=$host-g++-posix
    cmake_flags+=(--toolchain "$PWD/cmake/mingw.cmake")
    ;;
  *) sed -n '2s/^# //p' "$0" >&2 && exit 2 ;;
esac
recipe=$(sha256sum <scripts/libraries.sh)
[[ $(cat "$prefix/recipe" 2>/dev/null) != "$recipe" ]] || exit 0

work=$prefix-work
rm -rf "$prefix" "$work"
mkdir -p "$prefix"/{include,lib/pkgconfig,licences} "$work"
private_apt "$work/apt" deb-src bookworm

# with_cmake [FLAG...]
with_cmake() { cmake -B out "${cmake_flags[@]}" "$@" && cmake --build out --target install; }

with_autotools() {
  autoreconf --install &&
    ./configure --host="$host" --prefix="$prefix" --disable-shared --with-pic CC="ccache $cc" &&
    make -C src -j "$(nproc)" install && make install-pkgconfigDATA
}

# Debian's source lacks files that zlib's own build needs for Windows.
zlib_by_hand() {
  "$cc" -O2 -fPIC -DHAVE_UNISTD_H -c ./*.c && "$host-ar" rcs "$prefix/lib/libz.a" ./*.o &&
    cp zlib.h zconf.h "$prefix/include"
}

# headers PACKAGE PATH [CMAKE_PACKAGE]: for a library that is only headers, and so is installed already.
headers() {
  cp -r "/usr/include/$2" "$prefix/include"
  cp "/usr/share/doc/$1/copyright" "$prefix/licences/$1.txt"
  (($# == 3)) || return 0
  mkdir -p "$prefix/lib/cmake/$3"
  cat >"$prefix/lib/cmake/$3/$3Config.cmake" <<CONFIG
add_library($3::$3 INTERFACE IMPORTED)
target_include_directories($3::$3 INTERFACE "$prefix/include")
CONFIG
}

# TrueArc reads no images, so it is built without its decoders of those.
tinygltf() {
  local flags=(-DTINYGLTF_NO_STB_IMAGE -DTINYGLTF_NO_STB_IMAGE_WRITE -I"$prefix/include")
  ccache "$cxx" -O2 -fPIC "${flags[@]}" -DTINYGLTF_IMPLEMENTATION -x c++ -c "$prefix/include/tiny_gltf.h" \
    -o "$work/tiny_gltf.o"
  "$host-ar" rcs "$prefix/lib/libtinygltf.a" "$work/tiny_gltf.o"
  printf 'Name: tinygltf\nDescription: tinygltf\nVersion: 2\nCflags: %s\nLibs: -L%s -ltinygltf\n' \
    "${flags[*]}" "$prefix/lib" >"$prefix/lib/pkgconfig/tinygltf.pc"
}

# library SOURCE_PACKAGE COMMAND...: shows the command's output only if it fails.
library() {
  echo "Building $1 for $system" >&2
  (cd "$work" && "${apt[@]}" source --only-source "$1" && cd "$1"-*/ &&
    cp debian/copyright "$prefix/licences/$1.txt" && "${@:2}") &>"$work/log" ||
    { tail -n 40 "$work/log" >&2 && return 1; }
}

headers nlohmann-json3-dev nlohmann nlohmann_json
headers libtomlplusplus-dev toml++ tomlplusplus
headers libtinygltf-dev tiny_gltf.h
tinygltf
library zlib zlib_by_hand
library libpng1.6 with_cmake -DPNG_{SHARED,TESTS,EXECUTABLES}=OFF
library libsodium with_autotools
library fmtlib with_cmake -DFMT_{DOC,TEST}=OFF
library meshoptimizer with_cmake
library draco with_cmake
[[ $system != linux ]] || library highway with_cmake -DHWY_ENABLE_{CONTRIB,EXAMPLES,TESTS}=OFF

rm -rf "$work"
echo "$recipe" >"$prefix/recipe"
