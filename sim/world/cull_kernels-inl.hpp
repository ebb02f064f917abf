// The culling kernels. Only cull.cpp includes this, once for each instruction set, so it has no
// include guard. MulAdd, Min and Max differ between those sets, which is harmless only because
// nothing here decides a hit.

#include <algorithm>
#include <bit>
#include <utility>

#include <hwy/highway.h>

#include "sim/math/prefetch.hpp"
#include "sim/world/visit.hpp"

HWY_BEFORE_NAMESPACE();
namespace truearc::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// A target narrower than a node goes over it in parts.
using FloatTag = hn::CappedTag<float, kBvhWidth>;
using WordTag = hn::RebindToUnsigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
constexpr std::size_t kLanes = hn::MaxLanes(FloatTag{});

// Visits between asking for a node and reading it: about one trip to memory.
constexpr std::size_t kPrefetchDistance = 12;

// The slack for float rounding, as a share of the largest coordinate M among the query and the
// level. With u = 2^-24, the offset from origin to corner is off by at most 5uM an axis. The cross
// and dot products that follow bring an edge function's error to 40uM·|delta|·|edge|, and the
// third one, a sum of the others and the area term, to 120uM·|delta|·|edge|. Box planes and plane
// distances are off by less than 40uM. This is 128u. A packed leaf adds one step of its lattice,
// since rounding to that moves a corner by at most √3/2 of one.
constexpr float kRoundingShare = 0x1p-17F;

// A shorter move along an axis is taken as this long, in metres, so that its inverse is finite.
// The slack has space for the difference.
constexpr float kShortestMove = 1e-6F;

struct Floats3 {
  Floats x;
  Floats y;
  Floats z;
};

HWY_INLINE Floats splat(float value) { return hn::Set(FloatTag{}, value); }
HWY_INLINE Floats3 splat(const Wave::Columns& columns, std::size_t query) {
  return {splat(columns[0][query]), splat(columns[1][query]), splat(columns[2][query])};
}

template <typename Row>
HWY_INLINE Floats load(const Row& row, std::size_t first) {
  return hn::Load(FloatTag{}, row.data() + first);
}
template <typename Row>
HWY_INLINE Floats3 load3(const std::array<Row, 3>& rows, std::size_t first) {
  return {load(rows[0], first), load(rows[1], first), load(rows[2], first)};
}
template <typename Row>
HWY_INLINE void store(Row& row, std::size_t first, Floats values) {
  hn::StoreU(values, FloatTag{}, row.data() + first);
}

HWY_INLINE Floats load_steps(const float* steps) { return hn::Load(FloatTag{}, steps); }
HWY_INLINE Floats load_steps(const std::int16_t* steps) {
  const auto narrow = hn::Load(hn::Rebind<std::int16_t, FloatTag>{}, steps);
  return hn::ConvertTo(FloatTag{}, hn::PromoteTo(hn::RebindToSigned<FloatTag>{}, narrow));
}
HWY_INLINE Floats3 load_steps(const std::array<LatticeRow, 3>& rows, std::size_t first) {
  return {load_steps(&rows[0][first]), load_steps(&rows[1][first]), load_steps(&rows[2][first])};
}

