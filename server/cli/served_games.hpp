#pragma once

#include <atomic>
#include <filesystem>

#include "server/runtime/server_loop.hpp"

namespace truearc {

/// The games of `truearc serve`, which it reads from their files, and reads again when asked.
class ServedGames {
 public:
  /// Without a path, it has the built-in range. Throws InputError.
  ServedGames(const std::vector<std::string>& paths, bool watches, const Log& log);

  [[nodiscard]] GameCatalog& catalog() { return catalog_; }

  /// Has the next `check` read every game again. Any thread may call it.
  void ask_to_reload() { is_asked_ = true; }
  /// Reads again the games that are due, and gives `loop` those that have changed. One that is
  /// refused is logged, and changes nothing. It may take as long as a load does.
  void check(ServerLoop& loop);

 private:
  /// When each of a game's files was last written, and its size.
  using Stamps =
      std::map<std::filesystem::path, std::pair<std::filesystem::file_time_type, std::uintmax_t>>;

  struct Source {
    std::filesystem::path path;
    Stamps read;  ///< As they were when it was last read.
    Stamps seen;  ///< As they were at the last check.
    Instant retry_at{};

    [[nodiscard]] std::string name() const { return path.stem().string(); }
  };

  static Stamps stamps_now(const Stamps& files);
  std::vector<SharedGame> load_all(const std::vector<std::string>& paths);
  SharedGame load(Source& source) const;
  void reload(Source& source, ServerLoop& loop, bool is_asked);

  const Log& log_;
  bool watches_;
  std::atomic<bool> is_asked_ = false;
  std::vector<Source> sources_;  ///< Those that can be read twice, which a pipe cannot.
  GameCatalog catalog_;
};

}  // namespace truearc
