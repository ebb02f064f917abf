#include "server/visibility/components.hpp"

#include <bit>
#include <numeric>

namespace truearc::visibility {
namespace {

constexpr std::uint64_t kLastPoint = std::uint64_t{1} << kBlockSteps;

/// Calls `visit(points)` with the bits of each run of a row, in order.
template <typename Visitor>
void for_each_run(std::uint64_t cuts, Visitor visit) {
  std::uint64_t passed = 0;
  for (std::uint64_t ends = cuts | kLastPoint; ends != 0; ends &= ends - 1) {
    const std::uint64_t through_end = ends ^ (ends - 1);
    visit(through_end & ~passed);
    passed = through_end;
  }
}

}  // namespace

void Components::find(const CutEdges& edges) {
  groups_.clear();
  parents_.clear();
  last_links_ = {};
  rows_ = 0;
  for (int z = 0; z < edges.layers;) {
    const Slab slab = slab_from(edges, z);
    for (int y = 0; y < kBlockPoints; ++y) add_row(edges, y, slab);
    rows_ += kBlockPoints;
    int* const groups = &group_of_row_[row_at(0, z)];
    for (++z; z < slab.first + slab.layers; ++z)
      std::copy_n(groups, kBlockPoints, &group_of_row_[row_at(0, z)]);
  }
  measure();
  make_cells();
}

Components::Slab Components::slab_from(const CutEdges& edges, int z) {
  static constexpr std::array<std::uint64_t, kBlockPoints> kUncut{};
  const auto is_like_last = [&edges](int layer) {
    const auto last_of = [&](int axis) { return edges.along[axis] + row_at(0, layer - 1); };
    return std::equal(kUncut.begin(), kUncut.end(), last_of(2)) &&
           std::equal(last_of(0), last_of(0) + kBlockPoints, last_of(0) + kBlockPoints) &&
           std::equal(last_of(1), last_of(1) + kBlockPoints, last_of(1) + kBlockPoints);
  };
  Slab slab{z, 0, 0, 0};
  do {
    ++slab.layers;
    slab.zs |= std::uint64_t{1} << z;
    slab.parts |= std::uint64_t{1} << (z / Cell::kPartPoints * 8);
  } while (++z < edges.layers && is_like_last(z));
  return slab;
}

inline void Components::add_row(const CutEdges& edges, int y, const Slab& slab) {
  const int row = row_at(y, slab.first);
  const std::uint64_t cuts = edges.along[0][row];
  std::array<Link, 2> links;
  if (y > 0) links[0] = {-1, group_of_row_[row - 1], edges.along[1][row - 1]};
  if (slab.first > 0)
    links[1] = {-1, group_of_row_[row - kBlockPoints], edges.along[2][row - kBlockPoints]};

  int index = -1;
  for (const Link& link : links) {
    if (link.other >= 0 && link.cuts == 0 && groups_[link.other].cuts == cuts) index = link.other;
  }
  if (index < 0) {
    index = static_cast<int>(groups_.size());
    groups_.push_back({cuts, static_cast<int>(parents_.size()), row});
    for_each_run(cuts, [this](std::uint64_t /*points*/) {
      parents_.push_back(static_cast<int>(parents_.size()));
    });
  }
  group_of_row_[row] = index;
  RowGroup& group = groups_[index];
  group.rows += slab.layers;
  group.ys |= std::uint64_t{1} << y;
  group.zs |= slab.zs;
  group.parts |= slab.parts << (y / Cell::kPartPoints);

  for (std::size_t way = 0; way < links.size(); ++way) {
    const Link link{index, links[way].other, links[way].cuts};
    if (link.other < 0 || link.other == index || link == last_links_[way]) continue;
    join(last_links_[way] = link);
  }
}

void Components::join(const Link& link) {
  const RowGroup& group = groups_[link.group];
  const RowGroup& other = groups_[link.other];
  int run = group.first_run;
  int other_run = other.first_run;
  for_each_run(group.cuts | other.cuts, [&](std::uint64_t points) {
    if ((points & ~link.cuts) != 0) {
      const int root = root_of(run);
      const int other_root = root_of(other_run);
      parents_[std::max(root, other_root)] = std::min(root, other_root);
    }
    run += (points & group.cuts) != 0 ? 1 : 0;
    other_run += (points & other.cuts) != 0 ? 1 : 0;
  });
}

int Components::root_of(int run) {
  while (parents_[run] != run) run = parents_[run] = parents_[parents_[run]];
  return run;
}

// A root is the first run of its component, so it is met before the rest.
void Components::measure() {
  components_.clear();
  component_of_run_.resize(parents_.size());
  int run = 0;
  for (const RowGroup& group : groups_) {
    for_each_run(group.cuts, [&](std::uint64_t points) {
      const int first = std::countr_zero(points);
      const int last = kBlockSteps - std::countl_zero(points);
      const int root = root_of(run);
      if (root == run) {
        component_of_run_[run] = static_cast<int>(components_.size());
        components_.push_back(
            {{first, group.first_row % kBlockPoints, group.first_row / kBlockPoints}});
      }
      Component& component = components_[component_of_run_[run++] = component_of_run_[root]];
      component.points += (last - first + 1) * group.rows;
      component.extent[0] |= points;
      component.extent[1] |= group.ys;
      component.extent[2] |= group.zs;
      for (int x = first / Cell::kPartPoints; x <= last / Cell::kPartPoints; ++x)
        component.parts[x] |= group.parts;
    });
  }
}

void Components::make_cells() {
  by_size_.resize(components_.size());
  std::iota(by_size_.begin(), by_size_.end(), 0);
  std::ranges::sort(by_size_, {},
                    [this](int index) { return std::pair(-components_[index].points, index); });
  constexpr Cell kNoPoints{{{kBlockSteps, kBlockSteps, kBlockSteps}, {}}};
  cells_.assign(std::min<std::size_t>(components_.size(), kMaxCells), kNoPoints);
  for (std::size_t rank = 0; rank < by_size_.size(); ++rank) {
    Component& component = components_[by_size_[rank]];
    component.cell = static_cast<int>(std::min(rank, cells_.size() - 1));
    auto& [box, parts] = cells_[component.cell];
    for (int axis = 0; axis < 3; ++axis) {
      const std::uint64_t extent = component.extent[axis];
      box.min[axis] = std::min(box.min[axis], static_cast<std::uint8_t>(std::countr_zero(extent)));
      box.max[axis] = std::max(box.max[axis],
                               static_cast<std::uint8_t>(kBlockSteps - std::countl_zero(extent)));
    }
    for (std::size_t x = 0; x < parts.size(); ++x) parts[x] |= component.parts[x];
  }
}

int Components::cell_at(const Int3& point) const {
  const RowGroup& group = groups_[group_of_row_[row_at(point[1], point[2])]];
  const int cuts_before = std::popcount(group.cuts & ((std::uint64_t{1} << point[0]) - 1));
  return components_[component_of_run_[group.first_run + cuts_before]].cell;
}

}  // namespace truearc::visibility
