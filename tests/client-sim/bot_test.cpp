#include "client-sim/bots/bot.hpp"

#include "protocol/messages/posture.hpp"
#include "sim/match/quantised_pose.hpp"
#include "sim/world/spawns.hpp"
#include "tests/support/firing_range.hpp"
#include "tests/support/testing.hpp"
#include "tests/support/virtual_game.hpp"

namespace truearc::bot_test {
namespace {

constexpr ObjectId kGate{5};
constexpr BodyId kTruck{1};
constexpr ClipId kCrouch{0};
constexpr ClipId kProne{1};
constexpr ClipId kRun{3};
constexpr LinkFaults kPoorLink{.loss = 0.05, .latency = 50ms, .jitter = 10ms};

/// A walled yard, 12 m square, with a movable gate that spans it at x = 2. The
/// default person has two moving clips besides its own.
ServerGame yard_with_gate() {
  FiringRange range;
  range.weapon.lifetime = 0.3;
  range.add_floor(range.armour);
  for (const double side : {-6.5, 6.0}) {
    range.mesh.add_box("wall", {{side, 0, -7}, {side + 0.5, 4, 7}}, range.armour);
    range.mesh.add_box("wall", {{-7, 0, side}, {7, 4, side + 0.5}}, range.armour);
  }
  range.mesh.add_box("gate", {{2, 0, -6}, {2.2, 3, 6}}, range.armour);
  range.mesh.movable = {{kGate, kGate}};
  ServerGame game(range.game());
  game.spawns = {{-2, kEyeHeight, -2}, {-2, kEyeHeight, 2}};

  const Skeleton& person = *game.player.skeleton;
  std::vector<Clip> clips = person.clips();
  clips.insert(clips.end(), {{"Run_Backward", {}, 0.5}, {"Run", {}, 0.75}});
  game.player.skeleton = std::make_shared<Skeleton>(person.bones(), person.joints(), clips);
  game.other_bodies = {{.parts = {{"hull", Box{{{-0.5, 0, -3}, {0.5, 3, 3}}}}},
                        .name = "truck",
                        .is_obstacle = true}};
  return game;
}

/// The yard with a host, and bots of any options.
class Yard {
 public:
  explicit Yard(ServerGame played = yard_with_gate()) : game(std::move(played), kPoorLink) {
    game.set_frame(8ms);
    game.each_frame([this] {
      for (Bot& bot : bots) bot.update(game.now(), is_fighting_);
    });
  }

  /// Options for bots that have the level.
  BotOptions walking(Kind kind = Kind::kThin) {
    return {.level = &sweeper_,
            .game = kind == Kind::kThin ? nullptr : &game.game(),
            .draws = false,
            .world = &game.game().world};
  }

  void add_bots(int count, BotOptions options) {
    for (int added = 0; added < count; ++added) {
      options.seed = bots.size() + 1;
      const Address address = game.add_peer([this, index = bots.size()](Bytes bytes) {
        bots[index].handle_datagram(VirtualGame::kServer, bytes, game.now());
      });
      bots.emplace_back(game.token_for(write_identity({"bot" + std::to_string(options.seed)})),
                        game.uplink_of(address), options, tally, game.now());
    }
  }

  /// Sends the gate on its way, to get there after `time`.
  void move_gate(const Vec3& offset, Duration time, double yaw = 0) {
    const ObjectPose pose{{}, offset, rotation_of(EulerAngles{yaw}), {2, 0, 0}};
    ASSERT_TRUE(host.client.command(MoveObjects{{}, room_time() + time, {{kGate, pose}}}));
  }

  void place_truck(const Vec3& origin) {
    ASSERT_TRUE(host.client.command(PlaceTarget{{}, {kFirstHostTarget, origin}, kNoTeam, kTruck}));
  }

  /// Calls `look` at each frame for a while, with each bot as the host is shown it.
  void watch_for(Duration time, const std::function<void(const SeenTarget&)>& look) {
    for (const Instant end = game.now() + time; game.now() < end; game.run_for(8ms)) {
      for (const SeenTarget& target : host.client.targets()) look(target);
    }
  }

