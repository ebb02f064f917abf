#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <optional>

#include "sim/flight/motion.hpp"
#include "sim/math/prefetch.hpp"

namespace truearc {

/// The current segment of many projectiles: a row for each, and a column for each number.
///
/// Rows are stored in groups of eight, with one cache line for each column of a group. A tick then
/// reads one stream of memory, and a row's numbers lie at fixed distances from each other. Kernels
/// read whole groups, so the last one runs on past the last row. Nothing is ever due there.
class SegmentBuffer {
 public:
  /// A motion takes seven columns: its age, then its position and its velocity.
  static constexpr std::size_t kPosition = 1;
  static constexpr std::size_t kVelocity = 4;
  static constexpr std::size_t kFrom = 0;
  static constexpr std::size_t kTo = 7;
  static constexpr std::size_t kLaunchTime = 14;
  /// The age at which the flight needs more than a plain step. Infinite if that is not in sight.
  static constexpr std::size_t kEventAge = 15;
  /// The age at which its fuse or lifetime ends it.
  static constexpr std::size_t kEndAge = 16;
  static constexpr std::size_t kPath = 17;  ///< Flown before this segment.
  // Only projectiles that are powered or that spin have the rest.
  static constexpr std::size_t kAnchor = 18;     ///< The launch point.
  static constexpr std::size_t kHeading = 21;    ///< The unit vector that a motor pushes along.
  static constexpr std::size_t kInherited = 24;  ///< The velocity that the shooter gave it.
  static constexpr std::size_t kSteering = 27;   ///< This step's pull by proportional guidance.
  static constexpr std::size_t kGoal = 30;       ///< What it pursues in this step.
  static constexpr std::size_t kHasGoal = 33;    ///< 1 if it does.
  static constexpr std::size_t kLock = 34;       ///< The id of what it homes on.
  static constexpr std::size_t kBurnout = 35;    ///< The age at which its motor stops.
  static constexpr std::size_t kDrift = 36;      ///< Its spin drift at the age of a second.
  /// Rows in the widest vector.
  static constexpr std::uint32_t kRowGroup = 8;

  explicit SegmentBuffer(bool has_all_columns) : columns_(has_all_columns ? kDrift + 3 : kAnchor) {}

  [[nodiscard]] std::uint32_t size() const { return size_; }
  /// Doubles from one group to the next.
  [[nodiscard]] std::size_t group_stride() const { return columns_ * kRowGroup; }
  /// A column of the first group.
  [[nodiscard]] const double* column(std::size_t column) const {
    return &cells_[column * kRowGroup];
  }
  /// A row's first number. The rest follow at steps of kRowGroup.
  [[nodiscard]] double* cells(std::uint32_t row) { return &cells_[first_cell(row)]; }
  [[nodiscard]] const double* cells(std::uint32_t row) const { return &cells_[first_cell(row)]; }
  [[nodiscard]] double at(std::size_t column, std::uint32_t row) const {
    return cells(row)[column * kRowGroup];
  }

  [[nodiscard]] double launch_time(std::uint32_t row) const { return at(kLaunchTime, row); }
  [[nodiscard]] double event_age(std::uint32_t row) const { return at(kEventAge, row); }
  [[nodiscard]] double end_age(std::uint32_t row) const { return at(kEndAge, row); }
  [[nodiscard]] double& end_age(std::uint32_t row) { return cells(row)[kEndAge * kRowGroup]; }
  [[nodiscard]] double& path(std::uint32_t row) { return cells(row)[kPath * kRowGroup]; }
  [[nodiscard]] TargetId lock(std::uint32_t row) const {
    return columns_ > kLock ? TargetId{static_cast<std::uint32_t>(at(kLock, row))} : kNobody;
  }
  [[nodiscard]] PathSegment segment(std::uint32_t row) const {
    return {motion(kFrom, row), motion(kTo, row)};
  }
  [[nodiscard]] double age_at(std::uint32_t row, double fraction) const {
    return PathSegment{{at(kFrom, row)}, {at(kTo, row)}}.age_at(fraction);
  }
  [[nodiscard]] Vec3 vector(std::size_t first, std::uint32_t row) const {
    return {at(first, row), at(first + 1, row), at(first + 2, row)};
  }

  [[nodiscard]] bool is_retired(std::uint32_t row) const { return at(kTo, row) == kInfinity; }

  void add(const Motion& start, double launch_time, double end_age) {
    if (size_ % kRowGroup == 0) open_group();
    double* const row = cells(size_++);
    set_motion(row, kFrom, start);
    set_motion(row, kTo, start);
    row[kLaunchTime * kRowGroup] = launch_time;
    row[kEventAge * kRowGroup] = kInfinity;
    row[kEndAge * kRowGroup] = end_age;
    row[kPath * kRowGroup] = 0;
    for (std::size_t i = kAnchor; i < columns_; ++i) row[i * kRowGroup] = 0;
  }
  void set_segment(std::uint32_t row, const PathSegment& segment);
  /// Makes the row's next segment begin at `start`.
  void restart(std::uint32_t row, const Motion& start);
  void set_vector(std::size_t first, std::uint32_t row, const Vec3& value);
  void set_lock(std::uint32_t row, TargetId lock) { cells(row)[kLock * kRowGroup] = raw(lock); }
  void set_burnout(std::uint32_t row, double age) { cells(row)[kBurnout * kRowGroup] = age; }
  void set_goal(std::uint32_t row, const std::optional<Vec3>& goal);
  /// Holds the row's segment until an event at `age`.
  void await_event(std::uint32_t row, double age) { cells(row)[kEventAge * kRowGroup] = age; }
  /// Makes nothing fall due for a row again, and leaves it no momentum.
  void retire(std::uint32_t row) {
    cells(row)[kTo * kRowGroup] = kInfinity;
    write_vector(cells(row), kTo + kVelocity, {});
    await_event(row, kInfinity);
  }
  /// Copies a row that is near the end into another's place.
  void move(std::uint32_t from, std::uint32_t to);
  /// Drops the rows from `size` on.
  void shrink_to(std::uint32_t size);

 private:
  [[nodiscard]] std::size_t first_cell(std::uint32_t row) const {
    return row / kRowGroup * group_stride() + row % kRowGroup;
  }
  [[nodiscard]] Motion motion(std::size_t first, std::uint32_t row) const {
    return {at(first, row), vector(first + kPosition, row), vector(first + kVelocity, row)};
  }
  static void write_vector(double* row, std::size_t first, const Vec3& v) {
    row[first * kRowGroup] = v.x;
    row[(first + 1) * kRowGroup] = v.y;
    row[(first + 2) * kRowGroup] = v.z;
  }
  static void set_motion(double* row, std::size_t first, const Motion& motion) {
    row[first * kRowGroup] = motion.age;
    write_vector(row, first + kPosition, motion.position);
    write_vector(row, first + kVelocity, motion.velocity);
  }
  /// Readies the group that begins at `size_`, with every row retired.
  void open_group();
  void grow();
  void prefetch_group(std::uint32_t row) const;

  static constexpr std::align_val_t kAlignment{kCacheLineBytes};
  struct Free {
    void operator()(double* block) const { ::operator delete[](block, kAlignment); }
  };

  std::unique_ptr<double[], Free> cells_;  // NOLINT(*-avoid-c-arrays)
  std::size_t columns_;
  std::size_t capacity_ =
      0;  ///< In groups. Those past `groups_` are untouched, and take no memory.
  std::size_t groups_ = 0;
  std::uint32_t size_ = 0;
};

}  // namespace truearc
