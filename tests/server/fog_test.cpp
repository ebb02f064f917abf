#include "sim/load/game_file.hpp"
#include "tests/support/hosted_game.hpp"
#include "tests/support/sight_audit.hpp"

namespace truearc::fog_test {
namespace {

// A hall with a wall across it at x = 0, which ends at z = 20. Its upper storey ends at x = -30.
constexpr std::string_view kHall = R"(
[world]
spawns = [[-5, 1.6, -15]]
movable = ["door"]
box = [
  { name = "floor", min = [-50, -1, -40], max = [50, 0, 40], material = "concrete" },
  { name = "roof", min = [-30, 4, -40], max = [50, 4.3, 40], material = "concrete" },
  { name = "door", min = [0, 0, -30], max = [0.2, 4, -28], material = "concrete" },
  { name = "panel", min = [0, 0, -36], max = [0.02, 4, -34], material = "panel" },
  { name = "boards", min = [0, 0, -16], max = [0.02, 4, -14], material = "pine" },
  { name = "wall", min = [0, 0, -40], max = [0.2, 4, -36], material = "concrete" },
  { name = "wall", min = [0, 0, -34], max = [0.2, 4, -30], material = "concrete" },
  { name = "wall", min = [0, 0, -28], max = [0.2, 4, -16], material = "concrete" },
  { name = "wall", min = [0, 0, -14], max = [0.2, 4, 20], material = "concrete" },
]
[material]
concrete.preset = "concrete"
pine.preset = "pine"
panel = { preset = "pine", breaks_at = 100 }
[weapon]
rifle = { preset = "762", lifetime = 1 }
rocket = { preset = "rocket", homing = 60, blast_radius = 12 }
[body.cart]
part = [{ name = "bed", min = [-0.5, 0, -0.5], max = [0.5, 0.4, 0.5] }]
[body.tank]
obstacle = true
part = [{ name = "hull", min = [-1, 0, -1], max = [1, 1, 1] }]
)";
constexpr ObjectId kDoor{2};
constexpr WeaponId kRifle{0};
constexpr WeaponId kRocket{1};
constexpr BodyId kCart{1};
constexpr BodyId kTank{2};
constexpr Vec3 kWest{-5, 1.6, -15};
constexpr Vec3 kEast{5, 1.6, -15};
constexpr TargetId kGuard = kFirstHostTarget;
constexpr TargetId kVehicle{raw(kFirstHostTarget) + 1};
constexpr LinkFaults kPoorLink{.loss = 0.1, .latency = 100ms};

ServerGame hall(const ServerSettings& settings = {}) {
  return ServerGame(parse_game(kHall, "hall.toml").game, settings);
}

/// How often a client has been given a track for a target.
std::size_t introductions(const Puppet& viewer, TargetId target) {
  std::size_t count = 0;
  for (const PoseFrame& frame : viewer.all<PoseFrame>()) {
    count += std::ranges::count(frame.changes, target,
                                [](const TrackChange& change) { return change.track.target; });
  }
  return count;
}

bool has(const Puppet& viewer, TargetId target) {
  return seen_by(viewer.client, target).has_value();
}

class Fog : public testing::Test {
 protected:
  explicit Fog(const ServerSettings& settings = {}) : game(hall(settings)) {}

  void order(const HostCommand& command) {
    ASSERT_EQ(game.order(command), std::nullopt);
    game.run_for(100ms);
  }
  void place(TargetId target, const Vec3& eye, Team team = kNoTeam) {
    order(PlaceTarget{{}, {target, eye}, team});
  }
  void fire(Puppet& shooter, const Launch& launch) {
    ASSERT_TRUE(shooter.client.fire(launch, game.now()));
    game.run_for(1200ms);
  }

