#include <csignal>
#include <cstdio>
#include <exception>

#include <CLI/CLI.hpp>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include "client-sim/bots/swarm.hpp"
#include "sim/load/game_file.hpp"
#include "sim/text/flags.hpp"
#include "sim/text/input_error.hpp"
#include "sim/text/text.hpp"

namespace truearc {
namespace {

constexpr int kFault = 1;
constexpr int kBadInput = 2;

struct Flags {
  std::string server;
  std::optional<std::string> secret_file;
  std::optional<std::string> game;
  bool is_simulating = false;
  double latency = 0;
  double jitter = 0;
  bool is_json = false;
  std::vector<std::string> weapons;
  std::vector<std::string> requirements;
  SwarmOptions swarm;
};

void add_flags(CLI::App& app, Flags& flags) {
  SwarmOptions& swarm = flags.swarm;
  app.add_option("--server", flags.server, "Its HTTP port, as http://ADDR:PORT")->required();
  app.add_option("--secret-file", flags.secret_file, "The server's bearer secret");
  app.add_option("--game", flags.game, "The server's game file, for bots to walk and simulate");
  add_choice(app, "--kind", flags.is_simulating, {"thin", "simulating"}, "The kind of player");
  add_number(app, "--bots", "N", swarm.bots, 1, 4096, "How many players");
  add_number(app, "--rooms", "N", swarm.rooms, 1, 4096, "How many rooms to spread them over");
  add_number(app, "--fire-rate", "N", swarm.fire_rate, 0, 200, "Shots a second, for each bot");
  add_number(app, "--seconds", "N", swarm.seconds, 0.1, 1e6, "How long to fire for");
  add_number(app, "--ramp", "N", swarm.ramp, 0, 3600, "Seconds over which bots join, before those");
  add_number(app, "--stay", "N", swarm.stay, 0, 1e6,
             "Seconds until a new player replaces each; 0 is never");
  add_number(app, "--frame-rate", "N", swarm.frame_rate, 30, 200, "Updates a second, for each bot");
  app.add_option("--weapons", flags.weapons, "What to fire, and how often, as 556=9,grenade=1")
      ->delimiter(',');
  app.add_flag("--animate", swarm.animates, "Look, crouch, lie prone, lean and play a moving clip");
  app.add_flag("--rejoin", swarm.rejoins, "Connect again when a connection fails");
  app.add_option("--require", flags.requirements, "Exit with 1 unless, say, 'tick_p99_ms<8'");
  add_number(app, "--loss", "N", swarm.faults.loss, 0, 1, "The share of datagrams lost, each way");
  add_number(app, "--latency", "N", flags.latency, 0, 1, "Seconds of delay, one way");
  add_number(app, "--jitter", "N", flags.jitter, 0, 1, "Seconds by which the delay varies");
  app.add_option("--seed", swarm.seed, "For walking, aiming and loss")->capture_default_str();
  app.add_flag("--json", flags.is_json, "Print JSON, for programs");
}

int play(Flags flags) {
  std::vector<Requirement> requirements;
  requirements.reserve(flags.requirements.size());
  for (const std::string& text : flags.requirements) {
    requirements.push_back(parse_requirement(text, Report::figure_names()));
  }
  const WeaponMix mix(flags.weapons);
  if (!flags.weapons.empty()) flags.swarm.mix = &mix;
  const Backend backend(flags.server, flags.secret_file
                                          ? std::optional(read_secret_file(*flags.secret_file))
                                          : std::nullopt);
  const LoadedGame loaded = flags.game ? load_game(*flags.game) : load_built_in_range();
  if (flags.game) flags.swarm.level = &loaded.game.world;
  if (flags.is_simulating) flags.swarm.game = &loaded.game;
  flags.swarm.faults.latency = from_seconds(flags.latency);
  flags.swarm.faults.jitter = from_seconds(flags.jitter);

  Report report = run_swarm(backend, flags.swarm);
  report.requirements = requirements;
  fmt::print("{}\n", flags.is_json ? report.to_json() : report.to_text());
  return report.faults().empty() ? 0 : kFault;
}

int run(int argc, char** argv) {
  CLI::App app("Load-tests a TrueArc server, and checks each flight against its arc.",
               "truearc-bots");
  Flags flags;
  add_flags(app, flags);
  if (const auto status = parse_flags(app, argc, argv)) return *status;
  spdlog::set_default_logger(spdlog::stderr_color_mt("bots"));
  spdlog::set_pattern("%^bots%$ %v");
  std::signal(SIGPIPE, SIG_IGN);
  return play(flags);
}

}  // namespace
}  // namespace truearc

int main(int argc, char** argv) {
  try {
    return truearc::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "truearc-bots: %s\n", error.what());
    return truearc::kBadInput;
  }
}
