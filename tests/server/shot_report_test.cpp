// Shots of recorded matches, explained and exported as scenarios.

#include <nlohmann/json.hpp>

#include "server/inspect/report_output.hpp"
#include "server/inspect/resample.hpp"
#include "sim/load/scenario_file.hpp"
#include "tests/support/process.hpp"
#include "tests/support/recorded.hpp"
#include "tests/support/wall_game.hpp"

namespace truearc::shot_report_test {
namespace {

constexpr TargetId kTank = kFirstHostTarget;
constexpr TargetId kRider{raw(kFirstHostTarget) + 1};
constexpr TargetId kRunner{raw(kFirstHostTarget) + 2};
constexpr BodyId kTankBody{1};
constexpr BodyId kRunnerBody{2};
constexpr BodyId kCrateBody{3};
constexpr Seat kTurretSeat{kTank, BoneId{0}};
constexpr ObjectId kDoor{0};
constexpr Vec3 kHinge{8, 0, 4};

/// A body whose arm swings in two clips, each a second long.
Body runner(MaterialId flesh) {
  const auto swing = [](const char* name, const Vec3& turn) {
    const Quaternion out = turned(kNoRotation, turn);
    return Clip{name,
                {{BoneId{0},
                  Curve::Property::kRotation,
                  {},
                  {0, 0.41, 1},
                  {kNoRotation, out, kNoRotation}}},
                1};
  };
  return {.parts = {{"trunk", {{0, 0.3, 0}, {0, 1.5, 0}, 0.2}, flesh},
                    {"arm", {{0, 1.5, 0}, {0, 1.5, 1.2}, 0.3}, flesh, BoneId{0}}},
          .name = "runner",
          .skeleton = std::make_shared<Skeleton>(
              std::vector<Bone>{{"arm", kBodyFrame, {{0, 1.5, 0}}}}, std::vector<Joint>{},
              std::vector{swing("run", {1.2, 0, 0}), swing("wave", {0, 1.2, 0})})};
}

/// A yard with a door, a tank that has a mesh and a turret, and a weapon for each kind of rewind.
Game depot(const ScratchFolder& folder) {
  std::ignore = folder.write(
      "door.obj", "o door\nusemtl sheet\nv 8 0 4\nv 8 0 7\nv 8 3 7\nv 8 3 4\nf 1 2 3 4\n");
  std::ignore = folder.write(
      "wedge.obj",
      "o wedge\nv -1 0 -2\nv 1 0 -2\nv 0 0 -4\nv 0 1 -2\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n");
  Game game = parse_game(R"(
    [world]
    mesh = "door.obj"
    movable = ["door"]
    spawns = [[0, 1.5, 0]]
    box = [{ name = "floor", min = [-90, -1, -90], max = [90, 0, 90], material = "steel" }]
    [material]
    steel = { density = 7800, strength = 1e10 }
    sheet = { density = 500, strength = 1e7, thickness = 0.04 }
    flesh.preset = "flesh"
    [weapon]
    rifle = { preset = "762", lifetime = 0.2, rate = 3000 }
    late = { preset = "762", lifetime = 0.2, rate = 3000, rewind = "catch_up" }
    dart = { mass = 0.1, diameter = 0.02, muzzle_speed = 90, lifetime = 0.5, rate = 3000, gravity_scale = 0, rewind = "catch_up" }
    grenade = { preset = "grenade", fuse = 1.5, rate = 3000, rewind = "timeline" }
    [body.tank]
    obstacle = true
    model = "wedge.obj"
    bone = [{ name = "turret", position = [0, 1, 0], axis = [0, 1, 0] }]
    part = [
      { name = "hull", min = [-1, 0, -2], max = [1, 1, 2], material = "steel" },
      { name = "plough", mesh = "wedge", material = "steel" },
      { name = "turret", bone = "turret", min = [-0.8, 0, -1], max = [0.8, 0.6, 1], material = "steel" },
      { name = "gun", bone = "turret", from = [0, 0.3, -1], to = [0, 0.3, -3], radius = 0.1, material = "steel" },
    ])",
                         folder.path_of("depot.toml"))
                  .game;
  const MaterialId flesh = id_at<MaterialId>(find_named(game.world.materials(), "flesh").value());
  game.other_bodies.push_back(runner(flesh));
  game.other_bodies.push_back(
      {.parts = {{"crate", Box{{{-0.5, 0, -0.5}, {0.5, 2, 0.5}}}, flesh}}, .name = "crate"});
  return game;
}

MoveObjects swing_door(Instant time, double degrees) {
  const Quaternion rotation = turned(kNoRotation, {0, math::radians(degrees), 0});
  return {{}, time, {{kDoor, {.rotation = rotation, .pivot = kHinge}}}};
}

/// Where the tank and the runner are at a time. The turret turns on through every wrap of its
/// angle.
std::array<TargetMove, 2> depot_moves(double time) {
  const Posture turret{.animation = {.joints = {static_cast<float>(200 * time)}},
                       .pitch = 5 * std::sin(time),
                       .roll = 4};
  const double blend = std::clamp(4 * std::sin(time) - 1, 0.0, 1.0);
  return {
      {{kTank, {14, 0.3, 2 * std::sin(time)}, 20 * time, turret},
       {kRunner, {9, 0, std::cos(2 * time) - 5}, 30, {{ClipId{0}, time, ClipId{1}, time, blend}}}}};
}

/// The entry of a report's `targets` that is about one target.
nlohmann::json entry_for(const nlohmann::json& report, TargetId id) {
  for (const nlohmann::json& entry : report.at("targets")) {
    if (entry.at("target") == raw(id)) return entry;
  }
  return {};
}

Vec3 point_of(const nlohmann::json& json) { return {json.at(0), json.at(1), json.at(2)}; }

class Explained : public Recorded {
 protected:
  /// A player fires each weapon in turn at a tank, its rider, a runner and a door, all on the move.
  /// `meddle` is called every half second with the host, and the number of that call.
  void record_the_depot(const std::function<void(HostClient&, int)>& meddle) {
    record(depot(folder), {.latency = 45ms, .jitter = 10ms}, [&](VirtualGame& game) {
      HostClient& host = game.join_as_host().client;
      Client& ann = game.join({"ann", "default"}).client;
      host.command(PlaceTarget{{}, depot_moves(0)[0], kNoTeam, kTankBody});
      host.command(PlaceTarget{{}, depot_moves(0)[1], kNoTeam, kRunnerBody});
      host.command(PlaceTarget{{}, {kRider, {0, 2.2, 0.5}}, kNoTeam, kPlayerBody, kTurretSeat});
      Random random(5);
      for (int step = 0; step < 600; ++step, game.run_for(25ms)) {
        const Instant ahead = game.now() + 200ms;
        const double time = to_seconds(ahead);
        host.move(ahead, depot_moves(time), game.now());
        host.command(swing_door(ahead, 50 * std::sin(3 * time)));
        if (step % 20 == 19) meddle(host, step / 20);
        if (step < 20 || step % 2 == 1) continue;
        const std::array<Vec3, 4> marks{{{14, 1, 0}, {14, 2.8, 0}, {9, 1.4, -4.5}, {8, 1.5, 5.5}}};
        const Vec3 stray{0, random.between(-0.5, 0.5), random.between(-1.5, 1.5)};
        ann.fire({id_at<WeaponId>(step / 8 % 4), kSpawn, marks.at(step / 2 % 4) + stray - kSpawn},
                 game.now());
      }
      game.run_for(2s);
    });
  }

