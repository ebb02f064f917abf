#include "sim/world/bvh.hpp"

#include <algorithm>
#include <span>
#include <stdexcept>

#include "sim/math/huge_pages.hpp"
#include "sim/world/bvh_leaves.hpp"

namespace truearc {
namespace {

constexpr int kBins = 16;
// Below this depth ranges are simply halved, which bounds the depth for any input.
constexpr std::size_t kMaxHeuristicDepth = 64;
constexpr float kFar = 1e30F;

struct FloatBox {
  std::array<float, 3> low{kFar, kFar, kFar};
  std::array<float, 3> high{-kFar, -kFar, -kFar};

  void add(const FloatBox& other) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], other.low[axis]);
      high[axis] = std::max(high[axis], other.high[axis]);
    }
  }
  [[nodiscard]] float size(int axis) const { return high[axis] - low[axis]; }
  [[nodiscard]] float middle(int axis) const { return (low[axis] + high[axis]) / 2; }
  /// In proportion to the chance that a move meets it: by crossing its skin, or by starting inside.
  [[nodiscard]] float odds() const {
    constexpr float kHalfLongMove = 20;
    return size(0) * size(1) + size(1) * size(2) + size(2) * size(0) +
           size(0) * size(1) * size(2) / kHalfLongMove;
  }
};

struct Item {
  FloatBox box;
  TriangleId triangle;
};

/// Some triangles, and the box around them.
struct Range {
  std::span<Item> items;
  FloatBox box;

  explicit Range(std::span<Item> members) : items(members) {
    for (const Item& item : items) box.add(item.box);
  }
  [[nodiscard]] bool fits_leaf() const { return items.size() <= kBvhWidth; }
};

struct Bin {
  FloatBox box;
  std::size_t count = 0;

  void add(const Bin& other) {
    box.add(other.box);
    count += other.count;
  }
  /// A leaf costs the same full or not, so triangles count in whole leaves. A move is short, and
  /// meets only one row of the leaves that cover a surface, so their count is under a root.
  [[nodiscard]] float cost() const {
    const std::size_t leaves = (count + kBvhWidth - 1) / kBvhWidth;
    return box.odds() * std::sqrt(static_cast<float>(leaves));
  }
};

/// Sorts items into bins along each axis, by their middles.
class Binning {
 public:
  explicit Binning(std::span<const Item> items) {
    for (const Item& item : items) {
      const std::array middle{item.box.middle(0), item.box.middle(1), item.box.middle(2)};
      middles_.add({middle, middle});
    }
    for (int axis = 0; axis < 3; ++axis) {
      scale_[axis] = (kBins - 0.01F) / std::max(middles_.size(axis), 1e-12F);
    }
  }
  [[nodiscard]] int bin_of(const Item& item, int axis) const {
    return static_cast<int>((item.box.middle(axis) - middles_.low[axis]) * scale_[axis]);
  }

 private:
  FloatBox middles_;
  std::array<float, 3> scale_{};
};

struct Cut {
  int axis = 0;
  int bin = 0;  ///< The first bin on the high side; 0 means no cut.
  float cost = std::numeric_limits<float>::infinity();
};

void improve_cut(Cut& best, const std::array<Bin, kBins>& bins, int axis) {
  std::array<Bin, kBins> above = bins;
  for (int bin = kBins - 2; bin > 0; --bin) above[bin].add(above[bin + 1]);
  Bin below;
  for (int bin = 1; bin < kBins; ++bin) {
    below.add(bins[bin - 1]);
    if (below.count == 0 || above[bin].count == 0) continue;
    const float cost = below.cost() + above[bin].cost();
    if (cost < best.cost) best = {axis, bin, cost};
  }
}

/// Reorders `items` about the cheapest cut, and returns how many lie below it.
std::size_t partition_by_area(std::span<Item> items) {
  const Binning binning(items);
  std::array<std::array<Bin, kBins>, 3> bins;
  for (const Item& item : items) {
    for (int axis = 0; axis < 3; ++axis) bins[axis][binning.bin_of(item, axis)].add({item.box, 1});
  }
  Cut cut;
  for (int axis = 0; axis < 3; ++axis) improve_cut(cut, bins[axis], axis);
  if (cut.bin == 0) return items.size() / 2;
  const auto is_below = [&](const Item& item) { return binning.bin_of(item, cut.axis) < cut.bin; };
  return std::partition(items.begin(), items.end(), is_below) - items.begin();
}

