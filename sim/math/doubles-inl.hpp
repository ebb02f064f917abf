// Vectors of doubles, for kernels whose results must equal scalar code's bit for bit. A kernel's
// header includes this once for each instruction set, so it has no include guard.

#include <array>
#include <cstdint>

#include <hwy/highway.h>

#include "sim/math/types.hpp"

HWY_BEFORE_NAMESPACE();
namespace truearc::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using DoubleTag = hn::CappedTag<double, 8>;
using Doubles = hn::Vec<DoubleTag>;
using RowMask = hn::Mask<DoubleTag>;
constexpr auto kRowsAtOnce = static_cast<std::uint32_t>(hn::MaxLanes(DoubleTag{}));

struct Doubles3 {
  Doubles x;
  Doubles y;
  Doubles z;
};

HWY_INLINE Doubles all(double value) { return hn::Set(DoubleTag{}, value); }
HWY_INLINE Doubles3 all(const Vec3& v) { return {all(v.x), all(v.y), all(v.z)}; }

/// Three columns of coordinates, from row `first`.
template <typename Column>
HWY_INLINE Doubles3 load(const std::array<Column, 3>& columns, std::size_t first) {
  const DoubleTag tag;
  return {hn::Load(tag, &columns[0][first]), hn::Load(tag, &columns[1][first]),
          hn::Load(tag, &columns[2][first])};
}
template <typename Column>
HWY_INLINE void store(std::array<Column, 3>& columns, std::size_t first, const Doubles3& v) {
  hn::Store(v.x, DoubleTag{}, &columns[0][first]);
  hn::Store(v.y, DoubleTag{}, &columns[1][first]);
  hn::Store(v.z, DoubleTag{}, &columns[2][first]);
}

HWY_INLINE Doubles3 operator+(const Doubles3& a, const Doubles3& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
HWY_INLINE Doubles3 operator-(const Doubles3& a, const Doubles3& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
HWY_INLINE Doubles3 operator*(const Doubles3& v, Doubles k) { return {v.x * k, v.y * k, v.z * k}; }
HWY_INLINE Doubles3 operator/(const Doubles3& v, Doubles k) { return {v.x / k, v.y / k, v.z / k}; }
HWY_INLINE Doubles dot(const Doubles3& a, const Doubles3& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
HWY_INLINE Doubles3 cross(const Doubles3& a, const Doubles3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
HWY_INLINE Doubles length(const Doubles3& v) { return hn::Sqrt(dot(v, v)); }
HWY_INLINE Doubles largest_component(const Doubles3& v) {
  return hn::Max(hn::Max(hn::Abs(v.x), hn::Abs(v.y)), hn::Abs(v.z));
}

HWY_INLINE std::uint32_t bits_of(RowMask mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(DoubleTag{}, mask, bytes.data());
  return bytes[0];
}

HWY_INLINE double sum(Doubles lanes) { return hn::GetLane(hn::SumOfLanes(DoubleTag{}, lanes)); }

}  // namespace truearc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
