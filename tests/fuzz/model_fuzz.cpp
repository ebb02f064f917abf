// An input is a body's table, a zero byte, and then its model: OBJ if that begins with a 'v', and
// otherwise glTF.

#include "sim/load/part_table.hpp"
#include "sim/world/stored_body.hpp"
#include "tests/fuzz/loader.hpp"

namespace truearc {
namespace {

/// Whatever loads must stay finite in every clip, and survive being stored.
void use_body(const Body& body, std::size_t materials) {
  ensure(is_valid(body, materials), "a loaded body is valid");
  for (std::size_t clip = 0; clip < body.clips().size(); ++clip) {
    const Animation animation{
        .clip = id_at<ClipId>(clip), .phase = body.clips()[clip].length / 3, .joints = {30}};
    for (const Transform& frame : part_frames(body, animation))
      ensure(is_finite(frame.point({1, 1, 1})), "a posed part is finite");
  }
  std::vector<std::byte> bytes;
  StateWriter out(bytes);
  write_body(out, body);
  StateReader in(bytes);
  ensure(rig_bytes(read_body(in, materials)) == rig_bytes(body), "a stored body is the same");
}

void load(std::string_view text, std::string_view bytes) {
  Layers layers;
  const MaterialTable materials(TomlTable::parse("material.granite = {}", "a.toml"), {}, layers);
  const TomlTable table = TomlTable::parse(text, "a.toml");
  ModelFile model(std::string(kFuzzedPath) + (bytes.starts_with('v') ? ".obj" : ".glb"),
                  std::string(bytes), fuzzed_options());
  std::size_t triangles = 0;
  std::vector<std::string> warnings;
  use_body(read_parts(table, &model, materials, triangles, warnings), materials.materials().size());
}

}  // namespace
}  // namespace truearc

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace truearc;  // NOLINT(*-using-namespace)
  const std::string_view input = text_of(data, size);
  const std::size_t end = input.find('\0');
  // Draco's decoder is not ours.
  if (end == std::string_view::npos || input.find("DRACO") != std::string_view::npos) return 0;
  accept_or_refuse([&] { load(input.substr(0, end), input.substr(end + 1)); });
  return 0;
}
