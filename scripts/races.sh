#!/usr/bin/env bash
# Usage: races.sh [SECONDS]
# A short soak of a server built with ThreadSanitizer, which makes it exit with 66 after any report.
# The bots are those of build/bin.
set -euo pipefail
cd "$(dirname "$0")/.."
# GCC warns that the sanitizer ignores Asio's fences, which can only add reports.
cmake --preset product -B build/races --log-level=WARNING -DTRUEARC_VIEWER=OFF \
  -DTRUEARC_STATIC_DISPATCH=ON -DCMAKE_CXX_FLAGS_RELEASE="-O1 -g1 -fsanitize=thread -Wno-tsan" \
  >/dev/null
cmake --build build/races --target truearc
# The sanitizer's memory map does not allow for the widest randomisation of addresses.
BIN=build/races/bin BOTS=build/bin/truearc-bots \
  setarch --addr-no-randomize scripts/soak.sh "${1:-60}" 8
echo "ThreadSanitizer reported nothing."