  HostedGame game;
  Puppet& ann = game.join({"ann"});
};

TEST_F(Fog, AnEnemyBehindConcreteIsNeverSentFromJoiningOrRespawningOn) {
  place(kGuard, {5, 1.6, -5});
  Puppet& late = game.join({"late"});
  order(SetState{{}, id_of(late), TargetState::kDead});
  game.run_for(100ms);
  ann.heard.clear();
  place(id_of(late), {5, 1.6, -8});
  EXPECT_EQ(introductions(late, kGuard), 1) << "only once it is on that side";
  order(SetState{{}, id_of(late), TargetState::kAlive});
  game.run_for(1s);
  EXPECT_EQ(introductions(ann, id_of(late)) + introductions(ann, kGuard), 0);
  EXPECT_FALSE(has(late, id_of(ann)));
  EXPECT_TRUE(has(late, id_of(late)));
  EXPECT_EQ(game.host.client.targets().size(), 3);
  EXPECT_GT(game.server().counters().enemy_poses_withheld, 60);
}

TEST_F(Fog, ATeleportOutOfSightDoesNotShowWhereTo) {
  place(kGuard, {-8, 1.6, -15});
  ASSERT_TRUE(has(ann, kGuard));
  ann.heard.clear();
  place(kGuard, kEast);
  EXPECT_FALSE(has(ann, kGuard));
  EXPECT_EQ(introductions(ann, kGuard), 0);
}

TEST_F(Fog, SlotNumbersDoNotCountHiddenEnemies) {
  for (std::uint32_t index = 0; index < 5; ++index)
    place(TargetId{raw(kGuard) + index}, index < 4 ? kEast : Vec3{-8, 1.6, -15});
  ASSERT_EQ(ann.client.targets().size(), 2);
  for (const PoseFrame& frame : ann.all<PoseFrame>()) {
    for (const TrackChange& change : frame.changes) EXPECT_LT(change.slot, 2);
  }
}

class NoFog : public Fog {
 protected:
  NoFog() : Fog({.has_fog_of_war = false}) {}
};

TEST_F(NoFog, EveryoneIsSent) {
  place(kGuard, kEast);
  EXPECT_TRUE(has(ann, kGuard));
}

TEST_F(Fog, TeammatesShareSightOnlyWithTheirDeadAndTheirSpectators) {
  order(EquipTarget{{}, id_of(ann), Team{1}});
  place(kGuard, kEast, Team{2});
  Puppet& everyone = game.join({.player = "all", .role = Role::kSpectator});
  Puppet& coach = game.join({.player = "coach", .team = 1, .role = Role::kSpectator});
  Puppet& scout = game.join({"scout", "default", 1});
  game.run_for(200ms);
  EXPECT_TRUE(has(everyone, kGuard));
  EXPECT_FALSE(has(coach, kGuard));

  place(id_of(scout), {8, 1.6, -15}, Team{1});
  EXPECT_TRUE(has(ann, id_of(scout)));
  EXPECT_TRUE(has(coach, kGuard));
  EXPECT_FALSE(has(ann, kGuard));
  order(SetState{{}, id_of(ann), TargetState::kDead});
  EXPECT_TRUE(has(ann, kGuard));

  // Neither a camera that flies through the wall nor a dead teammate's sight counts.
  order(SetState{{}, id_of(scout), TargetState::kDead});
  ann.client.move_to({3, 1.6, -15});
  coach.client.move_to({3, 1.6, -15});
  game.run_for(500ms);
  EXPECT_TRUE(has(scout, kGuard));
  EXPECT_FALSE(has(ann, kGuard));
  EXPECT_FALSE(has(coach, kGuard));
}

TEST_F(Fog, ObstaclesAreAlwaysSentAndARiderBringsItsVehicle) {
  order(PlaceTarget{{}, {kVehicle, {5, 0, -15}}, kNoTeam, kCart});
  order(PlaceTarget{{}, {kGuard, {0, 2, 0}}, kNoTeam, {}, {kVehicle}});
  EXPECT_EQ(ann.client.targets().size(), 1);
  // The rider is now on the roof's far side from its cart, where only it can be seen.
  place(id_of(ann), {5, 5.9, -10});
  game.run_for(300ms);
  EXPECT_EQ(ann.client.targets().size(), 1);
  order(PlaceTarget{{}, {kGuard, {0, 6, 0}}, kNoTeam, {}, {kVehicle}});
  EXPECT_TRUE(has(ann, kGuard));
  EXPECT_TRUE(has(ann, kVehicle));

  order(PlaceTarget{{}, {kGuard, {0, 2.7, 0}}, kNoTeam, {}, {kVehicle}});
  order(PlaceTarget{{}, {kVehicle, {5, 0, -15}}, kNoTeam, kTank});
  game.run_for(300ms);
  EXPECT_TRUE(has(ann, kVehicle));
}

TEST_F(Fog, WhatOpensOrBreaksHidesNothingFromThatKeyframeOn) {
  place(id_of(ann), {-5, 1.6, -29});
  place(kGuard, {5, 1.6, -29});
  int frames_exposed = 0;
  game.each_frame([&] {
    const auto movers = ann.client.movers();
    const bool is_open = !movers.empty() && movers[0].pose.offset != Vec3{};
    if (!is_open && ann.client.absent_objects().empty()) return;
    ++frames_exposed;
    EXPECT_TRUE(has(ann, kGuard));
  });
  const auto expect_hidden_and_then = [&](const auto& open) {
    game.run_for(1s);
    EXPECT_FALSE(has(ann, kGuard));
    frames_exposed = 0;
    open();
    game.run_for(1s);
    EXPECT_GT(frames_exposed, 300);
  };
  expect_hidden_and_then([&] { order(SwitchObject{{}, kDoor, false}); });
  order(SwitchObject{{}, kDoor, true});
  const auto slide_door = [&](double z) {
    order(MoveObjects{{}, game.room_time() + 300ms, {{kDoor, {.offset = {0, 0, z}}}}});
  };
  expect_hidden_and_then([&] { slide_door(2); });
  slide_door(0);
  game.run_for(400ms);
  place(id_of(ann), {-5, 1.6, -35});
  place(kGuard, {5, 1.6, -35});
  expect_hidden_and_then([&] { fire(ann, {kRifle, {-5, 1.6, -35}, normalized(Vec3{5, 1, 0})}); });
}

TEST_F(Fog, AShooterIsToldOfItsHitOnAHiddenEnemyAndBystandersAreNot) {
  place(id_of(ann), kWest + Vec3{2, 0, 0});
  place(kGuard, kEast + Vec3{0, 0.3, 0});
  Puppet& thin = game.join({"thin"});
  Puppet& simulating = game.join({"simulating"}, &game.game());
  Puppet& witness = game.join({"witness"});
  place(id_of(witness), kEast + Vec3{0, 0, 4});
  fire(ann, {kRifle, ann.client.eye(), {1, 0, 0}});
  const auto is_at_guard = [](const Event& event) {
    return event.damage.target == kGuard ||
           (event.contact && event.contact->collider.target == kGuard);
  };
  const auto sightings_at_guard = [&](const Puppet& bystander) {
    std::ptrdiff_t count = 0;
    for (const Snapshot& snapshot : bystander.all<Snapshot>())
      count += std::ranges::count_if(snapshot.sightings, [](const Event& sighting) {
        return distance(sighting.motion.position, kEast) < 0.5;
      });
    return count;
  };
  EXPECT_TRUE(std::ranges::any_of(ann.events(), is_at_guard));
  EXPECT_GT(sightings_at_guard(witness), 0);
  EXPECT_EQ(sightings_at_guard(thin), 0);
  int fixes = 0;
  for (const Bulletin& bulletin : simulating.all<Bulletin>()) {
    for (const BulletinRecord& record : bulletin.records) {
      const Event* fix = std::get_if<Event>(&record);
      fixes += fix != nullptr ? 1 : 0;
      EXPECT_FALSE(fix != nullptr && is_at_guard(*fix));
    }
  }
  EXPECT_GT(fixes, 0);
  EXPECT_EQ(simulating.client.prediction_counts().checksum_mismatches, 0);
  EXPECT_EQ(introductions(ann, kGuard), 0);
}

TEST_F(Fog, ABlastThatDoesNothingDoesNotFindAHiddenEnemy) {
  place(id_of(ann), {-20, 1.6, -5});
  place(kGuard, {3, 1.6, -5});
  fire(ann, {kRocket, ann.client.eye(), {1, 0, 0}});
  const auto is_blast = [](const Event& event) { return event.kind == EventKind::kBlast; };
  EXPECT_EQ(std::ranges::count_if(game.host.events(), is_blast), 1);
  EXPECT_EQ(std::ranges::count_if(ann.events(), is_blast), 0);
  EXPECT_EQ(ann.events().back().kind, EventKind::kDetonate);
}

TEST(FogLocks, ALockNeedsATargetThatHasBeenSent) {
  // Rockets fly through this game's walls, so that only fog of war stands in a lock's way.
  ServerGame open = hall();
  std::vector<Material> materials = open.world.materials();
  for (Material& material : materials) material.blocks = kPlayerLayer;
  open.world = World(open.world.mesh(), materials);
  for (const bool has_fog : {false, true}) {
    open.server.has_fog_of_war = has_fog;
    HostedGame game(open);
    Puppet& ann = game.join({"ann"});
    ASSERT_EQ(game.order(PlaceTarget{{}, {kGuard, kEast}}), std::nullopt);
    game.run_for(300ms);
    ASSERT_TRUE(ann.client.fire(
        {.weapon = kRocket, .from = kWest, .direction = {1, 0, 0}, .lock = kGuard}, game.now()));
    game.run_for(300ms);
    EXPECT_EQ(ann.all<Verdict>().back().refusal,
              has_fog ? std::optional(Refusal::kBadLock) : std::nullopt);
  }
}

/// Two players on a poor link. At every frame, neither may have the other in sight and unsent.
class FogOnAPoorLink : public testing::Test {
 protected:
  FogOnAPoorLink() { game.set_frame(8ms); }

