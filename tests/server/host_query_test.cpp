// What a host can find out: rays, lines of sight, the times of events, and the room's state.
#include "tests/support/round_game.hpp"

namespace truearc::host_query_test {
namespace {

constexpr TargetId kRunner = kFirstHostTarget;

class HostQueries : public RoundGame {
 protected:
  std::optional<RayHit> cast(const CastRay& ray) {
    EXPECT_EQ(room.order(ray), std::nullopt);
    return room.host.all<Verdict>().back().hit;
  }

  /// The object that a ray from Ann's eye meets.
  std::optional<ObjectId> object_toward(const Vec3& to, LayerMask layers = kBulletLayer) {
    const auto hit = cast({.from = kSpawn, .to = to, .layers = layers, .ignored = id_of(ann)});
    return hit ? std::optional(hit->contact.collider.object) : std::nullopt;
  }
};

TEST_F(HostQueries, ARayMeetsWhatIsThereInItsLayer) {
  const RayHit wall = cast({.from = kSpawn, .to = {100, 1.5, 0}, .ignored = id_of(ann)}).value();
  EXPECT_TRUE(is_near(wall.position, {60, 1.5, 0}, 1e-9));
  EXPECT_EQ(wall.contact, (Contact{{-1, 0, 0}, {kWall}, {}, MaterialId{0}}));
  EXPECT_EQ(object_toward({59, 1.5, 0}), std::nullopt);
  EXPECT_EQ(object_toward({0, 1.5, 20}), kPane);
  EXPECT_EQ(object_toward({0, 1.5, 20}, kOpaqueFaces), std::nullopt);
  EXPECT_EQ(object_toward({0, 1.5, -20}, kOpaqueFaces), kDoor);
  EXPECT_EQ(object_toward({-20, 1.5, 0}), std::nullopt);
  order(SwitchObject{{}, kBridge, true});
  EXPECT_EQ(object_toward({-20, 1.5, 0}), kBridge);
  EXPECT_EQ(cast({.from = kSpawn, .to = kSpawn}), std::nullopt);
}

TEST_F(HostQueries, ARayMeetsATargetWhereItWasAtThatTime) {
  const Instant start = room.room_time();
  const auto place_at = [&](Instant time) { return Vec3{10, 1.7, 5 * to_seconds(time - start)}; };
  order(PlaceTarget{{}, {kRunner, place_at(start)}});
  room.stream(150ms, [&](Instant time) {
    room.host.client.move(time, std::array{TargetMove{kRunner, place_at(time)}}, room.now());
  });
  room.run_for(1500ms);

  const Instant then = room.room_time() - 500ms;
  CastRay swing{.from = place_at(then) - Vec3{2, 0, 0}, .to = place_at(then), .time = then};
  const RayHit hit = cast(swing).value();
  EXPECT_EQ(hit.contact.collider.target, kRunner);
  EXPECT_EQ(room.game().player.parts.at(raw(hit.contact.sub_shape)).name, "head");
  EXPECT_LT(hit.contact.normal.x, -0.5);
  swing.time.reset();
  EXPECT_EQ(cast(swing), std::nullopt);
  swing.time = room.room_time() - 1100ms;
  EXPECT_EQ(room.order(swing), Refusal::kBadTime);
}

TEST_F(HostQueries, ATargetIsInSightIfAnyPartOfItIsAndNoPlayerHidesIt) {
  join_at("bob", {0, 1.7, -5});
  const auto blocker_of = [&](const Vec3& eye) {
    order(PlaceTarget{{}, {kRunner, eye}});
    room.run_for(100ms);
    return cast({.from = kSpawn, .ignored = id_of(ann), .is_sight = true, .target = kRunner});
  };
  EXPECT_EQ(blocker_of({0, 1.7, -8}), std::nullopt);
  EXPECT_EQ(blocker_of({0, 1.7, -12}).value().contact.collider, Collider{kDoor});
  EXPECT_EQ(blocker_of({1.1, 1.7, -12}), std::nullopt);
  order(SetState{{}, kRunner, TargetState::kDead});
  EXPECT_EQ(room.order(CastRay{.is_sight = true, .target = kRunner}), Refusal::kBadTarget);
}

TEST_F(HostQueries, EventsSayWhoWasHitFirstThoughTheyComeTheOtherWayRound) {
  Puppet& bob = join_at("bob", {10, 1.7, 0});
  room.hold_uplink(ann.address.port, 150ms);
  const Instant first = room.room_time();
  ASSERT_TRUE(ann.client.fire(kDownrange, room.now()));
  room.run_for(30ms);
  ASSERT_TRUE(bob.client.fire({kRifle, bob.client.eye(), kSpawn - bob.client.eye()}, room.now()));
  room.run_for(1s);

  const auto hits_heard_by = [](const auto& client) {
    std::vector<std::pair<TargetId, Instant>> hits;
    for (const Events& some : client.template all<Events>()) {
      for (std::size_t index = 0; index < some.events.size(); ++index) {
        if (some.events[index].kind == EventKind::kHit)
          hits.emplace_back(some.events[index].damage.target, some.time_of(index));
      }
    }
    return hits;
  };
  const auto hits = hits_heard_by(room.host);
  ASSERT_EQ(victims(), (std::vector{id_of(ann), id_of(bob)}));
  EXPECT_NEAR(to_seconds(hits.at(1).second - first), 9.8 / 800, 0.006);
  EXPECT_NEAR(to_seconds(hits.at(0).second - first), 0.03 + 9.8 / 800, 0.006);
  EXPECT_EQ(hits_heard_by(ann), hits);
  EXPECT_EQ(hits_heard_by(bob), hits);
}

TEST_F(HostQueries, ANewHostIsToldAllThatAnotherHasSet) {
  order(PlaceTarget{{}, {kRunner, {5, 2, 5}}, Team{2}});
  order(SetState{{}, kRunner, TargetState::kDead});
  order(EquipTarget{{}, id_of(ann), Team{1}, std::vector{kRifle}, {}, 5});
  order(SetAmmo{{}, id_of(ann), kRifle, 9, 200ms});
  order(SetSpread{{}, id_of(ann), kRifle, 2});
  order(SetJoinState{{}, TargetState::kFrozen});
  order(ResetRoom{});
  ASSERT_TRUE(ann.client.fire(kDownrange, room.now()));
  room.run_for(300ms);

  for (const HostClient* host : {&room.join_as_host().client, &room.host.client}) {
    ASSERT_EQ(host->known_targets().size(), 2);
    const KnownTarget& known = host->known_targets().at(id_of(ann));
    EXPECT_EQ(
        known.status,
        (TargetStatus{id_of(ann), true, TargetState::kAlive, Team{1}, kPlayerBody, 5, {kRifle}}));
    const WeaponState& rifle = known.weapons.at(kRifle);
    EXPECT_EQ(std::tuple(rifle.rounds, rifle.ready_at, rifle.spread), std::tuple(8, 200ms, 2));
    EXPECT_EQ(host->known_targets().at(kRunner).status.state, TargetState::kDead);
    EXPECT_EQ(host->players().at(id_of(ann)).name, "ann");
    EXPECT_EQ(host->welcome()->round, 1);
  }
}

}  // namespace
}  // namespace truearc::host_query_test
