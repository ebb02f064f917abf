#!/usr/bin/env bash
# Prints the path of Godot 4: $GODOT, or the one on the path, or else that of Debian's testing suite.
# Debian 12 has only Godot 3, so that one is unpacked, with its own libraries, into the user's cache.
set -euo pipefail
# shellcheck source=scripts/private-apt.sh
source "$(dirname "$0")/private-apt.sh"

[[ -z ${GODOT:-} ]] || { command -v "$GODOT" || { echo "\$GODOT is no program: $GODOT" >&2 && exit 1; }; exit; }
for name in godot4 godot; do
  if [[ $("$name" --version 2>/dev/null) == 4.* ]]; then command -v "$name" && exit; fi
done

folder=${XDG_CACHE_HOME:-$HOME/.cache}/truearc/godot
if [[ ! -x $folder/godot ]]; then
  echo "Unpacking Godot from Debian's testing suite into $folder" >&2
  rm -rf "$folder"
  private_apt "$folder/apt" deb forky
  "${apt[@]}" install --download-only --no-install-recommends --yes godot libgl1 libgl1-mesa-dri >&2
  for package in "$folder"/apt/archives/*.deb; do dpkg-deb --extract "$package" "$folder/root"; done
  rm -rf "$folder/apt"
  cat >"$folder/godot" <<'LAUNCHER'
#!/bin/sh
root=$(dirname "$0")/root
libraries=$root/usr/lib/$(uname -m)-linux-gnu
exec "$libraries"/ld-linux-*.so.? --library-path "$libraries:$libraries/pulseaudio" "$root/usr/bin/godot" "$@"
LAUNCHER
  chmod +x "$folder/godot"
fi
echo "$folder/godot"
