// The flight kernels. Only integrate.cpp includes this, once for each instruction set, so it has no
// include guard. These results are the flight itself, so they use only operations that every set
// rounds alike: no MulAdd, no approximate reciprocal, and Min and Max only of plain numbers.

#include <algorithm>
#include <array>
#include <bit>

#include <hwy/highway.h>

#include "sim/flight/integrate.hpp"
#include "sim/flight/launch_strip.hpp"
#include "sim/math/doubles-inl.hpp"
#include "sim/math/packed_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace truearc::HWY_NAMESPACE {

static_assert(kRowsAtOnce <= SegmentBuffer::kRowGroup);

constexpr double kLeastLength = 1e-100;

// A step is one long chain of square roots, divisions and table look-ups, too long for a processor
// to overlap with the next. So it is cut into short passes, each over this many row groups.
constexpr std::size_t kStripGroups = 8;

struct Motions {
  Doubles age;
  Doubles3 position;
  Doubles3 velocity;
};

/// `rows` is the first cell of the first row to read.
HWY_INLINE Doubles read(const double* rows, std::size_t column) {
  return hn::Load(DoubleTag{}, rows + column * SegmentBuffer::kRowGroup);
}
HWY_INLINE Doubles3 read3(const double* rows, std::size_t column) {
  return {read(rows, column), read(rows, column + 1), read(rows, column + 2)};
}

HWY_INLINE void write(double* rows, std::size_t column, Doubles value) {
  hn::Store(value, DoubleTag{}, rows + column * SegmentBuffer::kRowGroup);
}
HWY_INLINE void write(double* rows, std::size_t column, const Doubles3& value) {
  write(rows, column, value.x);
  write(rows, column + 1, value.y);
  write(rows, column + 2, value.z);
}

HWY_INLINE void prefetch_columns(const double* group, std::size_t first, std::size_t end) {
#pragma GCC unroll 8
  for (std::size_t column = first; column < end; ++column)
    prefetch(group[column * SegmentBuffer::kRowGroup]);
}

HWY_INLINE Motions read_motions(const double* rows, std::size_t column) {
  return {read(rows, column), read3(rows, column + SegmentBuffer::kPosition),
          read3(rows, column + SegmentBuffer::kVelocity)};
}

/// The unit vector along `v` times `size`, or zero if `v` is.
HWY_INLINE Doubles3 toward(const Doubles3& v, Doubles size) {
  return v * (size / hn::Max(length(v), all(kLeastLength)));
}

/// Gravity, with the thrust, homing, tether and Coriolis force of some rows.
HWY_INLINE Doubles3 steady_forces(const Forces& forces, const double* rows, const Motions& at) {
  Doubles3 total = all(forces.gravity);
  if (forces.thrust > 0) {
    const Doubles thrust =
        hn::IfThenElseZero(at.age < read(rows, SegmentBuffer::kBurnout), all(forces.thrust));
    total = total + (forces.thrust_along == ThrustAlong::kAim
                         ? read3(rows, SegmentBuffer::kHeading) * thrust
                         : toward(at.velocity, thrust));
  }
  if (forces.homing > 0 && forces.guidance == Guidance::kProportional) {
    total = total + read3(rows, SegmentBuffer::kSteering);
  } else if (forces.homing > 0) {
    total = total + toward(read3(rows, SegmentBuffer::kGoal) - at.position,
                           read(rows, SegmentBuffer::kHasGoal) * all(forces.homing));
  }
  if (forces.tether_rate > 0) {
    const Doubles3 home = read3(rows, SegmentBuffer::kAnchor) - at.position;
    const Doubles stretch = length(home) - all(forces.tether_length);
    total = total +
            toward(home, hn::IfThenElseZero(stretch > all(0), stretch * all(forces.tether_rate)));
  }
  if (forces.coriolis) {
    const auto [x, y, z] = all(*forces.coriolis);
    const Doubles3& v = at.velocity;
    total = total + Doubles3{y * v.z - z * v.y, z * v.x - x * v.z, x * v.y - y * v.x};
  }
  return total;
}

