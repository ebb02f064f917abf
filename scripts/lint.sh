#!/usr/bin/env bash
# Checks format and lints. It needs a finished build in build/, whose dependency lists say what each
# source includes. A source that passed clang-tidy is skipped until one of those files changes.
set -euo pipefail
cd "$(dirname "$0")/.."
cache=${XDG_CACHE_HOME:-$HOME/.cache}/truearc/tidy
settings=$({ clang-tidy --version && cat .clang-tidy cmake/Targets.cmake; } | sha256sum)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export cache settings work

# tidy OBJECT: checks the source of that object, or all those of a unity build.
tidy() {
  set -euo pipefail
  cd build
  local inputs source key flags unit
  mapfile -t inputs < <(ninja -t deps "$1" | sed -n 's/^    //p')
  source=$(realpath "${inputs[0]}")
  if [[ $source == */Unity/* ]]; then
    # The analyser looks into included sources only under this name.
    unit=$(mktemp "$work/XXXXXX-UnifiedSource.${source##*.}")
    cp "$source" "$unit"
    source=$unit inputs=("${inputs[@]:1}")
  elif [[ $source == "$PWD"/* ]]; then
    return 0 # Generated.
  fi
  key=$({ echo "$settings" && cat "${inputs[@]}"; } | sha256sum | cut -c1-40)
  [[ ! -e $cache/$key ]] || return 0
  eval "flags=($(ninja -t commands -s "$1" | sed -E 's/^(ccache )?[^ ]+ //; s/ -MD .*//; s/ -mstringop[^ ]*//'))"
  echo "clang-tidy $1"
  clang-tidy --quiet --config-file=../.clang-tidy "$source" -- "${flags[@]}" \
    -Wno-unknown-warning-option &>"$work/$key.log" || { cat "$work/$key.log" && return 1; }
  touch "$cache/$key"
}
export -f tidy

find sim protocol server client-sim bindings tests examples -name node_modules -prune -o \
  -regex '.*\.[ch]\(pp\)?' -print0 | xargs -0 clang-format --dry-run --Werror
shellcheck run .ci/run scripts/*.sh docker/{,kubernetes/}*.sh tests/capi/*.sh
npm run --silent --prefix server/viewer lint
npm run --silent --prefix bindings/typescript lint
scripts/csharp.sh compile
scripts/godot-project.sh bindings/godot/sample "$work/godot"
cp tests/godot/lint/override.cfg "$work/godot"
scripts/godot-run.sh "$work/godot" --headless --script "$PWD/tests/godot/lint/load_all.gd"
mkdir -p "$cache"
# shellcheck disable=SC2016 # The inner shell expands it.
ninja -C build -t targets all | sed -n 's/\.o: C\(XX\)\?_COMPILER.*/.o/p' |
  xargs -P "$(nproc)" -n 1 bash -c 'tidy "$1"' tidy
echo "Lint is clean."
