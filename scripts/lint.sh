#!/usr/bin/env bash
# Checks format and lints. It needs a finished build in build/, whose dependency lists say what each
# source includes. A source that passed clang-tidy is skipped until one of those files changes.
set -euo pipefail
cd "$(dirname "$0")/.."
cache=${XDG_CACHE_HOME:-$HOME/.cache}/truearc/tidy
settings=$({ clang-tidy --version && cat .clang-tidy cmake/Targets.cmake; } | sha256sum)
export cache settings

# tidy OBJECT: lints the source that OBJECT was compiled from.
tidy() {
  set -euo pipefail
  cd build
  local inputs source key report
  mapfile -t inputs < <(ninja -t deps "$1" | sed -n 's/^    //p')
  source=$(realpath "${inputs[0]}")
  [[ $source != "$PWD"/* ]] || return 0 # Generated.
  key=$({ echo "$settings" && cat "${inputs[@]}"; } | sha256sum | cut -c1-40)
  [[ ! -e $cache/$key ]] || return 0
  echo "clang-tidy $(realpath --relative-to=.. "$source")"
  if ! report=$(clang-tidy -p . --quiet "$source" 2>&1); then
    echo "$report"
    return 1
  fi
  touch "$cache/$key"
}
export -f tidy

find sim protocol server client-sim tests -name '*.[ch]pp' -print0 |
  xargs -0 clang-format --dry-run --Werror
shellcheck run .ci/run scripts/*.sh docker/*.sh
mkdir -p "$cache"
# shellcheck disable=SC2016 # The inner shell expands it.
ninja -C build -t targets all | sed -n 's/\.o: CXX_COMPILER.*/.o/p' |
  xargs -P "$(nproc)" -n 1 bash -c 'tidy "$1"' tidy
echo "Lint is clean."
