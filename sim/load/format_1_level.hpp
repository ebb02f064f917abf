#pragma once

// The migration of saved match format 1. Such a save names its level by a hash of what the readers
// of that time gave: no skins, morph targets or colliders, one name to an OBJ `g` line, and no
// holes for transparent pixels. Readers do the same again while `has_corrections` is false.

#include <functional>
#include <optional>

#include "sim/match/game.hpp"

namespace truearc {

/// What a format 1 save knows `mesh` by, or nothing if that is `mesh` itself, or if those readers
/// refused the level. `read_uncorrected` reads the same world again, without the corrections.
std::optional<Format1Level> find_format_1_level(const Mesh& mesh,
                                                const std::function<Mesh()>& read_uncorrected);

}  // namespace truearc
