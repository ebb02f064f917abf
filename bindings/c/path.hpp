#pragma once

#include <filesystem>

#include "bindings/c/boundary.hpp"

namespace truearc::capi {

/// Reads a caller's path as UTF-8. On Windows, a plain string would be read in the local code page.
inline std::filesystem::path path_of(const char* text) {
  const std::string_view path = text_of(text, "path");
  return std::u8string(path.begin(), path.end());
}

}  // namespace truearc::capi
