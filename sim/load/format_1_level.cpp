#include "sim/load/format_1_level.hpp"

#include <span>
#include <utility>

#include "sim/load/input_error.hpp"
#include "sim/math/hash.hpp"

namespace truearc {
namespace {

/// Stored saves hold this hash, so it must not follow any change to today's fingerprint.
std::uint64_t format_1_hash(const Mesh& mesh) {
  std::uint64_t hash = hash_bytes(std::as_bytes(std::span(mesh.vertices)), 0);
  hash = hash_bytes(std::as_bytes(std::span(mesh.faces)), hash);
  for (const Surface& surface : mesh.surfaces) {
    hash = hash_bytes(std::as_bytes(std::span(&surface.object, 1)), hash);
    hash = hash_bytes(std::as_bytes(std::span(&surface.material, 1)), hash);
  }
  return hash;
}

}  // namespace

std::optional<Format1Level> find_format_1_level(const Mesh& mesh,
                                                const std::function<Mesh()>& read_uncorrected) {
  try {
    Mesh earlier = read_uncorrected();
    const std::uint64_t hash = format_1_hash(earlier);
    if (hash == format_1_hash(mesh) && earlier.objects == mesh.objects) return std::nullopt;
    return Format1Level{hash, std::move(earlier.objects)};
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace truearc
