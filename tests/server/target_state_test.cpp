// Alive, frozen and dead players, and spectators.
#include "tests/support/round_game.hpp"

namespace truearc::target_state_test {
namespace {

using States = RoundGame;

constexpr Vec3 kNear{10, 1.7, 0};
constexpr Vec3 kFar{20, 1.7, 0};
constexpr TargetId kOwnTarget = kFirstHostTarget;

TEST_F(States, ARoundPassesThroughTheDeadAndHitsWhoeverIsBehind) {
  const Puppet& bob = join_at("bob", kNear);
  const Puppet& cat = join_at("cat", kFar);
  const auto fire_with_bob = [&](TargetState state) {
    order(SetState{{}, id_of(bob), state});
    room.run_for(300ms);
    EXPECT_EQ(bob.client.welcome()->state, state);
    EXPECT_EQ(seen_by(ann.client, id_of(bob)).has_value(), state != TargetState::kDead);
    EXPECT_TRUE(ann.client.fire(kDownrange, room.now()));
    room.run_for(300ms);
  };
  fire_with_bob(TargetState::kFrozen);
  fire_with_bob(TargetState::kDead);
  fire_with_bob(TargetState::kAlive);
  EXPECT_EQ(victims(), (std::vector{id_of(bob), id_of(cat), id_of(bob)}));
  EXPECT_TRUE(seen_by(bob.client, id_of(cat)));
}

TEST_F(States, ATargetCanBeHitInTheFirstFrameThatShowsIt) {
  const Puppet& bob = join_at("bob", kNear);
  order(SetState{{}, id_of(bob), TargetState::kDead});
  room.run_for(500ms);
  const auto fire_at_first_sight_of = [&](TargetId target) {
    for (int frame = 0; frame < 200 && !seen_by(ann.client, target); ++frame) room.run_for(5ms);
    EXPECT_TRUE(ann.client.fire(kDownrange, room.now()));
    room.run_for(500ms);
  };
  room.host.client.command(PlaceTarget{{}, {kOwnTarget, kFar}});
  fire_at_first_sight_of(kOwnTarget);
  room.host.client.command(SetState{{}, id_of(bob), TargetState::kAlive});
  fire_at_first_sight_of(id_of(bob));
  EXPECT_EQ(victims(), (std::vector{kOwnTarget, id_of(bob)}));
}

TEST_F(States, NothingThatIsOnItsWayHurtsTheDead) {
  const Puppet& bob = join_at("bob", {3, 1.7, 0});
  ASSERT_TRUE(ann.client.fire({kGrenade, kSpawn, {0, -1, 0}}, room.now()));
  room.run_for(1s);
  // The shot arrives just after the command, from a shooter that still sees its target.
  room.host.client.command(SetState{{}, id_of(bob), TargetState::kDead});
  room.run_for(10ms);
  ASSERT_TRUE(ann.client.fire(kDownrange, room.now()));
  room.run_for(2s);
  for (const Event& event : ruled) EXPECT_NE(event.damage.target, id_of(bob)) << event;
  EXPECT_EQ(all_of(ruled, EventKind::kDetonate).size(), 1);
  EXPECT_EQ(ann.client.prediction_counts().checksum_mismatches, 0);
}

TEST_F(States, AShotFiredOnTheRunBeforeItsShooterDiedStillFlies) {
  const Puppet& bob = join_at("bob", kNear);
  room.hold_uplink(ann.address.port, 400ms);
  for (int step = 1; step <= 20; ++step) {
    ann.client.move_to(kSpawn + Vec3{step * 0.05, 0, 0});
    room.run_for(5ms);
  }
  ASSERT_TRUE(ann.client.fire({kRifle, ann.client.eye(), {1, 0, 0}, {10, 0, 0}}, room.now()));
  order(SetState{{}, id_of(ann), TargetState::kDead});
  ASSERT_TRUE(victims().empty());
  EXPECT_EQ(ann.client.check_fire(kRifle, room.now()), Refusal::kDead);
  EXPECT_FALSE(ann.client.fire(kDownrange, room.now()));
  room.run_for(1s);
  EXPECT_EQ(victims(), std::vector{id_of(bob)});
  EXPECT_TRUE(ann.all<Correction>().empty());
}

TEST_F(States, SoDoesADeadRidersAndADeadVehicleLeavesItsRiderWhereItWas) {
  order(PlaceTarget{{}, {kOwnTarget, {0, 5, 0}}});
  order(PlaceTarget{.place = {id_of(ann), {0, 2, 0}}, .seat = {kOwnTarget}});
  order(PlaceTarget{{}, {kOwnTarget, {5, 5, 0}}});
  room.run_for(500ms);
  room.hold_uplink(ann.address.port, 200ms);
  ASSERT_TRUE(ann.client.fire({kRifle, ann.client.eye(), {1, 0, 0}}, room.now()));
  order(SetState{{}, id_of(ann), TargetState::kDead});
  room.run_for(500ms);
  EXPECT_EQ(ann.all<Verdict>().at(0).refusal, std::nullopt);

  order(SetState{{}, id_of(ann), TargetState::kAlive});
  room.run_for(200ms);
  order(SetState{{}, kOwnTarget, TargetState::kDead});
  room.run_for(300ms);
  EXPECT_EQ(ann.client.vehicle(), kNobody);
  EXPECT_TRUE(is_near(ann.client.eye(), {5, 7, 0}, 0.01));
  EXPECT_EQ(room.order(PlaceTarget{.place = {id_of(ann)}, .seat = {kOwnTarget}}),
            Refusal::kBadSeat);
}

TEST_F(States, ARiderWhoseVehicleDiesAtSpeedKeepsItsShotsAndItsPlace) {
  constexpr double kSpeed = 15;
  Instant start{};
  const auto truck_at = [&](Instant time) {
    return TargetMove{kOwnTarget, {-40, 5, kSpeed * to_seconds(time - start)}};
  };
  room.stream(200ms, [&](Instant time) {
    room.host.client.move(time, std::array{truck_at(time)}, room.now());
  });
  for (const bool dies_too : {false, true}) {
    SCOPED_TRACE(dies_too);
    start = room.room_time() + 1s;
    order(SetState{{}, id_of(ann), TargetState::kAlive});
    order(PlaceTarget{{}, truck_at(room.room_time())});
    order(SetState{{}, kOwnTarget, TargetState::kAlive});
    order(PlaceTarget{.place = {id_of(ann), {0, 2, 0}}, .seat = {kOwnTarget}});
    room.run_for(2s);
    room.hold_uplink(ann.address.port, 250ms);
    ASSERT_TRUE(ann.client.fire({kRifle, ann.client.eye(), {0, 1, 0}}, room.now()));
    if (dies_too) room.host.client.command(SetState{{}, id_of(ann), TargetState::kDead});
    const Vec3 wreck = truck_at(room.room_time() + 40ms).eye;
    order(SetState{{}, kOwnTarget, TargetState::kDead});
    room.run_for(1s);
    order(SetState{{}, id_of(ann), TargetState::kAlive});
    room.run_for(300ms);
    EXPECT_TRUE(is_near(ann.client.eye(), wreck + Vec3{0, 2, 0}, 1));
  }
  EXPECT_EQ(ann.all<Verdict>().size(), 2);
  EXPECT_EQ(refusals_of(ann), std::vector<std::string_view>{});
}

TEST_F(States, AHostsShotOfThePresentFollowsTheCommandsThatItGaveFirst) {
  const auto fire_after = [&](const HostCommand& command) {
    room.host.client.command(command);
    return room.order(Fire{.launch = {kRifle, kSpawn, {0, 1, 0}},
                           .fire_time = room.room_time() - 20ms,
                           .shooter = kOwnTarget,
                           .follows_commands = true});
  };
  order(PlaceTarget{{}, {kOwnTarget, {0, 5, 0}}});
  EXPECT_EQ(fire_after(SetState{{}, kOwnTarget, TargetState::kDead}), Refusal::kDead);
  EXPECT_EQ(fire_after(SetState{{}, kOwnTarget, TargetState::kAlive}), std::nullopt);
  EXPECT_EQ(fire_after(SetAmmo{{}, kOwnTarget, kRifle, 0}), Refusal::kNoAmmo);
  EXPECT_EQ(fire_after(SetAmmo{{}, kOwnTarget, kRifle, 1}), std::nullopt);
  order(SetAmmo{{}, kOwnTarget, kRifle, 1});
  EXPECT_EQ(fire_after(ResetRoom{}), std::nullopt);
  EXPECT_GE(room.host.all<Verdict>().back().launch_time, room.host.all<NewRound>().back().time);
}

TEST_F(States, TheFrozenTurnButDoNotMove) {
  order(SetState{{}, id_of(ann), TargetState::kFrozen});
  ann.client.move_to(kSpawn, 90);
  room.run_for(500ms);
  EXPECT_TRUE(ann.all<Correction>().empty());
  ann.client.move_to(kSpawn + Vec3{0.3, 0, 0}, 90);
  room.run_for(500ms);
  EXPECT_EQ(ann.client.eye(), kSpawn);
  const SeenTarget seen = seen_by(room.host.client, id_of(ann)).value();
  EXPECT_TRUE(is_near(seen.eye, kSpawn, 0.15));
  EXPECT_NEAR(seen.yaw, 90, 0.1);
  EXPECT_EQ(ann.client.check_fire(kRifle, room.now()), Refusal::kFrozen);
}

TEST_F(States, APlayerThatJoinsDeadIsNeverShownUntilItIsBroughtToLife) {
  order(SetJoinState{{}, TargetState::kDead});
  Puppet& bob = room.join({"bob"});
  room.each_frame([&] {
    EXPECT_TRUE(!seen_by(ann.client, id_of(bob)) || seen_by(ann.client, id_of(bob))->eye.x > 9);
  });
  room.run_for(300ms);
  EXPECT_EQ(room.host.client.players().at(id_of(bob)).state, TargetState::kDead);
  EXPECT_FALSE(bob.client.can_fire(room.now()));

  room.host.client.command(PlaceTarget{{}, {id_of(bob), kNear}});
  order(SetState{{}, id_of(bob), TargetState::kAlive});
  room.run_for(200ms);
  ASSERT_TRUE(bob.client.fire({kRifle, kNear, kSpawn - kNear}, room.now()));
  room.run_for(300ms);
  EXPECT_TRUE(seen_by(ann.client, id_of(bob)));
  EXPECT_EQ(victims(), std::vector{id_of(ann)});
  EXPECT_EQ(bob.all<Correction>().size(), 1);
}

TEST_F(States, ReconnectingBringsNeitherLifeNorRounds) {
  const TargetId id = id_of(ann);
  order(SetAmmo{{}, id, kRifle, 3, {}});
  order(EquipTarget{.target = id, .max_speed = 4});
  order(SetState{{}, id, TargetState::kDead});
  const Puppet& again = room.join({"ann"});
  EXPECT_EQ(id_of(again), id);
  EXPECT_EQ(again.client.welcome()->state, TargetState::kDead);
  EXPECT_EQ(again.client.welcome()->max_speed, 4);
  EXPECT_EQ(again.client.ammo(kRifle).rounds, 3);
}

TEST_F(States, ASpectatorWatchesFromAnywhereAndIsNotThere) {
  Puppet& fan = room.join({.player = "ann", .role = Role::kSpectator}, &room.game());
  fan.client.move_to({80, 30, 0});
  room.run_for(300ms);
  ASSERT_TRUE(ann.client.fire(kDownrange, room.now()));
  room.run_for(1s);
  EXPECT_EQ(fan.client.targets().size(), 1);
  EXPECT_EQ(ann.client.targets().size(), 1);
  EXPECT_EQ(fan.client.prediction_counts().shots_settled, 1);
  EXPECT_TRUE(fan.all<Correction>().empty());
  EXPECT_FALSE(fan.client.can_fire(room.now()));
  EXPECT_EQ(room.host.client.players().at(id_of(fan)).state, TargetState::kSpectator);
  EXPECT_EQ(room.order(SetState{{}, id_of(fan), TargetState::kAlive}), Refusal::kBadTarget);
}

TEST_F(States, AHostsOwnShotsObeyStatesAndRoundsToo) {
  order(PlaceTarget{{}, {kOwnTarget, kFar}});
  const auto fire = [&] {
    return room.order(Fire{{}, {kRifle, kFar, {1, 0, 0}}, room.room_time(), {}, kOwnTarget});
  };
  order(SetAmmo{{}, kOwnTarget, kRifle, 1, {}});
  EXPECT_EQ(fire(), std::nullopt);
  EXPECT_EQ(fire(), Refusal::kNoAmmo);
  order(SetState{{}, kOwnTarget, TargetState::kDead});
  EXPECT_EQ(fire(), Refusal::kDead);

  room.host.client.command(RemoveTarget{{}, kOwnTarget});
  order(PlaceTarget{{}, {kOwnTarget, kFar}});
  EXPECT_EQ(fire(), std::nullopt);
}

}  // namespace
}  // namespace truearc::target_state_test
