#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <optional>

#include "sim/flight/motion.hpp"

namespace truearc {

/// The current leg of many projectiles: a row for each, and a column for each number.
///
/// Kernels read whole vectors, so columns run on past the last row. Nothing is ever due there.
class Legs {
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
  /// Only powered projectiles have the rest: their launch point, what they home on, and 1 if they
  /// do.
  static constexpr std::size_t kAnchor = 17;
  static constexpr std::size_t kGoal = 20;
  static constexpr std::size_t kHasGoal = 23;
  /// Rows in the widest vector.
  static constexpr std::uint32_t kRowGroup = 8;

  explicit Legs(bool is_powered) : columns_(is_powered ? kHasGoal + 1 : kAnchor) {}

  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] double* column(std::size_t column) { return &cells_[column * stride_]; }
  [[nodiscard]] const double* column(std::size_t column) const { return &cells_[column * stride_]; }

  [[nodiscard]] double launch_time(std::uint32_t row) const { return column(kLaunchTime)[row]; }
  [[nodiscard]] Leg leg(std::uint32_t row) const { return {motion(kFrom, row), motion(kTo, row)}; }

  [[nodiscard]] double event_age(std::uint32_t row) const { return column(kEventAge)[row]; }
  [[nodiscard]] double end_age(std::uint32_t row) const { return column(kEndAge)[row]; }
  [[nodiscard]] Vec3 summed_end_velocity() const;

  void add(const Motion& start, double launch_time, double end_age);
  void set_leg(std::uint32_t row, const Leg& leg);
  /// Makes the row's next leg begin at `start`.
  void restart(std::uint32_t row, const Motion& start);
  void set_goal(std::uint32_t row, const std::optional<Vec3>& goal);
  /// Holds the row's leg until an event at `age`.
  void await_event(std::uint32_t row, double age) { column(kEventAge)[row] = age; }
  /// Moves the last row into this one's place.
  void remove(std::uint32_t row);

 private:
  [[nodiscard]] Motion motion(std::size_t first, std::uint32_t row) const {
    const auto at = [&](std::size_t offset) { return column(first + offset)[row]; };
    return {at(0), {at(1), at(2), at(3)}, {at(4), at(5), at(6)}};
  }
  void set_vector(std::size_t first, std::uint32_t row, const Vec3& v);
  void set_motion(std::size_t first, std::uint32_t row, const Motion& motion);
  /// Makes nothing fall due for a row past the last.
  void retire(std::uint32_t row);
  void grow();

  struct Free {
    void operator()(double* cells) const { ::operator delete[](cells, kCacheLine); }
  };
  static constexpr std::align_val_t kCacheLine{kRowGroup * sizeof(double)};

  std::unique_ptr<double[], Free> cells_;  // NOLINT(*-avoid-c-arrays)
  std::size_t columns_;
  std::size_t stride_ = 0;
  std::uint32_t size_ = 0;
};

}  // namespace truearc
