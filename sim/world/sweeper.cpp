#include "sim/world/sweeper.hpp"

namespace truearc {

void Sweeper::find_near_each(const SweepBatch& batch, std::vector<Neighbour>& found) {
  std::vector<TriangleId> triangles;
  for (const std::uint32_t row : batch.rows) {
    find_near(batch.ray(row).origin, batch.radius, batch.layer, triangles);
    for (const TriangleId triangle : triangles) found.push_back({row, triangle});
  }
}

void Sweeper::find_beside_each(const SweepBatch& batch, std::vector<Neighbour>& found) {
  std::vector<TriangleId> triangles;
  for (const std::uint32_t row : batch.rows) {
    const Ray ray = batch.ray(row);
    find_near(ray.at(0.5), length(ray.delta) / 2 + batch.radius + kBoundsMargin, batch.layer,
              triangles);
    for (const TriangleId triangle : triangles) found.push_back({row, triangle});
  }
}

std::optional<Crossing> Sweeper::first_crossing(const Vec3& from, const Vec3& to, double radius,
                                                LayerMask layer) {
  const std::array<std::uint32_t, 1> rows{};
  single_hit_.clear();
  sweep({{&from.x, &from.y, &from.z}, {&to.x, &to.y, &to.z}, rows, radius, layer}, single_hit_);
  if (single_hit_.empty()) return std::nullopt;
  return single_hit_.front().crossing;
}

}  // namespace truearc
