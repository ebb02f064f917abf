#pragma once

#include <string_view>

namespace truearc {

inline bool is_glb(std::string_view bytes) { return bytes.starts_with("glTF"); }

/// Refuses what tinygltf 2.7 would misread or crash on: it skips malformed optional values in
/// silence, ignores `extensionsRequired`, recurses without limit, and trusts a GLB chunk that runs
/// up to 8 bytes past the file. Throws InputError, naming `source`.
void preflight_gltf(std::string_view bytes, std::string_view source);

}  // namespace truearc
