// What the first release stored, and the structs that its programs pass. It wrote the files in
// tests/released, and every expected figure here is what it gave. Never remake them.

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>

#include "tests/capi/support.hpp"

namespace truearc::released_test {
namespace {

std::string released(const char* name) {
  return std::filesystem::path(range_file()).parent_path() / "../tests/released" / name;
}

std::vector<char> released_bytes(const char* name) {
  std::ifstream file(released(name), std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

Owned<truearc_game> from_game_file() {
  return make<truearc_game>(truearc_game_load, released("game.toml").c_str(), nullptr);
}

Owned<truearc_game> from_bake() {
  const std::vector<char> baked = released_bytes("game.baked");
  return make<truearc_game>(truearc_game_unbake, baked.data(), baked.size());
}

truearc_shot rifle_shot(const truearc_game* game, std::uint32_t id, double z) {
  truearc_shot shot = truearc_default_shot();
  shot.id = id;
  shot.weapon = id_of(TRUEARC_WEAPONS, "rifle", game);
  shot.from = {0, 1.6, z};
  shot.direction = {1, -0.15, 0};
  return shot;
}

TEST(Released, AGameFileAndABakedGameKeepTheirHashes) {
  std::uint64_t rules = 0;
  std::uint64_t level = 0;
  ok(truearc_game_hashes(from_bake().get(), &rules, &level));
  EXPECT_EQ(rules, 0x117df37b8c9192e9);
  EXPECT_EQ(level, 0xba25b2c74d6c52ca);
  ok(truearc_game_hashes(from_game_file().get(), &rules, nullptr));
  EXPECT_EQ(rules, 0x117df37b8c9192e9);
}

// At the save, the shed is broken and the door is open. A grenade is at rest beside a player, a
// dart is in the bales, a rocket is burning, and a round is about to meet the house. Today's reader
// leaves the trees out of the game file's level, so its ids are not those of the save.
TEST(Released, ASavedMatchPlaysOnAsItWouldHave) {
  const std::vector<char> state = released_bytes("match.tast");
  for (const auto& game : {from_game_file(), from_bake()}) {
    const CMatch match(game.get());
    ok(truearc_match_restore(match, state.data(), state.size()));
    for (const truearc_shot& shot : {rifle_shot(game.get(), 6, -11), rifle_shot(game.get(), 7, 0),
                                     rifle_shot(game.get(), 8, 3)}) {
      ok(truearc_match_fire(match, &shot));
    }
    std::map<std::uint32_t, CEvents> shots;
    for (const truearc_event& event : match.finish()) shots[event.shot].push_back(event);
    const auto expect_end = [&](std::uint32_t shot, const char* story, double x) {
      EXPECT_EQ(story_of(shots[shot]), story) << shot;
      EXPECT_NEAR(shots[shot].at(shots[shot].size() - 1).position.x, x, 1e-4) << shot;
    };
    expect_end(1, "blast detonate ", -18);
    expect_end(3, "exit expire ", 38.458537);
    expect_end(4, "detonate ", 29.96);
    expect_end(5, "enter stop ", 30.1119);
    for (const std::uint32_t shot : {6, 7, 8}) expect_end(shot, "launch enter stop ", 11.066142);
    EXPECT_EQ(match.info().imbalances, 0);
  }
}

TEST(Released, StructsOfTheFirstSizesAreTaken) {
  const auto game = from_game_file();
  const auto builder = make<truearc_builder>(truearc_builder_create, game.get());
  truearc_material material = truearc_default_material();
  material.size = 64;
  material.breaks = -1;  // Beyond its size, so it is not read.
  EXPECT_EQ(truearc_builder_add_material(builder.get(), "new", &material, nullptr), TRUEARC_OK);

  truearc_weapon weapon{.navigation = -1};
  ok(truearc_game_weapon(game.get(), id_of(TRUEARC_WEAPONS, "rifle", game.get()), &weapon, 224));
  EXPECT_EQ(weapon.lifetime, 10);
  EXPECT_EQ(truearc_builder_add_weapon(builder.get(), "new", &weapon, nullptr), TRUEARC_OK);

  truearc_aim aim{.size = 144, .from = {0, 2, 50}, .at = {9, 2, 50}, .power = -1};
  EXPECT_EQ(truearc_game_aim(game.get(), &aim), TRUEARC_OK);
  EXPECT_EQ(aim.power, -1);

  truearc_object_info info{.mover = 7};
  ok(truearc_game_object(game.get(), 0, &info, 56));
  EXPECT_EQ(info.mover, 7);

  const CMatch match(game.get());
  const truearc_target target{.size = 32, .body = 99};
  const truearc_seat nowhere{99, 99};
  const truearc_pose pose{.size = 72, .rotation = {0, 0, 0, 1}, .seat = &nowhere};
  EXPECT_EQ(truearc_match_add_target(match, &target, &pose), TRUEARC_OK);
}

}  // namespace
}  // namespace truearc::released_test
