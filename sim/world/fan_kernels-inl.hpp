// The kernel that lays a shadow over a fan. Only fan.cpp includes this, once for each instruction
// set, so it has no include guard. MulAdd differs between those sets by far less than the doubt.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace truearc::HWY_NAMESPACE {

/// Sets the bit of each ray that is surely in the shadow, and of each that may be.
inline void lay_shadow(const Fan::Shadow& shadow, const Fan::Deltas& deltas, std::size_t count,
                       Fan::Mask& surely, Fan::Mask& maybe) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::CappedTag<double, 8> tag;
  const auto bits_above = [tag](auto depth, double limit) HWY_ATTR {
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(tag, depth > hn::Set(tag, limit), bytes.data());
    return std::uint64_t{bytes[0]};
  };
  for (std::size_t first = 0; first < count; first += hn::Lanes(tag)) {
    auto depth = hn::Set(tag, kInfinity);
#pragma GCC unroll 4
    for (std::size_t side = 0; side < 4; ++side) {
      auto inside = hn::Set(tag, -shadow.offsets[side]);
#pragma GCC unroll 3
      for (int axis = 0; axis < 3; ++axis) {
        inside = hn::MulAdd(hn::Set(tag, shadow.normals[side][axis]),
                            hn::Load(tag, &deltas[axis][first]), inside);
      }
      depth = hn::Min(depth, inside);
    }
    surely[first / 64] |= bits_above(depth, 1) << (first % 64);
    maybe[first / 64] |= bits_above(depth, -1) << (first % 64);
  }
}

}  // namespace truearc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
