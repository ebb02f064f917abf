#include "sim/world/bvh.hpp"

#include <algorithm>
#include <span>
#include <stdexcept>
#include <tuple>

namespace truearc {
namespace {

constexpr int kBins = 16;
// Below this depth ranges are simply halved, which bounds the depth for any input.
constexpr std::size_t kMaxHeuristicDepth = 24;
constexpr float kFar = 1e30F;

struct Box {
  std::array<float, 3> low{kFar, kFar, kFar};
  std::array<float, 3> high{-kFar, -kFar, -kFar};

  void add(const Box& other) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], other.low[axis]);
      high[axis] = std::max(high[axis], other.high[axis]);
    }
  }
  [[nodiscard]] float size(int axis) const { return high[axis] - low[axis]; }
  [[nodiscard]] float middle(int axis) const { return (low[axis] + high[axis]) / 2; }
  [[nodiscard]] float half_area() const {
    return size(0) * size(1) + size(1) * size(2) + size(2) * size(0);
  }
};

struct Item {
  Box box;
  TriangleId triangle;
};

/// Some triangles, and the box around them.
struct Range {
  std::span<Item> items;
  Box box;

  explicit Range(std::span<Item> members) : items(members) {
    for (const Item& item : items) box.add(item.box);
  }
  [[nodiscard]] bool fits_leaf() const { return items.size() <= kBvhWidth; }
};

struct Bin {
  Box box;
  std::size_t count = 0;

  void add(const Bin& other) {
    box.add(other.box);
    count += other.count;
  }
  /// A leaf costs the same full or not, so triangles count in whole leaves.
  [[nodiscard]] float cost() const {
    const std::size_t leaves = (count + kBvhWidth - 1) / kBvhWidth;
    return box.half_area() * static_cast<float>(leaves);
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
  Box middles_;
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

/// Splits a range into a node's children, inner ones first.
std::vector<Range> split(const Range& whole, std::size_t depth) {
  const bool by_area = depth <= kMaxHeuristicDepth;
  const auto need = [&](const Range& range) {
    return std::tuple(!range.fits_leaf(), by_area ? range.box.half_area() : 0, range.items.size());
  };
  std::vector<Range> children{whole};
  children.reserve(kBvhWidth);
  while (children.size() < kBvhWidth) {
    Range& widest = *std::ranges::max_element(children, {}, need);
    if (widest.fits_leaf()) break;
    const std::span<Item> items = widest.items;
    const std::size_t below = by_area ? partition_by_area(items) : items.size() / 2;
    widest = Range(items.first(below));
    children.emplace_back(items.subspan(below));
  }
  std::partition(children.begin(), children.end(), [](const Range& r) { return !r.fits_leaf(); });
  return children;
}

std::array<float, 3> to_floats(const Vec3& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

class Builder {
 public:
  explicit Builder(const Mesh& mesh) : mesh_(mesh) {}

  Bvh build() && {
    measure();
    std::vector<Item> items = box_triangles();
    if (items.empty()) return {};
    bvh_.nodes.emplace_back();
    pending_.push_back({Range(items), 0, 1});
    while (!pending_.empty()) {
      const Pending next = pending_.back();
      pending_.pop_back();
      fill_node(next);
    }
    if (leaf_items_.size() >> kBvhIndexBits != 0) {
      throw std::length_error("the level's triangles need more than 2^24 leaves");
    }
    bvh_.leaves.reserve(leaf_items_.size());
    for (const auto members : leaf_items_) bvh_.leaves.push_back(make_leaf(members));
    return std::move(bvh_);
  }

 private:
  struct Pending {
    Range range;
    std::size_t node;
    std::size_t depth;
  };

  void measure() {
    Bounds bounds;
    for (const Vec3& vertex : mesh_.vertices) bounds.add(vertex);
    if (bounds.empty()) return;
    bvh_.centre = lerp(bounds.min, bounds.max, 0.5);
    bvh_.extent = largest_component(bounds.max - bounds.min) / 2;
  }

  [[nodiscard]] std::vector<Item> box_triangles() const {
    std::vector<Item> items;
    items.reserve(mesh_.faces.size());
    for (std::size_t index = 0; index < mesh_.faces.size(); ++index) {
      const Triangle triangle = mesh_.triangle(mesh_.faces[index]);
      if (triangle.is_degenerate()) continue;
      const auto [low, high] = triangle.bounds();
      items.push_back({{to_floats(low - bvh_.centre), to_floats(high - bvh_.centre)},
                       id_at<TriangleId>(index)});
    }
    return items;
  }

  void fill_node(const Pending& pending) {
    const std::vector<Range> children = split(pending.range, pending.depth);
    BvhNode node{.node_base = static_cast<std::uint32_t>(bvh_.nodes.size()),
                 .leaf_base = static_cast<std::uint32_t>(leaf_items_.size())};
    for (std::size_t slot = 0; slot < kBvhWidth; ++slot) {
      const Box box = slot < children.size() ? children[slot].box : Box{};
      for (std::size_t axis = 0; axis < 3; ++axis) {
        node.planes[2 * axis][slot] = box.low[axis];
        node.planes[2 * axis + 1][slot] = box.high[axis];
      }
    }
    for (const Range& child : children) {
      if (child.fits_leaf()) {
        leaf_items_.push_back(child.items);
        continue;
      }
      node.inner_slots = node.inner_slots << 1U | 1U;
      --node.leaf_base;
      pending_.push_back({child, bvh_.nodes.size(), pending.depth + 1});
      bvh_.nodes.emplace_back();
    }
    bvh_.nodes[pending.node] = node;
    bvh_.depth = std::max(bvh_.depth, pending.depth);
  }

  [[nodiscard]] BvhLeaf make_leaf(std::span<const Item> items) const {
    BvhLeaf leaf{};
    leaf.longest_edge.fill(-1);
    for (std::size_t slot = 0; slot < items.size(); ++slot) {
      const Triangle triangle = mesh_.triangle(mesh_.faces[raw(items[slot].triangle)]);
      const auto& [a, b, c] = triangle;
      const auto store = [slot](std::array<BvhRow, 3>& rows, const Vec3& value) {
        for (int axis = 0; axis < 3; ++axis) rows[axis][slot] = static_cast<float>(value[axis]);
      };
      store(leaf.corner, a - bvh_.centre);
      store(leaf.edge1, b - a);
      store(leaf.edge2, c - a);
      store(leaf.normal, triangle.normal());
      leaf.double_area[slot] = static_cast<float>(2 * triangle.area());
      leaf.longest_edge[slot] =
          static_cast<float>(std::max({distance(a, b), distance(b, c), distance(c, a)}));
      leaf.triangles[slot] = items[slot].triangle;
    }
    return leaf;
  }

  const Mesh& mesh_;
  Bvh bvh_;
  std::vector<Pending> pending_;
  std::vector<std::span<Item>> leaf_items_;
};

}  // namespace

Bvh build_bvh(const Mesh& mesh) { return Builder(mesh).build(); }

}  // namespace truearc
