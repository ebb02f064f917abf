// Instant shots, sticky charges, fuses, bursts and orders, through a real room and real clients.
#include "server/inspect/report_output.hpp"
#include "server/replay/recorder.hpp"
#include "server/replay/replayer.hpp"
#include "sim/load/game_file.hpp"
#include "sim/load/scenario_file.hpp"
#include "tests/support/firing_range.hpp"
#include "tests/support/hosted_game.hpp"
#include "tests/support/process.hpp"

namespace truearc::ordnance_test {
namespace {

using enum EventKind;

constexpr Vec3 kEye{0, 1.6, 0};
constexpr TargetId kGuard = kFirstHostTarget;

ServerGame yard(const ServerSettings& settings) {
  const std::string notes(3000, 'n');
  return ServerGame(parse_game(R"(
    [world]
    spawns = [[0, 1.6, 0]]
    box = [{ name = "floor", min = [-400, -1, -400], max = [400, 0, 400], material = "steel" },
           { name = "wall", min = [-5.2, 0, -20], max = [-5, 9, 20], material = "steel" },
           { name = "plank", min = [40, 0, -1], max = [40.02, 3, 1], material = "pine" },
           { name = "pane", min = [-3, 0, 2], max = [-1, 3, 2.01], material = "glass" }]
    [material]
    steel.preset = "steel"
    pine.preset = "pine"
    glass = { preset = "glass", breaks_at = 5000 }
    [weapon]
    grenade.preset = "grenade"
    frag.preset = "frag_grenade"
    cluster.preset = "cluster_bomb"
    c4.preset = "c4"
    sticky.preset = "sticky_grenade"
    missile.preset = "missile"
    flak = { preset = "flak", arming_distance = 5 }
    railgun = { preset = "railgun", user = { notes = ")" +
                                   notes + R"(" } }
    )",
                               "yard.toml")
                        .game,
                    settings);
}

/// A host, and in a row along z over a 100 ms round trip: Ann, who fires, and two bystanders.
class Ordnance : public testing::Test {
 protected:
  explicit Ordnance(const ServerSettings& settings = {}) : room(yard(settings), {.latency = 50ms}) {
    Room& opened = *room.server().hold_room("default", {});
    opened.add_observer(std::make_unique<EventTap>(ruled));
    auto observer = std::make_unique<ShotHistory>();
    history = observer.get();
    opened.add_observer(std::move(observer));
    room.set_frame(5ms);
    for (const auto& [player, z] : {std::pair(&ann, 0.0), {&simulating, 40}, {&thin, 45}})
      EXPECT_EQ(room.order(PlaceTarget{{}, {id_of(*player), {0, 1.6, z}}}), std::nullopt);
    room.run_for(500ms);
  }

  [[nodiscard]] Launch launch_of(std::string_view weapon, const Vec3& direction,
                                 const Vec3& from = kEye) const {
    return {room.game().rules.find_weapon(weapon).value(), from, direction};
  }

  Verdict answer_to(const Puppet& player, std::optional<RequestId> request) {
    for (int frame = 0; frame < 400; ++frame, room.run_for(5ms)) {
      for (const Verdict& verdict : player.all<Verdict>()) {
        if (verdict.request == request) return verdict;
      }
    }
    ADD_FAILURE() << "there was no verdict";
    return {};
  }
  ShotId fire(Puppet& player, std::string_view weapon, const Vec3& direction) {
    const Verdict verdict = answer_to(
        player, player.client.fire(launch_of(weapon, direction, player.client.eye()), room.now()));
    EXPECT_EQ(verdict.refusal, std::nullopt);
    return verdict.shot;
  }
  std::optional<Refusal> order(Puppet& player, ShotId shot, OrderKind kind, const Vec3& at = {}) {
    return answer_to(player, player.client.order(shot, kind, at, room.now())).refusal;
  }
  void place_guard(const Vec3& eye) {
    EXPECT_EQ(room.order(PlaceTarget{{}, {kGuard, eye}}), std::nullopt);
    room.run_for(500ms);
  }
  /// The guard walks along z at 3 m/s from now on.
  void walk_guard(const Vec3& from) {
    room.stream(300ms, [this, from, start = room.room_time() + 300ms](Instant time) {
      const TargetMove move{kGuard, from + Vec3{0, 0, 3 * to_seconds(time - start)}};
      room.host.client.move(time, std::span(&move, 1), room.now());
    });
  }

