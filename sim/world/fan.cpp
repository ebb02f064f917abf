#include "sim/world/fan.hpp"

#include <algorithm>
#include <bit>

#include "sim/world/crossing.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/world/fan.cpp"
#include <hwy/foreach_target.h>
// It must follow foreach_target.h.
#include <hwy/highway.h>

#include "sim/world/fan_kernels-inl.hpp"

#if HWY_ONCE
namespace truearc {
namespace {

// With L the longest distance from the eye, rounding moves a triple product of such distances by
// some 1e-15·L³, here and in the deciding test. This share of L³ is in doubt.
constexpr double kDoubt = 1e-12;
// A flat pyramid is a needle's, or is seen edge on. Of volume V, it leaves the deciding test up to
// 1e-15·L⁴/V off the place where a ray crosses, which must stay far within kBoundsMargin.
constexpr double kLeastVolume = 1e-8;

}  // namespace

HWY_EXPORT(lay_shadow);

Fan::Fan(const SweepBatch& batch) : batch_(batch), eye_(batch.ray(batch.rows.front()).origin) {
  Bounds ends;
  for (std::size_t ray = 0; ray < batch.rows.size(); ++ray) {
    const Vec3 delta = batch.ray(batch.rows[ray]).delta;
    deltas_[0][ray] = delta.x;
    deltas_[1][ray] = delta.y;
    deltas_[2][ray] = delta.z;
    ends.add(delta);
    clear_[ray / 64] |= std::uint64_t{1} << (ray % 64);
  }
  to_middle_ = (ends.min + ends.max) / 2;
  half_size_ = (ends.max - ends.min) / 2;
}

std::optional<Fan::Shadow> Fan::shadow_of(const Triangle& triangle) const {
  // The deciding test's own normal and height, so that both agree on the eye's side.
  const Vec3 normal = triangle.normal();
  const double height = dot(eye_ - triangle.a, normal);
  const double side = height >= -kOnFace ? 1 : -1;
  const Vec3 onward = normal * -side;
  if (furthest_along(onward) - height * side < -kBoundsMargin) return std::nullopt;

  const Vec3 a = triangle.a - eye_;
  const Vec3 b = triangle.b - eye_;
  const Vec3 c = triangle.c - eye_;
  const double reach = largest_component(to_middle_) + largest_component(half_size_);
  const double longest =
      std::max({largest_component(a), largest_component(b), largest_component(c), reach, 1.0});
  const double cube = longest * longest * longest;
  const bool is_flat = !(std::abs(dot(cross(a, b), c)) > kLeastVolume * cube * longest) ||
                       std::abs(height) <= kBoundsMargin;

  const double scale = -side / (kDoubt * cube);
  const std::array edges{cross(a, b) * scale, cross(b, c) * scale, cross(c, a) * scale};
  const auto is_outside = [this](const Vec3& inward) { return furthest_along(inward) < -1; };
  const auto is_inside = [this](const Vec3& inward) { return furthest_along(-inward) < -1; };
  if (std::ranges::any_of(edges, is_outside) && (!is_flat || std::ranges::any_of(edges, is_inside)))
    return std::nullopt;
  return Shadow{edges, onward * (1 / kBoundsMargin), height * side * (1 / kBoundsMargin), is_flat};
}

void Fan::shade(const Shadow& shadow, const Triangle& triangle) {
  Mask surely{};
  Mask maybe{};
  HWY_DYNAMIC_DISPATCH(lay_shadow)(shadow, deltas_, clear_, surely, maybe);
  for (std::size_t word = 0; word < clear_.size(); ++word) {
    clear_[word] &= ~surely[word];
    for (std::uint64_t open = clear_[word] & maybe[word]; open != 0; open &= open - 1) {
      const int bit = std::countr_zero(open);
      if (sweep_point(batch_.ray(batch_.rows[64 * word + bit]), 1, triangle, {}))
        clear_[word] ^= std::uint64_t{1} << bit;
    }
  }
}

void Fan::list_clear(std::vector<std::uint32_t>& rows) const {
  rows.clear();
  for (std::size_t word = 0; word < clear_.size(); ++word) {
    for (std::uint64_t open = clear_[word]; open != 0; open &= open - 1)
      rows.push_back(batch_.rows[64 * word + std::countr_zero(open)]);
  }
}

}  // namespace truearc
#endif
