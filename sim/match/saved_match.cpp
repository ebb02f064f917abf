// A saved state's frame, and the match's own part of it. docs/cpp.md has the layout.

#include <algorithm>

#include "sim/flight/launch.hpp"
#include "sim/match/match_state.hpp"
#include "sim/match/version.hpp"
#include "sim/math/hash.hpp"
#include "sim/math/state_io.hpp"

namespace truearc {

auto fields_of(MaybeConst<Launch> auto& l) {
  return std::tie(l.weapon, l.from, l.direction, l.shooter_velocity, l.power, l.cook, l.lock);
}
auto fields_of(MaybeConst<Shot> auto& s) {
  return std::tie(s.id, s.shooter, s.launch, s.time, s.seed, s.team, s.lag);
}

namespace {

constexpr std::array kMagic{'T', 'A', 'S', 'T'};
constexpr std::uint32_t kFormatVersion = 2;
constexpr std::size_t kChecksumBytes = sizeof(std::uint64_t);
// A time must fit 64 bits of nanoseconds.
constexpr std::int64_t kMostSeconds = 9'000'000'000;

struct Frame {
  std::uint32_t format;
  StateReader content;
};

/// Checks the frame around a saved state.
Frame open_frame(std::span<const std::byte> state) {
  StateReader::require(state.size() >= sizeof kMagic + sizeof kFormatVersion + kChecksumBytes,
                       "it ends too soon");
  const auto content = state.first(state.size() - kChecksumBytes);
  StateReader in(content);
  StateReader::require(in.next<std::array<char, 4>>() == kMagic, "it is not a saved match");
  const auto format = in.next<std::uint32_t>();
  StateReader::require(format <= kFormatVersion, "its format is newer than this build's");
  StateReader::require(
      format > 0 &&
          StateReader(state.last(kChecksumBytes)).next<std::uint64_t>() == hash_bytes(content),
      "it is damaged or cut short");
  return {format, in};
}

std::optional<float> read_spread(StateReader& in) {
  const auto spread = in.next<std::optional<double>>();
  StateReader::require(std::abs(spread.value_or(0)) <= kMaxSpread, "a spread is out of range");
  return spread ? std::optional(static_cast<float>(*spread)) : std::nullopt;
}

struct WaitingProjectiles {
  std::size_t pellets = 0;
  std::size_t with_children = 0;
};

WaitingProjectiles check_waiting(std::span<const Shot> shots, const Rules& rules) {
  WaitingProjectiles projectiles;
  for (const Shot& shot : shots) {
    StateReader::require(is_valid(shot, rules) && shot.lag >= Duration{} && shot.lag <= kHistory,
                         "a waiting shot is out of range");
    projectiles.pellets += rules.weapon(shot.launch.weapon).pellets;
    projectiles.with_children += projectiles_of(rules, shot.launch.weapon);
  }
  return projectiles;
}

}  // namespace

void Ledger::save(StateWriter& out) const {
  out(momentum_, peak_turnover_, imbalances_, last_imbalance_);
}

void Ledger::restore(StateReader& in) {
  in(momentum_, peak_turnover_, imbalances_, last_imbalance_);
}

const Fingerprint& MatchState::fingerprint() const {
  if (!known_fingerprint) known_fingerprint = fingerprint_of(game);
  return *known_fingerprint;
}

void Match::save(std::vector<std::byte>& state) const {
  state.clear();
  StateWriter out(state);
  out(kMagic, kFormatVersion, kSimulationVersion, state_->fingerprint().rules,
      state_->fingerprint().level, state_->options.tick_rate);
  out(state_->tick, state_->waiting);
  for (const Shot& shot : state_->waiting) out(std::optional<double>(shot.spread));
  out(state_->expiring);
  out.count(state_->switches.size());
  std::vector<MatchState::Switch> switches = state_->switches;
  std::ranges::sort(switches);
  for (const MatchState::Switch& due : switches) out(due.object, due.is_present, due.tick);
  state_->ledger.save(out);
  state_->system.save(out, state_->bodies);
  out(hash_bytes(state));
}

std::optional<std::string> Match::restore(std::span<const std::byte> state) {
  try {
    auto [format, in] = open_frame(state);
    const SavedLevel saved = state_->check_game(in, format);
    state_->restore_content(in, saved);
  } catch (const BadState& fault) {
    return std::string("cannot restore the state: ") + fault.what();
  }
  return std::nullopt;
}

SavedLevel MatchState::check_game(StateReader& in, std::uint32_t format) const {
  // Flights that were saved under older laws go on under today's.
  StateReader::require(format == 1 || in.next<std::uint32_t>() <= kSimulationVersion,
                       "it was saved by a newer version of the simulation");
  StateReader::require(in.next<std::uint64_t>() == fingerprint().rules,
                       "it was saved under other air, weapons or materials");
  const auto level = in.next<std::uint64_t>();
  const std::optional<Format1Level>& earlier = game.format_1_level;
  const bool was_read_differently = format == 1 && earlier && level == earlier->hash;
  const bool is_same =
      level == (format == 1 ? hash_of_triangles(game.world.mesh()) : fingerprint().level);
  StateReader::require(is_same || was_read_differently, "it was saved in another level");
  StateReader::require(in.next<int>() == options.tick_rate, "it was saved at another tick rate");
  return was_read_differently ? SavedLevel::read_differently(game.world, earlier->objects)
                              : SavedLevel::of(game.world, format);
}

// Nothing changes until the flights, which come last, have been read whole.
void MatchState::restore_content(StateReader& in, const SavedLevel& saved) {
  const auto saved_tick = in.next<std::int64_t>();
  StateReader::require(saved_tick >= 0 && saved_tick / options.tick_rate < kMostSeconds,
                       "its tick is out of range");
  if (bool had_late_shots = false; saved.format == 1) in(had_late_shots);
  auto saved_waiting = in.next<std::vector<Shot>>();
  std::optional<std::uint64_t> saved_expiring;
  if (saved.format > 1) {
    for (Shot& shot : saved_waiting) shot.spread = read_spread(in);
    in(saved_expiring);
  }
  StateReader::require(saved_expiring.value_or(0) <= saved_waiting.size(),
                       "a waiting shot is missing");
  const auto [pellets, reserved] = check_waiting(saved_waiting, game.rules);
  StateReader::require(reserved <= options.max_projectiles,
                       "it has more projectiles than this match allows");
  std::vector<Switch> saved_switches;
  for (std::size_t left = in.count(); left > 0; --left) {
    Switch due{};
    in(due.object, due.is_present, due.tick);
    StateReader::require(due.tick > saved_tick, "a switch is out of range");
    if (const auto object = saved.object(due.object)) {
      saved_switches.push_back({due.tick, saved_switches.size(), *object, due.is_present});
    }
  }
  Ledger saved_ledger = ledger;
  saved_ledger.restore(in);
  system.restore(in, to_seconds(tick_end(saved_tick, options.tick_rate)),
                 options.max_projectiles - reserved, saved, bodies);

  tick = saved_tick;
  waiting = std::move(saved_waiting);
  expiring = saved_expiring;
  switches = std::move(saved_switches);
  switches_made = switches.size();
  std::ranges::make_heap(switches, std::greater());
  ledger = saved_ledger;
  unlaunched = pellets;
  unborn = reserved - pellets + system.unborn();
  live = system.live();
}

}  // namespace truearc
