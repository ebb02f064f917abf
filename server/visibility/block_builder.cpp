#include "server/visibility/block_builder.hpp"

#include <numeric>

namespace truearc::visibility {
namespace {

// Each face is widened by 0.1 mm, here in lattice units, to close the cracks at T-junctions.
constexpr double kFaceWidening = 1e-4 / kSpacing;

constexpr Work kWorkPerBlock = 12'000;
constexpr Work kWorkPerRow = 8;
constexpr Work kWorkPerStep = 12;

/// The two other axes, in order.
constexpr std::array<int, 2> axes_across(int axis) {
  return {axis == 0 ? 1 : 0, axis == 2 ? 1 : 2};
}

struct Interval {
  double low;
  double high;
};

/// A triangle as seen along one axis. Its figures do not depend on the block, so two blocks find
/// the same cuts in the side that they share.
class ProjectedTriangle {
 public:
  ProjectedTriangle(const Triangle& triangle, const Vec3& normal, int axis) {
    const auto [u, v] = axes_across(axis);
    const std::array<Vec3, 3> corners{triangle.a, triangle.b, triangle.c};
    // Scaled so that the face grows by no more than this within its own plane.
    const double widening = kFaceWidening * std::abs(normal[axis]);
    const double inward = (normal[axis] > 0) == (axis != 1) ? 1 : -1;
    for (std::size_t index = 0; index < 3; ++index) {
      const Vec3& from = corners[index];
      const Vec3 edge = corners[(index + 1) % 3] - from;
      edges_[index] = {from[u], from[v], -inward * edge[v], inward * edge[u],
                       widening * std::sqrt(edge[u] * edge[u] + edge[v] * edge[v])};
    }
    const Bounds bounds = triangle.bounds().widened(widening);
    us_ = {bounds.min[u], bounds.max[u]};
    vs_ = {bounds.min[v], bounds.max[v]};
    plane_ = {triangle.a[u], triangle.a[v], -normal[u] / normal[axis], -normal[v] / normal[axis],
              triangle.a[axis]};
  }

  [[nodiscard]] const Interval& vs() const { return vs_; }
  /// Where it is in the row at `v`.
  [[nodiscard]] Interval us_at(double v) const {
    Interval us = us_;
    for (const Linear& edge : edges_) {
      const double inside = edge.at(edge.u, v);
      if (edge.per_u > 0) {
        us.low = std::max(us.low, edge.u - inside / edge.per_u);
      } else if (edge.per_u < 0) {
        us.high = std::min(us.high, edge.u - inside / edge.per_u);
      } else if (inside < 0) {
        us.high = -kInfinity;
      }
    }
    return us;
  }
  [[nodiscard]] double depth_at(double u, double v) const { return plane_.at(u, v); }

 private:
  struct Linear {
    double u;
    double v;
    double per_u;
    double per_v;
    double value;  ///< At (u, v).

    [[nodiscard]] double at(double other_u, double other_v) const {
      return value + per_v * (other_v - v) + per_u * (other_u - u);
    }
  };

