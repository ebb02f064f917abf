// What follows from a row of the tables of fields, for every row.
#include "sim/flight/fields.hpp"

#include "sim/match/baked_game.hpp"
#include "sim/text/text.hpp"
#include "tests/support/process.hpp"
#include "tests/support/testing.hpp"

namespace truearc::fields_test {
namespace {

/// A weapon in which any one key can be changed alone.
Game game_with(std::string_view key = "mass", double value = 2) {
  Game game;
  game.rules.weapons = {make_weapon("a", {{"mass", 2},
                                          {"diameter", 0.1},
                                          {"on_hit", 1},
                                          {"fuse", 3},
                                          {"bc", 0.2},
                                          {"length", 0.3},
                                          {"curve_mach", 1},
                                          {"curve_value", 0.3},
                                          {"range", 9},
                                          {"blast_radius", 1},
                                          {"homing", 1},
                                          {"burst_weapon", 1},
                                          {std::string(key), value}})};
  game.rules.weapons.push_back(make_weapon("b", {{"mass", 1}, {"on_hit", 1}}));
  return game;
}

TEST(Fields, EveryWeaponKeyIsBakedAndIsHashedUnlessItChangesNoFlight) {
  const Game plain = game_with();
  for (const Field<Weapon>& field : weapon_fields()) {
    SCOPED_TRACE(field.key);
    const double most = field.max_for(plain.rules.weapons[0]);
    const double value = field.access.get(plain.rules.weapons[0]) == most ? field.min : most;
    const Game game = unbake(bake(game_with(field.key, value)));
    EXPECT_EQ(field.access.get(game.rules.weapons.at(0)), value);
    EXPECT_EQ(fingerprint_of(game) == fingerprint_of(plain), field.hashing == Hashing::kNever);
    for (const double bad : {field.min - 1, most + 1, std::nan("")}) {
      EXPECT_THROW(game_with(field.key, bad), std::invalid_argument) << bad;
    }
  }
}

TEST(Fields, EveryKeyIsInTheManual) {
  const std::string manual = read_file(
      std::filesystem::path(range_file()).parent_path() / "../docs/game-file.md", 1U << 20U);
  const auto expect_listed = [&](const auto& field) {
    const std::string key = fmt::format("`{}`", field.table.empty() ? field.key : field.table);
    EXPECT_NE(manual.find(key), std::string::npos) << key;
  };
  std::ranges::for_each(weapon_fields(), expect_listed);
  std::ranges::for_each(material_fields(), expect_listed);
}

}  // namespace
}  // namespace truearc::fields_test
