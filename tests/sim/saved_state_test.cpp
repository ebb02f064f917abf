#include <cstring>
#include <filesystem>
#include <fstream>

#include "sim/math/hash.hpp"
#include "sim/math/random.hpp"
#include "sim/world/object_states.hpp"
#include "sim/world/world_state.hpp"
#include "tests/support/process.hpp"
#include "tests/support/testing.hpp"
#include "tests/support/yard.hpp"

namespace truearc::saved_state_test {
namespace {

using State = std::vector<std::byte>;

/// A lively yard with all its shots fired, and a third of them lagged.
struct Volley {
  explicit Volley(std::size_t shots, bool is_modelled = true, bool is_animated = false,
                  bool has_ordnance = false)
      : yard(make_yard({.seed = 5,
                        .shots = shots,
                        .is_lively = true,
                        .is_modelled = is_modelled,
                        .is_movable = is_animated,
                        .is_animated = is_animated,
                        .has_ordnance = has_ordnance})) {
    EXPECT_FALSE(apply_commands({.targets = yard.scenario.targets,
                                 .switches = yard.scenario.switches,
                                 .moves = yard.scenario.moves,
                                 .orders = yard.scenario.orders},
                                match));
    for (Shot shot : yard.scenario.shots) {
      if (raw(shot.id) % 3 == 0) shot.lag = 80ms;
      EXPECT_EQ(match.fire(shot), FireResult::kFired);
    }
  }

