#include "sim/load/game_file.hpp"
#include "tests/support/testing.hpp"
#include "tests/support/virtual_game.hpp"

namespace truearc {
namespace {

void expect_every_promise_kept(VirtualGame& game) {
  const Tally& tally = game.tally();
  EXPECT_EQ(tally.shots_accepted, game.server().counters().shots_accepted);
  EXPECT_EQ(tally.shots_accepted + tally.shots_refused, tally.shots_sent);
  EXPECT_EQ(tally.shots_ended, tally.shots_accepted);
  EXPECT_GE(tally.arcs_compared, tally.shots_comparable * 9 / 10);
  EXPECT_GT(tally.arcs_compared, tally.shots_accepted / 4);
  EXPECT_EQ(game.server().counters().ledger_imbalances, 0);
  EXPECT_EQ(tally.events_lost, 0);
  EXPECT_EQ(tally.events_duplicated, 0);
  EXPECT_EQ(tally.arc_mismatches, 0);
}

TEST(LossyLink, EveryAcceptedShotEndsExactlyOnceAsItsArcSaid) {
  const LinkFaults faults{.loss = 0.2, .duplication = 0.1, .latency = 60ms, .jitter = 40ms};
  for (const int tick_rate : {10, 60, 144}) {
    SCOPED_TRACE(tick_rate);
    Game range = load_built_in_range().game;
    range.server.tick_rate = tick_rate;
    VirtualGame game(std::move(range), faults, tick_rate);
    game.add_bots(8);
    game.run_for(20s);
    game.settle();

    expect_every_promise_kept(game);
    const Tally& tally = game.tally();
    EXPECT_GT(tally.shots_accepted, 250);
    EXPECT_LE(tally.shots_refused, tally.shots_sent / 50);
    EXPECT_GT(std::min({tally.penetrations, tally.ricochets, tally.states_received, tally.hits,
                        tally.hits_taken, tally.blasts, tally.spreads_replayed}),
              0);
    EXPECT_EQ(tally.corrections, 0);
  }
}

TEST(LossyLink, ABlackoutShorterThanTheTimeoutLosesNothing) {
  VirtualGame game(load_built_in_range().game);
  game.add_bots(8);
  game.run_for(2s);
  game.set_faults({.loss = 1});
  game.run_for(2s);
  game.set_faults({});
  game.run_for(2s);
  game.settle();
  expect_every_promise_kept(game);
  EXPECT_GT(game.tally().shots_accepted, 60);
}

TEST(LossyLink, BotsWalkAwayFromTheirSpawns) {
  VirtualGame game(load_built_in_range().game);
  game.add_bots(8);
  game.run_for(5s);
  for (const Bot& bot : game.bots()) {
    EXPECT_GT(distance(bot.client().eye(), bot.client().welcome().value().spawn), 0.5);
    EXPECT_NEAR(bot.client().eye().y, 1.6, 0.06);
  }
}

}  // namespace
}  // namespace truearc
