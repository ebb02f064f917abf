#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "sim/text/toml_table.hpp"

namespace truearc {

/// The text of arsenal.toml.
std::string_view arsenal_text();

/// The arsenal's tables of one `kind`, "weapon" or "material".
std::vector<TomlTable> list_presets(std::string_view kind);
/// The one of them with that `name`. Empty if there is none.
TomlTable find_preset(std::string_view kind, std::string_view name);

/// A table over the preset that it names, if any. That is a built-in one, or else one of `others`,
/// over its own preset in turn.
TomlTable with_preset(const TomlTable& table, std::string_view kind,
                      std::span<const TomlTable> others = {});

}  // namespace truearc
