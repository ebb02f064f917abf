#!/usr/bin/env bash
# Installs whichever Debian 12 packages of the named groups are missing.
set -euo pipefail

declare -A groups=(
  [product]="g++ cmake ninja-build ccache pkgconf flatbuffers-compiler libflatbuffers-dev
    libasio-dev libspdlog-dev libfmt-dev libhwy-dev libsodium-dev libxxhash-dev libtomlplusplus-dev
    libcli11-dev nlohmann-json3-dev libtinygltf-dev libcpp-httplib-dev libssl-dev zlib1g-dev
    libbrotli-dev libdraco-dev libmeshoptimizer-dev libpng-dev prometheus-cpp-dev"
  [tests]="libgtest-dev librapidcheck-dev libembree-dev libbenchmark-dev jq"
  [lint]="clang-format clang-tidy shellcheck"
  [clang]="clang libclang-rt-dev"
  [arm64]="g++-aarch64-linux-gnu qemu-user"
  [windows]="g++-mingw-w64-x86-64-posix"
  [wine]="wine wine64"
  [portable]="dpkg-dev autoconf automake libtool make zip unzip"
  [mono]="mono-mcs mono-runtime"
  [package]="dpkg-dev file git"
  [browser]="chromium fonts-dejavu-core"
  [image]="mmdebstrap buildah crun"
  [prometheus]="prometheus"
)

wanted=()
for group; do
  read -r -d '' -a packages <<<"${groups[$group]:?no such group}" || true
  wanted+=("${packages[@]}")
done
# The viewer needs Node.js 18 or later, from anywhere. Debian's npm conflicts with others' packages.
if [[ " $* " == *" product "* ]] && ! command -v npm >/dev/null; then
  wanted+=(nodejs npm ca-certificates)
fi
# Debian's versions of Boost conflict with each other, so one that is already there is kept.
if [[ " $* " == *" product "* && ! -e /usr/include/boost/beast.hpp ]]; then
  wanted+=(libboost-dev)
fi

if ! command -v dpkg-query >/dev/null; then
  echo "This is not Debian, so nothing is installed. You need the likes of: ${wanted[*]}" >&2
  exit 0
fi

missing=()
for package in "${wanted[@]}"; do
  status=$(dpkg-query --show --showformat='${db:Status-Status} ' "$package" 2>/dev/null || true)
  [[ " $status" == *" installed "* ]] || missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

echo "Installing: ${missing[*]}" >&2
as_root=(env DEBIAN_FRONTEND=noninteractive)
if ((EUID != 0)); then
  if ! command -v sudo >/dev/null; then
    echo "That needs root, and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
    exit 1
  fi
  as_root=(sudo "${as_root[@]}")
fi
# One broken source of someone else's should not stop Debian's own packages from installing.
"${as_root[@]}" apt-get update -qq >&2 || echo "Some package lists could not be updated." >&2
"${as_root[@]}" apt-get install -qq --yes --no-install-recommends "${missing[@]}" >/dev/null
