#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace truearc {

/// An empty folder that is removed afterwards.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] std::string path_of(std::string_view name) const { return root_ / name; }
  /// Returns the file's path.
  std::string write(std::string_view name, std::string_view contents) const;  // NOLINT(*-nodiscard)

 private:
  std::filesystem::path root_;
};

}  // namespace truearc
