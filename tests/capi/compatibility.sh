#!/usr/bin/env bash
# Usage: compatibility.sh BUILD_FOLDER [--release]
# Fails unless every fact in released.txt still holds of the headers and the schemas, and the library
# exports just the headers' functions. --release adds today's facts to the file.
set -euo pipefail
export LC_ALL=C
build=$(realpath "$1")
cd "$(dirname "$0")/../.."
released=tests/capi/released.txt
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# GCC can describe a header in Go's syntax, with every type resolved and all padding spelt out.
# A struct gives a fact for each field, so that it may grow. A FIXED one also gives its size.
# truearc_server.h includes truearc.h, so it gives the facts of both.
header_facts() {
  local fixed
  fixed=$(sed -nE 's|^typedef struct (\w+) \{ +// FIXED|\1|p' "$1"/*.h | paste -sd'|')
  gcc -std=c99 -pedantic -Werror -x c -S -o /dev/null -fdump-go-spec="$work/spec" \
    "$1/truearc_server.h"
  sed -E 's|^// ||; s/\b_(truearc|TRUEARC|sizeof)/\1/g; s/ __asm__.*//' "$work/spec" |
    awk -v fixed="^sizeof_($fixed)$" '
      $1 == "const" && ($2 ~ /^TRUEARC_/ || $2 ~ fixed) { print }
      $2 !~ /^truearc_/ || $2 ~ /^truearc_default_/ { next }
      $1 == "func" || ($1 == "type" && $3 != "struct") { print }
      $1 == "type" && $3 == "struct" {
        name = $2
        sub(/^[^{]*\{/, "")
        count = split($0, fields, ";")
        for (i = 1; i < count; ++i) printf "field %s %02d%s\n", name, i, fields[i]
      }'
}

# facts FOLDER: of the headers and schemas in it.
facts() {
  "${FLATC:-flatc}" --binary --schema -o "$1" "$1"/*.fbs
  { header_facts "$1" && "$build/bin/truearc-schema-facts" "$1"/*.bfbs; } | sort -u
}

# broken_by [FILE SED_SCRIPT]: lists in $work/broken the released facts that this edit breaks.
broken_by() {
  rm -rf "$work/copy" && mkdir "$work/copy"
  cp bindings/c/include/*.h protocol/schemas/*.fbs server/replay/*.fbs "$work/copy"
  if (($# > 0)); then
    sed -i.before "$2" "$work/copy/$1"
    ! cmp -s "$work/copy/$1"{,.before} || fail "This edit changes nothing: $*"
  fi
  facts "$work/copy" >"$work/facts" || fail "The facts could not be listed: $*"
  comm -23 "$released" "$work/facts" >"$work/broken"
}

fail() { echo "$1" >&2 && exit 1; }

notices() {
  broken_by "$@"
  [[ -s $work/broken ]] || fail "This went unnoticed: $*"
}

allows() {
  broken_by "$@"
  [[ ! -s $work/broken ]] || fail "This was not allowed: $*"
}

broken_by
[[ ! -s $work/broken ]] || fail "These were released, and no longer hold:"$'\n'"$(<"$work/broken")"
[[ ${2:-} != --release ]] || cp "$work/facts" "$released"
diff <(awk '$1 == "func" { print $2 }' "$work/facts") \
  <(nm --dynamic --defined-only --just-symbols "$build/lib/libtruearc.so" | sort) ||
  fail "The headers' functions (<) are not the library's exports (>)."

# The check is itself checked.
notices truearc.h 's/truearc_match_step(truearc_match\* match/&, int ticks/'
notices truearc.h 's/^  double exposure;/  float exposure;/'
notices truearc.h 's/^  double cook;/  double added; &/'
notices truearc.h 's/^} truearc_point;/  double added; &/'
notices truearc.h 's/TRUEARC_FULL = 5/TRUEARC_FULL = 9/'
allows truearc.h 's/^} truearc_shot;/  double added; &/'
notices common.fbs 's/power: float = 1/power: float = 2/'
notices common.fbs 's/  cook: float;/  added: int; &/'
notices common.fbs 's/  cook: float;/  cook: float (deprecated);/'
notices common.fbs 's/z: float; }/z: float; w: float; }/'
notices server.fbs 's/TooFast, ThroughWall/ThroughWall, TooFast/'
notices client.fbs '/^table RepairRequest/,/^}/ s/^}/  added: string (required); }/'
allows client.fbs '/^table RepairRequest/,/^}/ s/^}/  added: string; }/'
echo "All $(wc -l <"$released") released facts hold."
