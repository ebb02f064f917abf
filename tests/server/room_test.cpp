#include <set>

#include "protocol/messages/rounding.hpp"
#include "tests/support/firing_range.hpp"
#include "tests/support/testing.hpp"
#include "tests/support/virtual_game.hpp"

namespace truearc {
namespace {

constexpr Vec3 kSpawn{0, 1.5, 0};
constexpr Launch kDownrange{{}, kSpawn, {1, 0, 0}};

/// A wooden wall 2 m ahead of the spawn, and armour at 100 m.
Game wall_game(const ServerSettings& settings = {}) {
  FiringRange range;
  range.add_slab(2, 2.02, range.wood);
  range.add_slab(100, 101, range.armour);
  Game game = range.game();
  game.rules.weapons.push_back(range.weapon);
  game.rules.weapons.back().name = "spare";
  game.server = settings;
  game.spawns = {kSpawn};
  return game;
}

/// Speaks to a room directly, so that it can say what the client library would not.
class ModifiedClient : public testing::Test {
 protected:
  template <typename Message>
  void say(const Message& message) {
    Payload payload = channel_.begin_payload(now);
    payload.add(encoder_.encode(message));
    room.player(id).handle_payload(payload.bytes(), now);
  }

  void run_ticks(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
      now = tick_end(++tick_, 60);
      room.step(now);
    }
  }

  std::optional<Refusal> fire(const Launch& launch, Instant time) {
    say(Fire{{}, launch, time});
    run_ticks(1);
    return latest<Verdict>().value().refusal;
  }

  /// Returns the fault, if the pose is corrected.
  std::optional<PoseFault> move_to(const Vec3& eye) {
    heard.clear();
    say(Input{now + Duration{++pose_}, epoch, pose_, {{eye}}});
    run_ticks(1);
    const auto correction = latest<Correction>();
    return correction ? std::optional(correction->fault) : std::nullopt;
  }

  template <typename Message>
  [[nodiscard]] std::optional<Message> latest() const {
    std::optional<Message> found;
    for (const ServerMessage& message : heard) {
      if (const auto* wanted = std::get_if<Message>(&message)) found = *wanted;
    }
    return found;
  }

  std::size_t receive(Bytes payload) {
    EXPECT_TRUE(channel_.handle_payload(
        payload, now, [&](Bytes bytes) { heard.push_back(decode_server_message(bytes).value()); }));
    return payload.size();
  }

  Game game = wall_game();
  ServerCounters counters;
  Room room{game, counters};
  Instant now{};
  TargetId id = room.join(
      {1, kSpawn}, [this](Bytes payload) { return receive(payload); }, now);
  std::vector<ServerMessage> heard;
  std::uint32_t epoch = 0;