/// A node of the binary tree from which the wide one is made.
struct Fork {
  Range range;
  std::uint32_t low = 0;  ///< Its first child, which the other follows. A leaf has 0.
  /// Item n is for giving it n + 1 slots of a wide node: the least summed odds of the wide nodes
  /// in it, and how many of those slots then go to its first child, or 0 if it keeps one itself.
  std::array<float, kBvhWidth> cost{};
  std::array<std::uint8_t, kBvhWidth> low_slots{};
};

/// Parents come before their children.
std::vector<Fork> grow_forks(std::span<Item> all) {
  std::vector<Fork> forks{{Range(all)}};
  std::vector<std::pair<std::size_t, std::size_t>> pending{{0, 0}};
  while (!pending.empty()) {
    const auto [index, depth] = pending.back();
    pending.pop_back();
    if (forks[index].range.fits_leaf()) continue;
    const std::span<Item> items = forks[index].range.items;
    const std::size_t below =
        depth < kMaxHeuristicDepth ? partition_by_area(items) : items.size() / 2;
    forks[index].low = static_cast<std::uint32_t>(forks.size());
    for (const std::span<Item> half : {items.first(below), items.subspan(below)}) {
      pending.emplace_back(forks.size(), depth + 1);
      forks.push_back({Range(half)});
    }
  }
  return forks;
}

/// Finds the wide nodes that a random move is least likely to visit (Ylitie, Karras and Laine,
/// 2017). Splitting from the top instead leaves the lowest nodes half empty.
void share_slots(std::vector<Fork>& forks) {
  for (std::size_t index = forks.size(); index-- > 0;) {
    Fork& fork = forks[index];
    if (fork.low == 0) continue;
    const Fork& low = forks[fork.low];
    const Fork& high = forks[fork.low + 1];
    for (std::size_t n = 1; n < kBvhWidth; ++n) {
      fork.cost[n] = std::numeric_limits<float>::infinity();
      for (std::size_t first = 0; first < n; ++first) {
        const float cost = low.cost[first] + high.cost[n - 1 - first];
        if (cost >= fork.cost[n]) continue;
        fork.cost[n] = cost;
        fork.low_slots[n] = static_cast<std::uint8_t>(first + 1);
      }
    }
    fork.cost[0] = fork.range.box.odds() + fork.cost.back();
    for (std::size_t n = 1; n + 1 < kBvhWidth; ++n) {
      if (fork.cost[n] <= fork.cost[0]) continue;
      fork.cost[n] = fork.cost[0];
      fork.low_slots[n] = 0;
    }
  }
}

/// The children of the wide node that is made of a fork, inner ones first.
std::vector<const Fork*> children_of(const std::vector<Fork>& forks, const Fork& parent) {
  std::vector<const Fork*> children;
  std::vector<std::pair<const Fork*, std::size_t>> pending{{&parent, kBvhWidth}};
  while (!pending.empty()) {
    const auto [fork, slots] = pending.back();
    pending.pop_back();
    if (const std::size_t low_slots = fork->low_slots[slots - 1]) {
      pending.emplace_back(&forks[fork->low], low_slots);
      pending.emplace_back(&forks[fork->low + 1], slots - low_slots);
    } else {
      children.push_back(fork);
    }
  }
  std::partition(children.begin(), children.end(), [](const Fork* f) { return f->low != 0; });
  return children;
}

class Builder {
 public:
  explicit Builder(const Mesh& mesh) : mesh_(mesh) {}

  Bvh build(BvhLayout layout) && {
    measure();
    std::vector<Item> items = box_triangles();
    if (items.empty()) return {};
    forks_ = grow_forks(items);
    share_slots(forks_);
    bvh_.packed_nodes.emplace_back();
    pending_.push_back({forks_.data(), 1});
    for (std::size_t node = 0; node < pending_.size(); ++node) fill_node(node);
    if (leaf_items_.size() >> kBvhIndexBits != 0) {
      throw std::length_error("the level's triangles need more than 2^24 leaves");
    }
    reallocate(bvh_.packed_nodes, bvh_.packed_nodes.size());
    const bool is_small = items.size() <= kMostUnpackedTriangles;
    if (layout == BvhLayout::kBySize ? is_small : layout == BvhLayout::kUnpacked) {
      unpack_nodes();
      fill_leaves(bvh_.leaves);
    } else {
      fill_leaves(bvh_.packed_leaves);
    }
    return std::move(bvh_);
  }