  void start(const Vec3& runner_eye, const Vec3& watcher_eye) {
    order(PlaceTarget{{}, {id_of(runner), runner_eye}});
    order(PlaceTarget{{}, {id_of(watcher), watcher_eye}});
    game.run_for(2s);
    ASSERT_FALSE(has(runner, id_of(watcher)));
    game.each_frame([this] {
      audit.check(runner.client);
      audit.check(watcher.client);
    });
  }
  void order(const HostCommand& command) { ASSERT_TRUE(host.client.command(command)); }
  void run(const Vec3& velocity, Duration time) {
    for (Duration left = time; left > 0s; left -= 8ms) {
      runner.client.move_to(runner.client.eye() + velocity * 0.008);
      game.run_for(8ms);
    }
  }
  void expect_a_meeting_with_no_surprise() {
    SightAudit::Counts before = audit.counts;
    game.run_for(500ms);
    audit.check(runner.client, true);
    EXPECT_EQ(audit.counts.hidden, before.hidden) << "they should be in sight by now";
    EXPECT_GT(audit.counts.withheld, 0);
    EXPECT_EQ(audit.counts.withheld_in_sight, 0);
    EXPECT_EQ(runner.all<Correction>().back().is_teleport, true) << "the run should be legal";
  }

  VirtualGame game{hall(), kPoorLink};
  SightAudit audit{game};
  PuppetHost& host = game.join_as_host();
  Puppet& runner = game.join({"runner"});
  Puppet& watcher = game.join({"watcher"});
};

TEST_F(FogOnAPoorLink, NobodyPopsInOrOutForASprintFromAStandstillRoundACorner) {
  start({-1, 1.6, 9}, {10, 1.6, 0});
  for (int lap = 0; lap < 4; ++lap) {
    run({0, 0, 12}, 1400ms);
    run({0, 0, -12}, 1400ms);
    game.run_for(500ms);
  }
  run({0, 0, 12}, 1400ms);
  expect_a_meeting_with_no_surprise();
}

TEST_F(FogOnAPoorLink, NobodyPopsInForAPush) {
  start({-1, 1.6, 9}, {10, 1.6, 0});
  order(PushTarget{{}, id_of(runner), {0, 0, 40}, 1s});
  while (runner.all<Push>().empty()) game.run_for(8ms);
  run({0, 0, 52}, 400ms);
  expect_a_meeting_with_no_surprise();
}

TEST_F(FogOnAPoorLink, AnEnemyThatDartsOutOfSightIsKeptUntilTheViewHasSeenItGo) {
  order(EquipTarget{.target = id_of(watcher), .max_speed = 0.1});
  start({-1, 1.6, 0}, {10, 1.6, 0});
  order(EquipTarget{.target = id_of(runner), .max_speed = 150});
  game.run_for(1s);
  for (int lap = 0; lap < 3; ++lap) {
    run({0, 0, 150}, 200ms);
    expect_a_meeting_with_no_surprise();
    run({0, 0, -150}, 200ms);
    game.run_for(1s);
    EXPECT_FALSE(has(watcher, id_of(runner)));
  }
}

TEST_F(FogOnAPoorLink, NobodyPopsInForAFall) {
  start({-18, 25, -15}, {-8, 1.6, -15});
  run({-12, 0, 0}, 1100ms);
  run({0, -58, 0}, 400ms);
  expect_a_meeting_with_no_surprise();
}

TEST_F(FogOnAPoorLink, NobodyPopsInForATeleport) {
  start(kWest, kEast);
  order(PlaceTarget{{}, {id_of(runner), {10, 1.6, -15}}});
  game.run_for(1s);
  expect_a_meeting_with_no_surprise();
}

TEST(BodyBounds, ItHoldsEveryHitboxInAnyPose) {
  const Body body = humanoid(kNoMaterial);
  BodyBounds bounds(body);
  Random random(1);
  for (int round = 0; round < 100; ++round) {
    Animation animation;
    if (round % 3 > 0) animation.clip = id_at<ClipId>(round % 3 - 1);
    animation.joints[1] = static_cast<float>(random.between(-25, 25));
    const double tilt = round % 2 * 30;
    const Transform pose = Transform::from_parts(
        kWest, rotation_of(EulerAngles{random.between(-180, 180), tilt, -tilt}));
    bounds.animate(animation);
    const std::vector<Transform> frames = part_frames(body, animation);
    for (std::size_t index = 0; index < frames.size(); ++index) {
      const auto& [from, to, radius] = *body.parts[index].shape.capsule();
      for (const Vec3& end : {from, to})
        EXPECT_TRUE(bounds.at(pose).contains(pose.point(frames[index].point(end)), 1e-9 - radius));
    }
  }
}

TEST(FogWithBots, WalkersNeverSeeAnEnemyThatTheyHaveNotBeenSent) {
  ServerGame level = hall();
  level.spawns = {{-3, 1.6, 8}, {3, 1.6, 8}, {-3, 1.6, 17}, {3, 1.6, 14}, {6, 1.6, 0}};
  VirtualGame game(level, kPoorLink);
  game.set_frame(16ms);
  SightAudit audit(game);
  game.add_bots(8, 0);
  for (int frame = 0; frame < 600; ++frame) {
    game.run_for(16ms);
    for (const Bot& bot : game.bots()) audit.check(bot.client());
  }
  EXPECT_GT(audit.counts.withheld, 2000);
  EXPECT_EQ(audit.counts.withheld_in_sight, 0);
}

}  // namespace
}  // namespace truearc::fog_test