  static EventLog shown_to(const Puppet& player, ShotNews::Kind kind = ShotNews::Kind::kEvent) {
    EventLog events;
    for (const ShotNews& news : player.news) {
      if (news.kind == kind) events.push_back(news.event);
    }
    return events;
  }
  /// Fails unless a player was shown one shot's projectiles end where they were ruled to, and
  /// needed no correction or repair.
  void expect_true_endings(const Puppet& player) const {
    std::map<std::uint16_t, Event> shown;
    for (const Event& event : shown_to(player)) {
      if (event.is_ending()) shown.emplace(event.tag.pellet, event);
    }
    for (const Event& event : ruled) {
      if (!event.is_ending()) continue;
      ASSERT_TRUE(shown.contains(event.tag.pellet)) << event;
      EXPECT_TRUE(is_near(shown[event.tag.pellet].motion.position, event.motion.position, 0.01));
    }
    EXPECT_EQ(all_of(shown_to(player), kLaunch).size(), all_of(ruled, kLaunch).size());
    const PredictionCounts counts = player.client.prediction_counts();
    EXPECT_EQ(counts.shots_settled, 1);
    EXPECT_EQ(counts.mispredictions + counts.checksum_mismatches, 0);
  }
  /// Fails unless the shot's report, and the scenario that it exports, fly as the room ruled.
  [[nodiscard]] std::string explained(ShotId shot) const {
    const Game& game = room.game();
    const ShotReport report = explain(game, history->facts(shot).value());
    EXPECT_TRUE(report.has_ended && report.is_reproduced);
    const Scenario exported = parse_scenario(scenario_json(game, report.scenario), "export", game);
    EXPECT_TRUE(is_same_flight(events_by_shot(game, exported, game.tick_rate).at(0), ruled));
    return report_text(game, report);
  }