 private:
  struct Pending {
    const Fork* fork;
    std::size_t depth;
  };

  void measure() {
    Bounds bounds;
    for (const Vec3& vertex : mesh_.vertices) bounds.add(vertex);
    if (bounds.empty()) return;
    bvh_.centre = lerp(bounds.min, bounds.max, 0.5);
    bvh_.extent = largest_component(bounds.max - bounds.min) / 2;
    for (int axis = 0; axis < 3; ++axis) {
      bvh_.steps[axis] = step_across((bounds.max[axis] - bounds.min[axis]) / 2);
    }
  }

  [[nodiscard]] std::vector<Item> box_triangles() const {
    std::vector<Item> items;
    items.reserve(mesh_.faces.size());
    for (std::size_t index = 0; index < mesh_.faces.size(); ++index) {
      const Triangle triangle = mesh_.triangle(mesh_.faces[index]);
      if (triangle.is_degenerate() ||
          mesh_.mover_of(mesh_.surfaces[mesh_.faces[index].surface].object))
        continue;
      const auto [low, high] = triangle.bounds();
      items.push_back({{to_floats(low - bvh_.centre), to_floats(high - bvh_.centre)},
                       id_at<TriangleId>(index)});
    }
    return items;
  }

  void fill_node(std::size_t index) {
    const Pending pending = pending_[index];
    const std::vector<const Fork*> children = children_of(forks_, *pending.fork);
    PackedNode node{.node_base = static_cast<std::uint32_t>(bvh_.packed_nodes.size()),
                    .leaf_base = static_cast<std::uint32_t>(leaf_items_.size())};
    node.used_slots = (1U << children.size()) - 1;
    for (std::size_t slot = 0; slot < children.size(); ++slot) {
      const FloatBox& box = children[slot]->range.box;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const double step = bvh_.steps[axis];
        node.planes[axis][slot] = static_cast<std::int16_t>(std::floor(box.low[axis] / step));
        node.planes[axis][kBvhWidth + slot] =
            static_cast<std::int16_t>(std::ceil(box.high[axis] / step));
      }
    }
    for (const Fork* child : children) {
      if (child->low == 0) {
        leaf_items_.push_back(child->range.items);
        continue;
      }
      node.inner_slots = node.inner_slots << 1U | 1U;
      --node.leaf_base;
      pending_.push_back({child, pending.depth + 1});
      bvh_.packed_nodes.emplace_back();
    }
    bvh_.packed_nodes[index] = node;
    bvh_.depth = std::max(bvh_.depth, pending.depth);
  }

  void unpack_nodes() {
    reallocate(bvh_.nodes, bvh_.packed_nodes.size());
    for (const auto& [planes, node_base, leaf_base, inner_slots, used_slots] : bvh_.packed_nodes) {
      BvhNode node{{}, node_base, leaf_base, inner_slots, used_slots};
      for (int axis = 0; axis < 3; ++axis)
        std::ranges::copy(planes[axis], node.planes[axis].begin());
      bvh_.nodes.push_back(node);
    }
  }

  template <typename Leaf>
  void fill_leaves(std::vector<Leaf>& leaves) const {
    reallocate(leaves, leaf_items_.size());
    for (const std::span<Item> items : leaf_items_) {
      Leaf& leaf = leaves.emplace_back();
      std::array<Triangle, kBvhWidth> triangles;
      for (std::size_t slot = 0; slot < items.size(); ++slot) {
        leaf.triangles[slot] = items[slot].triangle;
        triangles[slot] = mesh_.triangle(mesh_.faces[raw(items[slot].triangle)]);
      }
      fill_leaf(leaf, std::span(triangles).first(items.size()), bvh_.centre);
    }
  }

  const Mesh& mesh_;
  Bvh bvh_;
  std::vector<Fork> forks_;
  std::vector<Pending> pending_;  ///< By node.
  std::vector<std::span<Item>> leaf_items_;
};

}  // namespace

Bvh build_bvh(const Mesh& mesh, BvhLayout layout) { return Builder(mesh).build(layout); }

}  // namespace truearc
