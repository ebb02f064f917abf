#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "sim/load/polygon.hpp"

namespace truearc {

struct DracoCounts {
  std::uint32_t triangles = 0;
  std::uint32_t vertices = 0;
};

struct DracoMesh {
  std::vector<Vec3> vertices;  ///< As stored: whole numbers are not normalised.
  std::vector<Corners> triangles;
};

// All throw InputError.

/// What a stream's header claims. Draco allocates by that, so check it before decoding.
DracoCounts read_draco_counts(std::string_view bytes);
/// `position_id` is the unique id of the attribute that holds the positions.
DracoMesh decode_draco(std::string_view bytes, std::uint32_t position_id);
/// An attribute of four numbers, as stored, for each of the vertices that `decode_draco` gives.
std::vector<std::array<double, 4>> decode_draco_vec4(std::string_view bytes, std::uint32_t id);

}  // namespace truearc