  struct Restaged {
    std::uint64_t reproduced = 0;
    std::map<std::string, int> touches;  ///< By the name of the part or object.
  };

  /// Replays the recording, and plays each shot's exported scenario at the game's own tick rate.
  Restaged restage_each_shot() {
    ShotHistory history;
    Replayer replayer(path);
    while (replayer.step(&history)) {
    }
    EXPECT_TRUE(replayer.result().is_faithful() && replayer.result().is_whole);
    EXPECT_EQ(replayer.result().shots, shots);
    const Game game = depot(folder);
    Restaged restaged;
    for (std::uint32_t shot = 1; shot <= shots; ++shot) {
      const ShotReport story = explain(replayer.game(), history.facts(ShotId{shot}).value());
      const Scenario exported =
          parse_scenario(scenario_json(replayer.game(), story.scenario), "export", game);
      const bool is_same = is_same_flight(events_by_shot(game, exported, 60).at(0), story.events);
      EXPECT_EQ(is_same, story.is_reproduced) << shot;
      restaged.reproduced += is_same ? 1 : 0;
      // Rounding decides where a grenade goes that a body has flung away.
      const bool was_flung = std::ranges::any_of(story.events, [&](const Event& event) {
        return length(event.motion.velocity) > 2 * length(story.events.front().motion.velocity);
      });
      EXPECT_TRUE(is_same || was_flung || !story.other_bodies.empty()) << shot;
      const auto json = nlohmann::json::parse(report_json(replayer.game(), story, ""));
      for (const auto& event : json.at("events"))
        ++restaged.touches[event.value("part", event.value("object", ""))];
    }
    fmt::print("{} shots, {} reproduced\n", shots, restaged.reproduced);
    return restaged;
  }
};

TEST_F(Explained, AMatchReplaysTickForTickAndEachShotCanBeRestaged) {
  record_a_brawl(12s);
  ShotHistory history;
  const ReplayResult result = replay(path, &history);
  EXPECT_TRUE(result.is_faithful() && result.is_whole);
  ASSERT_EQ(result.shots, shots);

  const Game game = load_built_in_range().game;
  std::uint64_t hits = 0;
  std::uint64_t reproduced = 0;
  for (std::uint32_t shot = 1; shot <= shots; ++shot) {
    const ShotReport story = explain(game, history.facts(ShotId{shot}).value());
    const Scenario exported = parse_scenario(scenario_json(game, story.scenario), "export", game);
    EXPECT_EQ(is_same_flight(events_by_shot(game, exported, 60).at(0), story.events),
              story.is_reproduced)
        << shot;
    hits += all_of(story.events, EventKind::kHit).size();
    reproduced += story.is_reproduced ? 1 : 0;
  }
  fmt::print("{} shots, {} hits, {} reproduced\n", shots, hits, reproduced);
  EXPECT_GT(hits, 10);
  EXPECT_GE(reproduced, shots * 98 / 100);
}

TEST_F(Explained, BonesARiderAndADoorReplayTickForTickAndEachShotCanBeRestaged) {
  record_the_depot([](HostClient&, int) {});
  Restaged restaged = restage_each_shot();
  ASSERT_GT(shots, 250);
  EXPECT_EQ(restaged.reproduced, shots);
  for (const char* name : {"hull", "plough", "turret", "chest", "arm", "door"})
    EXPECT_GT(restaged.touches[name], 3) << name;
}

TEST_F(Explained, ShotsAreRestagedWhileBodiesChangeAndVehiclesComeAndGo) {
  record_the_depot([](HostClient& host, int round) {
    host.command(
        PlaceTarget{{}, {kRunner, {9, 0, -5}}, kNoTeam, round % 4 == 0 ? kCrateBody : kRunnerBody});
    if (round % 5 == 1) host.command(RemoveTarget{{}, kTank});
    if (round % 5 != 2 && round % 5 != 4) return;
    host.command(PlaceTarget{{}, {kTank, {14, 0.3, 0}}, kNoTeam, kTankBody});
    host.command(PlaceTarget{{}, {kRider, {0, 2.2, 0.5}}, kNoTeam, kPlayerBody, kTurretSeat});
  });
  Restaged restaged = restage_each_shot();
  ASSERT_GT(shots, 250);
  // A scenario cannot hold a shot that met one target in two bodies.
  EXPECT_GE(restaged.reproduced, shots * 97 / 100);
  for (const char* name : {"hull", "turret", "arm", "crate"})
    EXPECT_GT(restaged.touches[name], 3) << name;
}

TEST_F(Explained, AReportGivesThePosesThatWereRuled) {
  record(depot(folder), {.latency = 50ms}, [](VirtualGame& game) {
    HostClient& host = game.join_as_host().client;
    Client& ann = game.join({"ann", "default"}).client;
    const Posture turned_left{{.joints = {90}}};
    const Posture running{{ClipId{0}, 0.25, ClipId{1}, 0.5, 0.25}};
    host.command(PlaceTarget{{}, {kTank, {14, 0, 4}, 0, turned_left}, kNoTeam, kTankBody});
    host.command(PlaceTarget{{}, {kRider, {0, 1, -6}}, kNoTeam, kPlayerBody, kTurretSeat});
    host.command(PlaceTarget{{}, {kRunner, {5, 0, 0}, 0, running}, kNoTeam, kRunnerBody});
    host.command(swing_door(game.now(), 45));
    game.run_for(1s);
    // The door has swung on by the time that the shot arrives, but not on the shooter's screen.
    host.command(swing_door(game.now() + 100ms, 90));
    game.run_for(100ms);
    ann.fire({game.game().rules.find_weapon("rifle").value(), kSpawn, {1, 0, 0}}, game.now());
    game.run_for(1s);
  });
  const auto report =
      nlohmann::json::parse(run({"truearc", "replay", path, "--shot=1", "--json"}).out);
  EXPECT_EQ(report.at("reproduced"), true);
  EXPECT_EQ(entry_for(report, kRunner).at("pose"), nlohmann::json::parse(R"({"body": "runner",
      "position": [5, 0, 0], "rotation": [0, 0, 0, 1], "clip": "run", "phase": 0.25,
      "to_clip": "wave", "to_phase": 0.5, "blend": 0.25})"));

  const nlohmann::json tank = entry_for(report, kTank);
  EXPECT_EQ(tank.at("pose").at("joints").at("turret"), 90);
  EXPECT_TRUE(is_near(point_of(tank.at("capsules").at(0).at("to")), {11, 1.3, 4}, 1e-6));
  EXPECT_EQ(tank.at("boxes").size(), 2);
  EXPECT_EQ(tank.at("meshes").at(0).at("part"), "plough");
  // The plough's tip is at (14, 0, 0), and its ridge rises toward (14, 1, 2). Its box is nearer.
  EXPECT_EQ(tank.at("part"), "plough");
  EXPECT_NEAR(tank.at("distance").get<double>(), 1.5 * 2 / std::sqrt(5), 0.02);

  const nlohmann::json rider = entry_for(report, kRider);
  EXPECT_EQ(rider.at("pose").at("vehicle"), raw(kTank));
  EXPECT_TRUE(is_near(point_of(rider.at("pose").at("position")), {8, 2, 4}, 1e-2));
  EXPECT_NEAR(rider.at("distance").get<double>(), 4 - 0.28, 0.02);

  const std::string text = run({"truearc", "replay", path, "--shot=1"}).out;
  EXPECT_TRUE(
      mentions(text, "body runner, clip run at 0.250 s, blended 25% to clip wave at 0.500 s"));
  EXPECT_TRUE(mentions(text, "body tank, turret at 90.0 degrees"));
  EXPECT_TRUE(mentions(text, "body player, riding target 2147483648"));
  EXPECT_TRUE(mentions(text, "door: moved 0.00 m and turned 45.0 degrees"));
  EXPECT_EQ(point_of(report.at("movers").at(0).at("pivot")), kHinge);

  // The viewer's history may begin long after the door's last move.
  Replayer replayer(path);
  ShotHistory history;
  const std::int64_t unwatched = report.at("tick").get<std::int64_t>() - 20;
  while (replayer.step(replayer.result().ticks < unwatched ? nullptr : &history)) {
  }
  const ShotReport watched = explain(replayer.game(), history.facts(ShotId{1}).value());
  EXPECT_TRUE(mentions(report_text(replayer.game(), watched), "turned 45.0 degrees"));
}

TEST_F(Explained, APartIsNamedAfterTheBodyThatItsTargetHadAtTheTime) {
  Game rules = depot(folder);
  const WeaponId dart = rules.rules.find_weapon("dart").value();
  rules.rules.weapons[raw(dart)].pellets = 40;
  rules.rules.weapons[raw(dart)].spread = 1;
  record(rules, {}, [dart](VirtualGame& game) {
    HostClient& host = game.join_as_host().client;
    Client& ann = game.join({"ann", "default"}).client;
    host.command(PlaceTarget{{}, {kRunner, {4, 0, 0.5}}, kNoTeam, kCrateBody});
    game.run_for(1s);
    ann.fire({dart, kSpawn, {1, 0, 0}}, game.now());
    game.run_for(100ms);
    host.command(PlaceTarget{{}, {kRunner, {35, 0, 0}}, kNoTeam, kTankBody});
    game.run_for(1s);
  });
  const Finished told = run({"truearc", "replay", path, "--shot=1"});
  EXPECT_EQ(told.status, 0) << told.err;
  EXPECT_TRUE(mentions(told.out, "Hit target 2147483650's crate"));
  EXPECT_TRUE(mentions(told.out, "Hit target 2147483650's turret"));
  EXPECT_TRUE(mentions(told.out, "Restaged, it flies otherwise"));
}

TEST(ShotReport, AKeyframeBetweenTwoOthersLeavesEachBoneOnItsWay) {
  const Body body = runner(kNoMaterial);
  const Keyframe from{.time = 0s, .animation = {ClipId{0}, 0.3}};
  const Keyframe to{.time = 1s, .animation = {ClipId{0}, 0.6}};
  SkeletonInterval bones(*body.skeleton);
  bones.set(from.animation, to.animation, false);
  const Vec3 hand{0, 1.5, 1.2};
  EXPECT_TRUE(
      is_near(part_frames(body, keyframe_between(body, from, to, 400ms).animation)[1].point(hand),
              bones.frame_of(BoneId{0}, 0.4).point(hand), 1e-9));
  // In words, a phase goes the short way round the clip's end.
  EXPECT_NEAR(animation_between(body, {ClipId{0}, 0.9}, {ClipId{0}, 0.1}, 0.75).phase, 0.05, 1e-9);
}

TEST(ShotReport, AWrappedJointGoesOnTheShortWayRound) {
  const ScratchFolder folder;
  const Keyframe earlier{.animation = {.joints = {170}}};
  Keyframe next{.has_wrapped_joints = true, .animation = {.joints = {-170}}};
  unwrap_joints(depot(folder).body(kTankBody), &earlier, next);
  EXPECT_EQ(next, (Keyframe{.animation = {.joints = {190}}}));
}

TEST_F(Explained, AStoryTellsTheRewindTheLayersAndTheMiss) {
  ServerGame rules = wall_game();
  rules.player = {{{"ball", {{}, {}, 0.25}}}};
  record(rules, {.latency = 50ms}, [](VirtualGame& game) {
    HostClient& host = game.join_as_host().client;
    Puppet& ann = game.join({"ann\x1b[2J", "default"});
    host.command(PlaceTarget{{}, {kFirstHostTarget, {50, 1.5, 1}}});
    game.run_for(1s);
    ann.client.fire({{}, {-9, 0, 0}, {1, 0, 0}}, game.now());
    game.run_for(1s);
    ann.client.fire(kDownrange, game.now());
    game.run_for(1s);
  });
  const std::string scenario = folder.path_of("shot.json");
  const Finished told =
      run({"truearc", "replay", path, "--shot=1", "--json", "--export", scenario});
  ASSERT_EQ(told.status, 0) << told.err;
  EXPECT_EQ(told.err, "");
  const auto story = nlohmann::json::parse(told.out);
  EXPECT_NEAR(story.at("rewind").at("catch_up").get<double>(), 0.05, 0.02);
  EXPECT_NEAR(story.at("rewind").at("lag").get<double>(), 0.08, 0.03);
  EXPECT_NEAR(story.at("layers").at(0).at("depth").get<double>(), 0.02, 1e-9);
  EXPECT_NEAR(story.at("layers").at(0).at("speed_in").get<double>(), 800, 1e-9);
  EXPECT_EQ(story.at("layers").at(0).at("speed_out"),
            story.at("events").at(2).at("velocity").at(0));
  EXPECT_NEAR(story.at("targets").at(0).at("distance").get<double>(), 0.75, 1e-6);
  EXPECT_EQ(story_of(events_by_shot(rules, load_scenario(scenario, rules), 60).at(0)),
            "launch enter exit stop:blocked");

  const std::string text = run({"truearc", "replay", path, "--shot=1"}).out;
  EXPECT_TRUE(mentions(text, "Missed target 2147483648's ball by 0.750 m"));
  EXPECT_FALSE(mentions(text, "\x1b"));
  EXPECT_TRUE(mentions(run({"truearc", "replay", path, "--list"}).out, "refused: bad_eye"));
  EXPECT_TRUE(mentions(run({"truearc", "replay", path, "--shot=2"}).err, "no such shot"));
  EXPECT_TRUE(
      mentions(run({"truearc", "replay", path, "--shot=1", "--export", scenario}).err, "exists"));
  EXPECT_TRUE(
      mentions(run({"truearc", "replay", scenario}).err, "does not begin as a TrueArc recording"));
}

TEST(ShotReport, ALayerOfAMediumRunsFromALaunchInIt) {
  FiringRange range;
  range.add_slab(-1, 2, range.add({.density = 5, .strength = 1000, .blocks = kBulletLayer}));
  const ShotReport story = explain(range.game(), Scenario{{{.launch = FiringRange::along_x()}}});
  ASSERT_EQ(story.layers.size(), 1);
  EXPECT_NEAR(story.layers[0].depth, 2, 1e-9);
  EXPECT_NEAR(story.layers[0].speed_in, 800, 1e-9);
}

}  // namespace
}  // namespace truearc::shot_report_test
