#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

#include "sim/world/connectivity.hpp"
#include "sim/world/world.hpp"

namespace truearc {
namespace {

auto figures_of(const Material& m) {
  return std::tie(m.density, m.strength, m.thickness, m.ricochet_angle, m.restitution, m.friction,
                  m.blocks, m.breaks_at, m.breaks);
}

/// The first material that breaks together with this one. Two materials with equal figures on the
/// faces of one solid are only two textures of the same matter.
std::size_t first_alike(std::span<const Material> materials, MaterialId id) {
  const Material& material = materials[raw(id)];
  if (material.is_sheet()) return raw(id);
  return std::ranges::find(materials, figures_of(material), figures_of) - materials.begin();
}

/// For each surface, a number that it shares with those whose faces can be in one piece with its.
std::vector<std::uint32_t> piece_classes(const Mesh& mesh, std::span<const Material> materials) {
  std::map<std::pair<ObjectId, std::size_t>, std::uint32_t> numbers;
  std::vector<std::uint32_t> classes;
  classes.reserve(mesh.surfaces.size());
  for (const auto& [object, id] : mesh.surfaces) {
    const Material& material = materials[raw(id)];
    if (material.breaks_at && material.breaks == Breaks::kPiece) {
      const auto next = static_cast<std::uint32_t>(numbers.size());
      classes.push_back(
          numbers.try_emplace({object, first_alike(materials, id)}, next).first->second);
    } else {
      classes.push_back(kNoComponent);
    }
  }
  return classes;
}

/// For each object, whether its faces are in more than one component.
std::vector<bool> find_mixed(const Mesh& mesh, std::span<const std::uint32_t> components) {
  std::vector<std::optional<std::uint32_t>> first(mesh.objects.size());
  std::vector<bool> is_mixed(mesh.objects.size());
  for (std::size_t face = 0; face < mesh.faces.size(); ++face) {
    const auto object = raw(mesh.surfaces[mesh.faces[face].surface].object);
    if (!first[object]) first[object] = components[face];
    if (first[object] != components[face]) is_mixed[object] = true;
  }
  return is_mixed;
}

}  // namespace

Objects::Objects(const Mesh& mesh, std::span<const Material> materials,
                 std::span<const std::uint32_t> welded)
    : names_(mesh.objects), wholes_(mesh.objects.size()), is_breakable_(wholes_) {
  find_breakables(mesh, materials, welded);
  for (std::size_t index = 0; index < size(); ++index) by_name_.push_back(id_at<ObjectId>(index));
  std::ranges::stable_sort(by_name_, {},
                           [this](ObjectId id) { return std::string_view(name(id)); });
}

void Objects::find_breakables(const Mesh& mesh, std::span<const Material> materials,
                              std::span<const std::uint32_t> welded) {
  for (const auto& [object, material] : mesh.surfaces) {
    if (materials[raw(material)].breaks_at) is_breakable_[raw(object)] = true;
  }
  if (std::ranges::count(is_breakable_, true) == 0) return;
  split(mesh, connected_components(mesh, welded, piece_classes(mesh, materials)));

  // What is left of an object without its pieces breaks only by a material that takes all of it.
  for (const ObjectId whole : whole_of_piece_) is_breakable_[raw(whole)] = false;
  for (const auto& [object, id] : mesh.surfaces) {
    const Material& material = materials[raw(id)];
    if (material.breaks_at && material.breaks == Breaks::kObject) is_breakable_[raw(object)] = true;
  }
  is_breakable_.resize(size(), true);
  for (std::size_t object = 0; object < size(); ++object) {
    if (is_breakable_[object]) breakables_.push_back(id_at<ObjectId>(object));
  }
}

void Objects::split(const Mesh& mesh, std::span<const std::uint32_t> components) {
  const std::vector<bool> is_mixed = find_mixed(mesh, components);
  std::vector<ObjectId> of_component;
  of_face_.reserve(mesh.faces.size());
  for (std::size_t face = 0; face < mesh.faces.size(); ++face) {
    const ObjectId whole = mesh.surfaces[mesh.faces[face].surface].object;
    const std::uint32_t component = components[face];
    if (component == of_component.size()) {
      of_component.push_back(is_mixed[raw(whole)] ? id_at<ObjectId>(size()) : whole);
      if (is_mixed[raw(whole)]) {
        pieces_.push_back(of_component.back());
        whole_of_piece_.push_back(whole);
        names_.push_back(mesh.objects[raw(whole)]);
      }
    }
    of_face_.push_back(component == kNoComponent ? whole : of_component[component]);
  }
  if (pieces_.empty()) of_face_ = std::vector<ObjectId>();
  std::ranges::stable_sort(pieces_, {}, [this](ObjectId piece) { return whole_of(piece); });
}

std::span<const ObjectId> Objects::all_named(std::string_view name) const {
  const auto name_of = [this](ObjectId object) { return std::string_view(names_[raw(object)]); };
  return {std::ranges::lower_bound(by_name_, name, {}, name_of),
          std::ranges::upper_bound(by_name_, name, {}, name_of)};
}

std::span<const ObjectId> Objects::named(std::string_view name) const {
  const auto all = all_named(name);
  return {all.begin(), std::ranges::lower_bound(all, id_at<ObjectId>(wholes_))};
}

std::span<const ObjectId> Objects::pieces_of(ObjectId whole) const {
  const auto whole_of_piece = [this](ObjectId piece) { return whole_of(piece); };
  return {std::ranges::lower_bound(pieces_, whole, {}, whole_of_piece),
          std::ranges::upper_bound(pieces_, whole, {}, whole_of_piece)};
}

std::span<const ObjectId> Objects::pieces_named(std::string_view name) const {
  const auto all = all_named(name);
  return {std::ranges::lower_bound(all, id_at<ObjectId>(wholes_)), all.end()};
}

}  // namespace truearc
