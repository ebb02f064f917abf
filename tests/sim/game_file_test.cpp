#include "sim/load/game_file.hpp"

#include "server/settings/settings.hpp"
#include "sim/load/presets.hpp"
#include "sim/load/scenario_file.hpp"
#include "sim/text/text.hpp"
#include "tests/support/firing_range.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/support/testing.hpp"

namespace truearc::game_file_test {
namespace {

constexpr std::string_view kRifle = "[weapon.rifle]\nmass = 0.01\nimpulse = 8\ndiameter = 0.008\n";

std::string with_rifle(std::string_view more) { return std::string(kRifle).append(more); }

TEST(GameFile, AnEmptyFileHasTheDocumentedDefaults) {
  const Game game = parse_game(kRifle, "game.toml").game;
  EXPECT_EQ(game.tick_rate, 60);
  EXPECT_EQ(game.rules.air.gravity, (Vec3{0, -9.80665, 0}));
  EXPECT_EQ(game.rules.weapons.at(0).on_hit, OnHit::kPenetrate);
  EXPECT_EQ(game.rules.weapons.at(0).usual_lifetime(), 10);
  EXPECT_TRUE(game.world.mesh().faces.empty());
}

TEST(GameFile, WeaponsKeepTheFilesOrder) {
  const Game game = parse_game("[weapon.zulu]\nmass = 2\nmuzzle_speed = 30\non_hit = 'STOP'\n" +
                                   with_rifle("drag = 'G7'\nbc = 0.2"),
                               "game.toml")
                        .game;
  EXPECT_EQ(game.rules.weapons.at(0).name, "zulu");
  EXPECT_EQ(game.rules.weapons.at(0).impulse, 60);
  EXPECT_EQ(game.rules.weapons.at(1).drag, Drag::kG7);
}

TEST(GameFile, LayersAreSharedByWeaponsAndMaterials) {
  const Game game =
      parse_game(with_rifle("layer = 'Gas'\n[material.a]\nblocks = ['gas', 'player']\n"
                            "[material.b]\nblocks = []\n"),
                 "game.toml")
          .game;
  EXPECT_EQ(game.world.materials()[0].blocks, game.rules.weapons[0].layer | kPlayerLayer);
  EXPECT_NE(game.rules.weapons[0].layer, kBulletLayer);
  EXPECT_EQ(game.world.materials()[1].blocks, 0);
}

TEST(GameFile, MeshMaterialsMatchByPatternAndTheRestAreImpenetrable) {
  const ScratchFolder folder;
  folder.write("maps/LEVEL.OBJ",
               "o roof\nv 10 -40 -40\nv 10 -40 80\nv 10 80 -40\nusemtl ROOF_Tin.001\nf 1 2 3\n"
               "o wall\nv 20 -40 -40\nv 20 -40 80\nv 20 80 -40\nusemtl unheard_of\nf 4 5 6\n");
  const LoadedGame loaded = load_game(folder.write(
      "game.toml",
      "\xEF\xBB\xBF[world]\r\nmesh = '.\\maps\\LEVEL.OBJ'\r\n[material.tin]\r\n"
      "match = ['roof_*']\r\ndensity = 800\r\nstrength = 2e8\r\nthickness = 0.002\r\n" +
          with_rifle("")));
  const Scenario scenario{{{.launch = FiringRange::along_x()}}};
  const EventLog events = events_by_shot(loaded.game, scenario, 60).front();
  ASSERT_EQ(story_of(events), "launch enter exit stop:blocked");
  EXPECT_EQ(loaded.game.world.mesh().objects[raw(events[3].contact->collider.object)], "wall");
  ASSERT_EQ(loaded.warnings.size(), 1);
  EXPECT_TRUE(mentions(loaded.warnings[0], "unheard_of"));
}

TEST(GameFile, ScaleAndUpPlaceTheMesh) {
  const ScratchFolder folder;
  folder.write("level.obj", "v 0 0 0\nv 200 0 0\nv 200 200 100\nf 1 2 3\n");
  const std::string text = "[world]\nmesh = 'level.obj'\nscale = 0.01\nup = 'Z'\n";
  const Game game = load_game(folder.write("game.toml", text)).game;
  EXPECT_EQ(game.world.triangle({}).c, (Vec3{2, 1, -2}));
}

TEST(GameFile, EachMistakeIsNamedWithItsLine) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"[weapon.a]\nmass = 1\nimpluse = 8",
       "game.toml:3: [weapon.a] unknown key 'impluse'; did you mean 'impulse'?"},
      {"[wepon.a]", "game.toml:1: unknown key 'wepon'; did you mean 'weapon'?"},
      {"[weapon]\nmass = 1", "needs a name, as [weapon.NAME]"},
      {"[weapon.a]\nimpulse = 8", "game.toml:1: [weapon.a] needs 'mass'"},
      {"[weapon.a]\nmass = 0", "'mass' is 0, but must be from"},
      {"[weapon.a]\nmass = nan", "'mass' is nan"},
      {"[weapon.a]\nmass = '4 g'", "'mass' must be a number"},
      {"[weapon.a]\nmass = 1\nimpulse = 1", "needs 'diameter'"},
      {with_rifle("muzzle_speed = 800"), "exactly one of 'impulse' and 'muzzle_speed'"},
      {with_rifle("drag = 'g9'"), "must be one of: none, linear, quadratic, g1, g7"},
      {with_rifle("drag = 'g1'"), "needs 'bc'"},
      {with_rifle("bc = 0.2"), R"('bc' needs drag = "g1" or "g7")"},
      {with_rifle("radius = 0.1"), "'radius' must be 0"},
      {with_rifle("preset = '7.62'"), "unknown preset '7.62'; did you mean '762'?"},
      {with_rifle("thrust = 5"), "needs 'burn_time'"},
      {with_rifle("tether = { lenght = 1 }"), "did you mean 'length'?"},
      {with_rifle("tether = { stiffness = 1e6 }"), "'stiffness' is 1000000"},
      {with_rifle("cookable = true"), "'cookable' needs a 'fuse'"},
      {"[server]\neye_tolerance = -1", "'eye_tolerance' is -1"},
      {with_rifle("impact_fuse = 'yes'"), "true or false"},
      {with_rifle("[material.a]\ndensity = 9e3\nstops = { weapon = 'rifle', depth = 50 }"),
       "so deep"},
      {"[[player.part]]\nname = 'hull'", "the part 'hull' must be one of: a capsule"},
      {"[[player.part]]\nname = 'hull'\nradius = 1", "needs 'from'"},
      {"[server]\ntick_rate = 60.5", "must be a whole number"},
      {"[server]\ntick_rate = 500", "from 10 to 240"},
      {"[server]\nposes = 'trusted'", "trusted"},
      {"[weapon.a]\npreset = '9mm'\nmax_catch_up = 0.1", "needs rewind = \"catch_up\""},
      {"[air]\ngravity = [0, -9.8]", "must be [x, y, z]"},
      {"[air]\ntemperature = 15", "'temperature' is 15"},
      {"[world]\ndefault_material = 'granite'", "unknown material 'granite'"},
      {"[world]\nmesh = 'gone.obj'", "gone.obj: No such file"},
      {"[world]\nmesh = 'level.fbx'", "export it as glTF"},
      {"[world]\nmesh = \"C:\\maps\\a.obj\"", "single quotes"},
      {"[world]\nmesh = \"maps\\town.obj\"", "single quotes"},
      {"[world]\nexclude = ['sky']", "needs 'mesh' for 'exclude'"},
      {"[world]\nspawns = [0, 1, 0]", "[[x, y, z], ...]"},
      {"[world.box]\nmin = [0, 0, 0]", "[[world.box]]"},
      {"[[world.box]]\nmin = [0, 0, 0]\nmax = [1, 0, 1]",
       "game.toml:3: [world.box] 'max' must be above"},
      {"[material.a]\nstrength = 1e6", "needs 'density'"},
      {"[material.a]\nmatch = 'x'", "list of strings"},
      {"[material.a]\n[material.A]", "only by case"},
      {"[air\n", "game.toml:1:"},
      {"\xFF\xFE[", "UTF-16"},
      {"\"a\\u001b[2J\" = 1", R"(unknown key 'a\x1b[2J')"},
      {"x = " + std::string(100000, '['), "game.toml:1:"},
  };
  for (const auto& mistake : mistakes) {
    EXPECT_TRUE(
        mentions(error_of([&] { parse_game(mistake.first, "game.toml", {}, read_settings); }),
                 mistake.second));
  }
}

