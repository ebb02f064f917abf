#include "server/visibility/cell_flood.hpp"

#include "sim/math/prefetch.hpp"

namespace truearc::visibility {
namespace {

constexpr double kMaxFloodedBlocks = 65'536;
constexpr Work kWorkPerFloodedCell = 40;

// In metres.
constexpr double kBodyMargin = 0.05;
// Feet sink into stairs, and shoulders into walls. Within these depths, a body does not count as
// being on the far side.
constexpr double kFloorSinking = 0.25;
constexpr double kWallSinking = 0.15;

/// The largest part of `box` that is wholly on one side of `other`. It may be empty.
IntBox largest_beside(const IntBox& box, const IntBox& other) {
  IntBox best;
  for (int side = 0; side < 6; ++side) {
    const int axis = side / 2;
    IntBox part = box;
    if (side % 2 == 0) {
      part.max[axis] = other.min[axis] - 1;
    } else {
      part.min[axis] = other.max[axis] + 1;
    }
    if (part.side(axis) > 0 && (best.empty() || part.volume() > best.volume())) best = part;
  }
  return best;
}

}  // namespace

BodyBox::BodyBox(const Bounds& hitboxes) : outer(points_of(hitboxes.widened(kBodyMargin))) {
  const Vec3 middle = lerp(hitboxes.min, hitboxes.max, 0.5);
  core = points_of({lowest(hitboxes.min + Vec3{kWallSinking, kFloorSinking, kWallSinking}, middle),
                    highest(hitboxes.max - Vec3{kWallSinking, 0, kWallSinking}, middle)});
}

bool CellFlood::find_cells(const IntBox& points, std::vector<CellId>& cells) {
  const IntBox blocks = blocks_of(points);
  cells.clear();
  if (blocks.volume() > kMaxFloodedCells) return false;
  // Each step is taken for all the blocks before the next, as each waits for memory.
  bool is_built = true;
  near_.clear();
  blocks.for_each([&](const Int3& at) {
    const Block* block = grid_.block(at);
    grid_.charge(kWorkPerFloodedCell);
    is_built = is_built && block != nullptr;
    if (!is_built) return;
    near_.emplace_back(at, block);
    prefetch(block->cell_count);
    prefetch(block->cells);
  });
  for (const auto& [at, block] : near_) prefetch_items(block->cells);
  for (const auto& [at, block] : near_) {
    for (int cell = 0; cell < block->cell_count; ++cell) {
      if (block->cell_count == 1 || block->cells[cell].overlaps(points, origin_of(at)))
        cells.push_back({at, cell});
    }
  }
  if (!is_built || cells.size() > kMaxFloodedCells) cells.clear();
  return !cells.empty();
}

// Here and below, an item is written whether or not it counts, since no processor could predict
// that.
inline void CellFlood::visit(const Int3& at, const Block* block, int cell) {
  std::uint16_t& unvisited = unvisited_[blocks_.index_of(at)];
  queue_[found_] = {{at, cell}, block};
  found_ += unvisited >> cell & 1U;
  unvisited =
      static_cast<std::uint16_t>(unvisited & ((1U << block->cell_count) - 1 - (1U << cell)));
  __builtin_prefetch(block->portals_of(cell).data());
}

template <typename Test>
std::size_t CellFlood::list_crossings(std::size_t first, bool is_walking, Test admits) {
  static constexpr std::array<Int3, 6> kSteps{
      {{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}}};
  const int row = blocks_.side(0);
  const int layer = row * blocks_.side(1);
  const std::array strides{-1, 1, -row, row, -layer, layer};
  std::size_t count = 0;
  for (std::size_t next = first; next < found_; ++next) {
    if (queue_.size() <= found_ + kMaxCells) queue_.resize(2 * (found_ + kMaxCells));
    const auto [id, block] = queue_[next];
    for (int cell = 0; is_walking && block->has_passable_face && cell < block->cell_count; ++cell)
      visit(id.block, block, cell);
    const std::span<const Portal> portals = block->portals_of(id.cell);
    if (crossings_.size() <= count + portals.size())
      crossings_.resize(2 * (count + portals.size()));
    const std::uint16_t* const unvisited = &unvisited_[blocks_.index_of(id.block)];
    const auto [x, y, z] = id.block;
    const auto [x0, y0, z0] = origin_of(id.block);
    for (const Portal& portal : portals) {
      const auto& [low, high] = portal.box;
      const Int3& step = kSteps[portal.side];
      Crossing& crossing = crossings_[count];
      crossing.at = {x + step[0], y + step[1], z + step[2]};
      crossing.portal = &portal;
      const bool is_admitted = (!is_walking || !portal.is_narrow) &&
                               admits(IntBox{{x0 + low[0], y0 + low[1], z0 + low[2]},
                                             {x0 + high[0], y0 + high[1], z0 + high[2]}});
      count += (is_admitted ? 1U : 0U) & (unvisited[strides[portal.side]] != 0 ? 1U : 0U);
    }
  }
  return count;
}

// It mostly waits for memory, so it takes each step for a whole layer of cells before the next.
template <typename Test>
bool CellFlood::spread(std::span<const CellId> seeds, const IntBox& blocks, bool is_walking,
                       Test admits) {
  blocks_ = blocks.widened(1);
  if (blocks_.volume() > kMaxFloodedBlocks) return false;
  unvisited_.assign(static_cast<std::size_t>(blocks_.volume()), UINT16_MAX);
  found_ = 0;
  if (queue_.size() <= seeds.size()) queue_.resize(2 * seeds.size());
  for (const auto& [at, cell] : seeds) visit(at, grid_.block(at), cell);
  for (std::size_t done = 0; done < found_;) {
    const std::size_t count = list_crossings(done, is_walking, admits);
    grid_.charge(kWorkPerFloodedCell * static_cast<Work>(found_ - done));
    done = found_;
    if (found_ > kMaxFloodedCells) return false;
    if (queue_.size() <= found_ + count) queue_.resize(2 * (found_ + count));
    for (Crossing& crossing : std::span(crossings_).first(count)) {
      crossing.block = grid_.block(crossing.at);
      if (crossing.block == nullptr) return false;
      prefetch(crossing.block->portal_cells);
      prefetch(crossing.block->portals);
    }
    for (const auto& [at, portal, block] : std::span(crossings_).first(count))
      visit(at, block, block->cell_behind(*portal));
  }
  return true;
}

bool CellFlood::find_reach(const Vec3& eye, const Vec3& centre, const Travel& travel,
                           Reach& reach) {
  const double run = travel.run;
  IntBox limits = points_of({centre - Vec3{run, travel.fall, run}, centre + Vec3{run, run, run}});
  limits.add(points_of({eye, eye}));
  // The centre is within a step of `from` along each axis, and a path within half a step of a
  // portal.
  const Int3 from = points_of({centre, centre}).min;
  const double radius = std::min(run, kMaxCoordinate) / kSpacing + 3;
  const auto is_near = [from, squared = static_cast<std::int64_t>(radius * radius),
                        lowest = limits.min[1]](const IntBox& portal) {
    const auto gap = [&](int axis) -> std::int64_t {
      return std::max(std::max(portal.min[axis] - from[axis], from[axis] - portal.max[axis]), 0);
    };
    const std::int64_t rise = std::max(portal.min[1] - from[1], 0);
    const std::int64_t run_squared = gap(0) * gap(0) + rise * rise + gap(2) * gap(2);
    return std::max<std::int64_t>(run_squared - squared, lowest - portal.max[1]) <= 0;
  };
  const IntBox blocks = blocks_of(limits.widened(5));
  if (!find_cells(points_of({eye, eye}), seeds_) || !spread(seeds_, blocks, true, is_near))
    return false;

  const IntBox tiles = tiles_of(blocks);
  part_of_tile_.assign(static_cast<std::size_t>(tiles.volume()), -1);
  reach.parts.clear();
  IntBox reached;
  for (const auto& [id, block] : found()) {
    int& part = part_of_tile_[tiles.index_of(tile_of(id.block))];
    if (part < 0) {
      part = static_cast<int>(reach.parts.size());
      const Int3 tile = tile_of(id.block);
      reach.parts.push_back({tile, static_cast<unsigned>(hash_of_tile(tile))});
    }
    reach.parts[part].cells.add(id);
    reached.add(id.block);
  }
  reach.blocks = reached;
  return true;
}

bool CellFlood::find_source(std::span<const CellId> seeds, const IntBox& points, Source& source) {
  source.points = points;
  const auto is_inside = [&points](const IntBox& portal) { return portal.overlaps(points); };
  if (!spread(seeds, source.blocks(), false, is_inside)) return false;
  source.cells.clear();
  for (const Visit& visit : found()) source.cells.push_back(visit.id);
  std::ranges::sort(source.cells);
  return find_clear(source);
}

bool CellFlood::find_clear(Source& source) {
  // A core seldom comes nearer to the edge of the box, and floors and walls often do.
  constexpr int kRim = static_cast<int>((kBodyMargin + kWallSinking) / kSpacing) - 1;
  IntBox& clear = source.clear = source.points.widened(-kRim);
  clear.max[1] = source.points.max[1];
  if (clear.side(0) <= 0 || clear.side(1) <= 0 || clear.side(2) <= 0) clear = source.points;
  if (!find_cells(clear, seeds_)) return false;
  for (const CellId& id : seeds_) {
    if (source.has({&id, 1})) continue;
    const auto& [low, high] = grid_.block(id.block)->cells[id.cell].box;
    const auto [x, y, z] = origin_of(id.block);
    const IntBox other{{x + low[0], y + low[1], z + low[2]},
                       {x + high[0], y + high[1], z + high[2]}};
    if (!clear.empty() && clear.overlaps(other)) clear = largest_beside(clear, other);
  }
  return true;
}

}  // namespace truearc::visibility