  void expect_clean_finish() {
    is_fighting_ = false;
    game.run_for(3s);
    for (Bot& bot : bots) {
      EXPECT_TRUE(bot.is_done(game.now()));
      bot.finish(game.now());
    }
    EXPECT_GT(tally.shots_ended, 50);
    EXPECT_EQ(tally.shots_refused, 0);
    EXPECT_EQ(tally.corrections, 0);
    EXPECT_EQ(tally.events_lost, 0);
    EXPECT_EQ(tally.arc_mismatches, 0);
  }

  [[nodiscard]] Instant room_time() const {
    return host.client.clock().room_time(game.now()).value();
  }

  Tally tally;
  std::deque<Bot> bots;
  VirtualGame game;
  PuppetHost& host = game.join_as_host();

 private:
  BvhSweeper sweeper_{game.game().world};
  bool is_fighting_ = true;
};

TEST(Bots, DoNotCountAProximityFuseAsABrokenPromise) {
  ServerGame game = yard_with_gate();
  game.rules.weapons[0].proximity = 2;
  Yard yard(std::move(game));
  yard.add_bots(4, yard.walking());
  yard.game.run_for(6s);
  yard.expect_clean_finish();
  EXPECT_GT(yard.tally.detonations, 10);
  EXPECT_GT(yard.tally.arcs_compared, 10);
}

/// How many times a bot was seen in each posture.
struct Sightings {
  void add(const SeenTarget& bot) {
    const Animation& animation = bot.animation;
    const bool is_crouching = weight_of(animation, kCrouch) == 1;
    const bool is_prone = weight_of(animation, kProne) == 1;
    crouching += is_crouching && std::abs(bot.eye.y - 1.05) < 0.05 ? 1 : 0;
    prone += is_prone && std::abs(bot.eye.y - 0.25) < 0.05 ? 1 : 0;
    hovering += (is_crouching && bot.eye.y > 1.2) || (is_prone && bot.eye.y > 0.5) ? 1 : 0;
    running += weight_of(animation, kRun) == 1 && animation.phase > 0.5 ? 1 : 0;
    looking += std::abs(animation.joints[0]) > 2 ? 1 : 0;
    leaning += std::abs(animation.joints[1]) > 20 ? 1 : 0;
  }

