#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "sim/math/types.hpp"

/// Finds what is near a player at a cost that follows how much is taken, not how much there is.
/// Places are rounded to float.
namespace truearc {

/// A tree over line segments, made anew for each moment. A node is split only when a query first
/// comes to it, so the parts of a room that nobody is near cost next to nothing.
class ProximityTree {
 public:
  ProximityTree() { clear(); }

  void clear();
  /// `item` is the caller's number for it, below 2^24. No query may have come since `clear`.
  void add(const Vec3& from, const Vec3& to, std::uint32_t item) {
    const Segment segment{floats_of(from, item), floats_of(to, 0)};
    segments_.push_back(segment);
    nodes_[0].box.add(segment);
    ++nodes_[0].end;
  }

  [[nodiscard]] std::size_t count_within(const Vec3& eye, double radius) const;

 private:
  friend class NearestFirst;

  using Floats = float __attribute__((vector_size(16)));
  static constexpr std::uint32_t kLanes = 4;
  static constexpr std::uint32_t kLeafRows = 16;
  static constexpr std::uint32_t kLeafSegments = kLeafRows * kLanes;

  /// The last lane of `from` holds its item.
  struct Segment {
    Floats from;
    Floats to;
  };
  struct Box {
    Floats min = Floats{} + FLT_MAX;
    Floats max = Floats{} - FLT_MAX;

    void add(const Segment& segment) {
      min = lesser(min, lesser(segment.from, segment.to));
      max = greater(max, greater(segment.from, segment.to));
    }
    [[nodiscard]] float nearest_square(Floats eye) const;
    [[nodiscard]] float furthest_square(Floats eye) const;
  };
  struct Node {
    Box box;
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    /// Once it has been opened: the first of its two children, or its place in `leaves_`.
    std::optional<std::uint32_t> content;

    [[nodiscard]] bool is_leaf() const { return end - begin <= kLeafSegments; }
  };
  /// Four of a leaf's segments, by axis.
  struct Row {
    std::array<Floats, 3> from;
    std::array<Floats, 3> way;
    Floats inverse_square;  ///< Of their lengths. For a point, 0.

    [[nodiscard]] Floats square_distances_to(Floats eye) const;
  };

  static Floats lesser(Floats a, Floats b) { return a < b ? a : b; }
  static Floats greater(Floats a, Floats b) { return a > b ? a : b; }
  static Floats floats_of(const Vec3& v, std::uint32_t last) {
    return Floats{static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z),
                  static_cast<float>(last)};
  }

  /// The first of an inner node's two children.
  [[nodiscard]] std::uint32_t children_of(std::uint32_t node) const;
  /// Lanes past the leaf's end are infinitely far away.
  [[nodiscard]] std::span<const Row> rows_of(std::uint32_t leaf) const;

  mutable std::vector<Segment> segments_;
  mutable std::vector<Node> nodes_;
  mutable std::vector<Row> rows_;
  mutable std::vector<std::uint32_t> stack_;
};

/// Walks one or more trees outward from an eye. Distances within a few millionths count as ties.
class NearestFirst {
 public:
  void start(const Vec3& eye, double radius);
  /// In the order, its distances count `weight` times. It must outlive the walk.
  void add(const ProximityTree& tree, double weight = 1);
  std::optional<std::uint32_t> next();

 private:
  using Floats = ProximityTree::Floats;

  /// A node, or what is left of an open leaf.
  struct Candidate {
    const ProximityTree* tree;
    float square_weight;
    float cost;
    std::uint32_t node;
    std::optional<std::uint32_t> first_key;  ///< Of an open leaf.
  };

  void open(Candidate candidate);
  void offer_node(Candidate parent, std::uint32_t node);
  void offer_leaf(Candidate leaf);
  void offer(const Candidate& candidate);

  Floats eye_{};
  float square_radius_ = 0;
  std::vector<Candidate> candidates_;  ///< The cheapest last.
  /// The costs of open leaves' segments, each with its place in its leaf as its lowest bits. Those
  /// that are out of range, or taken, are infinite.
  std::vector<Floats> keys_;
};

}  // namespace truearc