/// The end of the step, unless the projectile's time or its motor's ends first.
HWY_INLINE Doubles segment_end_after(const Forces& forces, const double* rows, Doubles age,
                                     Doubles end_age) {
  const Doubles step = hn::Floor(age * all(kStepsPerSecond) + all(kStepTolerance));
  const Doubles until = hn::Min((step + all(1)) / all(kStepsPerSecond), end_age);
  if (forces.burn_time == 0) return until;
  const Doubles burnout =
      forces.thrust > 0 ? read(rows, SegmentBuffer::kBurnout) : all(forces.burn_time);
  return hn::IfThenElse(hn::And(age < burnout, burnout < until), burnout, until);
}

/// Appends the numbers of a group's chosen rows, and returns the list's new end. It always writes a
/// whole group; what lies past the end is overwritten next time.
HWY_INLINE std::uint32_t* append_rows(std::uint32_t* end, std::uint32_t row, std::uint32_t chosen) {
  constexpr hn::CappedTag<std::uint32_t, SegmentBuffer::kRowGroup> kTag;
  for (std::size_t lane = 0; lane < SegmentBuffer::kRowGroup; lane += hn::MaxLanes(kTag)) {
    const auto lanes = hn::Load(kTag, kPackedLanes<1>[chosen].data() + lane);
    hn::StoreU(lanes + hn::Set(kTag, row), kTag, end + lane);
  }
  return end + hwy::PopCount(chosen);
}

/// One group of rows on its way through the passes.
struct Stepping {
  // The columns of `work`, which is laid out as a group of `SegmentBuffer` is.
  static constexpr std::size_t kIsDue = 0;
  static constexpr std::size_t kSpan = 1;   ///< The step's length in seconds.
  static constexpr std::size_t kUntil = 2;  ///< The age at its end.
  static constexpr std::size_t kSpeed = 3;  ///< Through the air: at the start, and then half-way.
  static constexpr std::size_t kTableRow = 4;  ///< Of that speed.
  static constexpr std::size_t kRowShare = 5;  ///< Of the way to the next row.
  static constexpr std::size_t kSlowing = 6;
  static constexpr std::size_t kRate = 7;
  static constexpr std::size_t kPhi1 = 8;
  static constexpr std::size_t kPhi2 = 9;
  static constexpr std::size_t kPull = 10;  ///< Three columns of steady forces.

  alignas(64) std::array<double, (kPull + 3) * SegmentBuffer::kRowGroup> work;
  double* rows;
  const double* ahead;  ///< The group to fetch meanwhile.
  std::uint32_t first_row;
  std::uint32_t due;  ///< A bit for each row.
};

using Strip = std::span<Stepping>;

/// Calls `pass(rows, work)` for each vector of a strip. Each pass also fetches the columns from
/// `kFirst` to `kEnd` of a later group, so that memory is never idle.
template <std::size_t kFirst, std::size_t kEnd, typename Pass>
HWY_INLINE void run_pass(Strip strip, Pass pass) {
  for (Stepping& group : strip) {
    prefetch_columns(group.ahead, kFirst, kEnd);
    double* const rows = group.rows;
#pragma GCC unroll 2
    for (std::uint32_t lane = 0; lane < SegmentBuffer::kRowGroup; lane += kRowsAtOnce) {
      pass(rows + lane, group.work.data() + lane);
    }
  }
}

