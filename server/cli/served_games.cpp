#include "server/cli/served_games.hpp"

#include <set>
#include <utility>

#include "protocol/udp/clock.hpp"
#include "sim/load/game_file.hpp"
#include "sim/match/baked_game.hpp"
#include "sim/text/input_error.hpp"
#include "sim/text/text.hpp"

namespace truearc {
namespace {

constexpr Duration kLeastRetryWait = std::chrono::seconds{1};
constexpr int kRetryWaitInLoads = 10;

void log_game(std::string_view verb, std::string_view source, const Game& game, const Log& log) {
  log.info("{} {}: {} triangles, {} weapons, {} Hz", verb, printable(source),
           game.world.mesh().faces.size(), game.rules.weapons.size(), game.tick_rate);
}

auto stamp_of(const std::filesystem::path& file) {
  std::error_code missing;
  return std::pair(std::filesystem::last_write_time(file, missing),
                   std::filesystem::file_size(file, missing));
}

void check_game_names(const std::vector<std::string>& paths) {
  if (paths.size() > kMaxGames) throw InputError("a server has at most {} games", kMaxGames);
  std::set<std::filesystem::path> names;
  for (const std::string& path : paths) {
    const std::filesystem::path name = std::filesystem::path(path).stem();
    if (!names.insert(name).second) {
      throw InputError("{}: a game is named after its file, and '{}' is taken; rename one of them",
                       printable(path), printable(name.string()));
    }
  }
}

}  // namespace

ServedGames::ServedGames(const std::vector<std::string>& paths, bool watches, const Log& log)
    : log_(log), watches_(watches), catalog_(load_all(paths)) {}

std::vector<SharedGame> ServedGames::load_all(const std::vector<std::string>& paths) {
  check_game_names(paths);
  std::vector<SharedGame> games;
  for (const std::string& path : paths) {
    Source source{path, {{path, {}}}};
    log_game("playing", path, games.emplace_back(load(source))->game, log_);
    if (std::error_code unreadable; std::filesystem::is_regular_file(path, unreadable))
      sources_.push_back(std::move(source));
  }
  if (games.empty()) {
    games.push_back(std::make_shared<GameVersion>("range", ServerGame(load_built_in_range().game)));
    log_game("playing", "the built-in range", games[0]->game, log_);
  }
  return games;
}

ServedGames::Stamps ServedGames::stamps_now(const Stamps& files) {
  Stamps stamps;
  for (const auto& [path, stamp] : files) stamps[path] = stamp_of(path);
  return stamps;
}

SharedGame ServedGames::load(Source& source) const {
  // Taken first, so that an edit that is saved during the load is not missed.
  source.read = stamps_now(source.read);
  ServerSettings settings;
  LoadedGame loaded = load_game(
      source.path, [this](std::string_view line) { log_.info("{}", line); },
      [&](const TomlTable& table) { settings = read_settings(table); });
  if (loaded.game.rules.weapons.empty())
    throw InputError("{}: has no [weapon.NAME] to fire", printable(source.path.string()));
  for (const std::string& warning : loaded.warnings) log_.warn("{}", warning);

  Stamps named;
  loaded.files.push_back(source.path);
  for (const std::filesystem::path& file : loaded.files)
    named[file] = source.read.contains(file) ? source.read.at(file) : stamp_of(file);
  source.read = std::move(named);
  return std::make_shared<GameVersion>(source.name(), ServerGame(std::move(loaded.game), settings));
}

void ServedGames::reload(Source& source, ServerLoop& loop, bool is_asked) {
  const Instant began = steady_now();
  const std::string path = source.path.string();
  const std::string last_error = catalog_.edit_error(source.name());
  try {
    const SharedGame fresh = load(source);
    catalog_.set_edit_error(source.name(), {});
    if (bake(fresh->game) != bake(catalog_.named(source.name())->game)) {
      loop.replace_game(fresh);
      log_game("new rooms play the edited", path, fresh->game, log_);
    } else if (is_asked || !last_error.empty()) {
      log_.info("{} is unchanged", printable(path));
    }
  } catch (const std::exception& error) {
    const Instant now = steady_now();
    source.retry_at = now + std::max(kLeastRetryWait, kRetryWaitInLoads * (now - began));
    catalog_.set_edit_error(source.name(), error.what());
    if (last_error != error.what() || is_asked)
      log_.error("keeping {} as it was: {}", printable(path), error.what());
  }
}

void ServedGames::check(ServerLoop& loop) {
  const bool is_asked = is_asked_.exchange(false);
  for (Source& source : sources_) {
    bool is_due = is_asked;
    if (watches_) {
      // A file that has changed since the last check may be only half written.
      const Stamps stamps = stamps_now(source.read);
      const bool is_settled = std::exchange(source.seen, stamps) == stamps;
      // The cure for a refusal may be in a file that no good version has named.
      const bool is_retry =
          !catalog_.edit_error(source.name()).empty() && steady_now() >= source.retry_at;
      is_due = is_due || (is_settled && (stamps != source.read || is_retry));
    }
    if (is_due) reload(source, loop, is_asked);
  }
  catalog_.free_unused();
}

}  // namespace truearc
