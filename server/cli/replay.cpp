#include <cerrno>
#include <system_error>

#include <nlohmann/json.hpp>

#include "protocol/messages/messages.hpp"
#include "server/cli/combat_log.hpp"
#include "server/cli/commands.hpp"
#include "server/inspect/report_output.hpp"
#include "server/replay/replayer.hpp"
#include "sim/load/scenario_file.hpp"
#include "sim/match/version.hpp"
#include "sim/text/input_error.hpp"
#include "sim/text/json.hpp"
#include "sim/text/text.hpp"

namespace truearc {
namespace {

using nlohmann::ordered_json;

/// Prints a line for each shot as it comes.
class Lister final : public TickObserver {
 public:
  Lister(const Game& game, Output output) : game_(game), output_(output) {}

  void observe(const TickRecord& record, const Match& match,
               std::span<const Event> /*events*/) override {
    for (const auto& [target, name] : record.names) names_[target] = name;
    for (const Shot& shot : record.commands.shots) {
      const std::string& weapon = game_.rules.weapon(shot.launch.weapon).name;
      print(match, shot.shooter, {{"shot", raw(shot.id)}, {"weapon", weapon}},
            fmt::format("shot {}: {}", raw(shot.id), weapon));
    }
    for (const auto& [tick, shooter, reason] : record.refusals) {
      const bool is_known = reason >= raw(Refusal::kBadLaunch) && reason <= raw(kLastRefusal);
      const std::string_view why = is_known ? name_of(Refusal{reason}) : "unknown";
      print(match, shooter, {{"refused", why}}, fmt::format("refused: {}", why));
    }
  }

 private:
  void print(const Match& match, TargetId shooter, ordered_json json, const std::string& text) {
    const auto name = names_.find(shooter);
    json["tick"] = match.tick();
    if (shooter != kNobody) json["shooter"] = raw(shooter);
    if (name != names_.end()) json["name"] = name->second;
    if (output_ == Output::kJson) return fmt::print("{}\n", json_text(json));
    fmt::print("{:10.3f} s  {:24}  {}\n", to_seconds(match.now()),
               name == names_.end() ? "" : printable(name->second), printable(text));
  }

