#include <map>

#include "server/replication/snapshot_schedule.hpp"
#include "sim/load/game_file.hpp"
#include "tests/support/testing.hpp"
#include "tests/support/virtual_game.hpp"
#include "tests/support/wall_game.hpp"

namespace truearc::interest_test {
namespace {

/// The shots of which a player has heard anything, by whatever means.
std::set<ShotId> shots_heard_by(const Puppet& player) {
  std::set<ShotId> shots;
  for (const Snapshot& snapshot : player.all<Snapshot>()) {
    for (const ProjectileState& state : snapshot.states) shots.insert(state.tag.shot);
    for (const Event& sighting : snapshot.sightings) shots.insert(sighting.tag.shot);
  }
  for (const Event& event : player.events()) shots.insert(event.tag.shot);
  for (const ShotNews& news : player.news) {
    if (news.shot) shots.insert(*news.shot);
  }
  return shots;
}

TEST(ProximityTree, WalksNearestFirstWithinTheRadius) {
  Random random(1);
  ProximityTree tree;
  std::vector<std::pair<double, std::uint32_t>> near;
  std::vector<double> gaps;
  for (std::uint32_t item = 0; item < 2000; ++item) {
    const Vec3 from = random.between({-100, -10, -100}, {100, 10, 100});
    const Vec3 to = from + random.heading(-9, 9) * random.between(0, 30);
    tree.add(from, to, item);
    const double gap = length(nearest_on_segment({}, from, to));
    gaps.push_back(gap);
    if (gap <= 60) near.emplace_back(gap, item);
  }
  std::ranges::sort(near);
  NearestFirst walk;
  walk.start({}, 60);
  walk.add(tree);
  for (const auto& [gap, item] : near) ASSERT_NEAR(gaps.at(walk.next().value()), gap, 1e-3);
  EXPECT_EQ(walk.next(), std::nullopt);
  EXPECT_EQ(tree.count_within({}, 60), near.size());
}

TEST(ProximityTree, GivesEachOfManyItemsInOnePlaceOnce) {
  ProximityTree tree;
  for (std::uint32_t item = 0; item < 1000; ++item) tree.add({1, 2, 3}, {1, 2, 3}, item);
  NearestFirst walk;
  walk.start({1, 2, 3}, 0);
  walk.add(tree);
  std::set<std::uint32_t> items;
  while (const auto item = walk.next()) ASSERT_TRUE(items.insert(*item).second);
  EXPECT_EQ(items.size(), 1000);
}

TEST(SnapshotSchedule, GivesEachSlotItsRateWhateverTheTicks) {
  for (const auto& [tick_rate, send_rate] :
       {std::pair{60, 30}, {128, 30}, {30, 30}, {20, 60}, {240, 10}, {100, 30}}) {
    const SnapshotSchedule schedule(tick_rate, send_rate);
    for (const std::size_t slot : {0, 63, 64, 128, 255}) {
      int snapshots = 0;
      for (int tick = 1; tick <= tick_rate; ++tick)
        snapshots += schedule.group_due(tick) == schedule.group_of(slot) ? 1 : 0;
      EXPECT_EQ(snapshots, std::min(send_rate, tick_rate)) << tick_rate << " Hz, slot " << slot;
    }
  }
}

TEST(Interest, ALargeRoomsPlayersGetTheirSnapshotsInDifferentTicksAndEachShotOnce) {
  ServerGame rules = wall_game();
  rules.tick_rate = 128;
  VirtualGame game(std::move(rules));
  game.set_frame(4ms);
  PuppetHost& host = game.join_as_host();
  const Puppet& first = game.join({"first"});
  game.add_bots(64, 0);
  game.run_for(500ms);
  const Puppet& last = game.join({"last"});
  const Puppet& simulating = game.join({"simulating"}, &game.game());
  for (int shot = 0; shot < 20; ++shot, game.run_for(20ms))
    host.client.command(Fire{{}, kDownrange, host.client.clock().room_time(game.now()).value()});
  game.run_for(500ms);

  std::set<Instant> times;
  for (const Snapshot& snapshot : first.all<Snapshot>()) times.insert(snapshot.time);
  for (const Snapshot& snapshot : last.all<Snapshot>()) EXPECT_FALSE(times.contains(snapshot.time));
  for (const Puppet* player : {&first, &last}) {
    std::ptrdiff_t launches = 0;
    for (const Snapshot& snapshot : player->all<Snapshot>())
      launches += std::ranges::count(snapshot.sightings, EventKind::kLaunch, &Event::kind);
    EXPECT_EQ(launches, 20);
    EXPECT_FALSE(player->client.targets().empty());
  }
  EXPECT_EQ(simulating.client.prediction_counts().shots_settled, 20);
}

TEST(Interest, APlayerHearsOnlyOfPathsThatComeNearIt) {
  ServerGame rules = wall_game({.interest_radius = 20, .view_distance = 50});
  rules.world = {};
  rules.player = humanoid(kNoMaterial);
  rules.rules.weapons[1].impulse = 900;  // It is past and gone within one tick.
  rules.rules.weapons[1].lifetime = 0.01;
  VirtualGame game(std::move(rules));
  PuppetHost& host = game.join_as_host();
  const std::array players{&game.join({"thin"}), &game.join({"simulating"}, &game.game())};
  host.client.command(PlaceTarget{{}, {kFirstHostTarget, {60, 0, 0}}});
  for (const WeaponId weapon : {WeaponId{0}, WeaponId{1}}) {
    for (const double miss : {15, 25})
      host.client.command(Fire{{}, {weapon, {-400, 1.5, miss}, {1, 0, 0}}, 0s});
    game.run_for(3s);
  }
  for (const Puppet* player : players) {
    EXPECT_EQ(shots_heard_by(*player), (std::set{ShotId{1}, ShotId{3}}));
    EXPECT_EQ(player->client.targets().size(), 2);
  }
}

TEST(Interest, ALateJoinerGetsWhatIsInTheAirAndTheWorldsChanges) {
  ServerGame rules = wall_game();
  rules.rules.weapons[0].impulse = 0.1;
  rules.rules.weapons[0].lifetime = 6;
  VirtualGame game(std::move(rules));
  PuppetHost& host = game.join_as_host();
  host.client.command(SwitchObject{{}, ObjectId{0}, false});
  game.run_for(100ms);
  host.client.command(Fire{{}, kDownrange, host.client.clock().room_time(game.now()).value()});
  game.run_for(3s);
  const Instant launched = host.all<Verdict>().back().launch_time;
  const std::array players{&game.join({"thin"}), &game.join({"simulating"}, &game.game())};
  game.run_for(500ms);
  for (Puppet* player : players) {
    EXPECT_EQ(player->client.absent_objects(), std::set{ObjectId{0}});
    ASSERT_EQ(player->client.projectiles().size(), 1);
    EXPECT_NEAR(player->client.projectiles()[0].motion.position.x,
                10 * to_seconds(player->client.view_time().value() - launched), 1e-3);
  }
}

TEST(Interest, AThinPlayerSeesAProjectileMoveSmoothlyThroughLoss) {
  ServerGame rules = wall_game();
  rules.rules.air.gravity = {0, -10, 0};
  rules.rules.weapons[0].impulse = 0.15;
  rules.rules.weapons[0].lifetime = 3;
  VirtualGame game(std::move(rules), {.loss = 0.2, .latency = 100ms, .jitter = 30ms});
  Puppet& ann = game.join({"ann"});
  Puppet& bo = game.join({"bo", "default"});
  bo.client.move_to(kSpawn + Vec3{0, 0, 3});
  game.run_for(3s);
  ASSERT_TRUE(ann.client.fire({{}, kSpawn, {-1, 2, 0}}, game.now()));
  game.run_for(800ms);
  const Instant launched = ann.all<Verdict>().at(0).launch_time;
  Vec3 before = bo.client.projectiles()[0].motion.position;
  for (int frame = 0; frame < 200; ++frame) {
    game.run_for(10ms);
    ASSERT_EQ(bo.client.projectiles().size(), 1);
    const Vec3 drawn = bo.client.projectiles()[0].motion.position;
    const double age = to_seconds(bo.client.view_time().value() - launched);
    EXPECT_TRUE(is_near(
        drawn, kSpawn + normalized(Vec3{-1, 2, 0}) * (15 * age) - Vec3{0, 5 * age * age, 0}, 0.1));
    EXPECT_LT(distance(std::exchange(before, drawn), drawn), 0.17);
  }
  game.run_for(1500ms);
  EXPECT_TRUE(bo.client.projectiles().empty());
}

/// 64 players on the range, each firing 10 rifle rounds a second. Ann is one, and aims too.
struct Firefight {
  static Game rifles_only() {
    Game range = load_built_in_range().game;
    Weapon rifle = range.rules.weapon(range.rules.find_weapon("556").value());
    rifle.rate = 660;
    range.rules.weapons = {rifle};
    return range;
  }

