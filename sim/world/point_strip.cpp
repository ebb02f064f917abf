#include "sim/world/point_strip.hpp"

#include <bit>

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/world/point_strip.cpp"
#include <hwy/foreach_target.h>
// It must follow foreach_target.h.
#include <hwy/highway.h>

#include "sim/world/point_kernels-inl.hpp"

#if HWY_ONCE
namespace truearc {

HWY_EXPORT(sweep_points);

// Only whether a line pierces a triangle can be in doubt, so the lanes have the rest of the answer.
std::uint64_t PointStrip::sweep(std::size_t count) {
  HWY_DYNAMIC_DISPATCH(sweep_points)(lanes_, count);
  std::uint64_t crosses =
      count == kCapacity ? lanes_.crosses : lanes_.crosses & ((std::uint64_t{1} << count) - 1);
  for (std::uint64_t open = crosses & lanes_.is_on_edge; open != 0; open &= open - 1) {
    const int pair = std::countr_zero(open);
    const auto& [a, b, c] = lanes_.corners;
    if (!sweep_point({load(lanes_.origin, pair), load(lanes_.delta, pair)}, 1,
                     {load(a, pair), load(b, pair), load(c, pair)}, {}))
      crosses ^= std::uint64_t{1} << pair;
  }
  return crosses;
}

}  // namespace truearc
#endif
