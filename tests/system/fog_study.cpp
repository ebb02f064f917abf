// Usage: truearc-fog GAME [SECONDS]
// Plays walking bots in a room on a virtual clock. It reports how many hidden enemies fog of war
// withholds, and what that costs. It fails if a bot ever has an enemy in sight that it has not been
// sent.

#include <cstdio>
#include <ctime>

#include <fmt/core.h>

#include "server/hosting/spawn_points.hpp"
#include "sim/load/game_file.hpp"
#include "sim/text/input_error.hpp"
#include "sim/text/text.hpp"
#include "tests/support/sight_audit.hpp"

namespace truearc {
namespace {

using namespace std::chrono_literals;

constexpr int kBots = 64;
constexpr Duration kFrame = 16'666'667ns;
// For the bots to join, and to leave the spawns.
constexpr Duration kWarmUp = 5s;

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

bool audit(const GameVersion& version, int bots, const LinkFaults& faults, Duration length) {
  VirtualGame play(version.game, faults, 1, {}, version.visibility);
  play.set_frame(kFrame);
  SightAudit sight(play);
  play.add_bots(bots, 0);
  for (int frame = 0; play.now() < kWarmUp + length; ++frame) {
    play.run_for(kFrame);
    const bool counts_share = play.now() > kWarmUp && frame % 30 == 0;
    for (const Bot& bot : play.bots()) {
      if (frame % 2 == 0) sight.check(bot.client(), counts_share);
    }
  }
  const ServerCounters& counters = play.server().counters();
  const auto percent = [](std::uint64_t part, std::uint64_t whole) {
    return 100 * static_cast<double>(part) / static_cast<double>(whole);
  };
  fmt::print("{:5} {:8} ms {:4.0f}% {:7.1f}% {:8.1f}% {:8.1f}% {:12} {:9}\n", bots,
             2 * faults.latency / 1ms, 100 * faults.loss,
             percent(sight.counts.hidden, sight.counts.pairs),
             percent(sight.counts.hidden_and_withheld, sight.counts.hidden),
             percent(counters.enemy_poses_untested, counters.enemy_poses), sight.counts.withheld,
             sight.counts.withheld_in_sight);
  return sight.counts.withheld_in_sight == 0 && sight.counts.withheld > 0;
}

/// A room like those of the sizing test, which counts the processor time of its ticks.
class TimedRoom {
 public:
  TimedRoom(const ServerGame& game, std::shared_ptr<VisibilityCache> visibility)
      : play_(game, {}, 1, hosting(), std::move(visibility)) {
    play_.set_frame(tick_end(1, game.tick_rate));
    play_.add_bots(kBots);
  }

  double seconds_of_next_tick() {
    play_.run_for(1ns);
    if (!room_) return 0;
    const double start = cpu_seconds();
    room_->tick(play_.now());
    room_->report({});
    return cpu_seconds() - start;
  }

 private:
  Hosting hosting() {
    return {.schedule = [this](std::shared_ptr<RoomRunner> room) { room_ = std::move(room); }};
  }

  std::shared_ptr<RoomRunner> room_;
  VirtualGame play_;
};

// The two rooms take turns, so that a busy machine slows both alike.
void report_cost(const GameVersion& version, Duration length) {
  ServerGame game = version.game;
  // As in the sizing test, a tenth of the shots are grenades.
  std::vector<Weapon>& weapons = game.rules.weapons;
  const auto rifle = game.rules.find_weapon("556");
  const auto grenade = game.rules.find_weapon("grenade");
  if (rifle && grenade) {
    Weapon thrown = weapons[raw(*grenade)];
    thrown.rate = 600;
    weapons.assign(9, Weapon(weapons[raw(*rifle)]));
    weapons.push_back(thrown);
  }
  game.server.client_budget = 32'000;
  TimedRoom with_fog(game, version.visibility);
  game.server.has_fog_of_war = false;
  TimedRoom without(game, {});
  double on = 0;
  double off = 0;
  for (Instant time{}; time < kWarmUp + length; time += tick_end(1, game.tick_rate)) {
    const double counts = time < kWarmUp ? 0 : 1000 / to_seconds(length);
    on += counts * with_fog.seconds_of_next_tick();
    off += counts * without.seconds_of_next_tick();
  }
  fmt::print(
      "The ticks of {} firing bots take {:.1f} ms a second with fog and {:.1f} without: {:+.1f}%\n",
      kBots, on, off, 100 * (on / off - 1));
}

int study(const std::string& path, Duration length) {
  ServerSettings settings;
  Game loaded =
      load_game(path, {}, [&](const TomlTable& table) { settings = read_settings(table); }).game;
  const GameVersion version(path, ServerGame(std::move(loaded), settings));
  if (!version.visibility) throw InputError("the game has fog of war off, or no opaque face");
  const double start = cpu_seconds();
  precompute_visibility(*version.visibility, version.game, version.spawns.all());
  fmt::print("Precomputing took {:.1f} s, for {} MB of visible sets\n", cpu_seconds() - start,
             version.visibility->set_bytes() / 1'000'000);
  report_cost(version, length);
  fmt::print(" Bots  Round trip  Loss   Hidden  Withheld  Untested  Brute force  In sight\n");
  bool is_sound = audit(version, kBots, {.loss = 0.1, .latency = 100ms}, length);
  is_sound = audit(version, 16, {.loss = 0.1, .latency = 100ms}, 4 * length) && is_sound;
  is_sound = audit(version, 16, {.latency = 25ms}, 4 * length) && is_sound;
  return is_sound ? 0 : 1;
}

}  // namespace
}  // namespace truearc

int main(int argc, char** argv) {
  const double seconds = argc == 3 ? truearc::parse_number(argv[2]).value_or(0) : 20;
  try {
    if ((argc == 2 || argc == 3) && seconds >= 1 && seconds <= 3600)
      return truearc::study(argv[1], truearc::from_seconds(seconds));
    std::fputs("Usage: truearc-fog GAME [SECONDS, from 1 to 3600]\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "truearc-fog: %s\n", error.what());
  }
  return 2;
}
