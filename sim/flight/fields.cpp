#include "sim/flight/fields.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

#include "sim/flight/burst.hpp"
#include "sim/flight/launch.hpp"

namespace truearc {
namespace {

template <typename Owner, typename Value>
Owner owner_of(Value Owner::*member);

template <auto kMember>
auto member() {
  using Owner = decltype(owner_of(kMember));
  using Value = std::remove_cvref_t<decltype(Owner{}.*kMember)>;
  if constexpr (std::is_same_v<Value, std::optional<double>>) {
    return FieldAccess<Owner>{
        FieldKind::kNumber, [](const Owner& owner) { return (owner.*kMember).value_or(kInfinity); },
        [](Owner& owner, double value) { owner.*kMember = value == kInfinity ? Value() : value; }};
  } else {
    const FieldKind kind = std::is_same_v<Value, bool> ? FieldKind::kFlag
                           : std::is_enum_v<Value>     ? FieldKind::kKeyword
                           : std::is_integral_v<Value> ? FieldKind::kWholeNumber
                                                       : FieldKind::kNumber;
    return FieldAccess<Owner>{
        kind, [](const Owner& owner) { return static_cast<double>(owner.*kMember); },
        [](Owner& owner, double value) { owner.*kMember = static_cast<Value>(value); }};
  }
}

constexpr double kMaxAcceleration = 1e5;
constexpr std::string_view kCurveMach = "curve_mach";
constexpr std::string_view kCurveValue = "curve_value";

using When = FieldCondition<Weapon>;
constexpr When kAlways{[](const Weapon& /*weapon*/) { return true; }};
constexpr When kLinearDrag{[](auto& w) { return w.drag == Drag::kLinear; }, R"(drag = "linear")"};
constexpr When kQuadraticDrag{[](auto& w) { return w.drag == Drag::kQuadratic; },
                              R"(drag = "quadratic")"};
constexpr When kStandardDrag{
    [](auto& w) { return (w.drag == Drag::kG1 || w.drag == Drag::kG7) && w.drag_curve.empty(); },
    R"(drag = "g1" or "g7")"};
constexpr When kSpins{[](auto& w) { return w.twist != 0; }, "its 'twist'"};
constexpr When kHasArea{
    [](auto& w) {
      return w.on_hit == OnHit::kPenetrate || w.drag == Drag::kQuadratic ||
             w.drag == Drag::kTable || w.twist != 0;
    },
    R"(quadratic drag, a drag table or a twist, and for on_hit = "penetrate", the default)"};
constexpr When kMayBeSphere{[](auto& w) { return w.on_hit != OnHit::kPenetrate; },
                            R"(must be 0 for on_hit = "penetrate", the default)"};
constexpr When kHasThrust{[](auto& w) { return w.thrust > 0; }, "its 'thrust'"};
constexpr When kIsProportional{[](auto& w) { return w.guidance == Guidance::kProportional; },
                               R"(guidance = "proportional", the default)"};
constexpr When kHasFuse{[](auto& w) { return w.fuse.has_value(); }, "needs a 'fuse'"};
constexpr When kIsInstant{[](auto& w) { return w.is_instant; }, "instant = true"};
constexpr When kTakesTime{[](auto& w) { return !w.is_instant; }, "a shot that is not 'instant'"};
constexpr When kDoesNotStick{[](auto& w) { return !w.sticks(); },
                             R"(cannot go with on_hit = "stick")"};
constexpr When kHasBlast{[](auto& w) { return w.blast_radius > 0; }, "needs a 'blast_radius'"};
constexpr When kHomes{[](auto& w) { return w.homing > 0; }, "needs 'homing'"};
constexpr When kCatchesUp{[](auto& w) { return w.rewind == Rewind::kCatchUp; },
                          R"(rewind = "catch_up")"};

template <typename Owner>
FieldValues values_in(std::span<const Field<Owner>> fields, const Owner& owner) {
  FieldValues values;
  for (const Field<Owner>& field : fields) values.emplace_back(field.key, field.access.get(owner));
  return values;
}

[[noreturn]] void refuse_key(std::string_view key, std::string_view problem) {
  throw std::invalid_argument("'" + std::string(key).append("' ").append(problem));
}

template <typename Owner>
void set_checked(const Field<Owner>& field, double value, Owner& owner) {
  if (value == field.default_value() && !field.needed.holds(owner))
    return field.access.set(owner, value);
  const bool is_in_range = value >= field.min && value <= field.max_for(owner);
  if (!is_in_range) {
    std::array<char, 96> problem{};
    std::snprintf(problem.data(), problem.size(), "must be from %g to %g, not %g", field.min,
                  field.max_for(owner), value);
    refuse_key(field.key, problem.data());
  }
  if (field.access.kind != FieldKind::kNumber && value != std::floor(value)) {
    refuse_key(field.key, "must be a whole number");
  }
  if (field.default_unless.fails(owner)) refuse_key(field.key, field.default_unless.text);
  field.access.set(owner, value);
}

template <typename Owner>
Owner make_from(std::span<const Field<Owner>> fields, const FieldValues& values, Owner owner) {
  std::vector<double> numbers;
  for (const Field<Owner>& field : fields) numbers.push_back(field.default_value());
  for (const auto& [key, value] : values) {
    const auto field = std::ranges::find(fields, key, &Field<Owner>::key);
    if (field == fields.end()) refuse_key(key, "is no key that this TrueArc knows");
    numbers[field - fields.begin()] = value;
  }
  for (std::size_t row = 0; row < fields.size(); ++row)
    set_checked(fields[row], numbers[row], owner);
  return owner;
}

}  // namespace

// clang-format off
std::span<const Field<Weapon>> weapon_fields() {
  using enum Hashing;
  using W = Weapon;
  static const std::vector<Field<W>> kFields{
      {.key = "mass", .access = member<&W::mass>(), .min = 1e-9, .max = 1e6, .hashing = kFormat1,
       .needed = kAlways},
      {.key = "impulse", .access = member<&W::impulse>(), .max = kMaxSpeed, .hashing = kFormat1,
       .max_per = &W::mass},
      {"pellets", member<&W::pellets>(), 1, kMaxPellets, kFormat1},
      {"spread", member<&W::spread>(), 0, kMaxSpread, kFormat1},
      {"inherit", member<&W::inherit>(), 0, 10, kFormat1},
      {"min_power", member<&W::min_power>(), 0, 1, kFormat1},
      {"rate", member<&W::rate>(), 0.01, 60000, kNever},
      {.key = "cooldown_group", .access = member<&W::cooldown_group>(), .max = kMaxWeapons,
       .hashing = kNever, .is_named = true},
      {"draw_time", member<&W::draw_time>(), 0, kMaxDrawTime, kNever},
      {"gravity_scale", member<&W::gravity_scale>(), -100, 100, kFormat1},
      {"lifetime", member<&W::lifetime>(), 1e-6, kMaxLifetime, kFormat1},

      {.key = "drag", .access = member<&W::drag>(), .hashing = kFormat1,
       .words = {"none", "linear", "quadratic", "g1", "g7", "table"}},
      {.key = "damping", .access = member<&W::damping>(), .max = 1e6, .hashing = kFormat1,
       .needed = kLinearDrag, .used_only_with = kLinearDrag},
      {.key = "cd", .access = member<&W::cd>(), .max = 100, .hashing = kFormat1,
       .needed = kQuadraticDrag, .used_only_with = kQuadraticDrag},
      {.key = "bc", .access = member<&W::bc>(), .min = 1e-4, .max = 100, .hashing = kFormat1,
       .needed = kStandardDrag, .used_only_with = kStandardDrag},
      {"twist", member<&W::twist>(), -100, 100},
      {.key = "length", .access = member<&W::length>(), .min = 1e-6, .max = 100, .needed = kSpins},

      {.key = "layer", .access = member<&W::layer>(), .min = 1, .max = kAllLayers,
       .hashing = kFormat1, .is_named = true},
      {.key = "on_hit", .access = member<&W::on_hit>(), .hashing = kFormat1,
       .words = {"penetrate", "stop", "bounce", "stick"}},
      {.key = "instant", .access = member<&W::is_instant>(), .default_unless = kDoesNotStick},
      {.key = "range", .access = member<&W::range>(), .min = 1e-3, .max = kMaxRange,
       .needed = kIsInstant, .used_only_with = kIsInstant},
      {.key = "diameter", .access = member<&W::diameter>(), .min = 1e-6, .max = 100,
       .hashing = kFormat1, .needed = kHasArea},
      {.key = "radius", .access = member<&W::radius>(), .max = 100, .hashing = kFormat1,
       .default_unless = kMayBeSphere},
      {"restitution", member<&W::restitution>(), 0, 1, kFormat1},
      {"friction", member<&W::friction>(), 0, 100, kFormat1},

      {.key = "thrust", .access = member<&W::thrust>(), .max = kMaxAcceleration,
       .hashing = kFormat1, .max_per = &W::mass},
      {.key = "burn_time", .access = member<&W::burn_time>(), .max = kMaxLifetime,
       .hashing = kFormat1, .needed = kHasThrust},
      {.key = "thrust_along", .access = member<&W::thrust_along>(), .words = {"aim", "velocity"}},
      {"homing", member<&W::homing>(), 0, kMaxAcceleration, kFormat1},
      {.key = "guidance", .access = member<&W::guidance>(), .words = {"proportional", "pursuit"}},
      {.key = "navigation", .access = member<&W::navigation>(), .min = 1, .max = kMaxNavigation,
       .used_only_with = kIsProportional},
      {"lock_cone", member<&W::lock_cone>(), 0, kMaxSpread, kNever},
      {.key = "tether_length", .access = member<&W::tether_length>(), .max = 1e6,
       .hashing = kFormat1, .table = "tether"},
      // A spring that swings through more than two radians in a step would fly apart.
      {.key = "tether_stiffness", .access = member<&W::tether_stiffness>(), .max = 1e4,
       .hashing = kFormat1, .max_per = &W::mass, .table = "tether", .needed = kAlways},

      {.key = "fuse", .access = member<&W::fuse>(), .max = kMaxLifetime, .hashing = kFormat1,
       .used_only_with = kTakesTime},
      {.key = "cookable", .access = member<&W::is_cookable>(), .hashing = kNever,
       .default_unless = kHasFuse},
      {"impact_fuse", member<&W::impact_fuse>(), 0, 1, kFormat1},
      {"arming_distance", member<&W::arming_distance>(), 0, 1e6, kFormat1},
      {"blast_radius", member<&W::blast_radius>(), 0, 1e4, kFormat1},
      {.key = "blast_energy", .access = member<&W::blast_energy>(), .max = 1e15,
       .default_unless = kHasBlast},
      {"proximity", member<&W::proximity>(), 0, kMaxProximity},
      {"near_miss", member<&W::near_miss>(), 0, kMaxProximity},
      {.key = "burst_weapon", .access = member<&W::burst_weapon>(), .max = kMaxWeapons - 1,
       .table = "burst", .is_named = true},
      {.key = "burst_count", .access = member<&W::burst_count>(),
       .max = kMaxProjectilesPerShot - 1, .table = "burst", .needed = kAlways},
      {.key = "burst_spread", .access = member<&W::burst_spread>(), .max = kMaxSpread,
       .table = "burst"},

      {.key = "held_by_default", .access = member<&W::is_held_by_default>(), .hashing = kNever},
      {"remote_detonation", member<&W::has_remote_detonation>()},
      {"cancellable", member<&W::is_cancellable>()},
      {.key = "steerable", .access = member<&W::is_steerable>(), .hashing = kNever,
       .default_unless = kHomes},

      {.key = "rewind", .access = member<&W::rewind>(), .hashing = kFormat1,
       .words = {"none", "catch_up", "timeline"}},
      {.key = "max_catch_up", .access = member<&W::max_catch_up>(), .hashing = kNever,
       .used_only_with = kCatchesUp},
  };
  return kFields;
}

std::span<const Field<Material>> material_fields() {
  using enum Hashing;
  using M = Material;
  static const std::vector<Field<M>> kFields{
      // A game file's `stops` can ask for any finite strength.
      {"strength", member<&M::strength>(), 0, DBL_MAX, kFormat1},
      {.key = "density", .access = member<&M::density>(), .max = 1e6, .hashing = kFormat1,
       .needed = {[](auto& m) { return m.strength.has_value(); }, "its 'strength'"}},
      {"thickness", member<&M::thickness>(), 0, 100, kFormat1},
      {"ricochet_angle", member<&M::ricochet_angle>(), 0, 90, kFormat1},
      {"restitution", member<&M::restitution>(), 0, 100, kFormat1},
      {"friction", member<&M::friction>(), 0, 100, kFormat1},
      {.key = "blocks", .access = member<&M::blocks>(), .max = kAllLayers, .hashing = kFormat1,
       .is_named = true},
      {"breaks_at", member<&M::breaks_at>(), 0, 1e15, kFormat1},
      {.key = "breaks", .access = member<&M::breaks>(), .words = {"piece", "object"}},
      {"opaque", member<&M::is_opaque>(), 0, 1, kNever},
  };
  return kFields;
}
// clang-format on

FieldValues values_of(const Weapon& weapon) {
  FieldValues values = values_in(weapon_fields(), weapon);
  for (const auto& [mach, value] : weapon.drag_curve) {
    values.emplace_back(kCurveMach, mach);
    values.emplace_back(kCurveValue, value);
  }
  return values;
}

FieldValues values_of(const Material& material) { return values_in(material_fields(), material); }

std::vector<MachPoint> checked_drag_curve(std::vector<MachPoint> points, Drag drag) {
  const char* const key = drag == Drag::kTable ? "cd_table" : "bc";
  if (points.size() > kMaxDragCurvePoints) refuse_key(key, "has more than 1,024 points");
  if (points.empty() && drag == Drag::kTable) refuse_key(key, "needs at least one point");
  const double least = drag == Drag::kTable ? 0 : 1e-4;
  const auto is_in_range = [least](const MachPoint& point) {
    return point.mach >= 0 && point.mach <= 100 && point.value >= least && point.value <= 100;
  };
  if (!std::ranges::all_of(points, is_in_range)) {
    refuse_key(key, drag == Drag::kTable
                        ? "must have Mach numbers and values from 0 to 100"
                        : "must have Mach numbers from 0 to 100, and values from 0.0001 to 100");
  }
  std::ranges::sort(points, {}, &MachPoint::mach);
  if (std::ranges::adjacent_find(points, {}, &MachPoint::mach) != points.end())
    refuse_key(key, "has two points at one Mach number");
  return points;
}

Weapon make_weapon(std::string name, const FieldValues& values) {
  Weapon weapon{std::move(name)};
  FieldValues numbers;
  for (const auto& [key, value] : values) {
    if (key == kCurveMach) {
      weapon.drag_curve.push_back({value, -1});
    } else if (key == kCurveValue && !weapon.drag_curve.empty()) {
      weapon.drag_curve.back().value = value;
    } else {
      numbers.emplace_back(key, value);
    }
  }
  weapon = make_from(weapon_fields(), numbers, std::move(weapon));
  weapon.drag_curve = checked_drag_curve(std::move(weapon.drag_curve), weapon.drag);
  return weapon;
}

void check_together(std::span<const Weapon> weapons) {
  if (const auto fault = check_bursts(weapons))
    throw std::invalid_argument("weapon '" + weapons[raw(fault->weapon)].name +
                                "': " + fault->problem);
  std::size_t user_bytes = 0;
  for (const Weapon& weapon : weapons) {
    if (weapon.user.size() > kMaxUserBytes) refuse_key("user", "has more than 4,096 bytes");
    user_bytes += weapon.user.size();
  }
  if (user_bytes > kMaxUserBytesPerGame)
    refuse_key("user", "has more than 128 KB in all of the weapons together");
}

Material make_material(std::string name, const FieldValues& values) {
  return make_from(material_fields(), values, {std::move(name)});
}

}  // namespace truearc