  int crouching = 0;
  int prone = 0;
  int hovering = 0;
  int running = 0;
  int looking = 0;
  int leaning = 0;
};

Sightings sightings_in(Yard& yard, Duration time) {
  Sightings seen;
  yard.watch_for(time, [&](const SeenTarget& bot) { seen.add(bot); });
  return seen;
}

TEST(AnimatedBots, OfEitherKindTakeEveryPostureAndAreNeverCorrected) {
  for (const Kind kind : {Kind::kThin, Kind::kSimulating}) {
    Yard yard;
    BotOptions options = yard.walking(kind);
    options.animates = true;
    yard.add_bots(6, options);
    const Sightings seen = sightings_in(yard, 30s);
    for (const int count : {seen.crouching, seen.prone, seen.running, seen.looking, seen.leaning})
      EXPECT_GT(count, 200);
    EXPECT_EQ(seen.hovering, 0);
    yard.expect_clean_finish();
    EXPECT_GT(yard.tally.arcs_compared, 50);
  }
}

TEST(AnimatedBots, WithoutTheLevelChangeStanceAtTheirSpawns) {
  Yard yard;
  yard.add_bots(6, {.animates = true});
  const Sightings seen = sightings_in(yard, 20s);
  EXPECT_GT(seen.crouching, 200);
  EXPECT_GT(seen.prone, 200);
  EXPECT_EQ(seen.running, 0);
  yard.expect_clean_finish();
}

TEST(AnimatedBots, KeepToALowSpeedLimit) {
  ServerGame game = yard_with_gate();
  game.server.max_speed = 1;
  Yard yard(game);
  BotOptions options = yard.walking();
  options.animates = true;
  yard.add_bots(6, options);
  EXPECT_GT(sightings_in(yard, 20s).crouching, 0);
  yard.expect_clean_finish();
}

TEST(AnimatedBots, DoNotLowerTheirEyesThroughTheLevel) {
  ServerGame game = yard_with_gate();
  Mesh mesh = game.world.mesh();
  // A walker's probe for the floor mostly misses so thin a rail, and its standing head clears it.
  for (const double x : {-5.0, -4.0, -3.0, -1.0, 0.0, 1.0})
    mesh.add_box("rail", {{x, 1, -6}, {x + 0.002, 1.1, 6}}, MaterialId{0});
  game.world = World(mesh, game.world.materials());
  Yard yard(game);
  BotOptions options = yard.walking();
  options.animates = true;
  yard.add_bots(6, options);
  EXPECT_GT(sightings_in(yard, 30s).crouching, 200);
  yard.expect_clean_finish();
}

TEST(AnimatedBots, FaceWhereTheyFire) {
  Yard yard;
  yard.add_bots(1, {.animates = true});
  std::vector<Vec3> looks;
  yard.watch_for(20s, [&](const SeenTarget& bot) {
    const Quaternion head = rotation_of(EulerAngles{bot.yaw, bot.animation.joints[0]});
    looks.push_back(Transform::from_parts({}, head).vector({0, 0, -1}));
  });
  // A thin bot fires an arc that is a moment old, so the look may come before the shot.
  const EventLog launches = all_of(yard.host.events(), EventKind::kLaunch);
  ASSERT_GT(launches.size(), 50);
  for (const Event& launch : std::span(launches).subspan(2, launches.size() - 4)) {
    const Vec3 aim = -normalized(launch.impulse);
    const auto is_along_aim = [&](const Vec3& look) { return distance(look, aim) < 0.03; };
    EXPECT_TRUE(std::ranges::any_of(looks, is_along_aim)) << aim;
  }
}

TEST(AnimatedBots, StandUpInABodyThatHasNoClips) {
  Yard yard;
  yard.add_bots(1, {.animates = true});
  const Client& bot = yard.bots[0].client();
  for (int frame = 0; frame < 5000 && !(bot.is_playing() && bot.eye().y < 1.1); ++frame)
    yard.game.run_for(8ms);
  ASSERT_LT(bot.eye().y, 1.1);
  yard.host.client.command(EquipTarget{.target = bot.welcome()->player, .body = kTruck});
  yard.game.run_for(2s);
  for (int second = 0; second < 10; ++second, yard.game.run_for(1s))
    EXPECT_NEAR(bot.eye().y, kEyeHeight, 0.001);
}

TEST(Bots, ThatDoNotAnimateStayAtRest) {
  Yard yard;
  yard.add_bots(3, yard.walking());
  int sightings = 0;
  yard.watch_for(10s, [&](const SeenTarget& bot) {
    ASSERT_EQ(bot.animation, Animation{});
    ++sightings;
  });
  EXPECT_GT(sightings, 1000);
}

TEST(Bots, KeepOutOfAMoverWhereverItStands) {
  for (const Kind kind : {Kind::kThin, Kind::kSimulating}) {
    Yard yard;
    const auto furthest_in = [&](Duration time) {
      double furthest = -kInfinity;
      yard.watch_for(time,
                     [&](const SeenTarget& bot) { furthest = std::max(furthest, bot.eye.x); });
      return furthest;
    };
    yard.move_gate({-3, 0, 0}, 0s);
    yard.game.run_for(2s);
    yard.add_bots(6, yard.walking(kind));
    EXPECT_NEAR(furthest_in(5s), -1.3, 0.02);
    yard.move_gate({}, 1s);
    EXPECT_NEAR(furthest_in(10s), 1.7, 0.02);
    yard.move_gate({0, 5, 0}, 1s);
    EXPECT_GT(furthest_in(10s), 5);
    yard.expect_clean_finish();
  }
}

TEST(Bots, ThatAreBlindToMoversAreCorrected) {
  Yard yard;
  BotOptions options = yard.walking();
  options.world = nullptr;
  yard.add_bots(6, options);
  yard.game.run_for(10s);
  EXPECT_GT(yard.tally.corrections, 0);
}

TEST(Bots, AreNeitherCorrectedNorAlarmedByAGateThatSwingsAndRests) {
  for (const Kind kind : {Kind::kThin, Kind::kSimulating}) {
    Yard yard;
    BotOptions options = yard.walking(kind);
    options.animates = true;
    yard.add_bots(6, options);
    for (int swing = 1; swing <= 8; ++swing) {
      yard.game.run_for(3s);
      yard.move_gate({}, 700ms, 50.0 * swing);
    }
    yard.expect_clean_finish();
    EXPECT_GT(yard.tally.arcs_compared, 100);
    if (kind == Kind::kThin) {
      EXPECT_GT(yard.tally.shots_comparable, yard.tally.arcs_compared);
    }
  }
}

TEST(Bots, AreNotAlarmedByAnObstacleThatMoves) {
  Yard yard;
  yard.add_bots(1, {.fire_rate = 10, .draws = false});
  for (int trip = 0; trip < 60; ++trip) {
    yard.place_truck({trip % 2 == 0 ? 0.0 : -4.5, 0, 0});
    yard.game.run_for(400ms);
  }
  yard.expect_clean_finish();
  EXPECT_GT(yard.tally.shots_comparable, yard.tally.arcs_compared);
}

TEST(MotionWatch, SeesMoversAndObstaclesMoveAndNothingElse) {
  Yard yard;
  yard.add_bots(1, yard.walking());
  MotionWatch watch;
  const auto sees_motion_in = [&](Duration time) {
    bool has_seen = false;
    for (const Instant end = yard.game.now() + time; yard.game.now() < end; yard.game.run_for(8ms))
      has_seen = watch.has_seen_motion(yard.host.client) || has_seen;
    return has_seen;
  };
  EXPECT_FALSE(sees_motion_in(2s));
  for (const std::function<void()>& change : std::vector<std::function<void()>>{
           [&] {
             yard.move_gate({0, 0.01, 0}, 500ms, 33);
           },
           [&] {
             yard.host.client.command(
                 PlaceTarget{{}, {kFirstHostTarget, {5, 0, 0}, 33, {.pitch = 7}}, kNoTeam, kTruck});
           },
           [&] {
             yard.place_truck({5, 0, 1});
           },
           [&] {
             yard.host.client.command(RemoveTarget{{}, kFirstHostTarget});
           }}) {
    change();
    EXPECT_TRUE(sees_motion_in(1s));
    EXPECT_FALSE(sees_motion_in(2s));
  }
}

/// The mismatches that an audit counts for a flight that differs from its arc of 10 s and has ended
/// by 11 s, if motion comes on show at one view time.
std::uint64_t mismatches_with_motion_at(std::optional<Instant> motion) {
  constexpr Duration kViewDelay = 200ms;
  Tally tally;
  ShotAudit audit(tally);
  audit.hear(Welcome{TargetId{1}});
  for (Instant now = 1s; now < 15s; now += 100ms) {
    audit.watch(now, now - kViewDelay, motion == now - kViewDelay);
    if (now != 11s) continue;
    audit.fired(RequestId{1}, {.time = 10s, .event_count = 2}, {});
    audit.hear(Verdict{RequestId{1}, std::nullopt, ShotId{1}});
    audit.hear(Events{0, {{{ShotId{1}, TargetId{1}}, EventKind::kExpire}}});
    EXPECT_FALSE(audit.is_settled());
  }
  EXPECT_TRUE(audit.is_settled());
  return tally.arc_mismatches;
}

TEST(ShotAudit, ExcusesAFlightOnlyForMotionNearItsTime) {
  EXPECT_EQ(mismatches_with_motion_at(std::nullopt), 1);
  EXPECT_EQ(mismatches_with_motion_at(8s), 1);
  EXPECT_EQ(mismatches_with_motion_at(9500ms), 0);   // The shot may have been rewound to it.
  EXPECT_EQ(mismatches_with_motion_at(10900ms), 0);  // It comes on show after the ending is heard.
  EXPECT_EQ(mismatches_with_motion_at(12s), 1);
}

}  // namespace
}  // namespace truearc::bot_test
