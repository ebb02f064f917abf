#include <cmath>

#include "sim/flight/preview.hpp"
#include "sim/flight/projectile_system.hpp"
#include "sim/match/ledger.hpp"
#include "tests/support/firing_range.hpp"
#include "tests/support/testing.hpp"

namespace truearc::world_change_test {
namespace {

class ChangingWorld : public testing::Test, protected FiringRange {
 protected:
  MaterialId crate(double joules) {
    return add({.density = 800, .strength = 2e8, .breaks_at = joules});
  }

  static Shot shot(std::uint32_t id, double x, Instant time) {
    return {ShotId{id}, kNobody, {{}, {x, 0, 0}, {1, 0, 0}}, time};
  }

  [[nodiscard]] EventLog rule_with(const ContactCallback& callback) const {
    const Game built = game();
    Match match(built, {});
    match.set_contact_callback(callback);
    EXPECT_EQ(match.fire({.launch = along_x()}), FireResult::kFired);
    EventLog events;
    while (match.projectiles() > 0) match.step(events);
    EXPECT_EQ(match.imbalances(), 0);
    return events;
  }

  [[nodiscard]] std::string story_if_always(Ruling ruling) const {
    return story_of(rule_with([ruling](const ContactQuery&) { return ruling; }));
  }
};

TEST_F(ChangingWorld, AWeakHitBreaksNothing) {
  add_slab(10, 10.5, crate(5000));
  EXPECT_EQ(story_of(fly()), "launch enter stop:embedded");
}

TEST_F(ChangingWorld, ABrokenObjectTakesItsEnergyAndIsGoneForTheNextShot) {
  add_slab(10, 10.5, crate(500));
  EXPECT_NEAR(speed_of(only(fly(), EventKind::kBreak)), std::sqrt(2 * 2700 / 0.01), 1e-9);
  const auto logs = events_by_shot(game(), {{shot(0, 0, 0s), shot(1, 0, 500ms)}}, 60);
  EXPECT_EQ(story_of(logs[0]), "launch break expire");
  EXPECT_EQ(story_of(logs[1]), "launch expire");
}

TEST_F(ChangingWorld, AnObjectInsideAWallBreaksToo) {
  add_slab(10, 10.1, wood);
  add_slab(10.05, 10.5, crate(100));
  EXPECT_EQ(story_of(fly()), "launch enter break exit expire");
}

TEST_F(ChangingWorld, RivalShotsAreOrderedByTimeThenByIdAtEveryTickRate) {
  add_slab(10, 10.5, crate(500));
  add_slab(12, 12.5, crate(500));
  Scenario scenario;
  for (std::uint32_t id = 0; id < 3000; ++id)
    scenario.shots.push_back(shot(id, id == 2000 || id == 2500 ? 1 : 0, 0s));
  for (const int rate : {10, 60, 240}) {
    std::vector<std::uint32_t> breakers;
    for (const EventLog& events : events_by_shot(game(), scenario, rate)) {
      for (const Event& event : all_of(events, EventKind::kBreak))
        breakers.push_back(raw(event.tag.shot));
    }
    // 2000 wins the tie for the first crate, which slows it, so 2500 is first at the second.
    EXPECT_EQ(breakers, (std::vector<std::uint32_t>{2000, 2500})) << rate;
  }
}

TEST_F(ChangingWorld, ADoorChangesAtItsTickEvenForAShotInTheAir) {
  add_slab(400, 400.1, armour);
  // Each shot takes half a second to arrive. The door is open from 1 s to 2 s.
  const Scenario scenario{
      {shot(0, 0, 499ms), shot(1, 0, 501ms), shot(2, 0, 1499ms), shot(3, 0, 1501ms)},
      {},
      {{ObjectId{0}, false, 61}, {ObjectId{0}, true, 121}}};
  std::vector<double> ends;
  for (const EventLog& events : events_by_shot(game(), scenario, 60))
    ends.push_back(std::round(events.back().motion.position.x));
  EXPECT_EQ(ends, (std::vector<double>{400, 1600, 1600, 400}));
}

TEST_F(ChangingWorld, PreviewsSeeTheMatchsWorldAndChangeNothing) {
  add_slab(10, 10.5, crate(500));
  const Game built = game();
  Match match(built, {});
  Previewer previewer(built.rules, built.world, &match.objects());
  for (const Preview& preview : previewer.preview(std::vector(2, along_x()), {})) {
    EXPECT_EQ(story_of(preview.events), "launch break expire");
  }
  EXPECT_TRUE(match.objects().absent().empty());

  EXPECT_FALSE(match.set_object(ObjectId{1}, false, 1));
  EXPECT_FALSE(match.set_object(ObjectId{0}, false, 0));
  ASSERT_TRUE(match.set_object(ObjectId{0}, false, 1));
  EventLog events;
  match.step(events);
  EXPECT_EQ(story_of(previewer.preview(along_x(), {}).events), "launch expire");
}

TEST_F(ChangingWorld, ACallbackTurnsAnyContactIntoAnyOutcome) {
  for (const OnHit on_hit : {OnHit::kPenetrate, OnHit::kStop, OnHit::kBounce}) {
    for (const MaterialId material : {wood, armour}) {
      weapon.on_hit = on_hit;
      mesh = {};
      add_slab(10, 10.1, material);
      const bool enters = on_hit == OnHit::kPenetrate && material == wood;
      EXPECT_EQ(story_if_always(Ruling::kStop), "launch stop:blocked");
      EXPECT_EQ(story_if_always(Ruling::kDeflect), "launch deflect expire");
      EXPECT_EQ(story_if_always(Ruling::kCarryOn),
                enters ? "launch enter exit expire" : "launch expire");
    }
  }
}

TEST_F(ChangingWorld, ACallbackThatAgreesWithTheDataChangesNothing) {
  add_slab(10, 10.05, wood);
  add_slab(10.05, 11, armour);
  std::vector<Ruling> asked;
  const EventLog events =
      rule_with([&](const ContactQuery& query) { return asked.emplace_back(query.ruling); });
  EXPECT_EQ(events, fly());
  EXPECT_EQ(asked, (std::vector{Ruling::kCarryOn, Ruling::kStop}));
}

TEST_F(ChangingWorld, TheLedgerRaisesItsAlarmForOneWrongImpulse) {
  air.gravity = {0, -9.81, 0};
  add_slab(20, 20.05, wood);
  const Game built = game();
  for (const double error : {0.0, 1e-5}) {
    ProjectileSystem system(built.rules, built.world);
    Ledger ledger(built.rules);
    EventLog events;
    system.launch(Departure{.launch = {.direction = {1, 0, 0}, .shooter_velocity = {0, 0, 3}}},
                  events);
    for (int tick = 1; system.live() > 0; ++tick, events.clear()) {
      system.advance(tick / 60.0, events);
      for (Event& event : events) event.impulse.y += event.kind == EventKind::kExit ? error : 0;
      ledger.add(events);
      ledger.balance(system.momentum(), system.take_force_impulse());
    }
    EXPECT_EQ(ledger.imbalances(), error == 0 ? 0 : 1);
    EXPECT_NEAR(ledger.last_imbalance().y, error, 1e-12);
  }
}

}  // namespace
}  // namespace truearc::world_change_test
