#pragma once

namespace truearc::godot {

/// Adds the C API's functions to TrueArcNative, under their names less "truearc_".
void add_methods();

/// The presets' game file without its comments, which makes it one that a ConfigFile can parse.
const char* arsenal();

}  // namespace truearc::godot
