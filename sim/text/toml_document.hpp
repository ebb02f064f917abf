// It pulls in toml++, so only this folder's sources include it.
#pragma once

#include <toml++/toml.h>

#include "sim/text/toml_table.hpp"

namespace truearc {

/// A parsed file, with any that it includes. Each node keeps the file and the line that it came
/// from.
struct TomlDocument {
  struct File {
    toml::source_path_ptr name;
    std::filesystem::path path;
  };

  /// The place in `files` of the one that a node came from, or their number if it is none of them.
  [[nodiscard]] std::size_t file_of(const toml::node& node) const;

  toml::table root;
  std::vector<File> files;  ///< Each comes after those that it includes.
};

// Both throw InputError.

toml::table parse_toml(std::string_view text, std::string_view source);
TomlDocument parse_toml_with_includes(std::string_view text, const std::filesystem::path& path,
                                      const TomlTable::Includer& read);

}  // namespace truearc
