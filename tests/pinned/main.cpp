// Plays named scenarios and prints their hashes. Given a file, it fails unless they match it.
// The hashes define the simulation version: change one, and kSimulationVersion goes up.

#include <array>
#include <cinttypes>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <map>
#include <string>

#include "sim/match/version.hpp"
#include "sim/math/hash.hpp"
#include "tests/support/yard.hpp"

namespace truearc {
namespace {

/// Each projectile's events are chained, and then the projectiles, so the order in which a match
/// takes its projectiles is no part of the hash. The counts show what the hash covers.
std::string pin(const std::string& name, const Yard& yard, int tick_rate) {
  std::map<std::pair<ShotId, std::uint16_t>, std::uint64_t> digests;
  std::map<EventKind, int> counts;
  const auto note = [&](std::int64_t /*tick*/, std::span<const Event> events) {
    for (const Event& event : events) {
      std::uint64_t& digest = digests[{event.tag.shot, event.tag.pellet}];
      digest = digest_of({&event, 1}, digest);
      ++counts[event.kind];
    }
  };
  const PlayReport report = play(yard.game, yard.scenario, tick_rate, note);

  std::uint64_t hash = 0;
  for (const auto& entry : digests)
    hash = hash_bytes(std::as_bytes(std::span(&entry.second, 1)), hash);
  std::array<char, 17> digits{};
  std::snprintf(digits.data(), digits.size(), "%016" PRIx64, hash);
  std::string text = name + " " + digits.data() + "\n ";
  for (const auto& [kind, count] : counts)
    text.append(" ").append(name_of(kind)).append(" ").append(std::to_string(count));
  return text + " imbalances " + std::to_string(report.imbalances) + "\n";
}

std::string pin(const std::string& name, const YardOptions& options, int tick_rate) {
  return pin(name, make_yard(options), tick_rate);
}

Yard long_range_yard() {
  Yard yard = make_yard({.seed = 5, .shots = 4000, .is_lively = true, .centre = {0, 2000, 0}});
  Air& air = yard.game.rules.air;
  air.humidity = 0.7;
  air.atmosphere = Atmosphere::kStandard;
  air.latitude = -37;
  for (Weapon& weapon : yard.game.rules.weapons) {
    if (weapon.on_hit != OnHit::kPenetrate) continue;
    weapon.twist = 0.25;
    weapon.length = 0.03;
    if (weapon.drag != Drag::kG7) weapon.drag = Drag::kTable;
    weapon.drag_curve = {{0.8, 0.15}, {1.1, 0.4}, {2.5, 0.27}};
  }
  return yard;
}

}  // namespace
}  // namespace truearc

int main(int argc, char** argv) {
  using truearc::pin;
  const std::string hashes =
      "version " + std::to_string(truearc::kSimulationVersion) + "\n" +
      pin("lively-yard", {.seed = 1, .is_lively = true}, 60) +
      pin("yard-at-100-km", {.seed = 2, .centre = {1e5, 300, -1e5}}, 47) +
      pin("modelled-yard", {.seed = 3, .shots = 4000, .is_lively = true, .is_modelled = true}, 64) +
      pin("animated-yard",
          {.seed = 4,
           .shots = 4000,
           .is_lively = true,
           .is_modelled = true,
           .is_movable = true,
           .is_animated = true},
          60) +
      pin("long-range-yard", truearc::long_range_yard(), 60) +
      pin("ordnance-yard",
          {.seed = 6,
           .shots = 2000,
           .is_lively = true,
           .is_modelled = true,
           .is_movable = true,
           .is_animated = true,
           .has_ordnance = true},
          60);
  std::fputs(hashes.c_str(), stdout);
  if (argc < 2) return 0;
  std::ifstream file(argv[1]);
  if (hashes == std::string(std::istreambuf_iterator<char>(file), {})) return 0;
  std::fprintf(stderr, "These differ from %s.\n", argv[1]);
  return 1;
}
