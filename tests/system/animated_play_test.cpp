// Animated bodies, riders and movers over a bad link: what a shooter saw is what the server rules.

#include <map>

#include "sim/math/elementary.hpp"
#include "tests/support/firing_range.hpp"
#include "tests/support/hosted_game.hpp"
#include "tests/support/rigs.hpp"

namespace truearc::animated_play_test {
namespace {

constexpr LinkFaults kBadLink{.loss = 0.1, .latency = 100ms, .jitter = 30ms};
constexpr double kRange = 30;
constexpr double kMuzzleSpeed = 800;
constexpr Vec3 kEye{0, 1.6, 0};
constexpr BodyId kTankBody{1};
constexpr TargetId kTank{kFirstHostTarget};
constexpr ObjectId kDoor{1};
constexpr Vec3 kHinge{kRange - 3, 0, -0.5};

/// Runners on a floor. With a door, that stands 3 m before the place where they run.
Game arena(bool has_door = false) {
  FiringRange range;
  range.weapon.on_hit = OnHit::kStop;
  range.weapon.lifetime = 2 * kRange / kMuzzleSpeed;
  range.weapon.rate = 1200;
  range.add_floor(range.armour);
  if (has_door) {
    range.mesh.add_box("door", {kHinge, kHinge + Vec3{0.05, 2.2, 1}}, range.armour);
    range.mesh.movable.push_back({kDoor, kDoor});
  }
  Game game = range.game();
  game.player = runner(kNoMaterial);
  game.other_bodies = {tank(range.armour)};
  game.spawns = {kEye};
  return game;
}

/// A runner's posture after `seconds`: it looks about, and ducks now and then.
Posture running(double seconds) {
  const double duck = std::clamp(3 * math::sin(seconds) - 2, 0.0, 1.0);
  return {{kRun,
           std::fmod(seconds, kRunLength),
           kDuck,
           0,
           duck,
           {static_cast<float>(40 * math::sin(2 * seconds))}}};
}

/// The part that a shot struck first, or nothing.
using Outcome = std::optional<PartId>;

class AnimatedPlay : public testing::Test {
 protected:
  explicit AnimatedPlay(bool has_door = false) : game(arena(has_door), kBadLink) {}

  [[nodiscard]] double seconds() const { return to_seconds(game.now() - Instant{}); }

  /// The rival runs out to the range, and then back and forth across it at up to `speed`.
  void run_rival(double speed) {
    game.each_frame([this, speed, place = Vec3{}]() mutable {
      const Posture posture = running(seconds());
      place = {std::min(place.x + 0.01, kRange), kEye.y - 0.47 * posture.animation.blend,
               speed / 3 * math::sin(3 * seconds())};
      ASSERT_TRUE(rival.client.set_posture(posture));
      rival.client.move_to(place, 50 * seconds());
    });
    game.run_for(10s);
  }

  /// Fires 10,000 shots around the rival as it is on show, and returns what each was seen to do.
  std::map<RequestId, Outcome> shoot() {
    Random random(5);
    std::map<RequestId, Outcome> views;
    const auto feet = [&] { return seen_by(shooter.client, id_of(rival)).value().eye; };
    while (views.size() < 10'000) {
      const Vec3 before = feet();
      game.run_for(2ms);
      const Vec3 lead = (feet() - before) * (kRange / kMuzzleSpeed / 0.002);
      const Vec3 mark = feet() + lead + random.between(Vec3{0, 0.1, -0.35}, Vec3{0, 1.8, 0.35});
      if (const auto request = shooter.client.fire({{}, kEye, mark - kEye}, game.now()))
        views[*request] = std::nullopt;
    }
    game.run_for(3s);
    for (const ShotNews& news : shooter.news) {
      if (news.kind == ShotNews::Kind::kEvent && strikes_rival(news.event))
        views.at(news.request.value()) = news.event.damage.parts.ids().front();
    }
    return views;
  }

  [[nodiscard]] bool strikes_rival(const Event& event) const {
    return event.kind == EventKind::kHit && event.damage.target == id_of(rival);
  }

  void expect_ruled_as_seen(int least_hits) {
    const std::map<RequestId, Outcome> views = shoot();
    std::map<ShotId, Outcome> rulings;
    for (const Event& event : shooter.events()) {
      if (strikes_rival(event)) rulings[event.tag.shot] = event.damage.parts.ids().front();
    }
    int agreed = 0;
    for (const Verdict& verdict : shooter.all<Verdict>())
      agreed += !verdict.refusal && rulings[verdict.shot] == views.at(verdict.request) ? 1 : 0;
    std::set<Outcome> parts;
    for (const auto& [request, part] : views) parts.insert(part);
    const auto hits =
        std::ranges::count_if(views, [](const auto& view) { return view.second.has_value(); });
    fmt::print("{} shots, {} seen to hit, {} ruled as seen\n", views.size(), hits, agreed);
    EXPECT_GE(agreed, 9990);
    EXPECT_GT(hits, least_hits);
    EXPECT_EQ(parts.size(), 1 + game.game().player.parts.size());
    EXPECT_EQ(shooter.client.prediction_counts().checksum_mismatches, 0);
  }