HWY_INLINE Floats3 subtract(const Floats3& a, const Floats3& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
HWY_INLINE Floats dot(const Floats3& a, const Floats3& b) {
  return hn::MulAdd(a.x, b.x, hn::MulAdd(a.y, b.y, a.z * b.z));
}
HWY_INLINE Floats3 cross(const Floats3& a, const Floats3& b) {
  return {hn::MulSub(a.y, b.z, a.z * b.y), hn::MulSub(a.z, b.x, a.x * b.z),
          hn::MulSub(a.x, b.y, a.y * b.x)};
}

HWY_INLINE std::uint32_t bits_of(hn::Mask<FloatTag> mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(FloatTag{}, mask, bytes.data());
  return bytes[0];
}

/// Derives the rest of each query from its origin and delta.
inline void prepare_queries(const Bvh& bvh, Wave& wave, std::size_t count, float radius) {
  for (std::size_t first = 0; first < count; first += kLanes) {
    const Floats3 origin = load3(wave.origin, first);
    const Floats3 delta = load3(wave.delta, first);
    const Floats move = hn::Max(hn::Sqrt(dot(delta, delta)), splat(kShortestMove));
    const Floats start = hn::Max(hn::Max(hn::Abs(origin.x), hn::Abs(origin.y)), hn::Abs(origin.z));
    const Floats largest =
        hn::Max(start + move + splat(radius), splat(static_cast<float>(bvh.extent)));
    const Floats slack = hn::MulAdd(largest, splat(kRoundingShare),
                                    splat(radius + static_cast<float>(2 * kBoundsMargin)));
    store(wave.slack, first, slack);
    store(wave.length, first, move);
#pragma GCC unroll 3
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const Floats along = load(wave.delta[axis], first);
      const Floats pace = splat(1) / hn::Max(hn::Abs(along), splat(kShortestMove));
      const Floats inverse = hn::CopySignToAbs(pace, along);
      const Floats shift = hn::Neg(load(wave.origin[axis], first) * inverse);
      store(wave.inverse[axis], first, inverse * splat(bvh.steps[axis]));
      store(wave.low_shift[axis], first, shift - slack * inverse);
      store(wave.high_shift[axis], first, shift + slack * inverse);
    }
  }
}

/// The slab test. Safe because each box is widened by the slack, and the deciding tests accept
/// nothing from outside a triangle's own box widened by less.
///
/// Fractions are compared as integers, which is quicker. That misorders only negative ones, and
/// those lose either way: as an entry to 0, and as an exit to every entry.
template <typename Node>
HWY_INLINE std::uint32_t touched_children(const Node& node, const Wave& wave, std::size_t query) {
  const hn::RebindToSigned<FloatTag> tag;
  std::uint32_t missed = 0;
  for (std::size_t slot = 0; slot < kBvhWidth; slot += kLanes) {
    auto enter = hn::Zero(tag);
    auto leave = hn::BitCast(tag, splat(1));
#pragma GCC unroll 3
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto* const planes = node.planes[axis].data() + slot;
      const Floats inverse = splat(wave.inverse[axis][query]);
      const auto meet = [&](std::size_t row, float shift) HWY_ATTR {
        return hn::BitCast(tag, hn::MulAdd(load_steps(planes + row), inverse, splat(shift)));
      };
      const auto low = meet(0, wave.low_shift[axis][query]);
      const auto high = meet(kBvhWidth, wave.high_shift[axis][query]);
      enter = hn::Max(enter, hn::Min(low, high));
      leave = hn::Min(leave, hn::Max(low, high));
    }
    missed |= bits_of(hn::RebindMask(FloatTag{}, enter > leave)) << slot;
  }
  return node.used_slots & ~missed;
}

/// The children that are further than the slack from the box around a query's move. The slab test
/// takes a sphere for a cube, which around a large one can hold a whole level.
template <typename Node>
HWY_INLINE std::uint32_t distant_children(const Bvh& bvh, const Node& node, const Wave& wave,
                                          std::size_t query) {
  std::uint32_t distant = 0;
  for (std::size_t slot = 0; slot < kBvhWidth; slot += kLanes) {
    Floats squared = splat(0);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto* const planes = node.planes[axis].data() + slot;
      const Floats step = splat(bvh.steps[axis]);
      const float from = wave.origin[axis][query];
      const float to = from + wave.delta[axis][query];
      const Floats above = load_steps(planes) * step - splat(std::max(from, to));
      const Floats below = splat(std::min(from, to)) - load_steps(planes + kBvhWidth) * step;
      const Floats gap = hn::Max(hn::Max(above, below), splat(0));
      squared = hn::MulAdd(gap, gap, squared);
    }
    distant |= bits_of(squared > splat(wave.slack[query] * wave.slack[query])) << slot;
  }
  return distant;
}

/// Calls `visit` for each of some visits, having asked for its node or leaf a while before.
template <typename Item, typename Visitor>
HWY_INLINE void for_each_visit(const Item* items, const std::uint32_t* visits, std::size_t count,
                               Visitor visit) {
  const std::size_t lead = std::min(kPrefetchDistance, count);
  for (std::size_t i = 0; i < lead; ++i) prefetch(items[index_of(visits[i])]);
  for (std::size_t i = 0; i < count; ++i) {
    if (i + lead < count) prefetch(items[index_of(visits[i + lead])]);
    visit(items[index_of(visits[i])], visits[i]);
  }
}

