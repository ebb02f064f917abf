#pragma once

#include "sim/load/bone_table.hpp"

namespace truearc {

/// A body's clips: those of its model that `clips` chooses, and then each `clip.NAME`. They have
/// curves only for the bones that have been kept. `model` may be null. Throws InputError.
std::vector<Clip> read_clips(const TomlTable& body, ModelFile* model, const BoneTable& bones,
                             std::vector<std::string>& warnings);

}  // namespace truearc
