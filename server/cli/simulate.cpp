#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "server/cli/arguments.hpp"
#include "server/cli/commands.hpp"
#include "server/inspect/event_output.hpp"
#include "sim/load/game_file.hpp"
#include "sim/load/scenario_file.hpp"
#include "sim/text/json.hpp"

namespace truearc {
namespace {

std::string json_line(std::int64_t tick, const Event& event, WeaponId fired,
                      const EventWriter& writer) {
  nlohmann::ordered_json json{{"shot", raw(event.tag.shot)}, {"tick", tick}};
  writer.add(json, event, fired);
  return json_text(json);
}

std::string table_line(std::int64_t tick, const Event& event, WeaponId fired,
                       const EventWriter& writer) {
  return fmt::format("{:6} {:6} {}", tick, raw(event.tag.shot), writer.row(event, fired));
}

}  // namespace

void simulate(const SimulateFlags& flags, Output output) {
  const Game game = load_game_argument(flags.game).game;
  const Scenario scenario = load_scenario(flags.scenario, game);
  const EventWriter writer(game, scenario.targets);
  const auto line = output == Output::kJson ? json_line : table_line;
  if (output != Output::kJson) fmt::print("{:>6} {:>6} {}\n", "tick", "shot", motion_heading());
  const auto print = [&](std::int64_t tick, std::span<const Event> events) {
    for (const Event& event : events) {
      const WeaponId fired = scenario.shots[raw(event.tag.shot)].launch.weapon;
      fmt::print("{}\n", line(tick, event, fired, writer));
    }
  };
  const PlayReport report = play(game, scenario, flags.tick_rate.value_or(game.tick_rate), print);
  if (report.imbalances > 0)
    fmt::print(stderr, "truearc: the momentum ledger did not balance in {} ticks\n",
               report.imbalances);
}

}  // namespace truearc
