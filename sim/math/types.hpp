// The types that all of TrueArc shares: ids, times, vectors and boxes.
#pragma once

#include <algorithm>
#include <array>
#include <cfloat>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <type_traits>

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "TrueArc's results depend on IEEE 754 arithmetic: build without -ffast-math."
#endif
static_assert(FLT_EVAL_METHOD == 0, "Extended precision would change results: use SSE2, not x87.");

namespace truearc {

using Bytes = std::span<const std::byte>;

[[noreturn]] void abort_on_broken(const char* invariant);

/// Aborts unless an invariant holds, in release builds too. Never use it on outside input.
inline void ensure(bool holds, const char* invariant) {
  if (!holds) abort_on_broken(invariant);
}

/// The number inside a typed id or other enumeration.
template <typename Id>
constexpr std::underlying_type_t<Id> raw(Id id) {
  return static_cast<std::underlying_type_t<Id>>(id);
}

/// The id of the item at `index` in its table. The caller has checked the table's size.
template <typename Id>
constexpr Id id_at(std::size_t index) {
  return static_cast<Id>(index);
}

using Duration = std::chrono::nanoseconds;
/// Time since an origin that the caller chooses, such as the start of a match.
using Instant = Duration;

/// A projectile's time is a launch time plus an age, in seconds, so one at the very start of a tick
/// may come out a rounding error before it. This covers that.
inline constexpr double kTimeTolerance = 1e-6;

constexpr double to_seconds(Duration time) { return static_cast<double>(time.count()) / 1e9; }

/// Rounds to the nearest nanosecond.
inline Duration from_seconds(double seconds) {
  ensure(std::abs(seconds) < 9e9, "a time fits 64 bits");
  return Duration{static_cast<std::int64_t>(std::floor(seconds * 1e9 + 0.5))};
}

/// When tick number `tick` ends. It comes from the count, so rounding never accumulates.
constexpr Instant tick_end(std::int64_t tick, int tick_rate) {
  constexpr Duration kSecond = std::chrono::seconds{1};
  return kSecond * (tick / tick_rate) + kSecond * (tick % tick_rate) / tick_rate;
}

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;

  constexpr double operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  friend constexpr bool operator==(const Vec3&, const Vec3&) = default;
};

constexpr Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator*(const Vec3& v, double k) { return {v.x * k, v.y * k, v.z * k}; }
constexpr Vec3 operator/(const Vec3& v, double k) { return {v.x / k, v.y / k, v.z / k}; }
/// Subtracts from zero, so that no negative zero reaches an event.
constexpr Vec3 operator-(const Vec3& v) { return Vec3{} - v; }

constexpr double dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

constexpr Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

constexpr Vec3 lerp(const Vec3& from, const Vec3& to, double share) {
  return from + (to - from) * share;
}

constexpr Vec3 lowest(const Vec3& a, const Vec3& b) {
  return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}

constexpr Vec3 highest(const Vec3& a, const Vec3& b) {
  return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}

inline double length(const Vec3& v) { return std::sqrt(dot(v, v)); }
inline double distance(const Vec3& a, const Vec3& b) { return length(a - b); }

/// To the nearest `float`, as a message carries it.
inline double rounded(double value) {
  // GCC 12's vectoriser drops a pair of conversions to float and back. It cannot drop this.
  const volatile auto narrow = static_cast<float>(value);
  return narrow;
}

inline Vec3 rounded(const Vec3& v) { return {rounded(v.x), rounded(v.y), rounded(v.z)}; }

inline double largest_component(const Vec3& v) {
  return std::max(std::max(std::abs(v.x), std::abs(v.y)), std::abs(v.z));
}

/// Whether every component lies in [-limit, limit]. NaN does not.
inline bool is_within(const Vec3& v, double limit) {
  return std::abs(v.x) <= limit && std::abs(v.y) <= limit && std::abs(v.z) <= limit;
}

inline bool is_finite(const Vec3& v) { return is_within(v, DBL_MAX); }

/// The unit vector along `v`, however long or short it is. Zero stays zero.
inline Vec3 normalized(const Vec3& v) {
  const double scale = largest_component(v);
  if (scale == 0) return {};
  const Vec3 scaled = v / scale;
  return scaled / length(scaled);
}

/// Some unit vector at right angles to the unit vector `v`.
inline Vec3 perpendicular_to(const Vec3& v) {
  return normalized(cross(v, std::abs(v.y) < 0.9 ? Vec3{0, 1, 0} : Vec3{1, 0, 0}));
}

/// The point nearest to `point` on the segment from `a` to `b`.
inline Vec3 nearest_on_segment(const Vec3& point, const Vec3& a, const Vec3& b) {
  const Vec3 edge = b - a;
  const double along = dot(point - a, edge);
  if (along <= 0) return a;
  return along >= dot(edge, edge) ? b : a + edge * (along / dot(edge, edge));
}

/// An axis-aligned box, empty until something is added.
struct Bounds {
  Vec3 min{kInfinity, kInfinity, kInfinity};
  Vec3 max{-kInfinity, -kInfinity, -kInfinity};

  void add(const Vec3& point) {
    min = lowest(min, point);
    max = highest(max, point);
  }
  void add(const Bounds& other) {
    min = lowest(min, other.min);
    max = highest(max, other.max);
  }
  [[nodiscard]] bool empty() const { return min.x > max.x; }
  [[nodiscard]] Vec3 nearest_to(const Vec3& point) const {
    return lowest(highest(point, min), max);
  }
  [[nodiscard]] Bounds widened(double margin) const {
    return {min - Vec3{margin, margin, margin}, max + Vec3{margin, margin, margin}};
  }
  [[nodiscard]] bool overlaps(const Bounds& other) const {
    return min.x <= other.max.x && other.min.x <= max.x && min.y <= other.max.y &&
           other.min.y <= max.y && min.z <= other.max.z && other.min.z <= max.z;
  }
  [[nodiscard]] bool contains(const Vec3& point, double margin) const {
    return point.x >= min.x - margin && point.x <= max.x + margin && point.y >= min.y - margin &&
           point.y <= max.y + margin && point.z >= min.z - margin && point.z <= max.z + margin;
  }

  friend bool operator==(const Bounds&, const Bounds&) = default;
};

/// A rotation, as [x, y, z, w] of unit length.
using Quaternion = std::array<double, 4>;

}  // namespace truearc