TEST(GameFile, AKeyOfEndlessPartsIsRefusedButDotsElsewhereAreNot) {
  std::string key = "a";
  for (int part = 0; part < 200000; ++part) key += R"(."=,#")";
  EXPECT_TRUE(mentions(error_of([&] { parse_game("[" + key + "]", "game.toml"); }), "64 parts"));
  const std::string dots(200, '.');
  EXPECT_NO_THROW(
      parse_game("# " + dots + "\n[material.a]\nmatch = ['" + dots + "']", "game.toml"));
}

TEST(Arsenal, EveryPresetLoadsAndTheRoundsHaveTheirPublishedFigures) {
  std::string text;
  for (const char* kind : {"weapon", "material"}) {
    for (const TomlTable& preset : TomlTable::parse(arsenal_text(), "").named_tables(kind, 99)) {
      text += fmt::format("[{0}.{1}]\npreset = '{1}'\n", kind, preset.name());
    }
  }
  const Rules rules = parse_game(text, "game.toml").game.rules;
  ASSERT_EQ(rules.weapons.size(), 20);
  const std::array<std::array<double, 3>, 5> published{{{8.04, 370, 0.165},
                                                        {4.02, 922, 0.151},
                                                        {9.46, 833, 0.2},
                                                        {16.2, 915, 0.322},
                                                        {41.9, 853, 0.67}}};
  for (std::size_t i = 0; i < published.size(); ++i) {
    const Weapon& round = rules.weapons[i];
    const auto [grams, speed, bc] = published[i];
    EXPECT_TRUE(is_near({round.mass * 1000, round.impulse / round.mass, round.bc},
                        {grams, speed, bc}, 1e-9));
  }
}

