#include "server/visibility/block.hpp"

namespace truearc::visibility {

bool Cell::overlaps(const IntBox& points, const Int3& origin) const {
  Int3 first{};
  Int3 last{};
  for (int axis = 0; axis < 3; ++axis) {
    const int low = std::max<int>(points.min[axis] - origin[axis], box.min[axis]);
    const int high = std::min<int>(points.max[axis] - origin[axis], box.max[axis]);
    if (low > high) return false;
    first[axis] = low / kPartPoints;
    last[axis] = high / kPartPoints;
  }
  const std::uint64_t row = (2U << last[1]) - (1U << first[1]);
  std::uint64_t wanted = 0;
  for (int z = first[2]; z <= last[2]; ++z) wanted |= row << (8 * z);
  std::uint64_t found = 0;
  for (int x = first[0]; x <= last[0]; ++x) found |= parts[x];
  return (found & wanted) != 0;
}

const Block& empty_block() {
  static const Block kEmpty = [] {
    constexpr LocalBox kWhole{{}, {kBlockSteps, kBlockSteps, kBlockSteps}};
    Block block{.first_portal = {0, 6}, .cell_count = 1, .cells = {{kWhole}}};
    block.cells[0].parts.fill(~std::uint64_t{0});
    for (std::uint8_t side = 0; side < 6; ++side) {
      LocalBox box = kWhole;
      box.min[side / 2] = box.max[side / 2] = side % 2 == 0 ? 0 : kBlockSteps;
      block.portals.push_back({box, side});
    }
    return block;
  }();
  return kEmpty;
}

}  // namespace truearc::visibility
