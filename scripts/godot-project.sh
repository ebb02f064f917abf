#!/usr/bin/env bash
# Usage: godot-project.sh SOURCE FOLDER [LIBRARY...]
# Makes FOLDER a copy of the Godot project SOURCE, with the add-on in it, and imports it. With no
# LIBRARY, the add-on's are those in build/lib, which work only on this machine.
set -euo pipefail
root=$(dirname "$0")/..
source=$1 folder=$2 libraries=("${@:3}")
(($# > 2)) || libraries=("$root"/build/lib/libtruearc{,_godot}.so)

rm -rf "$folder"
mkdir -p "$folder/addons/truearc/bin"
cp -r "$source/." "$root/bindings/godot/addons" "$folder"
cp "${libraries[@]}" "$folder/addons/truearc/bin"
# Godot 4.6 crashes as it quits, if it has only just come across any extension: its issue 111048.
mkdir "$folder/.godot"
echo res://addons/truearc/truearc.gdextension >"$folder/.godot/extension_list.cfg"
"$root/scripts/godot-run.sh" "$folder" --headless --import --quiet