TEST(Arsenal, AFilesOwnKeysReplaceThoseOfItsPreset) {
  const Game game = parse_game(
                        "[weapon.a]\npreset = '762'\nimpulse = 5\ndrag = 'none'\n"
                        "[weapon.b]\npreset = '762'\nmass = 0.02\n",
                        "game.toml")
                        .game;
  EXPECT_EQ(game.rules.weapons[0].impulse, 5);
  EXPECT_EQ(game.rules.weapons[0].drag, Drag::kNone);
  EXPECT_DOUBLE_EQ(game.rules.weapons[1].impulse, 0.02 * 833);
}

TEST(Arsenal, AMaterialCanBeGivenByWhereAWeaponStopsInIt) {
  const Game game =
      parse_game(
          with_rifle("[air]\ngravity = [0, 0, 0]\n[material.wall]\npreset = 'brick'\nstops = { "
                     "weapon = 'rifle', depth = 0.05 }\n"
                     "[[world.box]]\nmin = [10, -1, -1]\nmax = [11, 1, 1]\nmaterial = 'wall'"),
          "game.toml")
          .game;
  EXPECT_NEAR(
      events_by_shot(game, {{{.launch = FiringRange::along_x()}}}, 60)[0].back().motion.position.x,
      10.05, 1e-9);
}

TEST(GameFile, PlayersAreHumanoidsOfFleshUnlessItGivesParts) {
  const Game plain = parse_game("", "game.toml").game;
  EXPECT_EQ(plain.world.material(plain.player.parts.at(0).material).name, "flesh");
  const Body tank = parse_game(
                        "[player]\nmass = 4e4\n[[player.part]]\nname = 'hull'\nfrom = [0, -1, "
                        "-2]\nto = [0, -1, 2]\nradius = 1.5",
                        "game.toml")
                        .game.player;
  ASSERT_EQ(tank.parts.size(), 1);
  EXPECT_EQ(tank.parts[0].shape.capsule()->radius, 1.5);
  EXPECT_EQ(tank.mass, 4e4);
}

