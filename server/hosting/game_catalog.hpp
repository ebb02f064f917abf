#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "server/hosting/spawn_points.hpp"
#include "server/room/room.hpp"

namespace truearc {

inline constexpr std::size_t kMaxGames = 64;

/// One version of a game, with all that its rooms share.
struct GameVersion {
  /// Without a `cache`, it makes one if the game needs it.
  GameVersion(std::string game_name, ServerGame served,
              std::shared_ptr<VisibilityCache> cache = {});

  std::string name;
  std::uint64_t serial;  ///< No other in this process has it.
  ServerGame game;
  Fingerprint fingerprint;
  SpawnPoints spawns;
  std::shared_ptr<VisibilityCache> visibility;
};
using SharedGame = std::shared_ptr<const GameVersion>;

/// The games that new rooms get, and those that the open rooms play. Any thread may call it.
class GameCatalog {
 public:
  /// There is at least one, and their names differ. The first is the default.
  explicit GameCatalog(std::vector<SharedGame> games);

  [[nodiscard]] std::vector<SharedGame> all() const;
  [[nodiscard]] SharedGame default_game() const;
  /// Throws InputError if there is none of that name.
  [[nodiscard]] SharedGame named(std::string_view name) const;
  /// What a room plays, or if it is not open, would play if a token opened it.
  [[nodiscard]] SharedGame of_room(const std::string& room) const;

  /// Takes the place of the game of the same name, for new rooms.
  void replace(SharedGame game);
  /// Says why a game's files were refused when they were last read. It is empty if they were not.
  [[nodiscard]] std::string edit_error(const std::string& name) const;
  void set_edit_error(const std::string& name, std::string error);
  /// Frees the replaced games that nothing uses. They wait for this, as that would delay a tick.
  void free_unused();

  void note_opened(const std::string& room, SharedGame game);
  void note_closed(const std::string& room);

 private:
  mutable std::mutex mutex_;
  std::vector<SharedGame> games_;
  std::vector<SharedGame> replaced_;
  std::map<std::string, std::string> edit_errors_;
  std::map<std::string, SharedGame> rooms_;
};

}  // namespace truearc
