#include <set>

#include "protocol/messages/rounding.hpp"
#include "protocol/transport/netcode_client.hpp"
#include "tests/support/testing.hpp"
#include "tests/support/virtual_game.hpp"
#include "tests/support/wall_game.hpp"

namespace truearc::room_test {
namespace {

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
  EXPECT_EQ(ann.client.materials().at(raw(arc.marks[2].material())).name, "wood");

  ann.client.set_aim(std::nullopt);
  game.run_for(100ms);
  ann.heard.clear();
  game.run_for(1s);
  EXPECT_TRUE(ann.all<Arc>().empty());
}

TEST(Room, ArcsKeepTheirRateWhereSnapshotsDoNotDivideByIt) {
  for (const int arc_rate : {1, 7, 20}) {
    VirtualGame game(wall_game({.send_rate = 25, .arc_rate = arc_rate}));
    Puppet& ann = game.join({"ann"});
    ann.client.set_aim(kDownrange);
    game.run_for(1s);
    ann.heard.clear();
    game.run_for(10s);
    EXPECT_NEAR(static_cast<double>(ann.all<Arc>().size()), 10 * arc_rate, 1);
  }
}

TEST(Room, AllOfAPlayersNewsSharesItsSnapshotsDatagrams) {
  VirtualGame game(wall_game({.client_budget = 32000}));
  game.add_bots(16);
  Puppet& ann = game.join({"ann"});
  game.run_for(2s);
  ann.heard.clear();
  ann.datagrams_received = 0;
  for (int shot = 0; shot < 20; ++shot, game.run_for(250ms))
    ASSERT_TRUE(ann.client.fire(kDownrange, game.now()));
  EXPECT_EQ(ann.all<Verdict>().size(), 20);
  EXPECT_EQ(ann.datagrams_received, 5 * 30);
}

TEST(Room, OthersSeeAShotOnlyInTheirOwnRoom) {
  VirtualGame game(wall_game());
  Puppet& ann = game.join({"ann"});
  Puppet& bo = game.join({"bo"});
  Puppet& cy = game.join({"cy", "elsewhere"});
  bo.client.move_to(kSpawn + Vec3{0, 0, 2});
  game.run_for(400ms);
  ASSERT_TRUE(ann.client.fire(kDownrange, game.now()));
  game.run_for(1s);

  std::vector<EventKind> seen;
  std::size_t states = 0;
  for (const Snapshot& snapshot : bo.all<Snapshot>()) {
    for (const Event& sighting : snapshot.sightings) seen.push_back(sighting.kind);
    for (const ProjectileState& state : snapshot.states) {
      const double age = to_seconds(snapshot.time - ann.all<Verdict>().at(0).launch_time);
      EXPECT_NEAR(state.motion.position.x, 2 + (age - 0.0025) * state.motion.velocity.x, 0.01);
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

TEST(Room, APlayerThatDoesNotDrawStillKnowsWhereOthersAre) {
  VirtualGame game(wall_game());
  Puppet& ann = game.join({"ann"});
  ann.client.stop_drawing();
  Puppet& bo = game.join({"bo"});
  bo.client.move_to(kSpawn + Vec3{0, 0, 2});
  game.run_for(500ms);
  ASSERT_TRUE(ann.client.fire({{}, kSpawn, {0, 1, 0}}, game.now()));
  game.run_for(500ms);
  EXPECT_TRUE(ann.client.projectiles().empty());
  EXPECT_FALSE(bo.client.projectiles().empty());
  const std::vector<SeenTarget> seen = ann.client.targets();
  ASSERT_EQ(seen.size(), 2);
  const auto found = std::ranges::find(seen, bo.client.welcome()->player, &SeenTarget::id);
  EXPECT_TRUE(is_near(found->eye, bo.client.eye(), 0.01));
}

TEST(Room, APlayerIsATargetThatTurnsAndHearsOfHitsFromOtherTeams) {
  VirtualGame game(wall_game());
  Puppet& ann = game.join({"ann", "default", 1});
  Puppet& friendly = game.join({"bo", "default", 1});
  Puppet& rival = game.join({"cy", "default", 2});
  friendly.client.move_to(kSpawn + Vec3{-2, 0, 0});
  // Facing -x, it turns its back on the shot, and its right arm is at -z.
  rival.client.move_to(kSpawn + Vec3{-4, 0.5, 0.225}, 90);
  game.run_for(400ms);
  ASSERT_TRUE(ann.client.fire({{}, kSpawn, {-1, 0, 0}}, game.now()));
  game.run_for(1s);

  EXPECT_TRUE(friendly.all<Events>().empty());
  const Event hit = rival.all<Events>().at(0).events.at(0);
  EXPECT_EQ(hit, only(ann.all<Events>().at(0).events, EventKind::kHit));
  EXPECT_EQ(hit.tag.shooter, ann.client.welcome()->player);
  EXPECT_EQ(rival.client.parts().at(raw(hit.damage.parts.ids().front())).name, "right_arm");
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

TEST(Room, ACrowdStaysWithinEachBudgetAndOwnShotsComeFirst) {
  for (const int budget : {8000, 64000}) {
    ServerGame crowded = wall_game({.client_budget = budget});
    crowded.player.parts = {{"out of the way", {{0, 99, 0}, {0, 99, 0}, 0.01}}};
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
      for (const ProjectileState& state : snapshot.states) {
        if (state.tag.shooter == ann.client.welcome()->player) times_with_own.insert(snapshot.time);
      }
    }
    EXPECT_GE(times_with_own.size() + 3, times.size());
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

TEST(Gateway, APlayerWhoConnectsAgainFromAnotherAddressTakesItselfOver) {
  VirtualGame game(wall_game());
  Puppet& first = game.join({"ann"});
  first.client.move_to(kSpawn + Vec3{0, 0, 3});
  ASSERT_TRUE(first.client.fire({{}, first.client.eye(), {-1, 0, 0}}, game.now()));
  game.run_for(200ms);
  const Puppet& second = game.join({"ann"});
  EXPECT_EQ(first.client.dismissal(), Dismissal::kReplaced);
  EXPECT_TRUE(first.client.has_ended());
  EXPECT_EQ(second.client.welcome()->player, first.client.welcome()->player);
  EXPECT_EQ(second.client.eye(), first.client.eye());
  EXPECT_EQ(game.server().population().players, 1);
  game.run_for(2s);
  EXPECT_EQ(story_of(second.events()), "expire");
}

TEST(Gateway, APlayerThatTimedOutCanBeTakenOverForAWhile) {
  for (const Duration absence : {10s, 40s}) {
    VirtualGame game(wall_game());
    Puppet& bo = game.join({"bo"});
    const Puppet& first = game.join({"ann"});
    game.cut(first.address.port, true, true);
    game.run_for(absence);
    EXPECT_EQ(bo.client.targets().size(), 1);
    const Puppet& second = game.join({"ann"});
    EXPECT_EQ(second.client.welcome()->player == first.client.welcome()->player, absence == 10s);
    game.run_for(200ms);
    EXPECT_EQ(bo.client.targets().size(), 2);
  }
}

TEST(Gateway, RoomsAreLimitedAndCloseWithTheirLastPlayer) {
  VirtualGame game(wall_game());
  Puppet& first = game.join({"ann", "0"});
  for (std::size_t room = 1; room < kMaxRooms; ++room) game.join({"ann", std::to_string(room)});
  EXPECT_EQ(game.join({"ann", "extra"}).client.dismissal(), Dismissal::kNoRoom);
  first.client.disconnect(game.now());
  EXPECT_TRUE(game.join({"ann", "extra"}).client.is_playing());

  game.set_faults({.loss = 1});
  game.set_frame(50ms);
  game.run_for(4s + kTakeOverWindow);
  EXPECT_EQ(game.server().population().rooms, 0);
}

TEST(Gateway, AClientThatAcknowledgesNothingIsDroppedWithAReason) {
  VirtualGame game(wall_game());
  game.set_frame(20ms);
  std::optional<NetcodeClient> link;
  const Address address = game.add_peer(
      [&](Bytes bytes) { link->handle_datagram(VirtualGame::kServer, bytes, game.now()); });
  link.emplace(game.token_for(write_identity({"ann"})), game.uplink_of(address), game.now());
  Channel deaf(Resend::kInEveryPayload);
  ASSERT_TRUE(deaf.send_reliably(Encoder().encode(Hello{})));
  for (; link->is_live() && game.now() < 90s; game.run_for(40ms)) {
    link->update(game.now());
    link->send(deaf.begin_payload(game.now()).bytes(), game.now());
  }
  EXPECT_EQ(game.server().counters().dismissals[raw(Dismissal::kTooSlow)], 1);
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
}  // namespace truearc::room_test