TEST(Patterns, StarsAndQuestionMarksMatchWithoutCase) {
  EXPECT_TRUE(matches_pattern("*brick*", "Old_BRICK.001"));
  EXPECT_TRUE(matches_pattern("a*b?d", "aXbXbcd"));
  EXPECT_TRUE(matches_pattern("*", ""));
  EXPECT_FALSE(matches_pattern("brick", "bricks"));
  EXPECT_FALSE(matches_pattern("a*c", "abcd"));
}

TEST(ScenarioFile, ReadsEveryFieldOfAShot) {
  const Game game = parse_game(with_rifle("min_power = 0.1"), "game.toml").game;
  const Scenario scenario = parse_scenario(
      R"({"shots": [{"weapon": "rifle", "from": [0, 1.6, 0], "dir": [2, 0, 0], "time": 0.25,
                     "power": 0.5, "shooter": 7, "shooter_velocity": [0, 0, 5]}]})",
      "shots.json", game);
  const Shot& shot = scenario.shots.at(0);
  EXPECT_EQ(shot.launch, (Launch{{}, {0, 1.6, 0}, {2, 0, 0}, {0, 0, 5}, 0.5}));
  EXPECT_EQ(shot.time, 250ms);
  EXPECT_EQ(shot.shooter, TargetId{7});
}

TEST(ScenarioFile, TwoPosesAtOneTimeAreATeleport) {
  const Scenario scenario = parse_scenario(R"({"shots": [], "targets": [{"id": 3.0,
      "parts": [{"name": "a", "from": [0, 0, 0], "to": [0, 0, 0], "radius": 1}],
      "poses": [{"time": 1, "position": [0, 0, 0]}, {"time": 1, "position": [9, 0, 0]}]}]})",
                                           "shots.json", {});
  EXPECT_EQ(scenario.targets.at(0).id, TargetId{3});
  EXPECT_TRUE(scenario.targets[0].poses.at(1).is_teleport);
}

TEST(ScenarioFile, EachMistakeIsNamedWithItsShot) {
  const Game game = parse_game(kRifle, "game.toml").game;
  const auto shot = [](std::string_view fields) {
    return fmt::format(R"({{"shots": [{{"weapon": "rifle", "from": [0, 0, 0], {}}}]}})", fields);
  };
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {shot(R"("dir": [0, 0, 0])"), "shots.json: shot 0: 'dir' must be finite and not zero"},
      {shot(R"("dri": [1, 0, 0])"), "did you mean 'dir'?"},
      {shot(R"("time": 0)"), "'dir' is missing"},
      {shot(R"("dir": [1, "0", 0])"), "three numbers"},
      {shot(R"("dir": [1, 0, 0], "time": -1)"), "'time' must be from 0"},
      {shot(R"("dir": [1, 0, 0], "power": 0.5)"), "min_power"},
      {shot(R"("dir": [1e999, 0, 0])"), "overflow"},
      {R"({"shots": [{"weapon": "rilfe"}]})", "unknown weapon 'rilfe'; did you mean 'rifle'?"},
      {shot(R"("dir": [1, 0, 0], "lock": 3)"), "'lock' is not a target's id"},
      {R"({"shots": [], "targets": [{"id": 1}]})", "target 0: it needs at least one of 'parts'"},
      {R"({"shots": [], "targets": [{"id": 1, "poses": [{"position": [0, 0, 0]}, {"position": [1, 0, 0]}]}]})",
       "target 0: pose 1: 'time' must be after"},
      {R"({"shots": [], "switches": [{"object": "door"}]})", "switch 0: unknown object 'door'"},
      {shot(R"("dir": [1, 0, 0], "team": "\":{",)"
            "\n"
            R"("dir": [0, 1, 0])"),
       "shots.json:2: the key 'dir' is given twice"},
      {std::string(R"({"shots": []})") + '\0' + "more", "zero byte"},
      {"[]", "must be a JSON object"},
      {"{", "shots.json: parse error at line 1"},
      {std::string(100000, '['), "nested more than 64 deep"},
  };
  for (const auto& mistake : mistakes) {
    const auto parse = [&] { parse_scenario(mistake.first, "shots.json", game); };
    EXPECT_TRUE(mentions(error_of(parse), mistake.second));
  }
}

}  // namespace
}  // namespace truearc::game_file_test
