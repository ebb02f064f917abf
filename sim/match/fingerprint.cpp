#include "sim/flight/fields.hpp"
#include "sim/match/game.hpp"
#include "sim/match/version.hpp"
#include "sim/math/hash.hpp"
#include "sim/world/stored_body.hpp"

namespace truearc {
namespace {

/// Takes fields one by one, since a struct's padding holds anything.
class Hasher {
 public:
  template <typename... Fields>
  void add(const Fields&... fields) {
    (add_all(std::span(&fields, 1)), ...);
  }

  /// Adds the fields that came after saved match format 1, unless they are at their defaults.
  template <typename Owner>
  void add_later(std::span<const Field<Owner>> fields, const Owner& owner) {
    for (const Field<Owner>& field : fields) {
      const double value = field.access.get(owner);
      if (field.hashing != Hashing::kUnlessDefault || value == field.default_value()) continue;
      add_all(std::span(field.key));
      add(value);
    }
  }

  template <typename Item, std::size_t Extent>
  void add_all(std::span<const Item, Extent> items) {
    hash_ = hash_bytes(std::as_bytes(items), hash_);
  }

  [[nodiscard]] std::uint64_t hash() const { return hash_; }

 private:
  std::uint64_t hash_ = 0;
};

constexpr double kAbsent = -1;

// Saved matches name their rules by this hash, so the fields that are listed here never change.
void add_weapon(Hasher& hasher, const Weapon& w) {
  hasher.add(w.mass, w.impulse, w.inherit, w.min_power, w.pellets, w.spread);
  hasher.add(w.diameter, w.radius, w.layer, w.drag, w.damping, w.cd, w.bc, w.gravity_scale);
  hasher.add(w.on_hit, w.restitution, w.friction, w.lifetime.value_or(kUsualLifetime));
  hasher.add(w.thrust, w.burn_time, w.homing, std::array{w.tether_length, w.tether_stiffness});
  hasher.add(w.fuse.value_or(kAbsent), w.impact_fuse, w.arming_distance, w.blast_radius, w.rewind);
  hasher.add_later(weapon_fields(), w);
  if (!w.drag_curve.empty()) hasher.add_all(std::span(w.drag_curve));
}

void add_air(Hasher& hasher, const Air& air) {
  struct Format1Air {
    Vec3 gravity;
    Vec3 wind;
    double temperature;
    double pressure;
  };
  hasher.add(Format1Air{air.gravity, air.wind, air.temperature, air.pressure});
  if (air.humidity != 0 || air.atmosphere != Atmosphere::kUniform)
    hasher.add(air.humidity, air.atmosphere);
  if (air.latitude) hasher.add(*air.latitude, air.north);
}

// The default person had no skeleton in saved match format 1, so its own is not hashed.
void add_body(Hasher& hasher, const Body& body) {
  for (const Part& part : body.parts)
    hasher.add(part.shape.capsule() == nullptr ? Capsule{} : *part.shape.capsule(), part.material);
  hasher.add(body.mass.value_or(kAbsent));
  const std::vector<std::byte> rig = rig_bytes(body);
  if (!rig.empty() && !has_humanoid_rig(body)) hasher.add_all(std::span(rig));
}

std::uint64_t hash_of_rules(const Game& game) {
  Hasher hasher;
  add_air(hasher, game.rules.air);
  for (const Weapon& weapon : game.rules.weapons) add_weapon(hasher, weapon);
  for (const Material& m : game.world.materials()) {
    hasher.add(m.density, m.strength.value_or(kAbsent), m.thickness, m.ricochet_angle,
               m.restitution, m.friction, m.blocks, m.breaks_at.value_or(kAbsent));
    hasher.add_later(material_fields(), m);
  }
  for (std::size_t body = 0; body < game.body_count(); ++body)
    add_body(hasher, game.body(id_at<BodyId>(body)));
  if (game.rules.friendly_fire != FriendlyFire::kPass) hasher.add(game.rules.friendly_fire);
  return hasher.hash();
}

std::uint64_t hash_of_level(const Mesh& mesh) {
  std::uint64_t hash = hash_of_triangles(mesh);
  if (!mesh.absent.empty()) hash = hash_bytes(std::as_bytes(std::span(mesh.absent)), hash);
  // The seed differs, so that no list of movable objects can pass for one of absent ones.
  return mesh.movable.empty() ? hash : hash_bytes(std::as_bytes(std::span(mesh.movable)), ~hash);
}

}  // namespace

std::uint64_t hash_of_triangles(const Mesh& mesh) {
  Hasher hasher;
  hasher.add_all(std::span(mesh.vertices));
  hasher.add_all(std::span(mesh.faces));
  for (const Surface& surface : mesh.surfaces) hasher.add(surface.object, surface.material);
  return hasher.hash();
}

Fingerprint fingerprint_of(const Game& game) {
  return {kSimulationVersion, hash_of_rules(game), hash_of_level(game.world.mesh())};
}

}  // namespace truearc
