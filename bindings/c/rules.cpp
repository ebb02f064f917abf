#include "bindings/c/rules.hpp"

#include <array>
#include <variant>

#include "bindings/c/shots.hpp"
#include "sim/flight/fields.hpp"

namespace truearc::capi {
namespace {

static_assert(TRUEARC_DRAG_TABLE == raw(Drag::kTable) &&
              TRUEARC_ON_HIT_STICK == raw(OnHit::kStick) &&
              TRUEARC_REWIND_TIMELINE == raw(Rewind::kTimeline));
static_assert(TRUEARC_THRUST_ALONG_VELOCITY == raw(ThrustAlong::kVelocity) &&
              TRUEARC_GUIDANCE_PURSUIT == raw(Guidance::kPursuit) &&
              TRUEARC_BREAKS_OBJECT == raw(Breaks::kObject));
static_assert(TRUEARC_LAYER_PLAYER == kPlayerLayer && TRUEARC_LAYER_BULLET == kBulletLayer);

/// A member of a C struct that has the name of its key. A key needs none, since
/// truearc_builder_set_weapon_key reaches every one.
template <typename Struct>
struct Member {
  const char* key;
  std::variant<double Struct::*, std::int32_t Struct::*, std::uint32_t Struct::*> pointer;
};

#define TRUEARC_MEMBER(Struct, key) \
  Member<Struct> { #key, &Struct::key }
#define M(key) TRUEARC_MEMBER(truearc_material, key)
#define W(key) TRUEARC_MEMBER(truearc_weapon, key)
// clang-format off
constexpr std::array kMaterialMembers{
    M(blocks), M(density), M(strength), M(thickness), M(ricochet_angle), M(restitution),
    M(friction), M(breaks_at), M(breaks)};
constexpr std::array kWeaponMembers{
    W(layer), W(pellets), W(drag), W(on_hit), W(rewind), W(impact_fuse), W(mass), W(impulse),
    W(inherit), W(min_power), W(gravity_scale), W(restitution), W(friction), W(lifetime), W(rate),
    W(fuse), W(max_catch_up), W(diameter), W(radius), W(damping), W(cd), W(bc), W(spread),
    W(thrust), W(burn_time), W(homing), W(tether_length), W(tether_stiffness), W(arming_distance),
    W(blast_radius), W(navigation), W(thrust_along), W(guidance),
    Member<truearc_weapon>{"cookable", &truearc_weapon::is_cookable}};
// clang-format on
#undef W
#undef M
#undef TRUEARC_MEMBER

FieldValues read_members(const auto& members, const auto& theirs) {
  FieldValues values;
  for (const auto& member : members) {
    std::visit([&](auto pointer) { values.emplace_back(member.key, theirs.*pointer); },
               member.pointer);
  }
  return values;
}

void write_members(const auto& members, const FieldValues& values, auto& theirs) {
  for (const auto& member : members) {
    const double value =
        std::ranges::find(values, member.key, &FieldValues::value_type::first)->second;
    std::visit([&]<typename Value, typename Struct>(
                   Value Struct::*pointer) { theirs.*pointer = static_cast<Value>(value); },
               member.pointer);
  }
}

}  // namespace

Air checked_air(const truearc_air& air) {
  in_range("atmosphere", air.atmosphere, TRUEARC_ATMOSPHERE_UNIFORM, TRUEARC_ATMOSPHERE_STANDARD);
  const bool is_standard = air.atmosphere == TRUEARC_ATMOSPHERE_STANDARD;
  Air ours{
      checked_vector("gravity", air.gravity, 1e4),
      checked_vector("wind", air.wind, 1e4),
      in_range("temperature", air.temperature, is_standard ? kLeastStandardTemperature : 60, 1e4),
      in_range("pressure", air.pressure, 0, 1e9),
      in_range("humidity", air.humidity, 0, 1),
      is_standard ? Atmosphere::kStandard : Atmosphere::kUniform};
  if (air.has_latitude != 0) ours.latitude = in_range("latitude", air.latitude, -90, 90);
  const Vec3 north = checked_vector("north", air.north, kMaxCoordinate);
  if (north != Vec3{}) ours.north = north;
  require(is_valid(ours), "'north' must not be straight up or down");
  return ours;
}

Material checked_material(std::string name, const truearc_material& material) {
  return make_material(std::move(name), read_members(kMaterialMembers, material));
}

Weapon checked_weapon(std::string name, truearc_weapon weapon) {
  weapon.impact_fuse = weapon.impact_fuse != 0 ? 1 : 0;
  weapon.is_cookable = weapon.is_cookable != 0 ? 1 : 0;
  in_range("lifetime", weapon.lifetime, 0, kMaxLifetime);  // To the table, infinity is none.
  if (weapon.lifetime == kUsualLifetime && weapon.is_lifetime_stated == 0)
    weapon.lifetime = kInfinity;
  if (weapon.navigation == 0) weapon.navigation = kUsualNavigation;
  return make_weapon(std::move(name), read_members(kWeaponMembers, weapon));
}

truearc_weapon to_c(const Weapon& weapon) {
  truearc_weapon c{.size = sizeof c, .is_lifetime_stated = weapon.lifetime ? 1 : 0};
  write_members(kWeaponMembers, values_of(weapon), c);
  c.lifetime = weapon.lifetime.value_or(kUsualLifetime);
  return c;
}

}  // namespace truearc::capi