/// Finds which rows step, and until when. Returns a bit for each. `behind` gains those whose new
/// segment is over already.
HWY_INLINE std::uint32_t plan_steps(const Forces& forces, double now, double* rows, double* work,
                                    RowMask& behind) {
  const Doubles age_now = all(now) - read(rows, SegmentBuffer::kLaunchTime);
  const Doubles event_age = read(rows, SegmentBuffer::kEventAge);
  const RowMask due =
      hn::And(read(rows, SegmentBuffer::kTo) <= age_now, event_age == all(kInfinity));
  // A retired row's age is infinite. Zero keeps NaN out of its unused results.
  const Doubles age = hn::IfThenElseZero(due, read(rows, SegmentBuffer::kTo));
  const Doubles end_age = read(rows, SegmentBuffer::kEndAge);
  const Doubles until = segment_end_after(forces, rows, age, end_age);
  write(work, Stepping::kIsDue, hn::VecFromMask(DoubleTag{}, due));
  write(work, Stepping::kUntil, until);
  write(work, Stepping::kSpan, hn::IfThenElseZero(due, until - age));

  const RowMask is_last = hn::And(due, until == end_age);
  write(rows, SegmentBuffer::kEventAge, hn::IfThenElse(is_last, end_age, event_age));
  behind = hn::Or(behind, hn::AndNot(is_last, hn::And(due, until <= age_now)));
  return bits_of(due);
}

#if HWY_TARGET != HWY_SCALAR
/// Every other lane's row of a drag table, one after another.
template <typename Tag>
HWY_INLINE hn::Vec<Tag> load_rows(Tag tag, const DragRow* table, const double* numbers) {
  if constexpr (hn::MaxLanes(Tag{}) == 2) {
    return hn::Load(tag,
                    &table[static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(*numbers))].cd);
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_rows(half, table, numbers + hn::MaxLanes(half)),
                       load_rows(half, table, numbers));
  }
}
#endif

/// The k of dv/dt = g - k·u. One pass notes a speed, and a later one asks for its k.
class UniformDragRate {
 public:
  explicit HWY_INLINE UniformDragRate(const Forces& forces)
      : is_linear_(forces.quadratic == 0),
        table_(forces.table == nullptr ? nullptr : forces.table->data()),
        factor_(all(is_linear_ ? forces.linear : forces.quadratic)),
        rows_per_speed_(all(forces.rows_per_speed)) {}

  HWY_INLINE void note_speed(double* work, Doubles speed, Doubles /*height*/) const {
    const Doubles place = hn::Min(speed * rows_per_speed_, all(kLastDragRow));
    const Doubles row = hn::Floor(place);
    write(work, Stepping::kSpeed, speed);
    // Adding 2^52 leaves a whole number in the low bits. AVX2 has no such conversion of its own.
    write(work, Stepping::kTableRow, row + all(0x1p52));
    write(work, Stepping::kRowShare, place - row);
  }

  HWY_INLINE Doubles operator()(const double* work) const {
    if (is_linear_) return factor_;
    const Doubles rate = factor_ * read(work, Stepping::kSpeed);
    return table_ != nullptr ? rate * coefficient(work) : rate;
  }

 private:
  /// It loads each row whole, since most processors' gathers are slower than that.
  HWY_INLINE Doubles coefficient(const double* work) const {
    const double* const numbers = work + Stepping::kTableRow * SegmentBuffer::kRowGroup;
    const Doubles share = read(work, Stepping::kRowShare);
#if HWY_TARGET == HWY_SCALAR
    const DragRow& row = table_[static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(*numbers))];
    return all(row.cd) + all(row.slope) * share;
#else
    const DoubleTag tag;
    const Doubles even = load_rows(tag, table_, numbers);
    const Doubles odd = load_rows(tag, table_, numbers + 1);
    return hn::InterleaveLower(tag, even, odd) + hn::InterleaveUpper(tag, even, odd) * share;
#endif
  }

  bool is_linear_;
  const DragRow* table_;
  Doubles factor_;
  Doubles rows_per_speed_;
};

/// The same for VaryingDrag, one lane at a time.
class VaryingDragRate {
 public:
  explicit HWY_INLINE VaryingDragRate(const Forces& forces) : drag_(forces.varying.value()) {}

  HWY_INLINE void note_speed(double* work, Doubles speed, Doubles height) const {
    write(work, Stepping::kSpeed, speed);
    write(work, Stepping::kRate, height);
    const double* const speeds = work + Stepping::kSpeed * SegmentBuffer::kRowGroup;
    double* const rates = work + Stepping::kRate * SegmentBuffer::kRowGroup;
    for (std::size_t lane = 0; lane < kRowsAtOnce; ++lane)
      rates[lane] = drag_.rate(speeds[lane], rates[lane]);
  }