  EventLog ruled;
  HostedGame room;
  const ShotHistory* history = nullptr;
  Puppet& ann = room.join({"ann"}, &room.game());
  Puppet& simulating = room.join({"sim"}, &room.game());
  Puppet& thin = room.join({"thin"});
};

TEST_F(Ordnance, APlayerHoldsTheGamesWeaponsButNotTheirFragments) {
  const auto is_held = [&](std::string_view name) {
    return ann.client.weapons()[raw(launch_of(name, {}).weapon)].is_held;
  };
  EXPECT_TRUE(is_held("frag"));
  EXPECT_FALSE(is_held("fragment"));
  EXPECT_FALSE(is_held("bomblet"));
}

TEST_F(Ordnance, AGrenadeOf200FragmentsCostsABystanderLittleMoreThanAPlainOne) {
  const auto bulletin_bytes = [&](std::string_view weapon) {
    simulating.heard.clear();
    fire(ann, weapon, {1, 1, -1});
    room.run_for(6s);
    std::size_t bytes = 0;
    for (const Bulletin& bulletin : simulating.all<Bulletin>()) {
      for (const BulletinRecord& record : bulletin.records)
        bytes += std::visit([](const auto& each) { return record_size(each); }, record);
    }
    for (const Snapshot& snapshot : simulating.all<Snapshot>())
      EXPECT_TRUE(snapshot.states.empty() && snapshot.sightings.empty());
    EXPECT_TRUE(simulating.events().empty());
    return bytes;
  };
  const std::size_t fragmenting = bulletin_bytes("frag");
  ASSERT_EQ(all_of(ruled, kLaunch).size(), 201);
  ASSERT_TRUE(all_of(ruled, kHit).empty());
  expect_true_endings(ann);
  expect_true_endings(simulating);
  EXPECT_TRUE(mentions(explained(ShotId{1}), "burst into 200 of fragment"));
  EXPECT_EQ(fragmenting, bulletin_bytes("grenade"));
  EXPECT_TRUE(thin.client.is_playing());
}

TEST_F(Ordnance, AThinPlayerThrowsFragmentsAtItsWeaponsRateAndHearsOfEachHit) {
  place_guard({0, 1.6, 46});
  for (int throws = 0; throws < 12; ++throws, room.run_for(1500ms)) fire(thin, "frag", {0, -1, 0});
  room.run_for(5s);
  EXPECT_GT(all_of(ruled, kHit).size(), 50);
  EXPECT_EQ(all_of(thin.events(), kHit).size(), all_of(ruled, kHit).size());
  EXPECT_EQ(all_of(thin.events(), kLaunch).size(), 12);
  EXPECT_EQ(room.host.events().size(), ruled.size());
  EXPECT_TRUE(thin.client.is_playing());
  EXPECT_EQ(simulating.client.prediction_counts().shots_settled, 12);
  EXPECT_EQ(simulating.client.prediction_counts().checksum_mismatches, 0);
}

TEST_F(Ordnance, AClusterBombBurstsWhereItsShooterSawItAndBystandersSeeTheSameBomblets) {
  const ShotId shot = fire(ann, "cluster", {1, 1, 0});
  room.run_for(1s);
  const Vec3 seen = ann.client.projectiles().front().motion.position;
  EXPECT_EQ(order(ann, shot, OrderKind::kDetonate), std::nullopt);
  room.run_for(20s);
  EXPECT_TRUE(is_near(all_of(ruled, kDetonate).at(0).motion.position, seen, 1e-6));
  EXPECT_EQ(all_of(ruled, kDetonate).size(), 13);
  expect_true_endings(ann);
  expect_true_endings(simulating);
  EXPECT_TRUE(mentions(explained(shot), "To detonate, after 1.0"));
}

TEST_F(Ordnance, TheLatestShotBurstsWhereItsShooterSawItBeforeItsVerdictHasCome) {
  const auto request = ann.client.fire(launch_of("cluster", {1, 1, 0}), room.now());
  room.run_for(60ms);
  ASSERT_EQ(std::ranges::count(ann.all<Verdict>(), request, &Verdict::request), 0);
  const Vec3 seen = ann.client.projectiles().front().motion.position;
  ASSERT_GT(distance(seen, kEye), 1);
  EXPECT_EQ(order(ann, kLatestShot, OrderKind::kDetonate), std::nullopt);
  room.run_for(20s);
  EXPECT_TRUE(is_near(all_of(ruled, kDetonate).at(0).motion.position, seen, 1e-6));
  EXPECT_TRUE(is_near(all_of(shown_to(ann), kDetonate).at(0).motion.position, seen, 1e-6));
  expect_true_endings(simulating);
  EXPECT_EQ(ann.client.prediction_counts().shots_settled, 1);
  EXPECT_EQ(ann.client.prediction_counts().checksum_mismatches, 0);
}

TEST_F(Ordnance, AnOrderToARefusedLatestShotLeavesTheOneBeforeIt) {
  EXPECT_EQ(order(ann, kLatestShot, OrderKind::kDetonate), Refusal::kBadShot);
  fire(ann, "c4", {-1, 0.5, 0});
  room.run_for(3s);
  // The server keeps this waiting for poses that would vouch for it.
  const auto request = ann.client.fire(launch_of("c4", {1, 0, 0}, {9, 1.6, 0}), room.now());
  EXPECT_EQ(order(ann, kLatestShot, OrderKind::kDetonate), Refusal::kBadShot);
  EXPECT_EQ(answer_to(ann, request).refusal, Refusal::kBadEye);
  EXPECT_EQ(order(ann, kLatestShot, OrderKind::kDetonate), Refusal::kBadShot);
  EXPECT_TRUE(all_of(ruled, kDetonate).empty());
  EXPECT_EQ(ann.client.projectiles().size(), 1);
}

TEST_F(Ordnance, AThinPlayersOrderFindsItsShotWhereItSawThat) {
  const ShotId shot = fire(thin, "cluster", {1, 1, 0});
  room.run_for(1s);
  const Vec3 seen = thin.client.projectiles().front().motion.position;
  EXPECT_EQ(order(thin, shot, OrderKind::kDetonate), std::nullopt);
  EXPECT_TRUE(is_near(all_of(ruled, kDetonate).at(0).motion.position, seen, 0.01));
}

TEST_F(Ordnance, OnlyItsLivingShooterOrAHostOrdersAShotAndOnlyAsItsWeaponAllows) {
  const ShotId charge = fire(ann, "c4", {-1, 0.5, 0});
  room.run_for(2s);
  const ShotId grenade = fire(ann, "grenade", {1, 1, 0});
  EXPECT_EQ(order(thin, charge, OrderKind::kDetonate), Refusal::kBadShot);
  EXPECT_EQ(order(ann, ShotId{99}, OrderKind::kDetonate), Refusal::kBadShot);
  EXPECT_EQ(order(ann, grenade, OrderKind::kDetonate), Refusal::kBadOrder);
  EXPECT_EQ(order(ann, charge, OrderKind::kSteer), Refusal::kBadOrder);
  EXPECT_EQ(room.order(OrderShot{{}, charge, OrderKind::kSteer}), Refusal::kBadOrder);
  EXPECT_EQ(room.order(OrderShot{{}, grenade, OrderKind::kCancel, room.room_time() + 5s}),
            Refusal::kBadTime);
  EXPECT_EQ(room.order(OrderShot{{}, grenade, OrderKind::kCancel}), std::nullopt);
  EXPECT_EQ(room.order(SetState{{}, id_of(ann), TargetState::kDead}), std::nullopt);
  room.run_for(500ms);
  EXPECT_EQ(order(ann, charge, OrderKind::kDetonate), Refusal::kDead);
  EXPECT_EQ(room.order(OrderShot{{}, charge, OrderKind::kDetonate}), std::nullopt);
  room.run_for(1s);
  EXPECT_EQ(room.order(OrderShot{{}, charge, OrderKind::kDetonate}), Refusal::kBadShot);
  EXPECT_EQ(only(ruled, kExpire).tag.shot, grenade);
  EXPECT_EQ(only(ruled, kDetonate).tag.shot, charge);
  EXPECT_EQ(ann.client.absent_objects(), std::set{ObjectId{3}});
  for (const Puppet* player : {&ann, &simulating})
    EXPECT_EQ(player->client.prediction_counts().checksum_mismatches, 0);
}

TEST_F(Ordnance, AFloodOfOrdersIsRefused) {
  const ShotId shot = fire(ann, "missile", {1, 1, 0});
  for (int count = 0; count < 400; ++count)
    ASSERT_TRUE(ann.client.order(shot, OrderKind::kSteer, {900, 900, 0}, room.now()));
  room.run_for(1s);
  const std::vector<Verdict> verdicts = ann.all<Verdict>();
  EXPECT_EQ(verdicts.size(), 401);
  EXPECT_GT(std::ranges::count(verdicts, Refusal::kTooSoon, &Verdict::refusal), 100);
}

TEST_F(Ordnance, ASteeredMissileIsShownTurningAndItsRecordingReplays) {
  const ScratchFolder folder;
  std::filesystem::path path;
  Identity pilot{"pilot", "recorded"};
  {
    Recorder recorder(folder.path_of("recordings"), [&](const auto& file, auto) { path = file; });
    room.server().on_room_opened([&](const std::string& name, RoomRunner& runner) {
      runner.room().add_observer(recorder.record(room.shared_game(), name, 0));
    });
    for (Puppet* player : {&ann, &room.join(pilot, &room.game())}) {
      room.run_for(500ms);
      const ShotId shot = fire(*player, "missile", {1, 0.3, 0});
      EXPECT_EQ(order(*player, shot, OrderKind::kSteer, {300, 0, 100}), std::nullopt);
      room.run_for(5s);
    }
    EXPECT_TRUE(is_near(only(ruled, kDetonate).motion.position, {300, 0, 100}, 1));
    // It comes down at a shallow angle, and clients fly it unguided between its states.
    for (const Puppet* player : {&ann, &simulating}) {
      EXPECT_TRUE(is_near(only(shown_to(*player), kDetonate).motion.position, {300, 0, 100}, 5));
      EXPECT_EQ(player->client.prediction_counts().shots_settled, 1);
    }
    EXPECT_TRUE(mentions(explained(ShotId{1}), "To steer to 300.00, 0.00, 100.00"));
    room.shut_down();
  }
  Replayer replayer(path);
  ShotHistory replayed;
  while (replayer.step(&replayed)) {
  }
  EXPECT_TRUE(replayer.result().is_faithful());
  EXPECT_EQ(replayed.facts(ShotId{1}).value().orders.size(), 1);
  EXPECT_EQ(replayer.game().rules.weapons[7].user, room.game().rules.weapons[7].user);
}

TEST_F(Ordnance, ALockMustBeWithinItsWeaponsCone) {
  place_guard({100, 1.6, 20});
  const auto verdict_on = [&](const Vec3& direction) {
    Launch launch = launch_of("missile", direction);
    launch.lock = kGuard;
    const Verdict verdict = answer_to(ann, ann.client.fire(launch, room.now()));
    room.run_for(6s);
    return verdict.refusal;
  };
  EXPECT_EQ(verdict_on({100, 0, 1}), Refusal::kBadLock);
  EXPECT_EQ(verdict_on({100, 0, 3}), std::nullopt);
}

TEST_F(Ordnance, AStickyGrenadeIsShownOnItsWalkingVictimByEveryClient) {
  place_guard({3, 1.6, 0});
  const ShotId shot = fire(ann, "sticky", {1, -0.05, 0});
  room.run_for(300ms);
  walk_guard({3, 1.6, 0});
  room.run_for(2s);
  for (Puppet* player : {&ann, &simulating, &thin}) {
    const Vec3 eye = seen_by(player->client, kGuard).value().eye;
    EXPECT_GT(eye.z, 3);
    ASSERT_EQ(player->client.projectiles().size(), 1);
    EXPECT_TRUE(is_near(player->client.projectiles()[0].motion.position, eye, 0.5));
  }
  room.run_for(2s);
  EXPECT_GT(only(ruled, kDetonate).motion.position.z, 5);
  // Ann has it go off where she sees the guard, which is a little behind.
  EXPECT_TRUE(is_near(only(shown_to(ann), kDetonate).motion.position,
                      only(ruled, kDetonate).motion.position, 0.5));
  expect_true_endings(simulating);
  EXPECT_TRUE(mentions(explained(shot), "Stuck to"));
}

TEST_F(Ordnance, AProximityFuseIsForeseenByItsShooterAndToldToOthers) {
  place_guard({300, 1.6, 13});
  const ShotId shot = fire(ann, "flak", {300, 1, 10});
  room.run_for(2s);
  EXPECT_NEAR(only(ruled, kBlast).damage.distance, 4, 1e-4);
  expect_true_endings(ann);
  expect_true_endings(simulating);
  EXPECT_TRUE(mentions(explained(shot), "Blasted"));
}

TEST_F(Ordnance, AnInstantShotIsShownInOrderAndItsNearMissReachesWhomItPassed) {
  place_guard({20, 1.9, 0});
  EXPECT_EQ(room.order(PlaceTarget{{}, {id_of(thin), {10, 1.6, 1.5}}}), std::nullopt);
  room.run_for(500ms);
  const ShotId shot = fire(ann, "railgun", {1, 0, 0});
  room.run_for(1s);
  EXPECT_EQ(only(thin.events(), kNearMiss), only(ruled, kNearMiss));
  EXPECT_EQ(only(ann.events(), kHit), only(ruled, kHit));
  EXPECT_NEAR(only(room.host.events(), kHit).damage.distance, 19.8, 0.2);
  EXPECT_EQ(story_of(shown_to(simulating)), "launch enter exit expire");
  expect_true_endings(ann);
  expect_true_endings(simulating);
  EXPECT_TRUE(mentions(explained(shot), "Missed"));
}

TEST_F(Ordnance, ClientsAndHostsAreGivenEachWeaponsUserData) {
  for (const RoomClient* client :
       std::array<const RoomClient*, 2>{&thin.client, &room.host.client}) {
    EXPECT_EQ(client->weapons().at(7).user, room.game().rules.weapons[7].user);
    EXPECT_EQ(client->weapons().at(7).user.size(), 3012);
    EXPECT_EQ(client->weapons().at(0).user, "");
  }
}

class OrdnanceInFog : public Ordnance {
 protected:
  OrdnanceInFog() : Ordnance({.has_fog_of_war = true}) {}
};

TEST_F(OrdnanceInFog, NeitherANearMissNorAStuckChargeGivesAwayAHiddenEnemy) {
  EXPECT_EQ(room.order(PlaceTarget{{}, {id_of(thin), {-1, 1.6, -4}}}), std::nullopt);
  place_guard({-6, 1.6, -4});
  room.run_for(2s);
  fire(thin, "railgun", {-1, 0, 0});
  room.run_for(2s);
  EXPECT_EQ(only(ruled, kNearMiss).damage.target, kGuard);
  EXPECT_TRUE(all_of(thin.events(), kNearMiss).empty());

  place_guard({0.5, 1.6, -4});
  fire(thin, "c4", {1, 0, 0});
  room.run_for(1s);
  ASSERT_EQ(only(ruled, kRest).contact.value().collider.target, kGuard);
  EXPECT_EQ(thin.client.projectiles().size(), 1);
  place_guard({-15, 1.6, -4});
  room.run_for(3s);
  EXPECT_TRUE(thin.client.projectiles().empty());
}

}  // namespace
}  // namespace truearc::ordnance_test
