#include "server/replication/proximity.hpp"

#include <bit>
#include <utility>

namespace truearc {
namespace {

using Lanes = std::int32_t __attribute__((vector_size(16)));

constexpr float kNever = std::numeric_limits<float>::infinity();
// It keeps a key from being so small that a processor takes it for zero.
constexpr float kLeastCost = 1e-12F;

float square_of(double radius) {
  return static_cast<float>(std::min<double>(radius * radius, FLT_MAX));
}

}  // namespace

float ProximityTree::Box::nearest_square(Floats eye) const {
  const Floats gap = eye - lesser(greater(eye, min), max);
  return gap[0] * gap[0] + gap[1] * gap[1] + gap[2] * gap[2];
}

float ProximityTree::Box::furthest_square(Floats eye) const {
  const Floats gap = greater(eye - min, max - eye);
  return gap[0] * gap[0] + gap[1] * gap[1] + gap[2] * gap[2];
}

inline ProximityTree::Floats ProximityTree::Row::square_distances_to(Floats eye) const {
  const std::array offset{eye[0] - from[0], eye[1] - from[1], eye[2] - from[2]};
  const Floats along = offset[0] * way[0] + offset[1] * way[1] + offset[2] * way[2];
  const Floats share = lesser(greater(along * inverse_square, Floats{}), Floats{} + 1);
  const std::array gap{offset[0] - way[0] * share, offset[1] - way[1] * share,
                       offset[2] - way[2] * share};
  return gap[0] * gap[0] + gap[1] * gap[1] + gap[2] * gap[2];
}

void ProximityTree::clear() {
  segments_.clear();
  nodes_.assign(1, {});
  rows_.clear();
}

// It cuts across the longest axis, at the median of a few segments.
std::uint32_t ProximityTree::children_of(std::uint32_t node) const {
  const auto [box, begin, end, content] = nodes_[node];
  if (content) return *content;
  const Floats size = box.max - box.min;
  const int axis = size[0] >= std::max(size[1], size[2]) ? 0 : size[1] > size[2] ? 1 : 2;
  const auto place_of = [axis](const Segment& segment) {
    return segment.from[axis] + segment.to[axis];
  };
  std::array<float, 7> sample{};
  for (std::size_t i = 0; i < sample.size(); ++i)
    sample[i] = place_of(segments_[begin + (end - begin) * i / sample.size()]);
  std::ranges::sort(sample);

  std::uint32_t middle = begin;
  for (std::uint32_t index = begin; index < end; ++index) {  // With no branch to mispredict.
    const bool is_low = place_of(segments_[index]) < sample[sample.size() / 2];
    std::swap(segments_[index], segments_[middle]);
    middle += is_low ? 1 : 0;
  }
  if (middle == begin) middle = (begin + end) / 2;
  const auto first = static_cast<std::uint32_t>(nodes_.size());
  for (Node child : {Node{.begin = begin, .end = middle}, Node{.begin = middle, .end = end}}) {
    for (std::uint32_t index = child.begin; index < child.end; ++index)
      child.box.add(segments_[index]);
    nodes_.push_back(child);
  }
  nodes_[node].content = first;
  return first;
}

std::span<const ProximityTree::Row> ProximityTree::rows_of(std::uint32_t leaf) const {
  auto& [box, begin, end, first_row] = nodes_[leaf];
  const std::uint32_t count = (end - begin + kLanes - 1) / kLanes;
  if (first_row) return std::span(rows_).subspan(*first_row, count);
  first_row = static_cast<std::uint32_t>(rows_.size());
  Row blank{};
  blank.from[0] += FLT_MAX;
  rows_.resize(rows_.size() + count, blank);
  const std::span<Row> rows = std::span(rows_).last(count);
  for (std::uint32_t place = 0; place < end - begin; ++place) {
    const auto& [from, to] = segments_[begin + place];
    for (int axis = 0; axis < 3; ++axis) {
      rows[place / kLanes].from[axis][place % kLanes] = from[axis];
      rows[place / kLanes].way[axis][place % kLanes] = to[axis] - from[axis];
    }
  }
  for (auto& [from, way, inverse_square] : rows) {
    const Floats square = way[0] * way[0] + way[1] * way[1] + way[2] * way[2];
    inverse_square = square > FLT_MIN ? 1 / square : Floats{};
  }
  return rows;
}

std::size_t ProximityTree::count_within(const Vec3& eye, double radius) const {
  const Floats centre = floats_of(eye, 0);
  const float square = square_of(radius);
  std::size_t count = 0;
  for (stack_.assign(segments_.empty() ? 0 : 1, 0); !stack_.empty();) {
    const std::uint32_t index = stack_.back();
    stack_.pop_back();
    const Node node = nodes_[index];
    if (node.box.nearest_square(centre) > square) continue;
    if (node.box.furthest_square(centre) <= square) {
      count += node.end - node.begin;
    } else if (node.is_leaf()) {
      Lanes within{};
      for (const Row& row : rows_of(index)) within -= row.square_distances_to(centre) <= square;
      count += within[0] + within[1] + within[2] + within[3];
    } else {
      const std::uint32_t first = children_of(index);
      stack_.insert(stack_.end(), {first, first + 1});
    }
  }
  return count;
}

void NearestFirst::start(const Vec3& eye, double radius) {
  eye_ = ProximityTree::floats_of(eye, 0);
  square_radius_ = square_of(radius);
  candidates_.clear();
  keys_.clear();
}

void NearestFirst::add(const ProximityTree& tree, double weight) {
  if (!tree.segments_.empty()) offer_node({&tree, square_of(weight)}, 0);
}

std::optional<std::uint32_t> NearestFirst::next() {
  while (!candidates_.empty()) {
    const Candidate candidate = candidates_.back();
    candidates_.pop_back();
    if (!candidate.first_key) {
      open(candidate);
      continue;
    }
    const std::uint32_t place =
        std::bit_cast<std::uint32_t>(candidate.cost) % ProximityTree::kLeafSegments;
    Floats& keys = keys_[*candidate.first_key + place / ProximityTree::kLanes];
    keys = keys == candidate.cost ? Floats{} + kNever : keys;
    offer_leaf(candidate);
    const ProximityTree& tree = *candidate.tree;
    return static_cast<std::uint32_t>(
        tree.segments_[tree.nodes_[candidate.node].begin + place].from[3]);
  }
  return std::nullopt;
}

void NearestFirst::open(Candidate candidate) {
  const ProximityTree& tree = *candidate.tree;
  if (!tree.nodes_[candidate.node].is_leaf()) {
    const std::uint32_t first = tree.children_of(candidate.node);
    offer_node(candidate, first);
    return offer_node(candidate, first + 1);
  }
  candidate.first_key = static_cast<std::uint32_t>(keys_.size());
  Lanes places{0, 1, 2, 3};
  for (const ProximityTree::Row& row : tree.rows_of(candidate.node)) {
    const Floats square = row.square_distances_to(eye_);
    const auto cost = std::bit_cast<Lanes>(square * candidate.square_weight + kLeastCost);
    const Lanes key = (cost & -std::int32_t{ProximityTree::kLeafSegments}) | places;
    keys_.push_back(square <= square_radius_ ? std::bit_cast<Floats>(key) : Floats{} + kNever);
    places += std::int32_t{ProximityTree::kLanes};
  }
  offer_leaf(candidate);
}

void NearestFirst::offer_node(Candidate parent, std::uint32_t node) {
  const float square = parent.tree->nodes_[node].box.nearest_square(eye_);
  if (square <= square_radius_)
    offer({parent.tree, parent.square_weight, square * parent.square_weight, node});
}

inline void NearestFirst::offer_leaf(Candidate leaf) {
  const ProximityTree::Node& node = leaf.tree->nodes_[leaf.node];
  const Floats* keys = &keys_[leaf.first_key.value()];
  Floats least = keys[0];
  for (std::uint32_t row = 1; row * ProximityTree::kLanes < node.end - node.begin; ++row)
    least = ProximityTree::lesser(least, keys[row]);
  leaf.cost = std::min(std::min(least[0], least[1]), std::min(least[2], least[3]));
  if (leaf.cost < kNever) offer(leaf);
}

inline void NearestFirst::offer(const Candidate& candidate) {
  std::size_t place = candidates_.size();
  candidates_.push_back(candidate);
  for (; place > 0 && candidates_[place - 1].cost < candidate.cost; --place)
    candidates_[place] = candidates_[place - 1];
  candidates_[place] = candidate;
}

}  // namespace truearc