  HWY_INLINE Doubles operator()(const double* work) const { return read(work, Stepping::kRate); }

 private:
  const VaryingDrag& drag_;
};

template <typename DragRate>
inline HWY_NOINLINE void find_first_speeds(const Forces& forces, Strip strip) {
  const DragRate drag_rate(forces);
  const Doubles3 wind = all(forces.wind);
  run_pass<0, 2>(strip, [&](const double* rows, double* work) HWY_ATTR {
    const Motions from = read_motions(rows, SegmentBuffer::kTo);
    drag_rate.note_speed(work, length(from.velocity - wind), from.position.y);
  });
}

/// The speed and the other forces half-way, from an implicit half step.
template <typename DragRate, bool kAddToGravity>
inline HWY_NOINLINE void reach_midway(const Forces& forces, Strip strip) {
  const DragRate drag_rate(forces);
  run_pass<2, 4>(strip, [&](const double* /*rows*/, double* work) HWY_ATTR {
    const Doubles half_span = read(work, Stepping::kSpan) * all(0.5);
    write(work, Stepping::kSlowing, all(1) / (all(1) + drag_rate(work) * half_span));
  });
  const Doubles3 gravity = all(forces.gravity);
  const Doubles3 wind = all(forces.wind);
  run_pass<4, 7>(strip, [&](const double* rows, double* work) HWY_ATTR {
    const Motions from = read_motions(rows, SegmentBuffer::kTo);
    const Doubles half_span = read(work, Stepping::kSpan) * all(0.5);
    const Doubles3 pull = kAddToGravity ? steady_forces(forces, rows, from) : gravity;
    const Doubles3 midway =
        (from.velocity - wind + pull * half_span) * read(work, Stepping::kSlowing);
    drag_rate.note_speed(work, length(midway), from.position.y + from.velocity.y * half_span);
    if (!kAddToGravity) return;
    const Motions middle{from.age, from.position + from.velocity * half_span, midway + wind};
    write(work, Stepping::kPull, steady_forces(forces, rows, middle));
  });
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
template <typename DragRate>
inline HWY_NOINLINE void find_decay(const Forces& forces, Strip strip) {
  const DragRate drag_rate(forces);
  run_pass<7, 9>(strip, [&](const double* /*rows*/, double* work) HWY_ATTR {
    const Doubles k = drag_rate(work);
    const Doubles z = k * read(work, Stepping::kSpan);
    write(work, Stepping::kRate, k);
    write(work, Stepping::kPhi1, all(1) + z * (all(0.5) + z * all(1.0 / 6)));
    write(work, Stepping::kPhi2, all(0.5) + z * (all(1.0 / 3) + z * all(1.0 / 6)));
  });
  run_pass<9, 10>(strip, [&](const double* /*rows*/, double* work) HWY_ATTR {
    const Doubles z = read(work, Stepping::kRate) * read(work, Stepping::kSpan);
    write(work, Stepping::kSlowing, all(1) / (all(1) + z * read(work, Stepping::kPhi1)));
  });
}

/// Moves a vector of rows on by that rule, and returns their changes of velocity.
template <bool kAreAllDue>
HWY_INLINE Doubles3 fly(const Doubles3& pull, const Doubles3& wind, double* rows,
                        const double* work) {
  const RowMask due = hn::MaskFromVec(read(work, Stepping::kIsDue));
  const auto advance = [&](std::size_t column, Doubles from, Doubles to) HWY_ATTR {
    write(rows, SegmentBuffer::kFrom + column,
          kAreAllDue ? from : hn::IfThenElse(due, from, read(rows, SegmentBuffer::kFrom + column)));
    write(rows, SegmentBuffer::kTo + column, kAreAllDue ? to : hn::IfThenElse(due, to, from));
  };
  const Doubles h = read(work, Stepping::kSpan);
  const Doubles k = read(work, Stepping::kRate);
  const Doubles phi1 = read(work, Stepping::kPhi1) * read(work, Stepping::kSlowing);
  const Doubles phi2 = read(work, Stepping::kPhi2) * read(work, Stepping::kSlowing);
  const auto along = [&](std::size_t axis, Doubles g, Doubles air) HWY_ATTR {
    const Doubles position = read(rows, SegmentBuffer::kTo + SegmentBuffer::kPosition + axis);
    const Doubles velocity = read(rows, SegmentBuffer::kTo + SegmentBuffer::kVelocity + axis);
    const Doubles kick = (g - (velocity - air) * k) * h;
    advance(SegmentBuffer::kPosition + axis, position, position + (velocity + kick * phi2) * h);
    advance(SegmentBuffer::kVelocity + axis, velocity, velocity + kick * phi1);
    return kick * phi1;
  };
  advance(0, read(rows, SegmentBuffer::kTo), read(work, Stepping::kUntil));
  return {along(0, pull.x, wind.x), along(1, pull.y, wind.y), along(2, pull.z, wind.z)};
}

/// Adds each segment that is over to its row's path, before `end_steps` replaces it.
inline HWY_NOINLINE void extend_paths(Strip strip) {
  run_pass<10, 12>(strip, [](double* rows, const double* work) HWY_ATTR {
    const RowMask due = hn::MaskFromVec(read(work, Stepping::kIsDue));
    const Doubles flown = length(read3(rows, SegmentBuffer::kTo + SegmentBuffer::kPosition) -
                                 read3(rows, SegmentBuffer::kFrom + SegmentBuffer::kPosition));
    write(rows, SegmentBuffer::kPath,
          read(rows, SegmentBuffer::kPath) + hn::IfThenElseZero(due, flown));
  });
}

inline HWY_NOINLINE void end_steps(const Forces& forces, Strip strip, Doubles3& total_change) {
  const bool adds_to_gravity = forces.add_to_gravity();
  const Doubles3 gravity = all(forces.gravity);
  const Doubles3 wind = all(forces.wind);
  Doubles3 change = total_change;
  for (Stepping& group : strip) {
    prefetch_columns(group.ahead, 12, SegmentBuffer::kLaunchTime);
    for (std::uint32_t lane = 0; lane < SegmentBuffer::kRowGroup; lane += kRowsAtOnce) {
      const double* const work = group.work.data() + lane;
      if (HWY_LIKELY(group.due == 0xff && !adds_to_gravity)) {
        change = change + fly<true>(gravity, wind, group.rows + lane, work);
      } else {
        const Doubles3 pull = adds_to_gravity ? read3(work, Stepping::kPull) : gravity;
        change = change + fly<false>(pull, wind, group.rows + lane, work);
      }
    }
  }
  total_change = change;
}

template <typename DragRate>
HWY_INLINE void step_strip(const Forces& forces, Strip strip, Doubles3& change) {
  const bool needs_speed = forces.quadratic != 0 || forces.varying;
  if (needs_speed) find_first_speeds<DragRate>(forces, strip);
  if (forces.add_to_gravity()) {
    reach_midway<DragRate, true>(forces, strip);
  } else if (needs_speed) {
    reach_midway<DragRate, false>(forces, strip);
  } else {
    for (const Stepping& group : strip) prefetch_columns(group.ahead, 0, 7);
  }
  find_decay<DragRate>(forces, strip);
  extend_paths(strip);
  end_steps(forces, strip, change);
}

/// It goes from the last row to the first, as a pool does.
inline std::size_t step_rows(SegmentBuffer& segments, RowRange rows, const Forces& forces,
                             double now, std::uint32_t* found, StepSums& sums) {
  std::array<Stepping, kStripGroups> strip;
  std::uint32_t* found_end = found;
  Doubles3 change = all(Vec3{});
  RowMask behind = hn::FirstN(DoubleTag{}, 0);
  const std::size_t stride = segments.group_stride();
  double* const cells = segments.cells(0);
  const std::uint32_t first = rows.begin / SegmentBuffer::kRowGroup;
  for (std::uint32_t index = (rows.end + SegmentBuffer::kRowGroup - 1) / SegmentBuffer::kRowGroup;
       index > first;) {
    Stepping* group = strip.data();
    while (index > first && group != strip.data() + kStripGroups) {
      --index;
      group->rows = cells + index * stride;
      group->ahead = cells + (index - std::min<std::size_t>(index, kStripGroups)) * stride;
      prefetch_columns(group->ahead, SegmentBuffer::kLaunchTime, SegmentBuffer::kAnchor);
      std::uint32_t due = 0;
#pragma GCC unroll 2
      for (std::uint32_t lane = 0; lane < SegmentBuffer::kRowGroup; lane += kRowsAtOnce) {
        due |= plan_steps(forces, now, group->rows + lane, group->work.data() + lane, behind)
               << lane;
      }
      if (HWY_UNLIKELY(due == 0)) continue;
      group->first_row = index * SegmentBuffer::kRowGroup;
      group++->due = due;
    }
    const Strip planned{strip.data(), group};
    for (const Stepping& each : planned)
      found_end = append_rows(found_end, each.first_row, each.due);
    if (planned.empty()) continue;
    if (HWY_UNLIKELY(forces.varying)) {
      step_strip<VaryingDragRate>(forces, planned, change);
    } else {
      step_strip<UniformDragRate>(forces, planned, change);
    }
  }
  sums.change = sums.change + Vec3{sum(change.x), sum(change.y), sum(change.z)};
  sums.is_behind |= !hn::AllFalse(DoubleTag{}, behind);
  return found_end - found;
}

/// `launch_impulse`, with `normalized`'s own steps.
inline void solve_launches(LaunchStrip::Lanes& lanes, std::size_t count) {
  for (std::size_t first = 0; first < count; first += kRowsAtOnce) {
    const Doubles3 direction = load(lanes.direction, first);
    const Doubles3 scaled = direction / largest_component(direction);
    const Doubles3 impulse =
        scaled / length(scaled) * hn::Load(DoubleTag{}, &lanes.strength[first]);
    store(lanes.impulse, first, impulse);
    store(lanes.muzzle_velocity, first, impulse / hn::Load(DoubleTag{}, &lanes.mass[first]));
  }
}

inline std::size_t list_due_rows(const SegmentBuffer& segments, RowRange rows, double now,
                                 std::uint32_t* found) {
  std::uint32_t* end = found;
  const std::size_t stride = segments.group_stride();
  const double* group = segments.cells(rows.begin);
  for (std::uint32_t row = rows.begin; row < rows.end;
       row += SegmentBuffer::kRowGroup, group += stride) {
    std::uint32_t due = 0;
#pragma GCC unroll 2
    for (std::uint32_t lane = 0; lane < SegmentBuffer::kRowGroup; lane += kRowsAtOnce) {
      const Doubles age = all(now) - read(group + lane, SegmentBuffer::kLaunchTime);
      due |= bits_of(read(group + lane, SegmentBuffer::kEventAge) <= age) << lane;
    }
    end = append_rows(end, row, due);
  }
  return end - found;
}

inline void sum_end_velocities(const SegmentBuffer& segments, RowRange rows, Vec3& total) {
  Doubles3 sums = all(Vec3{});
  for (std::uint32_t row = rows.begin; row < rows.end; row += SegmentBuffer::kRowGroup) {
#pragma GCC unroll 2
    for (std::uint32_t lane = 0; lane < SegmentBuffer::kRowGroup; lane += kRowsAtOnce) {
      sums =
          sums + read3(segments.cells(row) + lane, SegmentBuffer::kTo + SegmentBuffer::kVelocity);
    }
  }
  total = {sum(sums.x), sum(sums.y), sum(sums.z)};
}

}  // namespace truearc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
