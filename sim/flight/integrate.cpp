#include "sim/flight/integrate.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/flight/integrate.cpp"
#include <hwy/foreach_target.h>
// It must follow foreach_target.h.
#include <hwy/highway.h>

#include "sim/flight/integrate_kernels-inl.hpp"

#if HWY_ONCE
namespace truearc {

HWY_EXPORT(solve_launches);
HWY_EXPORT(step_rows);
HWY_EXPORT(list_due_rows);
HWY_EXPORT(sum_end_velocities);

// Lanes that are never set would otherwise divide by zero.
LaunchStrip::LaunchStrip() {
  lanes_.direction[0].fill(1);
  lanes_.mass.fill(1);
}

void LaunchStrip::solve(std::size_t count) { HWY_DYNAMIC_DISPATCH(solve_launches)(lanes_, count); }

Vec3 summed_end_velocity(const SegmentBuffer& segments, RowRange rows) {
  Vec3 total;
  HWY_DYNAMIC_DISPATCH(sum_end_velocities)(segments, rows, total);
  return total;
}

std::span<std::uint32_t> start_next_segments(SegmentBuffer& segments, RowRange rows,
                                             const Forces& forces, double now,
                                             std::span<std::uint32_t> found, StepSums& sums) {
  return found.first(
      HWY_DYNAMIC_DISPATCH(step_rows)(segments, rows, forces, now, found.data(), sums));
}

std::span<std::uint32_t> find_due_events(const SegmentBuffer& segments, RowRange rows, double now,
                                         std::span<std::uint32_t> found) {
  return found.first(HWY_DYNAMIC_DISPATCH(list_due_rows)(segments, rows, now, found.data()));
}

}  // namespace truearc
#endif
