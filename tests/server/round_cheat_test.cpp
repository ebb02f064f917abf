// A modified client gets round none of the rules that a host sets for a round.
#include "tests/support/modified_client.hpp"
#include "tests/support/testing.hpp"

namespace truearc::round_cheat_test {
namespace {

class RuledCheat : public ModifiedClient {
 protected:
  RuledCheat() { wait(1s); }

  void order(const auto& command) {
    host.say(command);
    run_ticks(1);
    EXPECT_EQ(host.latest<Verdict>().value().refusal, std::nullopt);
  }

  /// Stands still, and so is heard from.
  void wait(Duration time, const Vec3& eye = kSpawn) {
    for (const Instant end = now + time; now < end;) move_to(eye);
  }

  /// Goes along z at a speed, and returns how far it got before it was corrected.
  double run_along_z(double speed, Duration time) {
    double z = 0;
    for (const Instant end = now + time;
         now < end && !move_to(kSpawn + Vec3{0, 0, z + speed / 60});)
      z += speed / 60;
    return z;
  }

  DirectPeer host{room, now, {.name = "host"}, Role::kHost};
};

TEST_F(RuledCheat, TheDeadAndTheFrozenCannotFireOrBackdateForLong) {
  for (const auto& [state, refusal] :
       {std::pair(TargetState::kFrozen, Refusal::kFrozen), {TargetState::kDead, Refusal::kDead}}) {
    const Instant before = now - 1ms;
    order(SetState{{}, id, state});
    EXPECT_EQ(fire(kDownrange, now), refusal);
    wait(500ms);
    EXPECT_EQ(fire(kDownrange, before), refusal);
    const Instant meanwhile = now - 1ms;
    order(SetState{{}, id, TargetState::kAlive});
    EXPECT_EQ(fire(kDownrange, meanwhile), refusal);
    EXPECT_EQ(fire(kDownrange, now), std::nullopt);
    wait(500ms);
  }
}

TEST_F(RuledCheat, NoClaimedTimeGetsMoreRoundsThanWereGranted) {
  order(SetAmmo{{}, id, {}, 2, {}});
  const Instant start = now - 250ms;
  for (int shot = 0; shot < 20; ++shot) {
    say(Fire{{}, kDownrange, start + shot * 100ms});
    wait(100ms);
  }
  EXPECT_EQ(counters.shots_accepted, 2);
  EXPECT_EQ(counters.refusals[raw(Refusal::kNoAmmo)], 18);

  order(SetAmmo{{}, id, {}, 2, now + 1s});
  EXPECT_EQ(fire(kDownrange, now - 100ms), Refusal::kReloading);
  EXPECT_EQ(fire(kDownrange, now + 100ms), Refusal::kReloading);
}

TEST_F(RuledCheat, TimeSpentFrozenEarnsNoHeadStart) {
  order(SetState{{}, id, TargetState::kFrozen});
  EXPECT_EQ(move_to(kSpawn + Vec3{0, 0, 0.2}), PoseFault::kFrozen);
  epoch = latest<Correction>().value().epoch;
  run_ticks(170);
  order(SetState{{}, id, TargetState::kAlive});
  EXPECT_EQ(move_to(kSpawn + Vec3{0, 0, 10}), PoseFault::kTooFast);
}

TEST_F(RuledCheat, TheDeadCannotCarryTheirBodiesThroughAWall) {
  const Vec3 behind_wall{50, 1.5, 0};
  order(SetState{{}, id, TargetState::kDead});
  EXPECT_EQ(move_to(behind_wall), std::nullopt);
  order(SetState{{}, id, TargetState::kAlive});
  EXPECT_EQ(latest<Correction>().value().eye, kSpawn);
  EXPECT_EQ(fire({{}, behind_wall, {1, 0, 0}}, now), Refusal::kTeleported);
}

TEST_F(RuledCheat, APushHelpsOnlyItsOwnWayAndForItsOwnTime) {
  order(PushTarget{{}, id, {0, 0, -20}, 1s});
  // It has half a second of running in hand, which lasts 0.3 s at 20 m/s too fast.
  EXPECT_LT(run_along_z(32, 1s), 11);
  epoch = latest<Correction>().value().epoch;
  order(PlaceTarget{{}, {id, kSpawn}});
  epoch = latest<Correction>().value().epoch;
  wait(1s);

  order(PushTarget{{}, id, {0, 0, 20}, 1s});
  const double reached = run_along_z(32, 5s);
  EXPECT_GT(reached, 32);
  EXPECT_LT(reached, 60);
}

TEST_F(RuledCheat, APushCannotBeSavedUpOrSpentAtOnce) {
  order(PushTarget{{}, id, {0, 0, 100}, 2s});
  say(Input{now + 10s, epoch, 1000, {{kSpawn + Vec3{0, 0, 150}}}});
  run_ticks(1);
  EXPECT_EQ(latest<Correction>().value().fault, PoseFault::kTooFast);
  run_ticks(900);
  EXPECT_EQ(room.player(id).tracked().path().top_speed(), 12);
}

TEST_F(RuledCheat, APlayerCanGiveNoneOfTheseCommands) {
  say(SetState{{}, id, TargetState::kDead});
  say(SetJoinState{{}, TargetState::kDead});
  say(SetAmmo{{}, id, {}, 99, {}});
  say(SetSpread{{}, id, {}, 0});
  say(PushTarget{{}, id, {0, 20, 0}, 1s});
  say(ResetRoom{});
  say(CastRay{{}, kSpawn, {9, 9, 9}});
  say(CheckpointPiece{});
  EXPECT_EQ(counters.refusals[raw(Refusal::kNotHost)], 8);
}

TEST_F(RuledCheat, APlayersMessagesReachOnlyHostsAndOnlyAtTheirRate) {
  DirectPeer other(room, now, {1, kSpawn, {}, "other"});
  say(GameMessages{true, 0, {{raw(other.id()), {std::byte{1}}}, {kToAll, {std::byte{2}}}}});
  run_ticks(2);
  EXPECT_TRUE(other.all<GameMessages>().empty());
  EXPECT_EQ(counters.game_messages_dropped, 2);

  const GameMessage large{kToHosts, std::vector<std::byte>(kMaxGameMessageBytes)};
  for (int count = 0; count < 200; ++count) say(GameMessages{false, 0, {large}});
  EXPECT_LT(counters.game_messages, 160);
  EXPECT_EQ(room.player(id).dismissal(), std::nullopt);
  say(GameMessages{true, 0, {large}});
  EXPECT_EQ(room.player(id).dismissal(), Dismissal::kTooManyMessages);
}

// A DirectPeer remembers nothing of an earlier one, as a new process does not.
TEST_F(RuledCheat, ARestartedHostGetsItsCheckpointAndAllThatFollowedIt) {
  std::optional<DirectPeer> scorer(std::in_place, room, now, SpawnInfo{.name = "scorer"},
                                   Role::kHost);
  const auto play = [&](std::uint8_t word) {
    say(GameMessages{true, 0, {{kToHosts, {std::byte{word}}}}});
    ASSERT_EQ(fire({{}, kSpawn, {0, 0, 1}}, now), std::nullopt);
    wait(200ms);
    scorer->say(Input{now});
  };
  play(1);
  const Checkpoint saved{{1, 1}, std::vector<std::byte>(3000, std::byte{7})};
  for (const CheckpointPiece& piece : pieces_of(saved)) scorer->say(piece);
  play(2);
  ASSERT_EQ(scorer->all<Events>().size(), 2);
  run_ticks(2);

  scorer.reset();
  say(GameMessages{true, 0, {{kToHosts, {std::byte{3}}}}});
  scorer.emplace(room, now, SpawnInfo{.name = "scorer"}, Role::kHost);
  run_ticks(3);
  CheckpointReader reader;
  std::optional<Checkpoint> kept;
  for (const KeptCheckpointPiece& some : scorer->all<KeptCheckpointPiece>())
    kept = reader.add(some.piece);
  EXPECT_EQ(kept.value().bytes, saved.bytes);
  EXPECT_EQ(scorer->latest<Resume>().value().serials, saved.serials);
  const Events events = scorer->all<Events>().at(0);
  EXPECT_EQ(events.serial, 1);
  EXPECT_EQ(events.events.at(0).tag.shot, ShotId{2});
  EXPECT_EQ(scorer->all<GameMessages>(),
            (std::vector<GameMessages>{
                {true, 1, {{raw(id), {std::byte{2}}}, {raw(id), {std::byte{3}}}}}}));
}

TEST_F(RuledCheat, AnEmptyCheckpointLetsAnEmptyRoomClose) {
  const auto is_needed_after = [&](std::size_t size) {
    Room other(game, counters, {fingerprint_of(game), random_number});
    DirectPeer(other, now, {.name = "scorer"}, Role::kHost).say(pieces_of({{}, {std::byte{1}}})[0]);
    {
      DirectPeer scorer(other, now, {.name = "scorer"}, Role::kHost);
      scorer.say(pieces_of({{}, std::vector<std::byte>(size)})[0]);
      other.step(now);
      scorer.say(Input{now});
    }
    return other.is_needed_by_host();
  };
  EXPECT_TRUE(is_needed_after(1));
  EXPECT_FALSE(is_needed_after(0));
}

}  // namespace
}  // namespace truearc::round_cheat_test