  explicit Firefight(Kind kind = Kind::kThin)
      : ann(game.join({"ann"}, kind == Kind::kThin ? nullptr : &game.game())) {
    game.set_frame(5ms);
    game.add_bots(63, 10);
    const Launch aim{{}, ann.client.eye(), {1, 0, 0}};
    if (kind == Kind::kThin) ann.client.set_aim(aim);
    game.each_frame([this, aim] {
      if (game.now() % 100ms < 5ms) ann.client.fire(aim, game.now());
    });
    game.run_for(5s);
  }

  /// In bytes a second.
  double measure(Duration time) {
    ann.heard.clear();
    ann.bytes_received = 0;
    game.run_for(time);
    return static_cast<double>(ann.bytes_received) / to_seconds(time);
  }

  double share_seen_of_the_next(Duration time) {
    const auto first = static_cast<std::uint32_t>(game.server().counters().shots_accepted);
    game.run_for(time);
    const auto last = static_cast<std::uint32_t>(game.server().counters().shots_accepted);
    EXPECT_NEAR(last - first, 640 * to_seconds(time), 10 * to_seconds(time));
    game.run_for(1s);
    const std::set<ShotId> heard = shots_heard_by(ann);
    return static_cast<double>(
               std::distance(heard.upper_bound(ShotId{first}), heard.upper_bound(ShotId{last}))) /
           (last - first);
  }

