#include "sim/flight/legs.hpp"

#include <algorithm>
#include <numeric>

namespace truearc {

void Legs::add(const Motion& start, double launch_time, double end_age) {
  if (size_ == stride_) grow();
  const std::uint32_t row = size_++;
  column(kLaunchTime)[row] = launch_time;
  column(kEndAge)[row] = end_age;
  if (columns_ > kAnchor) set_vector(kAnchor, row, start.position);
  restart(row, start);
}

void Legs::set_leg(std::uint32_t row, const Leg& leg) {
  set_motion(kFrom, row, leg.from);
  set_motion(kTo, row, leg.to);
}

void Legs::restart(std::uint32_t row, const Motion& start) {
  set_leg(row, {start, start});
  await_event(row, kInfinity);
}

void Legs::set_goal(std::uint32_t row, const std::optional<Vec3>& goal) {
  set_vector(kGoal, row, goal.value_or(Vec3{}));
  column(kHasGoal)[row] = goal ? 1 : 0;
}

void Legs::set_vector(std::size_t first, std::uint32_t row, const Vec3& v) {
  column(first)[row] = v.x;
  column(first + 1)[row] = v.y;
  column(first + 2)[row] = v.z;
}

void Legs::set_motion(std::size_t first, std::uint32_t row, const Motion& motion) {
  column(first)[row] = motion.age;
  set_vector(first + kPosition, row, motion.position);
  set_vector(first + kVelocity, row, motion.velocity);
}

Vec3 Legs::summed_end_velocity() const {
  if (size_ == 0) return {};
  const auto sum = [&](std::size_t axis) {
    const double* const values = column(kTo + kVelocity + axis);
    return std::reduce(values, values + size_);
  };
  return {sum(0), sum(1), sum(2)};
}

void Legs::retire(std::uint32_t row) {
  column(kTo)[row] = kInfinity;
  await_event(row, kInfinity);
}

void Legs::remove(std::uint32_t row) {
  const std::uint32_t last = --size_;
  for (std::size_t i = 0; i < columns_; ++i) column(i)[row] = column(i)[last];
  retire(last);
}

void Legs::grow() {
  // An odd count of cache lines in a column puts each column in a cache set of its own.
  const std::size_t groups = (stride_ / kRowGroup * 3 / 2 + 2) | 1U;
  Legs grown(columns_ > kAnchor);
  grown.stride_ = groups * kRowGroup;
  grown.size_ = size_;
  grown.cells_.reset(new (kCacheLine) double[columns_ * grown.stride_]());
  for (std::size_t i = 0; i < columns_ && size_ > 0; ++i) {
    std::copy_n(column(i), size_, grown.column(i));
  }
  for (std::uint32_t row = size_; row < grown.stride_; ++row) grown.retire(row);
  *this = std::move(grown);
}

}  // namespace truearc