  HostedGame game;
  Puppet& shooter = game.join({"shooter"}, &game.game());
  Puppet& rival = game.join({"rival"});
};

TEST_F(AnimatedPlay, TheServerNamesThePartOfARunnerThatTheShooterSaw) {
  run_rival(5);
  expect_ruled_as_seen(3000);
  EXPECT_TRUE(rival.all<Correction>().empty());
}

TEST_F(AnimatedPlay, TheServerNamesThePartOfARiderThatTheShooterSaw) {
  const auto tank_at = [](Instant time) {
    const double t = to_seconds(time - Instant{});
    return TargetMove{kTank,
                      {kRange, 0, 10 * math::sin(t)},
                      20 * math::sin(t / 2),
                      {.animation = {.joints = {static_cast<float>(std::remainder(70 * t, 360))}},
                       .pitch = 4 * math::sin(5 * t)}};
  };
  ASSERT_EQ(game.order(PlaceTarget{.place = tank_at(game.room_time()), .body = kTankBody}),
            std::nullopt);
  game.stream(300ms, [&](Instant time) {
    game.host.client.move(time, std::array{tank_at(time)}, game.now());
  });
  ASSERT_EQ(
      game.order(PlaceTarget{.place = {id_of(rival), {0.3, 0.6, 0}}, .seat = {kTank, kTurret}}),
      std::nullopt);
  game.each_frame([&] { rival.client.set_posture(running(seconds())); });
  game.run_for(3s);
  ASSERT_EQ(seen_by(shooter.client, id_of(rival)).value().vehicle, kTank);
  expect_ruled_as_seen(3000);
}

class AnimatedPlayAtADoor : public AnimatedPlay {
 protected:
  AnimatedPlayAtADoor() : AnimatedPlay(true) {}

  static ObjectMove door_at(double degrees) {
    return {kDoor,
            {.rotation = turned(kNoRotation, {0, 1, 0}, math::radians(degrees)), .pivot = kHinge}};
  }
};

TEST_F(AnimatedPlayAtADoor, TheServerRulesShotsPastASwingingDoorAsTheShooterSawThem) {
  ASSERT_EQ(game.order(PlaceTarget{.place = {id_of(rival), {kRange, 0, 0}}}), std::nullopt);
  game.run_for(1s);
  game.each_frame([&] {
    rival.client.set_posture({{kRun, std::fmod(seconds(), kRunLength)}});
    rival.client.move_to({kRange, kEye.y, 0}, 50 * seconds());
  });
  game.stream(600ms, [&](Instant time) {
    const double degrees = 55 + 35 * math::sin(4 * to_seconds(time - Instant{}));
    game.host.client.command(MoveObjects{.time = time, .moves = {door_at(degrees)}});
  });
  game.run_for(3s);
  expect_ruled_as_seen(1500);
  const EventLog stops = all_of(game.host.events(), EventKind::kStop);
  EXPECT_GT(std::ranges::count_if(stops,
                                  [](const Event& stop) {
                                    return stop.contact && stop.contact->collider.object == kDoor;
                                  }),
            2000);
}

TEST_F(AnimatedPlayAtADoor, APlayerWhoJoinsLaterSeesADoorWhereItWasLeft) {
  ASSERT_EQ(game.order(MoveObjects{.time = game.room_time() + 1s, .moves = {door_at(90)}}),
            std::nullopt);
  game.run_for(10s);
  for (const Game* own_game : std::array<const Game*, 2>{nullptr, &game.game()}) {
    Puppet& late = game.join({own_game != nullptr ? "simulating" : "thin"}, own_game);
    game.run_for(2s);
    ASSERT_EQ(late.client.movers().size(), 1);
    const ObjectPose pose = late.client.movers()[0].pose;
    const Vec3 edge = Transform::from_parts(pose.pivot + pose.offset, pose.rotation)
                          .point(kHinge + Vec3{0, 0, 1} - pose.pivot);
    EXPECT_TRUE(is_near(edge, kHinge + Vec3{1, 0, 0}, 0.005));
  }
}

/// What 63 walkers' poses add to a watcher's traffic, and what one of them sends, in bytes a
/// second.
std::pair<double, double> cost_of_walkers(bool are_animated) {
  constexpr int kWalkers = 63;
  VirtualGame game(arena());
  Puppet& watcher = game.join({"watcher"});
  const auto bytes_in = [&](Duration time) {
    watcher.bytes_received = 0;
    game.run_for(time);
    return static_cast<double>(watcher.bytes_received) / to_seconds(time);
  };
  const double alone = bytes_in(5s);
  for (int index = 0; index < kWalkers; ++index) {
    Client& walker = game.join({fmt::format("walker {}", index)}).client;
    game.each_frame([&, index, start = game.now()] {
      const double t = to_seconds(game.now() - start);
      const double turn = t / (2 + index % 16);
      walker.move_to(
          kEye + Vec3{math::sin(turn), 0, 1 - math::cos(turn)} * (3.0 + 1.5 * (index % 16)),
          -90 - turn * 57.3);
      const Animation walking{.clip = kRun,
                              .phase = std::fmod(t, kRunLength),
                              .joints = {static_cast<float>(15 * math::sin(t))}};
      if (are_animated) walker.set_posture({.animation = walking, .camera = kEye});
    });
  }
  game.run_for(2s);
  const std::uint64_t sent = game.server().counters().bytes_received;
  const double down = bytes_in(10s) - alone;
  return {down / kWalkers, static_cast<double>(game.server().counters().bytes_received - sent) /
                               10 / (kWalkers + 1)};
}

TEST(AnimatedTraffic, AWalkersPosesCostLittleMoreForBeingAnimated) {
  const auto [rigid_down, rigid_up] = cost_of_walkers(false);
  const auto [animated_down, animated_up] = cost_of_walkers(true);
  fmt::print("bytes a second for each walker: down {:.0f} and {:.0f}, up {:.0f} and {:.0f}\n",
             rigid_down, animated_down, rigid_up, animated_up);
  EXPECT_GT(animated_down, rigid_down);
  EXPECT_LE(animated_down, 1.5 * rigid_down);
  EXPECT_LE(animated_up, 1.5 * rigid_up);
}

}  // namespace
}  // namespace truearc::animated_play_test
