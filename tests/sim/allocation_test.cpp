#include <array>
#include <memory>

#include "sim/flight/preview.hpp"
#include "sim/math/random.hpp"
#include "tests/support/allocation_count.hpp"
#include "tests/support/testing.hpp"
#include "tests/support/yard.hpp"

namespace truearc::allocation_test {
namespace {

/// Plays the yard's two seconds of shots over and over, among targets that keep walking.
class EndlessYard {
 public:
  static constexpr int kLapTicks = 120;

  explicit EndlessYard(bool is_animated)
      : yard_(make_yard({.seed = 5,
                         .slabs = 200,
                         .shots = 1500,
                         .is_lively = true,
                         .is_movable = is_animated,
                         .is_animated = is_animated})) {
    for (const ScriptedTarget& target : yard_.scenario.targets) {
      EXPECT_TRUE(match_.add_target(target.id, target.body, target.poses[0], target.team));
    }
  }

  void play_lap() {
    const Instant lap_start = match_.now();
    for (std::size_t object = 0; object < yard_.game.world.mesh().objects.size(); ++object) {
      is_all_taken &= match_.set_object(id_at<ObjectId>(object), true, match_.tick() + 1);
    }
    for (int tick = 0; tick < kLapTicks; ++tick) {
      move_targets(tick);
      fire_and_preview(lap_start);
      events_.clear();
      match_.step(events_);
      match_.sample(states_);
      for (const Event& event : events_) ++counts[raw(event.kind)];
    }
  }

  std::array<int, raw(EventKind::kDetonate) + 1> counts{};
  int previewed_breaks = 0;
  bool is_all_taken = true;

 private:
  void move_targets(int tick) {
    const double angle = 2 * std::numbers::pi * tick / kLapTicks;
    for (const ScriptedTarget& target : yard_.scenario.targets) {
      Keyframe pose = target.poses[0];
      pose.time = match_.next_tick_end();
      pose.position = pose.position + Vec3{math::sin(angle), 0, math::cos(angle)};
      pose.rotation = {0, math::sin(angle / 2), 0, math::cos(angle / 2)};
      pose.is_teleport = tick == 0;
      if (pose.animation.clip != kRestPose) pose.animation.phase = angle;
      is_all_taken &= match_.move_target(target.id, pose);
    }
    for (const Mover& mover : yard_.game.world.movers())
      is_all_taken &=
          match_.move_object(mover.id, {match_.next_tick_end(), {0, math::sin(angle), 0}});
  }

  /// Every third shot comes late.
  void fire_and_preview(Instant lap_start) {
    launches_.clear();
    for (Shot shot : yard_.scenario.shots) {
      shot.time += lap_start;
      if (shot.time < match_.now() || shot.time >= match_.next_tick_end()) continue;
      if (raw(shot.id) % 3 == 0) {
        shot.lag = 100ms;
        shot.time -= 50ms;
      }
      is_all_taken &= match_.fire(shot) == FireResult::kFired;
      launches_.push_back(shot.launch);
    }
    for (const Preview& preview : previewer_.preview(launches_, {.horizon = 0.3})) {
      for (const Event& event : preview.events) previewed_breaks += event.kind == EventKind::kBreak;
    }
  }

  Yard yard_;
  Match match_{yard_.game, {}};
  Previewer previewer_{yard_.game.rules, yard_.game.world, &match_.objects()};
  EventLog events_;
  std::vector<ProjectileState> states_;
  std::vector<Launch> launches_;
};

TEST(Allocation, TheCounterSeesEveryKindOfNew) {
  struct alignas(64) Line {};
  const std::size_t before = allocations_so_far();
  void* volatile plain = ::operator new[](1);
  void* volatile aligned = ::operator new (1, std::align_val_t{alignof(Line)});
  EXPECT_EQ(allocations_so_far() - before, 2);
  ::operator delete[](plain);
  ::operator delete (aligned, std::align_val_t{alignof(Line)});
}

void expect_no_allocation(bool is_animated) {
  const auto yard = std::make_unique<EndlessYard>(is_animated);
  for (int lap = 0; lap < 3; ++lap) yard->play_lap();  // The longest flight takes a lap and a half.
  yard->counts = {};
  yard->previewed_breaks = 0;

  const std::size_t before = allocations_so_far();
  for (int lap = 0; lap < 3; ++lap) yard->play_lap();
  EXPECT_EQ(allocations_so_far() - before, 0);

  EXPECT_TRUE(yard->is_all_taken);
  EXPECT_GT(yard->previewed_breaks, 0);
  for (std::size_t kind = 0; kind < yard->counts.size(); ++kind) {
    EXPECT_GT(yard->counts[kind], 0) << name_of(id_at<EventKind>(kind));
  }
}

TEST(Allocation, ASteadyMatchAndItsPreviewsNeverAllocate) { expect_no_allocation(false); }
TEST(Allocation, NorDoRigsRidersAndMovers) { expect_no_allocation(true); }

}  // namespace
}  // namespace truearc::allocation_test
