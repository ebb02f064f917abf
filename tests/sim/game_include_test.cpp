// A game that is spread over several files, and weapons that start from each other.

#include "sim/load/game_file.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/support/testing.hpp"

namespace truearc::game_include_test {
namespace {

class Include : public testing::Test {
 protected:
  [[nodiscard]] LoadedGame load(std::string_view text) const {
    return load_game(folder.write("game.toml", text));
  }
  [[nodiscard]] std::string error_in(std::string_view text) const {
    return error_of([&] { std::ignore = load(text); });
  }

  ScratchFolder folder;
};

TEST_F(Include, AFilesOwnKeysWinAndThenThoseOfTheLastThatItIncludes) {
  folder.write("a.toml", "weapon.z = { preset = '762', rate = 1, spread = 1, inherit = 0 }");
  folder.write("b.toml",
               "\xEF\xBB\xBF[weapon.z]\r\nrate = 2\r\nspread = 2\r\n[weapon.y]\r\npreset = 'z'");
  const Rules rules =
      load("include = ['a.toml', 'b.toml']\nweapon.x.preset = '9mm'\nweapon.z.rate = 3").game.rules;
  ASSERT_EQ(rules.weapons.size(), 3);
  EXPECT_EQ(rules.weapons[0].name + rules.weapons[1].name + rules.weapons[2].name, "zyx");
  for (const Weapon& weapon : std::span(rules.weapons).first(2)) {
    EXPECT_EQ(weapon.rate, 3);
    EXPECT_EQ(weapon.spread, 2);
    EXPECT_EQ(weapon.inherit, 0);
  }
}

TEST_F(Include, AKeySetsAsideTheIncludedKeysThatItExcludes) {
  folder.write("a.toml", R"(
    weapon.a = { mass = 1, muzzle_speed = 500, diameter = 0.01, drag = "g7", bc = 0.2 }
    material.m = { density = 900, stops = { weapon = "a", depth = 1 } }
    material.n = { density = 900, strength = 1 })");
  const Game game = load(R"(
    include = ["a.toml"]
    weapon.a = { impulse = 9, drag = "none" }
    material.m.strength = 5
    material.n.stops = { weapon = "a", depth = 0.01 })")
                        .game;
  EXPECT_EQ(game.rules.weapons.at(0).impulse, 9);
  EXPECT_EQ(game.world.materials()[0].strength, 5);
  EXPECT_GT(game.world.materials()[1].strength, 1e6);
  EXPECT_TRUE(mentions(error_in("include = ['a.toml']\nweapon.a.cd = 1"), "game.toml:2:"));
}

TEST_F(Include, AFileThatIsIncludedTwiceUndoesNothing) {
  folder.write("base.toml", "server.tick_rate = 20");
  folder.write("a.toml", "include = ['base.toml']\nserver.tick_rate = 30");
  folder.write("b.toml", "include = ['./base.toml']");
  EXPECT_EQ(load("include = ['a.toml', 'b.toml']").game.tick_rate, 30);
}

TEST_F(Include, APathIsRelativeToTheFileThatHasIt) {
  const std::string mesh = folder.write("maps/yard.obj", "v 0 0 0\nv 2 0 0\nv 2 2 0\nf 1 2 3\n");
  const std::string map = folder.write("maps/yard.toml", "world.mesh = 'yard.obj'");
  const LoadedGame loaded = load("include = ['maps\\yard.toml']\nworld.scale = 2");
  EXPECT_EQ(loaded.game.world.triangle({}).c, (Vec3{4, 4, 0}));
  EXPECT_EQ(loaded.files, (std::vector<std::filesystem::path>{map, mesh}));
}

TEST_F(Include, AMistakeIsNamedWithTheFileThatHasIt) {
  folder.write("a.toml", "\n\nweapon.a = { preset = '762', rate = -1 }");
  EXPECT_TRUE(mentions(error_in("include = ['a.toml']"), "a.toml:3:"));
  EXPECT_TRUE(mentions(error_in("include = ['a.toml']\nweapon.a.rate = -2"), "game.toml:2:"));
  EXPECT_TRUE(mentions(error_in("\ninclude = ['none.toml']"), "game.toml:2:"));
  EXPECT_TRUE(mentions(error_in("include = 'a.toml'"), "must be a list of files"));
  for (const char* table : {"air", "world"}) {
    EXPECT_TRUE(
        mentions(error_in(fmt::format("[{}]\ninclude = ['a.toml']", table)), "first table"));
  }
}

TEST_F(Include, ACycleAndALongChainAreRefused) {
  folder.write("a.toml", "include = ['sub/../game.toml']");
  folder.write("sub/empty.toml", "");
  EXPECT_TRUE(mentions(error_in("include = ['a.toml']"), "the includes make a cycle"));
  for (int link = 0; link < 20; ++link)
    folder.write(fmt::format("{}.toml", link), fmt::format("include = ['{}.toml']", link + 1));
  EXPECT_TRUE(mentions(error_in("include = ['0.toml']"), "over 16 deep"));
}

TEST_F(Include, AWeaponStartsFromAnotherOfTheGamesOwn) {
  const Rules rules = load(R"([weapon]
    short = { preset = "long", mass = 0.02 }
    long = { preset = "762", impulse = 9, rate = 5 }
    slow = { preset = "short", muzzle_speed = 100 }
    9mm = { preset = "9mm", rate = 7 }
    pistol.preset = "9mm")")
                          .game.rules;
  EXPECT_EQ(rules.weapons[0].impulse, 9);
  EXPECT_EQ(rules.weapons[0].drag, Drag::kG7);
  EXPECT_EQ(rules.weapons[2].impulse, 2);
  EXPECT_EQ(rules.weapons[2].rate, 5);
  EXPECT_EQ(rules.weapons[4].rate, 900);
  EXPECT_TRUE(mentions(error_in("weapon.a.preset = 'b'\nweapon.b.preset = 'a'"),
                       "the presets make a cycle"));
  EXPECT_TRUE(mentions(error_in("weapon.'7.62'.preset = '7.62'"), "did you mean '762'"));
  EXPECT_TRUE(mentions(error_in("weapon.carbine.preset = '556'\nweapon.b.preset = 'carbin'"),
                       "did you mean 'carbine'"));
}

}  // namespace
}  // namespace truearc::game_include_test