 private:
  Channel channel_{Resend::kInEveryPayload};
  Encoder encoder_;
  std::int64_t tick_ = 0;
  std::uint32_t pose_ = 0;
};

TEST_F(ModifiedClient, EachBadShotIsRefusedWithItsReasonAndCounted) {
  const Vec3 x{1, 0, 0};
  EXPECT_EQ(fire({{}, kSpawn, {std::nan(""), 0, 0}}, now), Refusal::kBadLaunch);
  EXPECT_EQ(fire({WeaponId{999}, kSpawn, x}, now), Refusal::kBadLaunch);
  EXPECT_EQ(fire({{}, kSpawn, x, {}, 2}, now), Refusal::kBadLaunch);
  EXPECT_EQ(fire({WeaponId{1}, kSpawn, x}, now), Refusal::kWeaponNotHeld);
  EXPECT_EQ(fire(kDownrange, now + 1s), Refusal::kBadTime);
  EXPECT_EQ(fire({{}, {-0.6, 1.5, 0}, x}, now), Refusal::kBadEye);
  EXPECT_EQ(fire({{}, kSpawn, x, {13, 0, 0}}, now), Refusal::kBadVelocity);
  EXPECT_EQ(counters.refusals[raw(Refusal::kBadLaunch)], 3);
  EXPECT_EQ(counters.shots_accepted, 0);
  EXPECT_EQ(fire({{}, kSpawn, x, {0, -59, 11}}, now), std::nullopt);
  EXPECT_EQ(fire(kDownrange, now), Refusal::kTooSoon);
}

TEST_F(ModifiedClient, AnEyeCannotBePutThroughAWall) {
  ASSERT_EQ(move_to({1.9, 1.5, 0}), std::nullopt);
  EXPECT_EQ(fire({{}, {2.1, 1.5, 0}, {1, 0, 0}}, now), Refusal::kBadEye);
}

TEST_F(ModifiedClient, AnOldPlaceStopsVouchingForShots) {
  for (int step = 1; step <= 90; ++step) ASSERT_EQ(move_to({0, 1.5, step * 0.1}), std::nullopt);
  EXPECT_EQ(fire(kDownrange, now), Refusal::kBadEye);
  EXPECT_EQ(fire({{}, {0, 1.5, 5}, {1, 0, 0}}, now), std::nullopt);
}

TEST_F(ModifiedClient, IdleTimeBuysOnlyAShortBurst) {
  run_ticks(600);
  for (int shot = 0; shot < 200; ++shot) say(Fire{{}, kDownrange, shot * 100ms});
  // The quarter second of max_rewind, the latency and the clock's tolerance, at ten rounds a
  // second.
  EXPECT_GE(counters.shots_accepted, 3);
  EXPECT_LE(counters.shots_accepted, 5);
}

TEST_F(ModifiedClient, ATeleportIsCorrectedAndThePlayerCanCarryOn) {
  EXPECT_EQ(move_to({-30, 1.5, 0}), PoseFault::kTooFast);
  EXPECT_EQ(latest<Correction>(), (Correction{1, kSpawn, PoseFault::kTooFast}));
  EXPECT_EQ(move_to({-30.1, 1.5, 0}), std::nullopt);  // Of the old epoch, so ignored.
  epoch = 1;
  EXPECT_EQ(move_to({-1, 1.5, 0}), std::nullopt);
  EXPECT_EQ(fire({{}, {-1, 1.5, 0}, {1, 0, 0}}, now), std::nullopt);
  EXPECT_EQ(move_to({3, 1.5, 0}), PoseFault::kThroughWall);
}

TEST_F(ModifiedClient, FullSpeedAndFallingPassButASpeedHackDoesNot) {
  Vec3 eye = kSpawn;
  for (int tick = 0; tick < 600; ++tick) {
    eye = eye + Vec3{-12.0 / 60, -1, 0};
    ASSERT_EQ(move_to(eye), std::nullopt);
  }
  int ticks = 0;
  for (; ticks < 600 && !move_to(eye); ++ticks) eye.x -= 15.0 / 60;
  EXPECT_LT(ticks, 150);
}

TEST_F(ModifiedClient, NonsenseAndFloodsAreCounted) {
  say(Goodbye{});
  room.player(id).handle_payload(std::array<std::byte, 5>{}, now);
  for (int i = 0; i < 400; ++i) say(Input{Instant{i}, 0, 0, {}, Launch{}});
  EXPECT_EQ(counters.drops[raw(Drop::kBadMessage)], 1);
  EXPECT_EQ(counters.drops[raw(Drop::kBadFraming)], 1);
  EXPECT_EQ(counters.drops[raw(Drop::kTooFast)], 102);
  EXPECT_EQ(counters.aims_refused, 298);
}

TEST(Room, AnAimingPlayerGetsArcsWithPenetrationsMarked) {
  VirtualGame game(wall_game());
  Puppet& ann = game.join({"ann"});
  const Launch aim{{}, kSpawn, {1, 0.01, 0.02}};
  ann.client.set_aim(aim);
  game.run_for(3s);
  EXPECT_NEAR(static_cast<double>(ann.all<Arc>().size()), 30, 1);
  const Arc arc = ann.client.arc().value();
  EXPECT_EQ(arc.launch, rounded(aim));
  ASSERT_EQ(arc.marks.size(), 4);
  EXPECT_EQ(arc.marks[2].kind, EventKind::kExit);
  EXPECT_EQ(ann.client.materials().at(raw(arc.marks[2].material.value())).name, "wood");

  ann.client.set_aim(std::nullopt);
  game.run_for(100ms);
  ann.heard.clear();
  game.run_for(1s);
  EXPECT_TRUE(ann.all<Arc>().empty());
}

TEST(Room, OthersSeeAShotOnlyInTheirOwnRoom) {
  VirtualGame game(wall_game());
  Puppet& ann = game.join({"ann"});
  Puppet& bo = game.join({"bo"});
  Puppet& cy = game.join({"cy", "elsewhere"});
  bo.client.move_to(kSpawn + Vec3{0, 0, 2});
  game.run_for(100ms);
  ASSERT_TRUE(ann.client.fire(kDownrange, game.now()));
  game.run_for(1s);

  std::vector<EventKind> seen;
  std::size_t states = 0;
  for (const Snapshot& snapshot : bo.all<Snapshot>()) {
    for (const Sighting& sighting : snapshot.sightings) seen.push_back(sighting.kind);
    for (const State& state : snapshot.states) {
      const double age = to_seconds(snapshot.time - ann.all<Verdict>().at(0).launch_time);
      EXPECT_NEAR(state.position.x, 2 + (age - 0.0025) * state.velocity.x, 0.01);
      EXPECT_EQ(state.tag.shooter, ann.client.welcome()->player);
      ++states;
    }
  }
  EXPECT_EQ(seen, (std::vector{EventKind::kLaunch, EventKind::kEnter, EventKind::kExit,
                               EventKind::kStop}));
  EXPECT_GE(states, 3);
  EXPECT_TRUE(bo.all<Events>().empty());
  for (const Snapshot& snapshot : cy.all<Snapshot>()) EXPECT_TRUE(snapshot.states.empty());
}

TEST(Room, APlayerIsATargetThatTurnsAndHearsOfHitsFromOtherTeams) {
  VirtualGame game(wall_game());
  Puppet& ann = game.join({"ann", "default", 1});
  Puppet& friendly = game.join({"bo", "default", 1});
  Puppet& rival = game.join({"cy", "default", 2});
  friendly.client.move_to(kSpawn + Vec3{-2, 0, 0});
  // Facing -x, it turns its back on the shot, and its right arm is at -z.
  rival.client.move_to(kSpawn + Vec3{-4, 0.5, 0.225}, 90);
  game.run_for(100ms);
  ASSERT_TRUE(ann.client.fire({{}, kSpawn, {-1, 0, 0}}, game.now()));
  game.run_for(1s);

  EXPECT_TRUE(friendly.all<Events>().empty());
  const Event hit = rival.all<Events>().at(0).events.at(0);
  EXPECT_EQ(hit, only(ann.all<Events>().at(0).events, EventKind::kHit));
  EXPECT_EQ(hit.tag.shooter, ann.client.welcome()->player);
  EXPECT_EQ(rival.client.parts().at(raw(hit.harm.parts.ids().front())).name, "right_arm");
}

TEST(Room, EveryoneHearsWhatBreaksAndCanThenWalkThroughIt) {
  FiringRange range;
  range.add_slab(1, 2, range.add({.breaks_at = 100}));
  Game fragile = range.game();
  fragile.spawns = {kSpawn};
  VirtualGame game(std::move(fragile));
  Puppet& ann = game.join({"ann"});
  ann.client.set_aim(kDownrange);
  game.run_for(200ms);
  EXPECT_EQ(ann.client.arc().value().marks.at(1).kind, EventKind::kBreak);
  ASSERT_TRUE(ann.client.fire(kDownrange, game.now()));
  game.run_for(300ms);
  EXPECT_EQ(ann.client.arc().value().marks.at(1).kind, EventKind::kExpire);
  EXPECT_EQ(ann.client.absent_objects(), std::set{ObjectId{0}});
  EXPECT_EQ(game.join({"late"}).client.absent_objects(), std::set{ObjectId{0}});
  ann.client.move_to(kSpawn + Vec3{3, 0, 0});
  game.run_for(300ms);
  EXPECT_TRUE(ann.all<Correction>().empty());
}

TEST_F(ModifiedClient, ADoorLetsAPlayerThroughOnlyWhileItIsOpen) {
  ASSERT_TRUE(room.set_object(ObjectId{0}, false));
  run_ticks(1);
  EXPECT_EQ(latest<WorldChange>().value().objects, std::vector{ObjectId{0}});
  EXPECT_EQ(move_to({3, 1.5, 0}), std::nullopt);
  ASSERT_TRUE(room.set_object(ObjectId{0}, true));
  run_ticks(1);
  EXPECT_EQ(move_to({1, 1.5, 0}), PoseFault::kThroughWall);
}

TEST(Room, ACrowdStaysWithinEachBudgetAndOwnShotsComeFirst) {
  for (const int budget : {8000, 64000}) {
    Game crowded = wall_game({.client_budget = budget});
    crowded.player.parts = {{"out of the way", {{0, -99, 0}, {0, -99, 0}, 0.01}}};
    VirtualGame game(std::move(crowded));
    game.add_bots(40, 10);
    Puppet& ann = game.join({"ann"});
    ann.client.move_to(kSpawn + Vec3{0, 5, 0});
    game.run_for(3s);
    ann.heard.clear();
    ann.bytes_received = 0;
    ASSERT_TRUE(ann.client.fire({{}, ann.client.eye(), {-1, 0, 0}}, game.now()));
    game.run_for(1900ms);

    const double rate = static_cast<double>(ann.bytes_received) / 1.9;
    EXPECT_NEAR(rate, budget, 1300 / 1.9 + 0.02 * budget);
    std::set<Instant> times;
    std::set<Instant> times_with_own;
    for (const Snapshot& snapshot : ann.all<Snapshot>()) {
      times.insert(snapshot.time);
      for (const State& state : snapshot.states) {
        if (state.tag.shooter == ann.client.welcome()->player) times_with_own.insert(snapshot.time);
      }
    }
    EXPECT_GE(times_with_own.size() + 1, times.size());
    EXPECT_GT(game.server().counters().sightings_dropped, 0);
  }
}

TEST(Gateway, ATokenLimitsTheWeaponsHeld) {
  VirtualGame game(wall_game());
  const Puppet& ann = game.join({"ann", "default", 0, {{"spare"}}});
  EXPECT_FALSE(ann.client.weapons().at(0).is_held);
  EXPECT_TRUE(ann.client.weapons().at(1).is_held);
  EXPECT_EQ(game.join({"bo", "default", 0, {{"railgun"}}}).client.dismissal(),
            Dismissal::kBadIdentity);
}

TEST(Gateway, APlayerWhoConnectsAgainReplacesItself) {
  VirtualGame game(wall_game());
  const Puppet& first = game.join({"ann"});
  const Puppet& second = game.join({"ann"});
  EXPECT_EQ(first.client.dismissal(), Dismissal::kReplaced);
  EXPECT_TRUE(first.client.has_ended());
  EXPECT_TRUE(second.client.is_playing());
  EXPECT_EQ(game.server().population().players, 1);
}

TEST(Gateway, RoomsAreLimitedAndCloseWithTheirLastPlayer) {
  VirtualGame game(wall_game());
  Puppet& first = game.join({"ann", "0"});
  for (std::size_t room = 1; room < kMaxRooms; ++room) game.join({"ann", std::to_string(room)});
  EXPECT_EQ(game.join({"ann", "extra"}).client.dismissal(), Dismissal::kNoRoom);
  first.client.disconnect(game.now());
  EXPECT_TRUE(game.join({"ann", "extra"}).client.is_playing());

  game.set_faults({.loss = 1});
  game.run_for(4s);
  EXPECT_EQ(game.server().population().rooms, 0);
}

TEST(Gateway, AClientThatCannotKeepUpIsDroppedWithAReason) {
  Game fast = wall_game({.client_budget = 8000});
  fast.rules.weapons[0].rate = 12000;
  VirtualGame game(std::move(fast));
  Puppet& ann = game.join({"ann"});
  while (!ann.client.has_ended() && game.now() < 60s) {
    ann.client.fire(kDownrange, game.now());
    game.run_for(6ms);
  }
  EXPECT_EQ(ann.client.dismissal(), Dismissal::kTooSlow);
}

TEST(TickSchedule, LateWakesDoNotDrift) {
  TickSchedule schedule(60, 5s);
  int ticks = 0;
  while (schedule.next_deadline() <= 1h + 5s)
    ticks += schedule.take_due(schedule.next_deadline() + 3ms);
  EXPECT_EQ(ticks, 60 * 3600);
  EXPECT_EQ(schedule.skipped(), 0);
}

TEST(TickSchedule, CatchUpIsBoundedAndTheRestIsCounted) {
  TickSchedule schedule(60, 0s);
  EXPECT_EQ(schedule.take_due(1s), kMaxCatchUpTicks);
  EXPECT_EQ(schedule.skipped(), 60 - kMaxCatchUpTicks);
  EXPECT_EQ(schedule.next_deadline(), tick_end(61, 60));
}

}  // namespace
}  // namespace truearc
