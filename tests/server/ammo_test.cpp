// Magazines, reloads, cooldown groups and spreads.
#include "tests/support/round_game.hpp"

namespace truearc::ammo_test {
namespace {

class Handling : public RoundGame {
 protected:
  using RoundGame::RoundGame;

  void hold_trigger(Puppet& player, Duration time, const Launch& launch = kDownrange) {
    for (const Instant end = room.now() + time; room.now() < end; room.run_for(5ms))
      player.client.fire(launch, room.now());
  }

  [[nodiscard]] std::vector<Instant> launch_times() const {
    std::vector<Instant> times;
    for (const Verdict& verdict : ann.all<Verdict>()) times.push_back(verdict.launch_time);
    return times;
  }

  [[nodiscard]] std::uint32_t rounds_known_to_host() const {
    return room.host.client.known_targets().at(id_of(ann)).weapons.at(kRifle).rounds;
  }
};

TEST_F(Handling, AMagazineOfFiveGivesFiveHitsThroughADropout) {
  join_at("bob", {10, 1.7, 0});
  for (const bool is_down_cut : {false, true}) {
    ruled.clear();
    order(SetAmmo{{}, id_of(ann), kRifle, 5, {}});
    hold_trigger(ann, 150ms);
    room.cut(ann.address.port, true, is_down_cut);
    hold_trigger(ann, 1500ms);
    room.cut(ann.address.port, false, false);
    hold_trigger(ann, 1500ms);
    EXPECT_EQ(victims().size(), 5);
    EXPECT_EQ(ann.client.check_fire(kRifle, room.now()), Refusal::kNoAmmo);
    EXPECT_EQ(rounds_known_to_host(), 0);
  }
  EXPECT_TRUE(refusals_of(ann).empty());
  EXPECT_EQ(std::ranges::count(ann.news, ShotNews::Kind::kWithdrawn, &ShotNews::kind), 0);
}

TEST_F(Handling, AReloadHoldsFireUntilItIsDone) {
  const Instant ready_at = room.room_time() + 1s;
  order(SetAmmo{{}, id_of(ann), kRifle, 2, ready_at});
  EXPECT_EQ(ann.client.check_fire(kRifle, room.now()), Refusal::kReloading);
  EXPECT_EQ(ann.client.check_fire(kGrenade, room.now()), std::nullopt);
  hold_trigger(ann, 2s);
  ASSERT_EQ(launch_times().size(), 2);
  EXPECT_GE(launch_times()[0], ready_at);
  EXPECT_LT(launch_times()[0], ready_at + 20ms);

  order(SetAmmo{{}, id_of(ann), kRifle, kUnlimitedRounds, {}});
  hold_trigger(ann, 1s);
  EXPECT_GT(launch_times().size(), 10);
  EXPECT_TRUE(refusals_of(ann).empty());
}

TEST_F(Handling, AShotThatAReloadOvertakesComesOutOfTheOldMagazine) {
  order(SetAmmo{{}, id_of(ann), kRifle, 1, {}});
  room.hold_uplink(ann.address.port, 300ms);
  ASSERT_TRUE(ann.client.fire(kDownrange, room.now()));
  order(SetAmmo{{}, id_of(ann), kRifle, 30, room.room_time() + 2s});
  room.run_for(500ms);
  EXPECT_EQ(ann.all<Verdict>().at(0).refusal, std::nullopt);
  EXPECT_EQ(ann.client.ammo(kRifle).rounds, 30);
  EXPECT_EQ(rounds_known_to_host(), 30);
}

TEST_F(Handling, AShotThatAHostFiresInAPlayersNameTakesOneOfItsRounds) {
  order(SetAmmo{{}, id_of(ann), kRifle, 3, {}});
  order(Fire{{}, kDownrange, room.room_time(), {}, id_of(ann)});
  EXPECT_EQ(ann.client.ammo(kRifle).rounds, 2);
}

TEST_F(Handling, AGrenadeFollowsASlowRiflesShotAfterOnlyItsDrawTime) {
  ASSERT_TRUE(ann.client.fire({kSniper, kSpawn, {1, 0, 0}}, room.now()));
  hold_trigger(ann, 500ms, {kGrenade, kSpawn, {1, 1, 0}});
  hold_trigger(ann, 1590ms);
  room.run_for(200ms);
  const std::vector<Instant> times = launch_times();
  ASSERT_EQ(times.size(), 3);
  EXPECT_EQ(times[1] - times[0], 300ms);
  EXPECT_EQ(times[2] - times[0], 2s);
  EXPECT_TRUE(refusals_of(ann).empty());
}

TEST_F(Handling, EverySimulatingPlayerFliesAHostsSpreadBitForBit) {
  Puppet& bob = join_at("bob", {0, 1.7, 5}, &room.game());
  // The spread changes while shots are on their way.
  for (const std::optional<float> spread : {std::optional(3.0F), {0.0F}, {1.0F}, {}}) {
    room.host.client.command(SetSpread{{}, id_of(ann), kRifle, spread});
    hold_trigger(ann, 500ms);
    EXPECT_EQ(ann.client.spread(kRifle), spread.value_or(0));
  }
  room.run_for(1s);
  const EventLog launches = all_of(ruled, EventKind::kLaunch);
  const auto is_scattered = [](const Event& launch) { return launch.motion.velocity.z != 0; };
  EXPECT_LE(std::abs(std::ranges::count_if(launches, is_scattered) - 10), 1);
  for (const Puppet* player : {&ann, &bob}) {
    EXPECT_EQ(player->client.prediction_counts().shots_settled, launches.size());
    EXPECT_EQ(player->client.prediction_counts().mispredictions +
                  player->client.prediction_counts().checksum_mismatches,
              0);
  }
}

class LossyHandling : public Handling {
 protected:
  LossyHandling() : Handling({.loss = 0.2, .latency = 100ms, .jitter = 30ms}) {}
};

TEST_F(LossyHandling, APlayerThatReloadsWhenEmptyFiresEveryRoundAndIsNeverRefused) {
  for (int magazine = 0; magazine < 12; ++magazine) {
    room.host.client.command(SetAmmo{{}, id_of(ann), kRifle, 5, room.room_time() + 400ms});
    while (ann.client.ammo(kRifle).rounds != 5) room.run_for(5ms);
    while (ann.client.ammo(kRifle).rounds > 0) hold_trigger(ann, 5ms);
  }
  room.run_for(2s);
  EXPECT_EQ(refusals_of(ann), std::vector<std::string_view>{});
  EXPECT_EQ(all_of(ruled, EventKind::kLaunch).size(), 60);
}

}  // namespace
}  // namespace truearc::ammo_test
