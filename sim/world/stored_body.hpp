// A body as bytes, the same in a baked game, a recording and a saved match.
#pragma once

#include "sim/math/state_io.hpp"
#include "sim/world/body.hpp"

namespace truearc {

void write_body(StateWriter& out, const Body& body);
/// `materials` is how many the world has. Throws BadState.
Body read_body(StateReader& in, std::size_t materials);

/// All of a body but its capsules, its mass and its names, as bytes to be hashed. There are none
/// for a body that saved match format 1 could describe.
std::vector<std::byte> rig_bytes(const Body& body);

void write_mesh(StateWriter& out, const Mesh& mesh);
/// Reads what `write_mesh` wrote: its vertices, faces and surfaces. It checks no index.
Mesh read_mesh(StateReader& in);

}  // namespace truearc
