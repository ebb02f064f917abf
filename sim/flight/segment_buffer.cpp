#include "sim/flight/segment_buffer.hpp"

#include <algorithm>

#include "sim/math/huge_pages.hpp"

namespace truearc {
namespace {

// Rows come and go at the end, so those this far beyond it are wanted next.
constexpr std::uint32_t kRowsAhead = 3 * SegmentBuffer::kRowGroup;

}  // namespace

void SegmentBuffer::set_segment(std::uint32_t row, const PathSegment& segment) {
  set_motion(cells(row), kFrom, segment.from);
  set_motion(cells(row), kTo, segment.to);
}

void SegmentBuffer::restart(std::uint32_t row, const Motion& start) {
  set_segment(row, {start, start});
  await_event(row, kInfinity);
}

void SegmentBuffer::set_vector(std::size_t first, std::uint32_t row, const Vec3& value) {
  write_vector(cells(row), first, value);
}

void SegmentBuffer::set_goal(std::uint32_t row, const std::optional<Vec3>& goal) {
  write_vector(cells(row), kGoal, goal.value_or(Vec3{}));
  cells(row)[kHasGoal * kRowGroup] = goal ? 1 : 0;
}

void SegmentBuffer::prefetch_group(std::uint32_t row) const {
  for (std::size_t column = 0; column < columns_; ++column)
    prefetch(cells(row)[column * kRowGroup]);
}

void SegmentBuffer::move(std::uint32_t from, std::uint32_t to) {
  if (from % kRowGroup == 0 && from >= kRowsAhead) prefetch_group(from - kRowsAhead);
  double* const hole = cells(to);
  const double* const filler = cells(from);
#pragma GCC unroll 18
  for (std::size_t i = 0; i < kAnchor; ++i) hole[i * kRowGroup] = filler[i * kRowGroup];
  for (std::size_t i = kAnchor; i < columns_; ++i) hole[i * kRowGroup] = filler[i * kRowGroup];
}

void SegmentBuffer::shrink_to(std::uint32_t size) {
  for (std::uint32_t row = size; row < size_ && row % kRowGroup != 0; ++row) retire(row);
  size_ = size;
}

void SegmentBuffer::open_group() {
  if (size_ + kRowsAhead < groups_ * kRowGroup) prefetch_group(size_ + kRowsAhead);
  if (size_ == groups_ * kRowGroup) {
    if (groups_ == capacity_) grow();
    std::fill_n(cells(size_), group_stride(), 0.0);
    ++groups_;
  }
  const auto fill = [group = cells(size_)](std::size_t column, double value) {
    std::fill_n(group + column * kRowGroup, kRowGroup, value);
  };
  fill(kTo, kInfinity);
  fill(kEventAge, kInfinity);
  for (std::size_t axis = 0; axis < 3; ++axis) fill(kTo + kVelocity + axis, 0);
}

void SegmentBuffer::grow() {
  capacity_ = std::max<std::size_t>(2 * capacity_, 2);
  auto* const grown = new (kAlignment) double[capacity_ * group_stride()];
  prefer_huge_pages(grown, capacity_ * group_stride() * sizeof(double));
  std::copy_n(cells_.get(), groups_ * group_stride(), grown);
  cells_.reset(grown);
}

}  // namespace truearc