  const Game& game_;
  Output output_;
  std::map<TargetId, std::string> names_;
};

std::string text_of(std::span<const TickRun> runs) {
  constexpr std::size_t kMaxPrinted = 20;
  std::string text;
  for (const auto& [first, last] : runs.first(std::min(runs.size(), kMaxPrinted))) {
    text += text.empty() ? "" : ", ";
    text += first == last ? fmt::format("{}", first) : fmt::format("{} to {}", first, last);
  }
  return runs.size() > kMaxPrinted ? text + ", and later ones" : text;
}

std::string differences_under_other_laws(const Replayer& replayer) {
  const ReplayResult& result = replayer.result();
  const std::uint32_t version = replayer.info().simulation_version;
  return fmt::format(
      "It was recorded by simulation version {}, and this is {}. Under today's laws {} of its "
      "ticks differ: {}. {}",
      version, kSimulationVersion, result.differing_ticks, text_of(result.differing_runs),
      version >= kFirstVersionWithHits ? "Its hits are told as they were ruled."
                                       : "It does not hold its hits, so in those ticks they may "
                                         "not be the ones that were ruled.");
}

std::string conclusion_of(const Replayer& replayer) {
  const ReplayResult& result = replayer.result();
  if (result.damage)
    return fmt::format("It replays to tick {}, and then {}.", result.ticks, *result.damage);
  if (replayer.has_fault()) {
    return fmt::format("Tick {} is the first that differs.", result.differing_runs.front().first);
  }
  if (result.differing_ticks > 0) {
    return differences_under_other_laws(replayer) +
           (result.is_whole ? "" : " The file is cut short.");
  }
  return result.is_whole ? "Every tick matches."
                         : "Every tick matches, up to where the file is cut short.";
}

void print_summary(const Replayer& replayer, Output output) {
  const ReplayResult& result = replayer.result();
  const RecordingInfo& info = replayer.info();
  const double seconds = to_seconds(tick_end(result.ticks, replayer.game().tick_rate));
  if (output != Output::kJson) {
    return fmt::print("Room '{}': {} ticks ({:.1f} s), {} shots, {} events, digest {:016x}\n{}\n",
                      printable(info.room), result.ticks, seconds, result.shots, result.events,
                      result.digest, conclusion_of(replayer));
  }
  ordered_json json{{"room", info.room},
                    {"started", info.started},
                    {"simulation_version", info.simulation_version},
                    {"ticks", result.ticks},
                    {"seconds", seconds},
                    {"shots", result.shots},
                    {"events", result.events},
                    {"digest", fmt::format("{:016x}", result.digest)},
                    {"whole", result.is_whole},
                    {"faithful", result.is_faithful()}};
  if (result.differing_ticks > 0) {
    json["first_differing_tick"] = result.differing_runs.front().first;
    json["differing_ticks"] = result.differing_ticks;
    for (const auto& [first, last] : result.differing_runs)
      json["differing_runs"].push_back({first, last});
  }
  if (result.damage) json["damage"] = *result.damage;
  fmt::print("{}\n", json_text(json));
}

void write_new_file(const std::string& path, const std::string& text) {
  std::unique_ptr<std::FILE, CloseFile> file(std::fopen(path.c_str(), "wx"));
  if (!file || std::fputs(text.c_str(), file.get()) < 0 || std::fclose(file.release()) != 0) {
    throw InputError("--export {}: {}", printable(path), std::generic_category().message(errno));
  }
}

/// A scenario switches objects by name, so this plays what would really be written.
bool export_report(const Game& game, const ShotReport& report, const std::string& path) {
  const std::string text = scenario_json(game, report.scenario);
  write_new_file(path, text + "\n");
  return is_same_flight(explain(game, parse_scenario(text, printable(path), game)).events,
                        report.events);
}

bool print_report(Replayer& replayer, const ReplayFlags& flags, Output output) {
  const ShotId shot{flags.shot.value()};
  ShotHistory history(shot);
  // Under other laws, a hit may have been ruled after today's flight has ended.
  while ((!history.has_ended(shot) || replayer.has_other_laws()) && replayer.step(&history)) {
  }
  if (!replayer.result().is_faithful())
    fmt::print(stderr, "truearc: {}\n", conclusion_of(replayer));
  const auto facts = history.facts(shot);
  if (!facts && replayer.has_fault()) return false;
  if (!facts)
    throw InputError("--shot {}: there is no such shot; the recording has 1 to {}", raw(shot),
                     replayer.result().shots);

  const Game& game = replayer.game();
  const ShotReport report = explain(game, *facts);
  fmt::print("{}\n",
             output == Output::kJson ? report_json(game, report) : report_text(game, report));
  if (flags.export_to && !export_report(game, report, *flags.export_to)) {
    fmt::print(
        stderr,
        "truearc: the scenario was written, but its events are not those that were recorded\n");
  }
  return !replayer.has_fault();
}

}  // namespace

bool replay(const ReplayFlags& flags, Output output) {
  try {
    Replayer replayer(flags.file);
    if (flags.shot) return print_report(replayer, flags, output);
    Lister lister(replayer.game(), output);
    CombatLog combat_log(replayer.game(), output);
    TickObserver* observer = nullptr;
    if (flags.lists_shots) observer = &lister;
    if (flags.prints_combat_log) observer = &combat_log;
    while (replayer.step(observer)) {
    }
    print_summary(replayer, output);
    return !replayer.has_fault();
  } catch (const RecordingError& error) {
    throw InputError("{}: {}", printable(flags.file), error.what());
  }
}

}  // namespace truearc
