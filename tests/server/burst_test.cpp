// No burst or rate of fire disconnects anyone, breaks a budget or holds a verdict up.

#include <map>

#include "sim/load/game_file.hpp"
#include "tests/support/testing.hpp"
#include "tests/support/virtual_game.hpp"
#include "tests/support/wall_game.hpp"

namespace truearc::burst_test {
namespace {

constexpr LinkFaults kUsualLink{.latency = 40ms};
constexpr double kBudget = ServerSettings{}.client_budget;

/// One player holds its trigger down on the built-in range, and sweeps its aim across the fences.
struct SustainedFire {
  SustainedFire(ServerGame rules, Kind kind, const LinkFaults& link = kUsualLink)
      : game(std::move(rules), link),
        ann(game.join({"ann"}, kind == Kind::kThin ? nullptr : &game.game())) {
    game.set_frame(16ms);
    ann.client.move_to(kEye);
    game.run_for(2s);
  }

  static ServerGame armed_with(const char* preset, double rate, std::uint16_t pellets) {
    ServerGame range(load_built_in_range().game);
    Weapon weapon = range.rules.weapon(range.rules.find_weapon(preset).value());
    weapon.rate = rate;
    weapon.pellets = pellets;
    range.rules.weapons = {weapon};
    range.spawns = {kEye};
    return range;
  }

  void fire_for(Duration time) {
    Random random(1);
    ann.bytes_received = 0;
    std::size_t read = ann.heard.size();
    for (const Instant end = game.now() + time; game.now() < end + 4s; game.run_for(16ms)) {
      if (game.now() < end)
        bytes_per_second = static_cast<double>(ann.bytes_received) / to_seconds(time);
      while (game.now() < end) {
        const Vec3 aim{1, random.between(-0.01, 0), random.between(-0.01, 0.01)};
        const auto request = ann.client.fire({{}, kEye, aim}, game.now());
        if (!request) break;
        fired_at[*request] = game.now();
      }
      for (; read < ann.heard.size(); ++read) {
        const auto* verdict = std::get_if<Verdict>(&ann.heard[read]);
        if (verdict != nullptr) verdict_times.add(game.now() - fired_at.at(verdict->request));
      }
    }
  }

