// The keys of a weapon and of a material, each listed once. The game file's reader, the C API, the
// rules' hash, baked games and recordings all walk these tables.
#pragma once

#include <span>

#include "sim/flight/rules.hpp"

namespace truearc {

enum class FieldKind : std::uint8_t { kNumber, kWholeNumber, kFlag, kKeyword };

/// Reads and writes a member as a double. A flag is 0 or 1, a keyword is its place in the list of
/// words, and an absent number is infinite.
template <typename Owner>
struct FieldAccess {
  FieldKind kind;
  double (*get)(const Owner&);
  void (*set)(Owner&, double);
};

/// A test of the fields in earlier rows, and the words with which an error states it.
template <typename Owner>
struct FieldCondition {
  bool (*test)(const Owner&) = nullptr;
  std::string_view text;

  [[nodiscard]] bool holds(const Owner& owner) const { return test != nullptr && test(owner); }
  [[nodiscard]] bool fails(const Owner& owner) const { return test != nullptr && !test(owner); }
};

/// How a field enters the rules' hash.
enum class Hashing : std::uint8_t {
  kUnlessDefault,  ///< For a new key, which so changes no stored match's hash.
  kNever,          ///< It changes no flight.
  kFormat1,        ///< As saved match format 1 hashed it, which fingerprint.cpp spells out.
};

/// One key. Its default is its member's initialiser.
template <typename Owner>
struct Field {
  std::string_view key;
  FieldAccess<Owner> access;
  double min = 0;
  double max = 1;
  Hashing hashing = Hashing::kUnlessDefault;
  std::vector<std::string_view> words;  ///< Of a keyword, in the order of its enumeration.
  double Owner::*max_per = nullptr;     ///< `max` is for each unit of this member.
  std::string_view table;  ///< A game file writes `TABLE_KEY` as `TABLE = { KEY = ... }`.
  bool is_named = false;   ///< A game file gives it by name, and its reader numbers the names.
  FieldCondition<Owner> needed;          ///< The key must be given when this holds.
  FieldCondition<Owner> used_only_with;  ///< Otherwise a game file may not give the key.
  FieldCondition<Owner> default_unless;  ///< Otherwise it must keep its default.

  [[nodiscard]] double default_value() const { return access.get(Owner{}); }
  [[nodiscard]] double max_for(const Owner& owner) const {
    if (!words.empty()) return static_cast<double>(words.size() - 1);
    return max_per == nullptr ? max : max * owner.*max_per;
  }
};

std::span<const Field<Weapon>> weapon_fields();
std::span<const Field<Material>> material_fields();

/// Values by key. Where a key is repeated, the last one counts. But each point of a weapon's
/// `drag_curve` is a "curve_mach" and then a "curve_value".
using FieldValues = std::vector<std::pair<std::string, double>>;

FieldValues values_of(const Weapon& weapon);
FieldValues values_of(const Material& material);

// A key that is left out has its default. Both throw std::invalid_argument, which names the key, if
// one is unknown, out of range or at odds with another.
Weapon make_weapon(std::string name, const FieldValues& values);
Material make_material(std::string name, const FieldValues& values);

/// Throws as those do, if a game's weapons have a fault in their bursts or too much `user` data.
void check_together(std::span<const Weapon> weapons);

/// Puts the points in order, or throws as those do.
std::vector<MachPoint> checked_drag_curve(std::vector<MachPoint> points, Drag drag);

}  // namespace truearc