/// The children that a visit touches. Their visits are a base plus their slots.
struct Touched {
  std::uint32_t node_base;
  std::uint32_t leaf_base;
  std::uint32_t slots;
  std::uint32_t inner_slots;  ///< Of all the node's children.
};

/// Queues a visit for each of some slots, and returns the queue's new end. It always writes a full
/// row; what lies past the end is overwritten next time.
HWY_INLINE std::uint32_t* queue_children(std::uint32_t* end, std::uint32_t base,
                                         std::uint32_t slots) {
  const WordTag tag;
  for (std::size_t slot = 0; slot < kBvhWidth; slot += kLanes)
    hn::StoreU(hn::Load(tag, kPackedSlots[slots].data() + slot) + hn::Set(tag, base), tag,
               end + slot);
  return end + hwy::PopCount(slots);
}

// Queueing has a pass of its own, for the reason that `for_each_passing` gives.
template <bool kIsOfLargeSpheres, typename Node>
HWY_INLINE std::size_t descend_for(const Bvh& bvh, const Node* nodes, Wave& wave) {
  std::uint32_t* const stack = wave.node_visits.data();
  std::uint32_t* const leaves = wave.leaf_visits.data();
  std::uint32_t* const leaves_full = leaves + wave.leaf_visits.size() - kWaveSize * kBvhWidth;
  std::uint32_t* stack_end = stack + wave.node_count;
  std::uint32_t* leaves_end = leaves;
  std::array<Touched, kWaveSize> results;
  while (stack_end != stack && leaves_end < leaves_full) {
    const std::size_t count = std::min<std::size_t>(stack_end - stack, kWaveSize);
    stack_end -= count;
    Touched* next = results.data();
    for_each_visit(nodes, stack_end, count, [&](const Node& node, std::uint32_t visit) HWY_ATTR {
      const std::uint32_t query = query_of(visit);
      std::uint32_t slots = touched_children(node, wave, query);
      if constexpr (kIsOfLargeSpheres) slots &= ~distant_children(bvh, node, wave, query);
      *next++ = {visit_of(node.node_base, query), visit_of(node.leaf_base, query), slots,
                 node.inner_slots};
    });
#pragma GCC unroll 2
    for (const Touched touched : std::span(results).first(count)) {
      stack_end = queue_children(stack_end, touched.node_base, touched.slots & touched.inner_slots);
      leaves_end =
          queue_children(leaves_end, touched.leaf_base, touched.slots & ~touched.inner_slots);
    }
  }
  wave.node_count = stack_end - stack;
  return leaves_end - leaves;
}

template <typename Node>
HWY_INLINE std::size_t descend_among(const Bvh& bvh, const Node* nodes, Wave& wave) {
  return wave.is_of_large_spheres ? descend_for<true>(bvh, nodes, wave)
                                  : descend_for<false>(bvh, nodes, wave);
}

/// Works off node visits until none is left or the leaf queue might fill. Returns its length.
HWY_FLATTEN inline std::size_t descend(const Bvh& bvh, Wave& wave) {
  return bvh.is_packed() ? descend_among(bvh, bvh.packed_nodes.data(), wave)
                         : descend_among(bvh, bvh.nodes.data(), wave);
}

/// A query's move beside some triangles of a leaf. Whatever touches a triangle comes within the
/// slack of its rounded copy, so each test below may drop what stays further from that.
class Approach {
 public:
  HWY_INLINE Approach(const BvhLeaf& leaf, std::size_t slot, const Wave& wave, std::size_t query)
      : slack_(splat(wave.slack[query])),
        length_(splat(wave.length[query])),
        delta_(splat(wave.delta, query)),
        to_corner_(subtract(load3(leaf.corner, slot), splat(wave.origin, query))),
        edge1_(load3(leaf.edge1, slot)),
        edge2_(load3(leaf.edge2, slot)),
        normal_(load3(leaf.normal, slot)),
        normal_length_(splat(1)),
        to_area_(load(leaf.double_area, slot)),
        longest_(load(leaf.longest_edge, slot)),
        plane_slack_(slack_) {}

