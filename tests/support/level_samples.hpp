#pragma once

// Small level files, written with each format's own library, for the tests and the fuzzers.

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

namespace truearc {

template <typename Number>
std::string bytes_of(std::initializer_list<Number> numbers) {
  return {reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(Number)};
}

struct GltfSample {
  std::string document;
  std::string buffer;
};

std::string glb_of(std::string document, std::string buffer);

// Each is a tetrahedron of volume 1/6 with its corner at the origin: the node "rock", of "Granite",
// below the node "parent".

GltfSample plain_tetrahedron();
GltfSample meshopt_tetrahedron();
enum class DracoMethod : bool { kSequential, kEdgebreaker };
GltfSample draco_tetrahedron(DracoMethod method);
/// Its corner at z = 1 follows joint 1, and the others joint 0. It has no skin yet.
GltfSample skinned_draco_tetrahedron();

struct PngFormat {
  int bits = 16;
  int channels = 1;
  bool is_interlaced = false;
  std::vector<std::uint8_t> palette;         ///< Greys. With them, a sample is an index.
  std::optional<std::uint16_t> transparent;  ///< A grey, or an index, that is see-through.
};

/// It claims a gamma, which a heightmap's reader must not apply.
std::string png_of(std::uint32_t columns, const std::vector<std::uint16_t>& samples,
                   const PngFormat& format = {});

}  // namespace truearc
