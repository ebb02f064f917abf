#pragma once

#include <cstdint>
#include <string_view>

namespace truearc {

/// An engine whose importer knows collision meshes by their names.
enum class Engine : std::uint8_t { kGodot, kUnreal };

/// Whether the engine makes collision of a node with this name.
bool is_collision_node(Engine engine, std::string_view name);
/// Whether the engine makes collision of every node that uses a mesh with this name.
bool is_collision_mesh(Engine engine, std::string_view name);
/// Whether the engine leaves out a node with this name, and its descendants.
bool is_not_imported(Engine engine, std::string_view name);

/// The engine's rule, to complete "a node that is named ...".
std::string_view collision_rule(Engine engine);

}  // namespace truearc
