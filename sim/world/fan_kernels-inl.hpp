// The kernel that lays a shadow over a fan. Only fan.cpp includes this, once for each instruction
// set, so it has no include guard. MulAdd differs between those sets by far less than the doubt.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace truearc::HWY_NAMESPACE {

/// Sets the bit of each ray that is surely in the shadow, and of each that may be. It may skip
/// those that are not `clear`.
inline void lay_shadow(const Fan::Shadow& shadow, const Fan::Deltas& deltas, const Fan::Mask& clear,
                       Fan::Mask& surely, Fan::Mask& maybe) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::CappedTag<double, 8> tag;
  const auto bits_above = [tag](auto depth, double limit) HWY_ATTR {
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(tag, depth > hn::Set(tag, limit), bytes.data());
    return std::uint64_t{bytes[0]};
  };
  for (std::size_t first = 0; first < Fan::kMaxRays; first += hn::Lanes(tag)) {
    if ((clear[first / 64] >> (first % 64)) % (1U << hn::Lanes(tag)) == 0) continue;
    const auto depth_in = [&](const Vec3& normal) HWY_ATTR {
      auto depth = hn::Set(tag, normal.x) * hn::Load(tag, &deltas[0][first]);
      depth = hn::MulAdd(hn::Set(tag, normal.y), hn::Load(tag, &deltas[1][first]), depth);
      return hn::MulAdd(hn::Set(tag, normal.z), hn::Load(tag, &deltas[2][first]), depth);
    };
    const std::array depths{depth_in(shadow.sides[0]), depth_in(shadow.sides[1]),
                            depth_in(shadow.sides[2])};
    const auto least = hn::Min(hn::Min(depths[0], depths[1]), depths[2]);
    if (shadow.is_flat) {
      const auto most = hn::Max(hn::Max(depths[0], depths[1]), depths[2]);
      maybe[first / 64] |= bits_above(hn::Max(least, hn::Neg(most)), -1) << (first % 64);
      continue;
    }
    const auto depth = hn::Min(least, depth_in(shadow.face) - hn::Set(tag, shadow.offset));
    surely[first / 64] |= bits_above(depth, 1) << (first % 64);
    maybe[first / 64] |= bits_above(depth, -1) << (first % 64);
  }
}

}  // namespace truearc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
