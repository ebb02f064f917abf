#pragma once

#include <memory>

#include "bindings/c/boundary.hpp"
#include "sim/match/game.hpp"

/// Matches and clients share the game, so handles may be destroyed in any order.
struct truearc_game {
  std::shared_ptr<const truearc::Game> shared;
};

namespace truearc::capi {

inline std::unique_ptr<truearc_game> handle_of(Game game) {
  return std::make_unique<truearc_game>(truearc_game{std::make_shared<Game>(std::move(game))});
}

inline const Game& game_of(const truearc_game* handle) { return *pointee(handle, "game").shared; }

/// The names in one of a game's or a client's lists, whatever its items are.
class Names {
 public:
  Names() = default;
  template <typename Thing>
  explicit Names(const std::vector<Thing>& things) : Names(std::span<const Thing>(things)) {}
  /// A game's bodies, which are not in one array.
  explicit Names(const Game& game)
      : things_(&game),
        count_(static_cast<std::uint32_t>(game.body_count())),
        name_at_([](const void* erased, std::uint32_t id) -> const std::string& {
          return static_cast<const Game*>(erased)->body(id_at<BodyId>(id)).name;
        }) {}
  template <typename Thing>
  explicit Names(std::span<const Thing> things)
      : things_(things.data()),
        count_(static_cast<std::uint32_t>(things.size())),
        name_at_([](const void* erased, std::uint32_t id) -> const std::string& {
          return name_in(static_cast<const Thing*>(erased)[id]);
        }) {}

  [[nodiscard]] std::uint32_t count() const { return count_; }
  [[nodiscard]] const char* at(std::uint32_t id) const {
    return id < count_ ? name_at_(things_, id).c_str() : nullptr;
  }
  truearc_status find(std::int32_t list, const char* name, std::uint32_t* id) const;
  /// The same in a list of `body`, which fails unless that is one of `bodies`.
  truearc_status find_in(const Names& bodies, std::uint32_t body, std::int32_t list,
                         const char* name, std::uint32_t* id) const;

 private:
  static const std::string& name_in(const std::string& name) { return name; }
  static const std::string& name_in(const auto& thing) { return thing.name; }

  const void* things_ = nullptr;
  std::uint32_t count_ = 0;
  const std::string& (*name_at_)(const void* things, std::uint32_t id) = nullptr;
};

/// Fails the call unless `body` is one of `bodies`, and `clip` one of its `clips`.
void require_clip(const Names& bodies, std::uint32_t body, const Names& clips, std::uint32_t clip);

}  // namespace truearc::capi
