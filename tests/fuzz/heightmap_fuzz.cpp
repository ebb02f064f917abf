// The first byte picks the format and the settings, and the rest is the file.

#include "sim/load/heightmap.hpp"
#include "tests/fuzz/loader.hpp"

namespace truearc {
namespace {

void load(unsigned settings, std::string_view file) {
  RawLayout layout;
  if ((settings & 2U) != 0) layout.byte_order = std::endian::big;
  if (settings >> 4U >= 2) layout.columns = settings >> 4U;
  if (settings >> 4U == 1) layout.bits = 32;
  Heightmap map =
      (settings & 1U) != 0 ? parse_png_heightmap(file) : parse_raw_heightmap(file, layout);
  if (map.samples.size() > 10'000) return;
  if ((settings & 3U) == 3) cut_holes(Heightmap(map), std::nullopt, map);
  Mesh mesh;
  add_terrain(map, {.size = {-10, 10, 10}, .step = (settings >> 2U & 3U) + 1},
              mesh.add_object("terrain", {}), mesh);
  use_mesh(std::move(mesh));
}

}  // namespace
}  // namespace truearc

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace truearc;  // NOLINT(*-using-namespace)
  const std::string_view bytes = text_of(data, size);
  if (size > 0) accept_or_refuse([&] { load(data[0], bytes.substr(1)); });
  return 0;
}
