#pragma once

#include <vector>

#include "sim/math/random.hpp"
#include "sim/world/mesh.hpp"

namespace truearc {

/// A square of hills 4 km across on 6.4 m cells, with 3,000 buildings of five slabs in 60 towns:
/// nearly a million triangles.
class OutdoorLevel {
 public:
  explicit OutdoorLevel(std::uint64_t seed);

  [[nodiscard]] Mesh mesh() const;
  /// A point 1.7 m above the ground.
  [[nodiscard]] Vec3 eye_in_town(Random& random) const;
  [[nodiscard]] Vec3 eye_anywhere(Random& random) const;

 private:
  [[nodiscard]] double hill_height(double x, double z) const;
  [[nodiscard]] Vec3 ground_near(const Vec3& centre, double reach, Random& random) const;
  void add_terrain(Mesh& mesh) const;
  void add_building(Mesh& mesh, const Vec3& town, Random& random) const;

  std::uint64_t seed_;
  std::vector<Vec3> towns_;
};

}  // namespace truearc
