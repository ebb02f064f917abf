#include "server/room/proximity.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace truearc {
namespace {

constexpr std::uint32_t kLeafSegments = 8;

double nearest_distance(const Bounds& box, const Vec3& eye) {
  return distance(eye, lowest(highest(eye, box.min), box.max));
}

double furthest_distance(const Bounds& box, const Vec3& eye) {
  return length(highest(eye - box.min, box.max - eye));
}

double Vec3::*longest_axis(const Bounds& box) {
  const Vec3 size = box.max - box.min;
  if (size.x >= size.y && size.x >= size.z) return &Vec3::x;
  return size.y > size.z ? &Vec3::y : &Vec3::z;
}

constexpr auto kIsFurther = [](const auto& a, const auto& b) {
  return a.cost == b.cost ? a.index > b.index : a.cost > b.cost;  // Only a tie need branch.
};

}  // namespace

void Proximity::clear() {
  segments_.clear();
  nodes_.clear();
}

void Proximity::add(const Vec3& from, const Vec3& to, std::uint32_t item) {
  segments_.push_back({from, to, item});
}

void Proximity::build() {
  nodes_.clear();
  if (!segments_.empty()) nodes_.push_back({0, static_cast<std::uint32_t>(segments_.size())});
  for (std::size_t index = 0; index < nodes_.size();
       ++index) {  // NOLINT(*-loop-convert): it grows.
    Node& node = nodes_[index];
    const auto first = segments_.begin() + node.begin;
    const auto last = segments_.begin() + node.end;
    for (auto segment = first; segment != last; ++segment) {
      node.bounds.add(segment->from);
      node.bounds.add(segment->to);
    }
    if (node.end - node.begin <= kLeafSegments) continue;

    const std::uint32_t middle = (node.begin + node.end) / 2;
    std::ranges::nth_element(first, segments_.begin() + middle, last, {},
                             [axis = longest_axis(node.bounds)](const Segment& s) {
                               return std::pair(s.from.*axis + s.to.*axis, s.item);
                             });
    node.children = static_cast<std::uint32_t>(nodes_.size());
    nodes_.insert(nodes_.end(), {{node.begin, middle}, {middle, node.end}});
  }
}

std::size_t Proximity::count_within(const Vec3& eye, double radius) const {
  std::size_t count = 0;
  std::array<std::uint32_t, 34> stack{};  // Halving 2^32 segments goes no deeper.
  for (std::size_t depth = nodes_.empty() ? 0 : 1; depth > 0;) {
    const Node& node = nodes_[stack[--depth]];
    if (nearest_distance(node.bounds, eye) > radius) continue;
    if (furthest_distance(node.bounds, eye) <= radius) {
      count += node.end - node.begin;
    } else if (node.children == 0) {
      count += std::count_if(segments_.begin() + node.begin, segments_.begin() + node.end,
                             [&](const Segment& s) { return s.distance_to(eye) <= radius; });
    } else {
      stack[depth++] = node.children;
      stack[depth++] = node.children + 1;
    }
  }
  return count;
}

void NearestFirst::start(const Vec3& eye, double radius) {
  eye_ = eye;
  radius_ = radius;
  heap_.clear();
}

void NearestFirst::add(const Proximity& tree, double weight) {
  if (!tree.nodes_.empty()) push_node(tree, 0, weight);
}

std::optional<std::uint32_t> NearestFirst::next() {
  while (!heap_.empty()) {
    std::ranges::pop_heap(heap_, kIsFurther);
    const Lead lead = heap_.back();
    heap_.pop_back();
    if (lead.tree == nullptr) return lead.index;
    open(lead);
  }
  return std::nullopt;
}

void NearestFirst::open(const Lead& lead) {
  const Proximity& tree = *lead.tree;
  const Proximity::Node& node = tree.nodes_[lead.index];
  if (node.children != 0) {
    push_node(tree, node.children, lead.weight);
    push_node(tree, node.children + 1, lead.weight);
    return;
  }
  for (std::uint32_t index = node.begin; index < node.end; ++index) {
    const Proximity::Segment& segment = tree.segments_[index];
    push(segment.distance_to(eye_), segment.item, nullptr, lead.weight);
  }
}

void NearestFirst::push_node(const Proximity& tree, std::uint32_t node, double weight) {
  push(nearest_distance(tree.nodes_[node].bounds, eye_), node, &tree, weight);
}

void NearestFirst::push(double distance, std::uint32_t index, const Proximity* tree,
                        double weight) {
  if (distance > radius_) return;
  heap_.push_back({distance * weight, index, tree, weight});
  std::ranges::push_heap(heap_, kIsFurther);
}

}  // namespace truearc