  Yard yard;
  Match match{yard.game, {}};
};

EventLog play_for(Match& match, int ticks) {
  EventLog events;
  for (int tick = 0; tick < ticks; ++tick) match.step(events);
  return events;
}

State state_of(const Match& match) {
  State state;
  match.save(state);
  return state;
}

void reseal(State& state) {
  const std::uint64_t checksum = hash_bytes(std::span(state).first(state.size() - 8));
  std::memcpy(&state[state.size() - 8], &checksum, 8);
}

TEST(SavedState, SaveStepRestoreAndStepGivesTheSameEvents) {
  Volley volley(2000);
  play_for(volley.match, 70);
  const State state = state_of(volley.match);
  const EventLog first = play_for(volley.match, 300);
  ASSERT_GT(first.size(), 5000);
  ASSERT_EQ(volley.match.restore(state), std::nullopt);
  EXPECT_EQ(state_of(volley.match), state);
  EXPECT_TRUE(play_for(volley.match, 300) == first);
  EXPECT_EQ(volley.match.projectiles(), 0);
  EXPECT_EQ(volley.match.imbalances(), 0);
}

void expect_a_restore_at_each_tick_changes_nothing(Volley& volley) {
  State state = state_of(volley.match);
  std::vector<ProjectileState> expected;
  std::vector<ProjectileState> actual;
  while (volley.match.projectiles() > 0) {
    Match fresh(volley.yard.game, {});
    ASSERT_EQ(fresh.restore(state), std::nullopt) << "after tick " << volley.match.tick();
    volley.match.sample(expected);
    fresh.sample(actual);
    ASSERT_TRUE(actual == expected) << "after tick " << fresh.tick();
    ASSERT_EQ(fresh.projectiles(), volley.match.projectiles());
    ASSERT_TRUE(play_for(fresh, 1) == play_for(volley.match, 1)) << "in tick " << fresh.tick();
    ASSERT_EQ(fresh.objects().absent(), volley.match.objects().absent());
    ASSERT_EQ(fresh.imbalances(), 0);
    fresh.save(state);
  }
  EXPECT_GT(volley.match.tick(), 200);
}

TEST(SavedState, HoldsStuckChargesChildrenNearMissesAndOrders) {
  Volley volley(300, true, true, true);
  expect_a_restore_at_each_tick_changes_nothing(volley);
}

TEST(SavedState, AMatchThatIsRestoredEveryTickPlaysAsOneThatIsNot) {
  Volley volley(4000);
  expect_a_restore_at_each_tick_changes_nothing(volley);
}

TEST(SavedState, SoDoesOneWithRigsRidersAndMovers) {
  Volley volley(1500, true, true);
  expect_a_restore_at_each_tick_changes_nothing(volley);
}

TEST(SavedState, ARefusalNamesItsCauseAndChangesNothing) {
  Volley volley(200);
  play_for(volley.match, 60);
  const State good = state_of(volley.match);
  play_for(volley.match, 5);
  const State before = state_of(volley.match);
  const auto refusal = [&](const State& state) { return volley.match.restore(state).value_or(""); };
  const auto changed = [&](std::size_t at) {
    State state = good;
    state[at] ^= std::byte{4};
    return state;
  };
  EXPECT_TRUE(mentions(refusal({}), "ends too soon"));
  EXPECT_TRUE(mentions(refusal(changed(0)), "not a saved match"));
  EXPECT_TRUE(mentions(refusal(changed(4)), "newer"));
  EXPECT_TRUE(mentions(refusal(changed(good.size() / 2)), "damaged"));
  State cut(good.begin(), good.end() - 40);
  EXPECT_TRUE(mentions(refusal(cut), "cut short"));
  reseal(cut);
  EXPECT_TRUE(mentions(refusal(cut), "cannot restore"));
  EXPECT_EQ(state_of(volley.match), before);

  Game game = volley.yard.game;
  const auto elsewhere = [&](const MatchOptions& options) {
    return Match(game, options).restore(good).value_or("");
  };
  EXPECT_TRUE(mentions(elsewhere({.tick_rate = 30}), "tick rate"));
  EXPECT_TRUE(mentions(elsewhere({.max_projectiles = 10}), "more projectiles"));
  game.world = make_yard({.seed = 6, .shots = 0, .is_modelled = true}).game.world;
  EXPECT_TRUE(mentions(elsewhere({}), "another level"));
  game.rules.air.wind = {};
  EXPECT_TRUE(mentions(elsewhere({}), "other air, weapons or materials"));
}

TEST(SavedState, AnyBytesWithAGoodChecksumAreRefusedOrPlayable) {
  Volley volley(300, true, true);
  play_for(volley.match, 110);
  const State good = state_of(volley.match);
  Random random(3);
  int refused = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    State state = good;
    state[random.below(state.size() - 8)] = static_cast<std::byte>(random.next());
    reseal(state);
    if (volley.match.restore(state)) {
      ++refused;
    } else {
      play_for(volley.match, 3);
    }
  }
  EXPECT_GT(refused, 100);
  EXPECT_LT(refused, 1400);
}

// The file is `Volley(300, false)` after tick 110. It stands for what users have stored: never
// remake it. tests/capi/released_test.cpp follows another such save event by event.
TEST(SavedState, Format1StillOpens) {
  const Volley volley(300, false);
  const auto root = std::filesystem::path(range_file()).parent_path().parent_path();
  std::ifstream file(root / "tests/sim/format-1.tast", std::ios::binary);
  const std::string stored(std::istreambuf_iterator<char>(file), {});
  Match opened(volley.yard.game, {});
  ASSERT_EQ(opened.restore(std::as_bytes(std::span(stored))), std::nullopt);
  const auto projectiles = static_cast<std::ptrdiff_t>(opened.projectiles());
  ASSERT_GT(projectiles, 50);

  Match saved_again(volley.yard.game, {});
  ASSERT_EQ(saved_again.restore(state_of(opened)), std::nullopt);
  const EventLog rest = play_for(opened, 300);
  EXPECT_EQ(std::ranges::count_if(rest, &Event::is_ending), projectiles);
  EXPECT_EQ(opened.imbalances(), 0);
  EXPECT_TRUE(play_for(saved_again, 300) == rest);
}

}  // namespace
}  // namespace truearc::saved_state_test
