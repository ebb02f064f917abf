// A new round.
#include "tests/support/round_game.hpp"

namespace truearc::reset_test {
namespace {

using Reset = RoundGame;

constexpr Launch kLob{Arena::kGrenade, kSpawn, {1, 1, 0}};

TEST_F(Reset, NoGrenadeOutlivesIt) {
  Puppet& bob = join_at("bob", {0, 1.7, 3}, &room.game());
  Puppet& cat = join_at("cat", {0, 1.7, 6});
  Puppet& dan = join_at("dan", {0, 1.7, -3});
  // One is in the air, one is on its way to the server, and one is thrown in ignorance of the
  // reset.
  ASSERT_TRUE(ann.client.fire(kLob, room.now()));
  room.run_for(1s);
  room.hold_uplink(cat.address.port, 300ms);
  ASSERT_TRUE(cat.client.fire({kGrenade, cat.client.eye(), {1, 1, 0}}, room.now()));
  room.host.client.command(Fire{{}, kLob, room.room_time() + 500ms});
  room.host.client.command(ResetRoom{});
  room.run_for(70ms);
  ASSERT_EQ(dan.client.welcome()->round, 0);
  ASSERT_TRUE(dan.client.fire({kGrenade, dan.client.eye(), {1, 1, 0}}, room.now()));
  room.run_for(4s);

  EXPECT_EQ(story_of(ruled), "launch launch expire expire");
  EXPECT_EQ(refusals_of(cat), std::vector<std::string_view>{"round_over"});
  EXPECT_EQ(refusals_of(dan), std::vector<std::string_view>{"round_over"});
  for (const Puppet* player : {&ann, &bob}) {
    EXPECT_EQ(player->client.welcome()->round, 1);
    EXPECT_EQ(player->client.prediction_counts().checksum_mismatches, 0);
    for (const ShotNews& news : player->news) EXPECT_NE(news.event.kind, EventKind::kDetonate);
    EXPECT_TRUE(std::ranges::any_of(
        player->news, [](const ShotNews& news) { return news.event.kind == EventKind::kExpire; }));
  }
  ASSERT_TRUE(dan.client.fire({kRifle, dan.client.eye(), {1, 0, 0}}, room.now()));
  room.run_for(300ms);
  EXPECT_EQ(dan.all<Verdict>().back().refusal, std::nullopt);
}

TEST_F(Reset, PutsEveryObjectAndMoverBack) {
  ASSERT_TRUE(ann.client.fire({kRifle, kSpawn, {0, 0, 1}}, room.now()));
  order(SwitchObject{{}, kBridge, true});
  order(MoveObjects{{}, room.room_time() + 10s, {{kDoor, {.offset = {30, 0, 0}}}}});
  room.run_for(1s);
  ASSERT_EQ(ann.client.absent_objects(), std::set{kPane});
  ASSERT_GT(ann.client.movers().at(0).pose.offset.x, 1);

  room.host.client.command(SwitchObject{{}, kWall, false});
  order(ResetRoom{});
  room.run_for(1s);
  EXPECT_EQ(ann.client.absent_objects(), std::set{kBridge});
  EXPECT_EQ(ann.client.movers().at(0).pose.offset, Vec3{});
  ruled.clear();
  ASSERT_TRUE(ann.client.fire({kRifle, kSpawn, {0, 0, -1}}, room.now()));
  room.run_for(300ms);
  EXPECT_EQ(only(ruled, EventKind::kStop).contact->collider.object, kDoor);
  EXPECT_EQ(room.join({"bob"}).client.welcome()->round, 1);
}

TEST_F(Reset, LeavesTheCommandsThatFollowItInTheSameTick) {
  room.host.client.command(ResetRoom{});
  room.host.client.command(SwitchObject{{}, kWall, false});
  room.host.client.command(
      MoveObjects{{}, room.room_time() + 300ms, {{kDoor, {.offset = {2, 0, 0}}}}});
  order(Fire{{}, {kGrenade, {30, 1, 0}, {0, 1, 0}}, room.room_time()});
  room.run_for(3s);
  EXPECT_EQ(ann.client.absent_objects(), (std::set{kWall, kBridge}));
  EXPECT_EQ(ann.client.movers().at(0).pose.offset, (Vec3{2, 0, 0}));
  EXPECT_EQ(ruled.back().kind, EventKind::kDetonate);
}

TEST_F(Reset, ALateJoinerIsToldOfAnObjectThatStartedAbsentAndIsNowThere) {
  order(SwitchObject{{}, kBridge, true});
  const std::vector<WorldChange> changes = room.join({"bo"}).all<WorldChange>();
  ASSERT_EQ(changes.size(), 1);
  EXPECT_TRUE(changes[0].is_present);
  EXPECT_EQ(changes[0].objects, std::vector{kBridge});
}

}  // namespace
}  // namespace truearc::reset_test