  HWY_INLINE Approach(const PackedLeaf& leaf, std::size_t slot, const Wave& wave, std::size_t query)
      : slack_(splat(wave.slack[query]) + splat(leaf.step)),
        length_(splat(wave.length[query])),
        delta_(splat(wave.delta, query)),
        to_corner_(corner_from(splat(wave.origin, query), leaf, slot)),
        edge1_(load_steps(leaf.edge1, slot)),
        edge2_(load_steps(leaf.edge2, slot)),
        normal_(cross(edge1_, edge2_)),
        normal_length_(hn::Sqrt(dot(normal_, normal_))),
        to_area_(splat(leaf.step)),
        longest_(length_if_used(edge1_)),
        plane_slack_(hn::MulAdd(slack_, normal_length_, tilt(leaf) * dot(edge1_, edge1_))) {}

  /// The move must reach the triangle's plane. It cannot before the fraction put in `earliest`.
  HWY_INLINE hn::Mask<FloatTag> reaches_plane(BvhRow& earliest, std::size_t slot) const {
    const Floats depth = dot(to_corner_, normal_);
    const Floats gap = hn::Abs(depth) - plane_slack_;
    const Floats closing = hn::Max(hn::Xor(rise(), hn::And(depth, splat(-0.0F))), splat(1e-20F));
    store(earliest, slot, gap / closing);
    return gap <= closing;
  }

  /// Its line must pass through the triangle. Each of u, v and w is |delta × edge| times the line's
  /// signed distance from that edge, and inside they share one sign.
  [[nodiscard]] HWY_INLINE hn::Mask<FloatTag> is_in_line() const {
    const Floats3 moment = cross(to_corner_, delta_);
    const Floats u = dot(moment, edge2_);
    const Floats minus_v = dot(moment, edge1_);
    const Floats v = hn::Neg(minus_v);
    const Floats w = hn::MulAdd(rise(), to_area_, minus_v - u);
    const Floats outside = hn::Min(hn::Max(hn::Max(u, v), w), hn::Neg(hn::Min(hn::Min(u, v), w)));
    return outside <= longest_ * (slack_ * length_);
  }

  /// It must not lie wholly beyond an edge, seen from above the face. Only this drops the many
  /// triangles that are in line with a sphere as it skims the ground.
  [[nodiscard]] HWY_INLINE hn::Mask<FloatTag> is_over_face() const {
    const Floats3 out1 = cross(edge1_, normal_);
    const Floats3 out2 = cross(normal_, edge2_);
    const Floats in1 = dot(out1, to_corner_);
    const Floats in2 = dot(out2, to_corner_);
    const Floats away1 = dot(out1, delta_);
    const Floats away2 = dot(out2, delta_);
    const Floats in3 = hn::MulSub(normal_length_ * normal_length_, to_area_, in1 + in2);
    const Floats deepest = hn::Min(hn::Min(hn::Max(in1, in1 - away1), hn::Max(in2, in2 - away2)),
                                   hn::Max(in3, in3 + away1 + away2));
    return hn::Neg(deepest) <= longest_ * (slack_ * normal_length_);
  }

 private:
  static HWY_INLINE Floats3 corner_from(const Floats3& origin, const PackedLeaf& leaf,
                                        std::size_t slot) {
    const Floats step = splat(leaf.step);
    const Floats3 steps = load_steps(leaf.corner, slot);
    return {hn::MulAdd(steps.x, step, splat(leaf.origin[0]) - origin.x),
            hn::MulAdd(steps.y, step, splat(leaf.origin[1]) - origin.y),
            hn::MulAdd(steps.z, step, splat(leaf.origin[2]) - origin.z)};
  }

  static HWY_INLINE Floats length_if_used(const Floats3& edge) {
    const Floats squared = dot(edge, edge);
    return hn::IfThenElse(squared > splat(0), hn::Sqrt(squared), splat(-1));
  }

  /// A needle's normal is mostly rounding, up to 4u times its longest edge squared. This is what
  /// that 4u comes to across a whole leaf.
  [[nodiscard]] HWY_INLINE Floats tilt(const PackedLeaf& leaf) const {
    return hn::MulAdd(slack_, splat(0x1p-20F), splat(leaf.step * 0x1p-6F));
  }

