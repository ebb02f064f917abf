#include "tests/support/modified_client.hpp"
#include "tests/support/testing.hpp"
#include "tests/support/virtual_game.hpp"
#include "tests/support/wall_game.hpp"

namespace truearc::cheat_test {
namespace {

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
  EXPECT_EQ(fire(kDownrange, now), std::nullopt);
  EXPECT_EQ(fire(kDownrange, now), Refusal::kTooSoon);
}

TEST_F(ModifiedClient, AnEyeCannotBePutThroughAWall) {
  ASSERT_EQ(move_to({1.9, 1.5, 0}), std::nullopt);
  EXPECT_EQ(fire({{}, {2.1, 1.5, 0}, {1, 0, 0}}, now), Refusal::kBadEye);
}

TEST_F(ModifiedClient, AnOldPlaceStopsVouchingForShots) {
  for (int step = 1; step <= 90; ++step) ASSERT_EQ(move_to({0, 1.5, step * 0.1}), std::nullopt);
  EXPECT_EQ(fire(kDownrange, now), Refusal::kBadEye);
  EXPECT_EQ(fire({{}, {0, 1.5, 9}, {1, 0, 0}}, now), std::nullopt);
}

TEST_F(ModifiedClient, HoldingAShotBackHoldsItsShootersBodyBackToo) {
  say(Hello{});
  const auto poses_seen_in = [&](int ticks) {
    heard.clear();
    run_ticks(ticks);
    return std::ranges::count_if(heard, [](const ServerMessage& message) {
      const auto* frame = std::get_if<PoseFrame>(&message);
      return frame != nullptr && !frame->changes.empty();
    });
  };
  run_ticks(30);
  say(Input{now, 0, 1, {{kSpawn + Vec3{0, 0, 3}, 0, 0ms}}, {}, RequestId{1}});
  EXPECT_EQ(poses_seen_in(48), 0);
  say(Fire{RequestId{1}, kDownrange, now - 800ms});
  EXPECT_GT(poses_seen_in(12), 0);
  EXPECT_EQ(latest<Verdict>().value().refusal, std::nullopt);
}

TEST_F(ModifiedClient, IdleTimeBuysOnlyAShortBurst) {
  for (int tick = 0; tick < 600; ++tick) move_to(kSpawn);
  for (int shot = 0; shot < 200; ++shot) say(Fire{{}, kDownrange, shot * 100ms});
  // The allowance, the latency and the clock's tolerance, at ten rounds a second.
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
  say(PoseFrame{});
  room.player(id).handle_payload(std::array<std::byte, 5>{}, now);
  for (int i = 0; i < 400; ++i) say(Input{Instant{i}, 0, 0, {}, Launch{}});
  EXPECT_EQ(counters.drops[raw(Drop::kBadMessage)], 1);
  EXPECT_EQ(counters.drops[raw(Drop::kBadFraming)], 1);
  EXPECT_EQ(counters.drops[raw(Drop::kTooFast)], 102);
  EXPECT_EQ(counters.aims_refused, 298);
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

TEST_F(ModifiedClient, AViewOfTheFutureOrOneThatRunsBackwardIsRefused) {
  run_ticks(120);
  EXPECT_EQ(fire(kDownrange, now, now + 1ms), Refusal::kBadViewTime);
  EXPECT_EQ(fire(kDownrange, now, now - 50ms), std::nullopt);
  run_ticks(6);
  EXPECT_EQ(fire(kDownrange, now, now - 200ms), Refusal::kBadViewTime);
  EXPECT_EQ(counters.refusals[raw(Refusal::kBadViewTime)], 2);
}

TEST_F(ModifiedClient, ARewindGoesNoFurtherThanItsLatencyAndMaxRewindAllow) {
  const auto rewind_of_a_claim = [&](Duration claimed) {
    for (int tick = 0; tick < 90; ++tick) move_to(kSpawn);
    const Instant sent = now;
    EXPECT_EQ(fire(kDownrange, now - claimed), std::nullopt);
    return to_seconds(sent - latest<Verdict>().value().launch_time);
  };
  game.server.max_rewind = 1;
  EXPECT_EQ(rewind_of_a_claim(123ms), 0.123);
  EXPECT_EQ(counters.rewinds_capped, 0);
  EXPECT_NEAR(rewind_of_a_claim(900ms), 0.24, 0.02);  // Its round trip is next to nothing.
  game.server.max_rewind = 0.1;
  EXPECT_EQ(rewind_of_a_claim(123ms), 0.1);
  EXPECT_EQ(counters.rewinds_capped, 2);

  Weapon& weapon = game.rules.weapons[0];
  weapon.rewind = Rewind::kCatchUp;
  weapon.max_catch_up = 0.04;
  EXPECT_EQ(rewind_of_a_claim(90ms), 0.04);
  weapon.rewind = Rewind::kNone;
  EXPECT_EQ(rewind_of_a_claim(90ms), 0);
}

TEST_F(ModifiedClient, AVelocityMustBeBorneOutByItsPoses) {
  const auto claim = [&](const Vec3& eye, const Vec3& velocity) {
    run_ticks(6);
    return fire({{}, eye, {1, 0, 0}, velocity}, now);
  };
  EXPECT_EQ(claim(kSpawn, {0, 0, 6}), Refusal::kBadVelocity);
  Vec3 eye = kSpawn;
  ASSERT_EQ(move_to(eye), std::nullopt);
  for (int tick = 0; tick < 20; ++tick)
    ASSERT_EQ(move_to(eye = eye + Vec3{0, 0, 0.1}), std::nullopt);
  EXPECT_EQ(claim(eye, {0, 0, 6}), std::nullopt);
  EXPECT_EQ(claim(eye, {0, 0, 11}), Refusal::kBadVelocity);
  EXPECT_EQ(claim(eye, {0, 0, -6}), Refusal::kBadVelocity);
  EXPECT_EQ(claim(eye, {0, 5, 5}), Refusal::kBadVelocity);

  // A twitch, stamped a millisecond after the pose before it, is no fall.
  say(Input{now + 1s, 0, 1000, {{eye, 0, 1ms}, {eye - Vec3{0, 0.06, 0}, 0, 0ms}}});
  EXPECT_EQ(claim(eye, {0, -59, 0}), Refusal::kBadVelocity);
  EXPECT_EQ(counters.refusals[raw(Refusal::kBadVelocity)], 5);
}

TEST_F(ModifiedClient, SilenceBuysNoLongJump) {
  ASSERT_EQ(move_to(kSpawn), std::nullopt);
  run_ticks(1200);
  EXPECT_EQ(move_to({-100, 1.5, 0}), PoseFault::kTooFast);
}

TEST_F(ModifiedClient, APlayerCannotGiveAHostsCommands) {
  for (const ClientMessage& command : std::vector<ClientMessage>{
           PlaceTarget{{}, {id, {9, 9, 9}}}, RemoveTarget{{}, id}, EquipTarget{{}, id, Team{2}},
           SwitchObject{}, Fire{.launch = kDownrange, .shooter = TargetId{77}}}) {
    heard.clear();
    std::visit([&](const auto& body) { say(body); }, command);
    run_ticks(1);
    EXPECT_EQ(latest<Verdict>().value().refusal, Refusal::kNotHost);
  }
  say(TargetMoves{now, {{id, {9, 9, 9}}}});
  EXPECT_EQ(counters.refusals[raw(Refusal::kNotHost)], 5);
  EXPECT_EQ(counters.moves_refused, 1);
}

TEST_F(ModifiedClient, AShotIsRepairedOnceAndOnlyForWhoeverWasToldOfIt) {
  ASSERT_EQ(fire(kDownrange, now), std::nullopt);
  run_ticks(60);
  say(Hello{fingerprint_of(game)});
  say(Fire{{}, kDownrange, now});
  run_ticks(60);
  for (const std::uint32_t shot : {1, 2, 2, 3}) say(RepairRequest{ShotId{shot}});
  EXPECT_EQ(counters.repairs_sent, 1);
}

TEST(Cheats, CostlyArcsComeLessOften) {
  ServerGame slow = wall_game({.arc_rate = 20});
  slow.rules.weapons[0].lifetime = 30;
  VirtualGame game(std::move(slow));
  Puppet& ann = game.join({"ann"});
  ann.client.set_aim(Launch{{}, kSpawn, {-1, 0, 0}});
  game.run_for(10s);
  EXPECT_NEAR(static_cast<double>(ann.all<Arc>().size()), 11 * kArcWorkRate / 1821, 2);
  EXPECT_GT(game.server().counters().arcs_deferred, 30);
}

TEST(Cheats, ReplayedDatagramsAndAReusedTokenGetNothing) {
  VirtualGame game(wall_game());
  std::vector<std::vector<std::byte>> sent;
  std::optional<Client> client;
  const Address address = game.add_peer(
      [&](Bytes bytes) { client->handle_datagram(VirtualGame::kServer, bytes, game.now()); });
  const auto record = [&](const Address& to, Bytes bytes) {
    sent.emplace_back(bytes.begin(), bytes.end());
    game.uplink_of(address)(to, bytes);
  };
  client.emplace(game.token_for(write_identity({"ann"})), record, game.now());
  game.each_frame([&] { client->update(game.now()); });
  game.run_for(300ms);
  ASSERT_TRUE(client->fire(kDownrange, game.now()));
  game.run_for(300ms);

  int replies = 0;
  const Address thief = game.add_peer([&](Bytes) { ++replies; });
  const ServerCounters& counters = game.server().counters();
  for (const auto& datagram : std::vector(sent)) game.uplink_of(address)({}, datagram);
  game.run_for(100ms);
  EXPECT_GT(counters.drops[raw(Drop::kReplayed)], 15);
  EXPECT_EQ(counters.shots_accepted, 1);

  client->disconnect(game.now());
  game.run_for(100ms);
  for (const auto& datagram : sent) game.uplink_of(thief)({}, datagram);
  game.run_for(100ms);
  EXPECT_EQ(counters.drops[raw(Drop::kTokenReused)], 1);
  EXPECT_EQ(replies, 0);
  EXPECT_EQ(game.server().population().players, 0);
}

TEST(Cheats, AnHonestPlayerWhoDodgesJumpsAndFallsUnderJitterIsNeverRefused) {
  for (const Duration frame : {2ms, 7ms, 16ms, 50ms}) {
    SCOPED_TRACE(frame.count());
    ServerGame open = wall_game();
    open.world = {};
    open.player = humanoid(kNoMaterial);
    VirtualGame game(std::move(open), {.loss = 0.1, .latency = 100ms, .jitter = 60ms});
    game.set_frame(frame);
    Puppet& ann = game.join({"ann"});
    Random random(7);
    Vec3 eye = kSpawn;
    Vec3 velocity;
    const double seconds = to_seconds(frame);
    for (const Instant end = game.now() + 30s; game.now() < end; game.run_for(frame)) {
      if (random.chance(3 * seconds))
        velocity = random.heading(0, 0) * random.between(0, 10) + Vec3{0, velocity.y, 0};
      velocity.y = random.chance(0.15 * seconds) ? 6 : std::max(velocity.y - 20 * seconds, -59.0);
      eye = eye + velocity * seconds;
      ann.client.move_to(eye);
      ann.client.fire({{}, eye, {0, 1, 0}, velocity}, game.now());
    }
    game.run_for(3s);
    EXPECT_GE(ann.all<Verdict>().size(), 297);
    EXPECT_EQ(game.server().counters().refusals, ServerCounters{}.refusals);
    EXPECT_TRUE(ann.all<Correction>().empty());
  }
}

}  // namespace
}  // namespace truearc::cheat_test