  static constexpr Vec3 kEye{0, 1.5, 3};
  VirtualGame game;
  Puppet& ann;
  std::map<RequestId, Instant> fired_at;
  TimeHistogram verdict_times;
  double bytes_per_second = 0;
};

TEST(Burst, EveryRateWorksWithinTheBudgetForBothKindsOfPlayer) {
  for (const Kind kind : {Kind::kThin, Kind::kSimulating}) {
    for (const double rate : {5000, 6000, 18000, 60000}) {
      SCOPED_TRACE(fmt::format("kind {} at {}", raw(kind), rate));
      SustainedFire fire(SustainedFire::armed_with("762", rate, 1), kind);
      fire.fire_for(5s);
      const ServerCounters& counters = fire.game.server().counters();
      fmt::print("kind {}, {} a minute: {:.0f} bytes a second, {} of {} harm-only\n", raw(kind),
                 rate, fire.bytes_per_second, counters.shots_damage_only, counters.shots_accepted);
      EXPECT_TRUE(fire.ann.client.is_playing());
      EXPECT_NEAR(static_cast<double>(fire.fired_at.size()), rate / 12, rate / 12 * 0.01 + 1);
      EXPECT_EQ(counters.shots_accepted, fire.fired_at.size());
      EXPECT_EQ(fire.verdict_times.count(), fire.fired_at.size());
      EXPECT_LT(fire.verdict_times.percentile(0.99), 200ms);
      EXPECT_LE(fire.bytes_per_second, kBudget * 1.02);
      EXPECT_EQ(fire.ann.client.prediction_counts().checksum_mismatches, 0);

      // A shot is told whole, or its verdict says that it is not.
      const std::size_t whole = counters.shots_accepted - counters.shots_damage_only;
      EXPECT_EQ(std::ranges::count(fire.ann.all<Verdict>(), false, &Verdict::is_damage_only),
                whole);
      EXPECT_TRUE(rate > 5000 || whole == counters.shots_accepted);
      if (kind == Kind::kThin) {
        EXPECT_EQ(std::ranges::count_if(fire.ann.events(), &Event::is_ending), whole);
      } else {
        EXPECT_EQ(std::ranges::count(fire.ann.news, ShotNews::Kind::kSettled, &ShotNews::kind),
                  counters.shots_accepted);
      }
    }
  }
}

TEST(Burst, TheFastestWeaponIsNeverRefusedOnABadLink) {
  SustainedFire fire(SustainedFire::armed_with("762", 60000, 1), Kind::kThin,
                     {.loss = 0.1, .latency = 100ms, .jitter = 30ms});
  fire.fire_for(5s);
  EXPECT_GT(fire.fired_at.size(), 4900);
  EXPECT_EQ(fire.game.server().counters().shots_accepted, fire.fired_at.size());
  EXPECT_EQ(fire.verdict_times.count(), fire.fired_at.size());
}

TEST(Burst, EveryHitOfTheFastestWeaponReachesItsShooter) {
  SustainedFire fire(SustainedFire::armed_with("762", 60000, 1), Kind::kThin);
  PuppetHost& host = fire.game.join_as_host();
  host.client.command(PlaceTarget{{}, {kFirstHostTarget, {5, 1.8, 3}}});
  fire.game.run_for(500ms);
  fire.fire_for(3s);
  fire.game.run_for(1s);
  EXPECT_EQ(all_of(fire.ann.events(), EventKind::kHit).size(), fire.fired_at.size());
  EXPECT_TRUE(all_of(fire.ann.events(), EventKind::kHit) == all_of(host.events(), EventKind::kHit));
}

TEST(Burst, AShotgunsVerdictsOvertakeItsPellets) {
  SustainedFire fire(SustainedFire::armed_with("shotgun", 600, 24), Kind::kThin);
  fire.fire_for(20s);
  const ServerCounters& counters = fire.game.server().counters();
  fmt::print("99% of verdicts within {:.0f} ms, {:.0f} bytes a second, {} of {} harm-only\n",
             1e3 * to_seconds(fire.verdict_times.percentile(0.99)), fire.bytes_per_second,
             counters.shots_damage_only, counters.shots_accepted);
  EXPECT_EQ(fire.verdict_times.count(), 200);
  EXPECT_LT(fire.verdict_times.percentile(0.99), 200ms);
  EXPECT_EQ(std::ranges::count_if(fire.ann.events(), &Event::is_ending),
            24 * (200 - counters.shots_damage_only));
}

TEST(Burst, AGrenadeOf160PelletsAmong64TargetsIsHeardWhole) {
  ServerGame rules = wall_game();
  rules.world = {};
  rules.player = {{{"ball", {{}, {}, 0.3}}}};
  Weapon& grenade = rules.rules.weapons[0];
  grenade.impulse = grenade.mass * 10;
  grenade.pellets = 160;
  grenade.spread = 20;
  grenade.fuse = 0.5;
  grenade.blast_radius = 25;
  VirtualGame game(std::move(rules), kUsualLink);
  game.set_frame(10ms);
  Puppet& ann = game.join({"ann"});
  PuppetHost& host = game.join_as_host();
  for (std::uint32_t index = 0; index < 64; ++index) {
    host.client.command(
        PlaceTarget{{}, {TargetId{raw(kFirstHostTarget) + index}, {index * 0.2, 0, 5}}});
  }
  game.run_for(500ms);
  ASSERT_TRUE(ann.client.fire({{}, kSpawn, {0, 1, 0}}, game.now()));
  game.run_for(1s);
  ASSERT_TRUE(ann.client.fire({WeaponId{1}, kSpawn, {-1, 0, 0}}, game.now()));
  game.run_for(200ms);
  EXPECT_EQ(ann.all<Verdict>().size(), 2);
  game.run_for(8s);
  EXPECT_TRUE(ann.client.is_playing());
  EXPECT_EQ(all_of(ann.events(), EventKind::kBlast).size(), 160 * 65);
  EXPECT_TRUE(all_of(ann.events(), EventKind::kBlast) == all_of(host.events(), EventKind::kBlast));
}

TEST(Burst, APlayerHearsOfAll6000SwitchesThatAHostGivesAtOnce) {
  constexpr std::size_t kObjects = 6000;
  FiringRange range;
  for (std::size_t index = 0; index < kObjects; ++index) {
    range.add_slab(10.0 + static_cast<double>(index), 10.5 + static_cast<double>(index),
                   range.wood);
  }
  Game rules = range.game();
  rules.spawns = {kSpawn};
  VirtualGame game(std::move(rules), kUsualLink);
  game.set_frame(16ms);
  const std::array players{&game.join({"thin"}), &game.join({"simulating"}, &game.game())};
  PuppetHost& host = game.join_as_host();
  for (std::size_t index = 0; index < kObjects; ++index) {
    ASSERT_TRUE(host.client.command(SwitchObject{{}, id_at<ObjectId>(index), false}));
  }
  game.run_for(1s);
  EXPECT_EQ(host.all<Verdict>().size(), kObjects);
  for (const Puppet* player : players) EXPECT_EQ(player->client.absent_objects().size(), kObjects);
}

TEST(Burst, ChangesThatPileUpAreMergedToEachObjectsLatest) {
  ObjectChangeQueue queue;
  for (int round = 0; round < 1001; ++round) {
    for (std::size_t index = 0; index < 100; ++index) {
      queue.add(id_at<ObjectId>(index), round % 2 == 1, round * 1ms);
    }
  }
  queue.add(ObjectId{7}, true, 2s);
  EXPECT_LE(queue.bytes(), kUnmergedObjectChanges * sizeof(ObjectId));
  std::map<ObjectId, bool> states;
  while (queue.bytes() > 0) {
    const WorldChange& change = queue.take();
    for (const ObjectId object : change.objects) states[object] = change.is_present;
  }
  EXPECT_EQ(states.size(), 100);
  for (const auto& [object, is_present] : states) EXPECT_EQ(is_present, object == ObjectId{7});
}

TEST(Burst, APlayerThatCannotBeToldOfItsHitsIsSlowedAndNotDropped) {
  ServerGame rules = SustainedFire::armed_with("762", 12000, 1);
  rules.server.client_budget = 8000;
  SustainedFire fire(std::move(rules), Kind::kThin);
  fire.game.join_as_host().client.command(PlaceTarget{{}, {kFirstHostTarget, {5, 1.8, 3}}});
  fire.game.run_for(500ms);
  fire.fire_for(10s);
  fire.game.run_for(20s);
  const ServerCounters& counters = fire.game.server().counters();
  EXPECT_TRUE(fire.ann.client.is_playing());
  EXPECT_GT(counters.refusals[raw(Refusal::kClientBehind)], 0);
  EXPECT_EQ(all_of(fire.ann.events(), EventKind::kHit).size(), counters.hits);
}

}  // namespace
}  // namespace truearc::burst_test