  VirtualGame game{rifles_only()};
  Puppet& ann;
};

TEST(Interest, InAFirefightAThinPlayerKeepsItsBudgetItsArcsAndSightOfTheShots) {
  Firefight fight;
  const double rate = fight.measure(5s);
  const std::size_t arcs = fight.ann.all<Arc>().size();
  const double share = fight.share_seen_of_the_next(4s);
  fmt::print("{:.0f} bytes a second, {} arcs in 5 s, {:.2f}% of shots seen\n", rate, arcs,
             100 * share);
  EXPECT_LE(rate, 64000);
  EXPECT_GE(arcs, 50);
  EXPECT_GE(share, 0.95);
  EXPECT_EQ(fight.ann.client.targets().size(), 64);
}

TEST(Interest, InAFirefightASimulatingPlayerSeesTheShots) {
  Firefight fight(Kind::kSimulating);
  const double rate = fight.measure(3s);
  const double share = fight.share_seen_of_the_next(3s);
  fmt::print("{:.0f} bytes a second, {:.2f}% of shots seen\n", rate, 100 * share);
  EXPECT_LE(rate, 64000 * 1.02);
  EXPECT_GE(share, 0.98);
  EXPECT_GE(fight.ann.all<Verdict>().size(), 69);
  EXPECT_EQ(fight.ann.client.prediction_counts().checksum_mismatches, 0);
}

TEST(Interest, ASteadyTickAllocatesNothing) {
  Game range = load_built_in_range().game;
  for (Weapon& weapon : range.rules.weapons) weapon.rate = 1200;
  // Fog of war allocates for each new place that it caches.
  VirtualGame game(ServerGame(std::move(range), {.has_fog_of_war = false}),
                   {.loss = 0.2, .latency = 50ms});
  game.set_frame(10ms);
  game.join_as_host();
  game.add_bots(4, 4);
  game.add_bots(2, 4, Kind::kSimulating);
  // Memory grows to the most that has been needed, which a burst from as many again sets.
  std::vector<Puppet*> burst;
  for (const char* name : {"a", "b", "c"}) burst.push_back(&game.join({name}));
  Random random(1);
  for (int round = 0; round < 400; ++round, game.run_for(50ms)) {
    for (Puppet* player : burst)
      player->client.fire(
          {id_at<WeaponId>(round / 40), player->client.eye(), random.heading(-10, 10)}, game.now());
  }
  game.set_faults({.latency = 50ms});
  game.run_for(20s);

  // A rare new peak still costs one, but anything that a tick or a shot costs is in every window.
  ServerCounters before;
  std::size_t allocations = 0;
  for (int window = 0; window < 40 && allocations != game.tick_allocations(); ++window) {
    before = game.server().counters();
    allocations = game.tick_allocations();
    game.run_for(5s);
  }
  const ServerCounters& after = game.server().counters();
  EXPECT_GT(allocations, 0);
  EXPECT_EQ(game.tick_allocations(), allocations);
  EXPECT_GT(std::min({after.shots_accepted - before.shots_accepted,
                      after.arcs_sent - before.arcs_sent, after.states_sent - before.states_sent}),
            0);
}

TEST(Interest, TheSendRateBacksOffUnderLossAndRecovers) {
  ServerGame rules = wall_game();
  rules.rules.weapons[0].impulse = 0.01;
  rules.rules.weapons[0].lifetime = 100;
  VirtualGame game(std::move(rules));
  game.set_frame(10ms);
  PuppetHost& host = game.join_as_host();
  Puppet& ann = game.join({"ann"});
  for (int shot = 0; shot < 500; ++shot)
    host.client.command(Fire{{}, {{}, {-9, 9, 0}, {-1, 0, 0}}});
  const auto sent_under = [&](double loss) {
    game.set_faults({.loss = loss});
    game.run_for(15s);
    ann.bytes_received = 0;
    game.run_for(10s);
    return static_cast<double>(ann.bytes_received) / 10 / (1 - loss);
  };
  EXPECT_NEAR(sent_under(0), 61000, 3000);
  EXPECT_NEAR(sent_under(0.3), 22000, 6000);
  EXPECT_NEAR(sent_under(0), 61000, 3000);
}

}  // namespace
}  // namespace truearc::interest_test
