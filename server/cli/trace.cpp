#include <nlohmann/json.hpp>

#include "server/cli/arguments.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/event_output.hpp"
#include "sim/flight/preview.hpp"
#include "sim/load/game_file.hpp"
#include "sim/load/input_error.hpp"
#include "sim/load/json.hpp"
#include "sim/load/text.hpp"

namespace truearc {
namespace {

Launch launch_of(const TraceFlags& flags, const Rules& rules) {
  const auto weapon = rules.find_weapon(flags.weapon);
  if (!weapon)
    throw InputError("--weapon: {}", unknown_name("weapon", flags.weapon, rules.weapons));
  const Launch launch{*weapon, vector_flag("--from", flags.from),
                      vector_flag("--dir", flags.direction),
                      vector_flag("--shooter-velocity", flags.shooter_velocity),
                      number_flag("--power", flags.power)};
  if (const auto fault = check_launch(rules, launch)) throw InputError("{}", describe(*fault));
  return launch;
}

void print_json(const Preview& preview, const World& world) {
  auto points = nlohmann::ordered_json::array();
  auto events = nlohmann::ordered_json::array();
  for (const Motion& point : preview.points) add_motion(points.emplace_back(), point);
  for (const Event& event : preview.events) add_event(events.emplace_back(), event, world);
  fmt::print("{}\n", json_text({{"points", std::move(points)}, {"events", std::move(events)}}));
}

/// Points and events in one table, by age.
void print_table(const Preview& preview, const World& world) {
  fmt::print("{}\n", motion_heading());
  auto point = preview.points.begin();
  for (const Event& event : preview.events) {
    for (; point != preview.points.end() && point->age <= event.motion.age; ++point) {
      if (point->age < event.motion.age) fmt::print("{}\n", motion_row(*point));
    }
    fmt::print("{}\n", event_row(event, world));
  }
}

}  // namespace

void trace(const TraceFlags& flags, Output output) {
  const PreviewOptions options{number_flag("--interval", flags.interval), flags.points};
  if (options.interval <= 0) throw InputError("--interval: must be above 0");
  const Game game = load_game(flags.game).game;
  Previewer previewer(game.rules, game.world);
  const Preview& preview = previewer.preview(launch_of(flags, game.rules), options);
  (output == Output::kJson ? print_json : print_table)(preview, game.world);
}

}  // namespace truearc