  [[nodiscard]] HWY_INLINE Floats rise() const { return dot(delta_, normal_); }

  Floats slack_;
  Floats length_;
  Floats3 delta_;
  Floats3 to_corner_;
  // A packed leaf's are in steps of its lattice.
  Floats3 edge1_;
  Floats3 edge2_;
  Floats3 normal_;
  Floats normal_length_;
  Floats to_area_;      ///< The normal times this is edge1 × edge2, with one of those in metres.
  Floats longest_;      ///< Negative in an unused slot, which therefore is never in line.
  Floats plane_slack_;  ///< Times the normal's length.
};

/// What the filter has left of up to 64 leaf visits.
struct Survivors {
  static constexpr std::size_t kCapacity = 64;

  alignas(32) std::array<BvhRow, kCapacity> earliest;
  std::array<std::uint32_t, kCapacity> slots;
};

/// Writes out the candidates of the visits that have a bit in `left`. Each round takes one from
/// every such visit, since a branch on how many a visit has would often be mispredicted.
template <typename Leaf>
HWY_INLINE Candidate* list_survivors(const Leaf* leaves, const std::uint32_t* visits,
                                     Survivors& found, std::uint64_t left, Candidate* end) {
  while (left != 0) {
    for (std::uint64_t round = std::exchange(left, 0); round != 0; round &= round - 1) {
      const int i = std::countr_zero(round);
      const int slot = std::countr_zero(found.slots[i]);
      *end++ = {leaves[index_of(visits[i])].triangles[slot], query_of(visits[i]),
                found.earliest[i][slot]};
      found.slots[i] &= found.slots[i] - 1;
      left |= static_cast<std::uint64_t>(found.slots[i] != 0) << i;
    }
  }
  return end;
}

template <bool kIsOfSpheres, typename Leaf>
HWY_INLINE std::size_t filter_for(const Leaf* leaves, Wave& wave, std::size_t count) {
  const std::uint32_t* const visits = wave.leaf_visits.data();
  for (std::size_t i = 0; i < std::min(kPrefetchDistance, count); ++i)
    prefetch(leaves[index_of(visits[i])]);
  Survivors found;
  std::size_t listed = 0;
  for (std::size_t first = 0; first < count; first += Survivors::kCapacity) {
    std::uint64_t left = 0;
    for (std::size_t i = 0; i < std::min(count - first, Survivors::kCapacity); ++i) {
      prefetch(leaves[index_of(visits[std::min(first + i + kPrefetchDistance, count - 1)])]);
      const std::uint32_t visit = visits[first + i];
      std::uint32_t slots = 0;
      for (std::size_t slot = 0; slot < kBvhWidth; slot += kLanes) {
        const Approach approach(leaves[index_of(visit)], slot, wave, query_of(visit));
        auto passes =
            hn::And(approach.reaches_plane(found.earliest[i], slot), approach.is_in_line());
        if (kIsOfSpheres) passes = hn::And(passes, approach.is_over_face());
        slots |= bits_of(passes) << slot;
      }
      found.slots[i] = slots;
      left |= static_cast<std::uint64_t>(slots != 0) << i;
    }
    std::vector<Candidate>& list = wave.candidates;
    if (listed + Survivors::kCapacity * kBvhWidth > list.size()) list.resize(2 * list.size());
    listed = list_survivors(leaves, visits + first, found, left, &list[listed]) - list.data();
  }
  return listed;
}

template <typename Leaf>
HWY_INLINE std::size_t filter_among(const Leaf* leaves, Wave& wave, std::size_t count) {
  return wave.is_of_spheres ? filter_for<true>(leaves, wave, count)
                            : filter_for<false>(leaves, wave, count);
}

/// Filters the first `count` leaf visits into `wave.candidates`, and returns how many those are.
HWY_FLATTEN inline std::size_t filter_leaves(const Bvh& bvh, Wave& wave, std::size_t count) {
  return bvh.is_packed() ? filter_among(bvh.packed_leaves.data(), wave, count)
                         : filter_among(bvh.leaves.data(), wave, count);
}

}  // namespace truearc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