  std::array<Linear, 3> edges_{};  ///< Each is positive inside.
  Linear plane_{};
  Interval us_{};
  Interval vs_{};
};

/// Whether a portal is a slit across an axis. One at the edge of its side may go on beyond it.
bool is_narrow(const LocalBox& portal, int axis) {
  constexpr double kLeastPlayerWidth = 0.25;
  return portal.min[axis] > 0 && portal.max[axis] < kBlockSteps &&
         (portal.max[axis] - portal.min[axis] + 2) * kSpacing < kLeastPlayerWidth;
}

/// The first and last of a block's points that are in an interval, counted from its `origin`.
std::array<int, 2> points_within(const Interval& interval, int origin) {
  const double low = std::clamp<double>(interval.low, origin, origin + kBlockPoints);
  const double high = std::clamp<double>(interval.high, origin - 1, origin + kBlockSteps);
  return {-floor_to_int(-low) - origin, floor_to_int(high) - origin};
}

}  // namespace

std::unique_ptr<Block> BlockBuilder::build(const Int3& block, std::span<const Triangle> faces,
                                           Work& work) {
  origin_ = origin_of(block);
  if (rows_cut_ > 0) {
    for (auto& rows : cuts_) rows.fill(0);
    end_cuts_ = {};
  }
  rows_cut_ = rows_tried_ = 0;
  for (const Triangle& face : faces) {
    const Triangle triangle{to_lattice(face.a), to_lattice(face.b), to_lattice(face.c)};
    for (int axis = 0; axis < 3 && !triangle.is_degenerate(); ++axis) cut_along(axis, triangle);
  }
  work += kWorkPerRow * static_cast<Work>(2 * rows_tried_ + rows_cut_);
  if (rows_cut_ == 0) return nullptr;

  volume_.find({{cuts_[0].data(), cuts_[1].data(), cuts_[2].data()}, kBlockPoints});
  work += kWorkPerBlock + kWorkPerStep * static_cast<Work>(volume_.steps());
  auto built = std::make_unique<Block>();
  std::iota(group_of_cell_.begin(), group_of_cell_.end(), 0);
  portals_.clear();
  for (int side = 0; side < 6; ++side) add_portals(side);
  finish(*built);
  return built;
}

void BlockBuilder::cut_along(int axis, const Triangle& triangle) {
  const Vec3 normal = triangle.normal();
  if (std::abs(normal[axis]) < 1e-9) return;
  const ProjectedTriangle seen(triangle, normal, axis);
  const auto [u_axis, v_axis] = axes_across(axis);
  const auto [first_v, last_v] = points_within(seen.vs(), origin_[v_axis]);
  rows_tried_ += 4 + std::max(last_v - first_v, 0);
  for (int v = first_v; v <= last_v; ++v) {
    const double row = origin_[v_axis] + v;
    const auto [first, last] = points_within(seen.us_at(row), origin_[u_axis]);
    if (first > last) continue;
    const auto depth_at = [&, u_origin = origin_[u_axis]](int u) {
      const double depth = seen.depth_at(u_origin + u, row);
      return floor_to_int(
                 std::clamp<double>(depth, origin_[axis] - 1, origin_[axis] + kBlockSteps)) -
             origin_[axis];
    };
    if (const int depth = depth_at(first); depth == depth_at(last)) {
      cut(axis, depth, v, first, last);
    } else {
      for (int u = first; u <= last; ++u) cut(axis, depth_at(u), v, u, u);
    }
  }
}

inline void BlockBuilder::cut(int axis, int depth, int v, int first, int last) {
  if (depth < 0 || depth >= kBlockSteps) return;
  ++rows_cut_;
  if (axis == 0) {
    for (int y = first; y <= last; ++y) cuts_[0][row_at(y, v)] |= std::uint64_t{1} << depth;
    return;
  }
  const int y = axis == 1 ? depth : v;
  const int z = axis == 1 ? v : depth;
  cuts_[axis][row_at(y, z)] |= (std::uint64_t{2} << last) - (std::uint64_t{1} << first);
  if (first == 0) end_cuts_[0][axis - 1][z] |= std::uint64_t{1} << y;
  if (last == kBlockSteps) end_cuts_[1][axis - 1][z] |= std::uint64_t{1} << y;
}

void BlockBuilder::find_portals(int side) {
  const int axis = side / 2;
  const int depth = side % 2 * kBlockSteps;
  if (axis == 0) {
    side_cuts_ = end_cuts_[side];
  } else {
    for (int v = 0; v < kBlockPoints; ++v) {
      const int row = axis == 1 ? row_at(depth, v) : row_at(v, depth);
      side_cuts_[0][v] = cuts_[0][row];
      side_cuts_[1][v] = cuts_[3 - axis][row];
    }
  }
  side_.find({{side_cuts_[0].data(), side_cuts_[1].data(), nullptr}, 1});
}

void BlockBuilder::add_portals(int side) {
  find_portals(side);
  const auto in_block = [side]<typename Number>(const std::array<Number, 3>& in_side) {
    const auto [u, v] = axes_across(side / 2);
    std::array<Number, 3> point{};
    point[side / 2] = static_cast<Number>(side % 2 * kBlockSteps);
    point[u] = in_side[0];
    point[v] = in_side[1];
    return point;
  };
  const std::size_t first = portals_.size();
  for (const Cell& found : side_.cells()) {
    Portal portal{{in_block(found.box.min), in_block(found.box.max)},
                  static_cast<std::uint8_t>(side)};
    portal.index = (portals_.size() - first) & 15U;
    portal.is_narrow = is_narrow(found.box, 0) || is_narrow(found.box, 1);
    portals_.emplace_back(portal, -1);
  }

  // A portal leads to one cell, so merged portals merge their cells.
  side_.for_each_component([&](const Int3& point, int index) {
    int& portal_cell = portals_[first + index].second;
    const int cell = volume_.cell_at(in_block(point));
    if (portal_cell < 0) portal_cell = cell;
    const int kept = std::min(group_of_cell_[cell], group_of_cell_[portal_cell]);
    const int merged = std::max(group_of_cell_[cell], group_of_cell_[portal_cell]);
    if (kept != merged) std::ranges::replace(group_of_cell_, merged, kept);
  });
}

void BlockBuilder::finish(Block& block) {
  std::array<std::uint8_t, kMaxCells> renumbered{};
  for (std::size_t index = 0; index < volume_.cells().size(); ++index) {
    const Cell& cell = volume_.cells()[index];
    const std::size_t group = group_of_cell_[index];
    if (group == index) {
      renumbered[index] = static_cast<std::uint8_t>(block.cells.size());
      block.cells.push_back(cell);
      continue;
    }
    auto& [box, parts] = block.cells[renumbered[index] = renumbered[group]];
    for (int axis = 0; axis < 3; ++axis) {
      box.min[axis] = std::min(box.min[axis], cell.box.min[axis]);
      box.max[axis] = std::max(box.max[axis], cell.box.max[axis]);
    }
    for (std::size_t x = 0; x < parts.size(); ++x) parts[x] |= cell.parts[x];
  }
  block.cell_count = static_cast<std::uint8_t>(block.cells.size());
  block.portals.reserve(portals_.size());
  for (std::uint64_t cell = 0; cell < block.cell_count; ++cell) {
    for (const auto& [portal, unmerged] : portals_) {
      if (renumbered[unmerged] != cell) continue;
      block.portals.push_back(portal);
      block.portal_cells[portal.side] |= cell << (4 * portal.index);
    }
    block.first_portal[cell + 1] = static_cast<std::uint8_t>(block.portals.size());
  }
}

}  // namespace truearc::visibility
