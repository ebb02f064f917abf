#!/usr/bin/env bash
# Usage: gather.sh ROOT PROGRAM...
# Makes a root file system of the programs, their libraries, and those libraries' licences.
set -euo pipefail
root=$1
shift

install -D --strip -t "$root/usr/bin" "$@"
ldd "$@" | grep -oP '/\S+(?= \(0x)' | sort -u | while read -r library; do
  install -D "$library" "$root$library"
  package=$(dpkg-query --search "*/$(basename "$(realpath "$library")")" | sed -n '1s/:.*//p')
  install -D -m 644 {,"$root"}/usr/share/doc/"$package"/copyright
done
install -d "$root/etc"
echo 'truearc:x:65532:65532::/:/nonexistent' >"$root/etc/passwd"
echo 'truearc:x:65532:' >"$root/etc/group"
