#include "server/hosting/game_catalog.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "sim/text/input_error.hpp"
#include "sim/text/text.hpp"

namespace truearc {
namespace {

std::uint64_t next_game_serial() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

}  // namespace

GameVersion::GameVersion(std::string game_name, ServerGame served,
                         std::shared_ptr<VisibilityCache> cache)
    : name(std::move(game_name)),
      serial(next_game_serial()),
      game(std::move(served)),
      fingerprint(fingerprint_of(game)),
      spawns(game),
      visibility(cache ? std::move(cache) : make_visibility_cache(game, spawns.all())) {}

GameCatalog::GameCatalog(std::vector<SharedGame> games) : games_(std::move(games)) {
  ensure(!games_.empty(), "a server has a game");
}

std::vector<SharedGame> GameCatalog::all() const {
  const std::scoped_lock lock(mutex_);
  return games_;
}

SharedGame GameCatalog::default_game() const {
  const std::scoped_lock lock(mutex_);
  return games_.front();
}

SharedGame GameCatalog::named(std::string_view name) const {
  const std::vector<SharedGame> games = all();
  std::vector<std::string_view> names;
  for (const SharedGame& game : games) {
    if (names.emplace_back(game->name) == name) return game;
  }
  throw InputError("{}", unknown_word("game", name, names));
}

SharedGame GameCatalog::of_room(const std::string& room) const {
  const std::scoped_lock lock(mutex_);
  const auto found = rooms_.find(room);
  return found == rooms_.end() ? games_.front() : found->second;
}

void GameCatalog::replace(SharedGame game) {
  const std::scoped_lock lock(mutex_);
  const auto old = std::ranges::find(games_, game->name, &GameVersion::name);
  ensure(old != games_.end(), "a game replaces one of its name");
  replaced_.push_back(std::exchange(*old, std::move(game)));
}

std::string GameCatalog::edit_error(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  const auto found = edit_errors_.find(name);
  return found == edit_errors_.end() ? "" : found->second;
}

void GameCatalog::set_edit_error(const std::string& name, std::string error) {
  const std::scoped_lock lock(mutex_);
  edit_errors_[name] = std::move(error);
}

void GameCatalog::free_unused() {
  std::vector<SharedGame> unused;  // It outlives the lock.
  const std::scoped_lock lock(mutex_);
  for (SharedGame& game : replaced_) {
    if (game.use_count() == 1) unused.push_back(std::exchange(game, nullptr));
  }
  std::erase(replaced_, nullptr);
}

void GameCatalog::note_opened(const std::string& room, SharedGame game) {
  const std::scoped_lock lock(mutex_);
  rooms_[room] = std::move(game);
}

void GameCatalog::note_closed(const std::string& room) {
  const std::scoped_lock lock(mutex_);
  rooms_.erase(room);
}

}  // namespace truearc
