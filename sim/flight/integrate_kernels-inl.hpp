// The flight kernels. Only integrate.cpp includes this, once for each instruction set, so it has no
// include guard. These results are the flight itself, so they use only operations that every set
// rounds alike: no MulAdd, no approximate reciprocal, and Min and Max only of plain numbers.

#include <algorithm>
#include <array>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "sim/flight/integrate.hpp"

HWY_BEFORE_NAMESPACE();
namespace truearc::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using DoubleTag = hn::CappedTag<double, Legs::kRowGroup>;
using Doubles = hn::Vec<DoubleTag>;
using RowMask = hn::Mask<DoubleTag>;
constexpr auto kRowsAtOnce = static_cast<std::uint32_t>(hn::MaxLanes(DoubleTag{}));

constexpr double kLeastLength = 1e-100;
constexpr std::uint32_t kPrefetchRows = 24;

struct Doubles3 {
  Doubles x;
  Doubles y;
  Doubles z;
};

struct Motions {
  Doubles age;
  Doubles3 position;
  Doubles3 velocity;
};

HWY_INLINE Doubles all(double value) { return hn::Set(DoubleTag{}, value); }
HWY_INLINE Doubles3 all(const Vec3& v) { return {all(v.x), all(v.y), all(v.z)}; }

HWY_INLINE Doubles3 operator+(const Doubles3& a, const Doubles3& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
HWY_INLINE Doubles3 operator-(const Doubles3& a, const Doubles3& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
HWY_INLINE Doubles3 operator*(const Doubles3& v, Doubles k) { return {v.x * k, v.y * k, v.z * k}; }
HWY_INLINE Doubles length(const Doubles3& v) { return hn::Sqrt(v.x * v.x + v.y * v.y + v.z * v.z); }

HWY_INLINE Doubles read(const Legs& legs, std::size_t column, std::uint32_t row) {
  return hn::Load(DoubleTag{}, legs.column(column) + row);
}

HWY_INLINE Doubles3 read3(const Legs& legs, std::size_t column, std::uint32_t row) {
  return {read(legs, column, row), read(legs, column + 1, row), read(legs, column + 2, row)};
}

HWY_INLINE double sum(Doubles lanes) { return hn::GetLane(hn::SumOfLanes(DoubleTag{}, lanes)); }

/// The unit vector along `v` times `size`, or zero if `v` is.
HWY_INLINE Doubles3 toward(const Doubles3& v, Doubles size) {
  return v * (size / hn::Max(length(v), all(kLeastLength)));
}

/// Gravity, with the thrust, homing and tether of the rows from `row` on.
HWY_INLINE Doubles3 steady_forces(const Forces& forces, const Legs& legs, std::uint32_t row,
                                  const Motions& at) {
  Doubles3 total = all(forces.gravity);
  if (forces.thrust > 0) {
    total = total + toward(at.velocity,
                           hn::IfThenElseZero(at.age < all(forces.burn_time), all(forces.thrust)));
  }
  if (forces.homing > 0) {
    total = total + toward(read3(legs, Legs::kGoal, row) - at.position,
                           read(legs, Legs::kHasGoal, row) * all(forces.homing));
  }
  if (forces.tether_rate > 0) {
    const Doubles3 home = read3(legs, Legs::kAnchor, row) - at.position;
    const Doubles stretch = length(home) - all(forces.tether_length);
    total = total +
            toward(home, hn::IfThenElseZero(stretch > all(0), stretch * all(forces.tether_rate)));
  }
  return total;
}

HWY_INLINE Doubles drag_coefficient(const Forces& forces, Doubles speed) {
  const Doubles place = hn::Min(speed * all(forces.rows_per_speed), all(kLastDragRow));
  const Doubles row = hn::Floor(place);
  // Adding 2^52 leaves a whole number in the low bits. AVX2 has no such conversion of its own.
  const hn::RebindToSigned<DoubleTag> tag;
  const auto index = hn::And(hn::BitCast(tag, row + all(0x1p52)), hn::Set(tag, 0xff));
  return hn::GatherIndex(DoubleTag{}, forces.table->cd.data(), index) +
         hn::GatherIndex(DoubleTag{}, forces.table->slope.data(), index) * (place - row);
}

/// The k of dv/dt = g - k·u.
HWY_INLINE Doubles drag_rate(const Forces& forces, const Doubles3& airspeed) {
  if (forces.quadratic == 0) return all(forces.linear);
  const Doubles speed = length(airspeed);
  const Doubles rate = all(forces.quadratic) * speed;
  return forces.table == nullptr ? rate : rate * drag_coefficient(forces, speed);
}

/// The exponential midpoint rule. With k held at its value half-way through a step of length h,
/// the equation is linear, and with a = g - k·u and z = k·h its solution is
///
///     v' = v + a·h·φ1(z),   x' = x + v·h + a·h²·φ2(z),   φ1 = (1 - e^-z)/z,   φ2 = (1 - φ1)/z.
///
/// Taking e^-z as 1/(1 + z + z²/2 + z³/6) makes both φ rational. The rule is of second order, is
/// exact without drag, and cannot overshoot however strong the drag is, as the plain midpoint does.
///
/// The other forces join g, taken half-way too. For a spring that is Verlet's rule, which gains no
/// energy.
HWY_INLINE Motions fly(const Forces& forces, const Legs& legs, std::uint32_t row,
                       const Motions& from, Doubles until) {
  const Doubles one = all(1);
  const Doubles half = all(0.5);
  const Doubles h = until - from.age;
  const Doubles3 airspeed = from.velocity - all(forces.wind);

  const Doubles slowing = one / (one + drag_rate(forces, airspeed) * (h * half));
  const Doubles3 midway =
      (airspeed + steady_forces(forces, legs, row, from) * (h * half)) * slowing;
  const Doubles3 gravity = steady_forces(
      forces, legs, row,
      {from.age, from.position + from.velocity * (h * half), midway + all(forces.wind)});
  const Doubles k = drag_rate(forces, midway);
  const Doubles z = k * h;
  const Doubles numerator = one + z * (half + z * all(1.0 / 6));
  const Doubles decay = one / (one + z * numerator);
  const Doubles phi1 = numerator * decay;
  const Doubles phi2 = (half + z * (all(1.0 / 3) + z * all(1.0 / 6))) * decay;

  const Doubles3 kick = (gravity - airspeed * k) * h;
  return {until, from.position + (from.velocity + kick * phi2) * h, from.velocity + kick * phi1};
}

HWY_INLINE void write(Legs& legs, std::size_t column, std::uint32_t row, RowMask where,
                      Doubles value) {
  hn::Store(hn::IfThenElse(where, value, read(legs, column, row)), DoubleTag{},
            legs.column(column) + row);
}

HWY_INLINE void write(Legs& legs, std::size_t column, std::uint32_t row, RowMask where,
                      const Doubles3& value) {
  write(legs, column, row, where, value.x);
  write(legs, column + 1, row, where, value.y);
  write(legs, column + 2, row, where, value.z);
}

HWY_INLINE void write(Legs& legs, std::size_t column, std::uint32_t row, RowMask where,
                      const Motions& value) {
  write(legs, column, row, where, value.age);
  write(legs, column + Legs::kPosition, row, where, value.position);
  write(legs, column + Legs::kVelocity, row, where, value.velocity);
}

/// These columns are more streams than a processor follows well by itself.
HWY_INLINE void prefetch_rows(const Legs& legs, std::uint32_t row) {
#pragma GCC unroll 16
  for (std::size_t column = 0; column < Legs::kLaunchTime; ++column) {
    hwy::Prefetch(legs.column(column) + row);
  }
}

/// Appends the numbers of the chosen rows, and returns the list's new end.
HWY_INLINE std::uint32_t* append_rows(std::uint32_t* end, std::uint32_t row, RowMask chosen) {
  std::array<std::uint8_t, 8> bits{};
  hn::StoreMaskBits(DoubleTag{}, chosen, bits.data());
#pragma GCC unroll 8
  for (std::uint32_t lane = 0; lane < kRowsAtOnce; ++lane) {
    *end = row + lane;
    end += bits[0] >> lane & 1;
  }
  return end;
}

/// The end of the step, unless the projectile's time or its motor's ends first.
HWY_INLINE Doubles leg_end_after(const Forces& forces, Doubles age, Doubles end_age) {
  const Doubles step = hn::Floor(age * all(kStepsPerSecond) + all(kStepTolerance));
  const Doubles until = hn::Min((step + all(1)) / all(kStepsPerSecond), end_age);
  const Doubles burn_time = all(forces.burn_time);
  return hn::IfThenElse(hn::And(age < burn_time, burn_time < until), burn_time, until);
}

inline std::size_t step_rows(Legs& legs, RowRange rows, const Forces& forces, double now,
                             std::uint32_t* found, Vec3& change) {
  std::uint32_t* end = found;
  Doubles3 changes = all(Vec3{});
  for (std::uint32_t row = rows.begin; row < rows.end; row += kRowsAtOnce) {
    const Doubles leg_end = read(legs, Legs::kTo, row);
    const RowMask is_over = leg_end <= all(now) - read(legs, Legs::kLaunchTime, row);
    const RowMask due = hn::And(is_over, read(legs, Legs::kEventAge, row) == all(kInfinity));
    if (hn::AllFalse(DoubleTag{}, due)) continue;
    prefetch_rows(legs, std::min(row + kPrefetchRows, rows.end - 1));

    // Past the last row, ages are infinite. Zero keeps NaN out of its unused results.
    const Motions from{hn::IfThenElseZero(due, leg_end),
                       read3(legs, Legs::kTo + Legs::kPosition, row),
                       read3(legs, Legs::kTo + Legs::kVelocity, row)};
    const Doubles end_age = read(legs, Legs::kEndAge, row);
    const Motions to = fly(forces, legs, row, from, leg_end_after(forces, from.age, end_age));
    write(legs, Legs::kFrom, row, due, from);
    write(legs, Legs::kTo, row, due, to);
    write(legs, Legs::kEventAge, row, hn::And(due, to.age == end_age), end_age);
    changes = changes + (to.velocity - from.velocity) * hn::IfThenElseZero(due, all(1));
    end = append_rows(end, row, due);
  }
  change = change + Vec3{sum(changes.x), sum(changes.y), sum(changes.z)};
  return end - found;
}

inline std::size_t list_due_rows(const Legs& legs, RowRange rows, double now,
                                 std::uint32_t* found) {
  std::uint32_t* end = found;
  for (std::uint32_t row = rows.begin; row < rows.end; row += kRowsAtOnce) {
    const Doubles age = all(now) - read(legs, Legs::kLaunchTime, row);
    const RowMask due = read(legs, Legs::kEventAge, row) <= age;
    if (!hn::AllFalse(DoubleTag{}, due)) end = append_rows(end, row, due);
  }
  return end - found;
}

}  // namespace truearc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
