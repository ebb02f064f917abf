#include <nlohmann/json.hpp>

#include "protocol/messages/identity.hpp"
#include "server/cli/arguments.hpp"
#include "sim/flight/preview.hpp"
#include "sim/load/game_file.hpp"
#include "sim/match/baked_game.hpp"
#include "tests/support/process.hpp"
#include "tests/support/testing.hpp"

namespace truearc::cli_test {
namespace {

using nlohmann::json;
using Words = std::vector<std::string>;

Words trace_with(const Words& more) {
  Words words{"truearc", "trace", range_file(), "--weapon", "762", "--from", "-1,1.6,3"};
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

TEST(Cli, TracePrintsNumbersThatRoundTrip) {
  const Finished traced =
      run(trace_with({"--dir", "1,-.01,0", "--shooter-velocity", "-.5,0,1", "--json"}));
  ASSERT_EQ(traced.status, 0) << traced.err;
  const json printed = json::parse(traced.out);

  const Game game = load_game(range_file()).game;
  Previewer previewer(game.rules, game.world);
  const Preview& preview =
      previewer.preview({WeaponId{2}, {-1, 1.6, 3}, {1, -0.01, 0}, {-0.5, 0, 1}}, {});
  ASSERT_EQ(printed.at("points").size(), preview.points.size());
  ASSERT_EQ(printed.at("events").size(), preview.events.size());
  EXPECT_EQ(printed["events"].back().at("position").at(0), preview.events.back().motion.position.x);
  EXPECT_EQ(printed["events"][1].at("object"), "fence");
}

std::string baked_text(std::string_view game_file) {
  const std::vector<std::byte> bytes = bake(parse_game(game_file, "game.toml").game);
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

TEST(Cli, ABakedGameStandsInForItsGameFile) {
  const ScratchFolder folder;
  const std::string text =
      "server = { fog_of_war = false }\nworld.spawns = [[1, 2, 3]]\n"
      "weapon.762.preset = '762'";
  const std::string baked = folder.write("game.truearc", baked_text(text));
  const std::string written = folder.write("game.toml", text);
  for (Words words : {trace_with({"--dir", "1,0,0"}), Words{"truearc", "inspect", "", "--json"}}) {
    words[2] = baked;
    const Finished from_baked = run(words);
    ASSERT_EQ(from_baked.status, 0) << from_baked.err;
    words[2] = written;
    EXPECT_EQ(from_baked.out, run(words).out);
  }
  EXPECT_EQ(load_game(baked).game.spawns, (std::vector<Vec3>{{1, 2, 3}}));
}

TEST(Cli, ABadBakedGameIsRefusedWithItsCause) {
  const ScratchFolder folder;
  const auto error_for = [&](const std::string& bytes) {
    const Finished finished = run({"truearc", "inspect", folder.write("bad.truearc", bytes)});
    EXPECT_EQ(finished.status, 2);
    return finished.err;
  };
  EXPECT_TRUE(mentions(error_for(baked_text("").substr(0, 99)),
                       "bad.truearc: the baked game is refused: it is damaged or cut short"));
  EXPECT_TRUE(mentions(error_for(baked_text("server.max_rewind = 9")), "'max_rewind' is 9"));
}

TEST(Cli, TableGivesTheSameCardAsTextCsvAndJson) {
  const auto card = [](const Words& more) {
    Words words{"truearc", "table", range_file(), "--weapon", "762", "--range", "300"};
    words.insert(words.end(), more.begin(), more.end());
    return run(words);
  };
  const json rows = json::parse(card({"--json"}).out).at("rows");
  ASSERT_EQ(rows.size(), 4);
  EXPECT_NEAR(rows[1].at("drop"), 0, 1e-4);
  const double drop = rows[3].at("drop");
  EXPECT_NEAR(rows[3].at("drop_mil"), drop / 0.3, 1e-4);
  EXPECT_NEAR(rows[3].at("drop_moa"), drop / 0.3 * 3.43775, 1e-3);
  EXPECT_TRUE(mentions(card({"--csv"}).out, fmt::format("\n300,{},", drop)));
  EXPECT_TRUE(mentions(card({}).out, fmt::format("300.0     {:.3f}", drop)));
  EXPECT_EQ(card({"--zero", "90000"}).status, 1);
  EXPECT_TRUE(mentions(card({"--step", "0.001"}).err, "more than 100,000 rows"));
  EXPECT_TRUE(mentions(card({"--dir", "0,1,0"}).err, "must have an x or a z"));
}

TEST(Cli, SimulateGivesTheEventsOfTrace) {
  const ScratchFolder folder;
  const std::string scenario = folder.write(
      "shot.json",
      R"({"shots": [{"weapon": "762", "from": [-1, 1.6, 3], "dir": [1, 0, 0], "time": 0.7}]})");
  std::istringstream lines(
      run({"truearc", "simulate", range_file(), scenario, "--tick-rate", "33", "--json"}).out);
  json events;
  for (std::string line; std::getline(lines, line);) {
    json event = json::parse(line);
    EXPECT_EQ(event.erase("shot") + event.erase("tick"), 2);
    events.push_back(event);
  }
  EXPECT_EQ(events, json::parse(run(trace_with({"--dir", "1,0,0", "--json"})).out).at("events"));
  EXPECT_TRUE(
      mentions(run({"truearc", "simulate", range_file(), scenario}).out, "exit: fence, pine"));
  EXPECT_TRUE(mentions(run(trace_with({"--dir", "1,0,0"})).out, "enter: fence, pine"));
}

TEST(Cli, SimulateNamesTargetsPartsAndPellets) {
  const ScratchFolder folder;
  const std::string scenario = folder.write("hit.json", R"({
      "shots": [{"weapon": "shotgun", "from": [0, 1.6, 3], "dir": [1, 0, 0], "team": "red"}],
      "targets": [{"id": 0, "team": "blue", "poses": [{"position": [5, 1.6, 3]}],
                   "parts": [{"name": "chest", "from": [0, 0, 0], "to": [0, 0, 0], "radius": 1}]}]})");
  const std::string out = run({"truearc", "simulate", range_file(), scenario, "--json"}).out;
  EXPECT_TRUE(mentions(out, R"("pellet":8,"event":"hit")"));
  EXPECT_TRUE(mentions(out, R"("target":0,"part":"chest","parts":["chest"],"energy":)"));
}

TEST(Cli, AimAnswersOrExitsWithOne) {
  const auto aim_at = [](const char* goal) {
    return run(
        {"truearc", "aim", range_file(), "--weapon=762", "--from=0,1.6,3", "--at", goal, "--json"});
  };
  EXPECT_EQ(json::parse(aim_at("100,1.6,3").out).at("obstacle").at("object"), "fence");
  EXPECT_EQ(json::parse(aim_at("10,1.6,3").out).at("blocked"), false);
  const Finished too_far = aim_at("9000,0,0");
  EXPECT_EQ(too_far.status, 1);
  EXPECT_EQ(too_far.out, "{\"reachable\":false}\n");
  EXPECT_TRUE(
      mentions(run({"truearc", "zero", range_file(), "--weapon=762", "--range=100"}).out, "MOA"));
}

TEST(Cli, InspectTakesAGameOrABareMeshAndKeepsNamesAsText) {
  const ScratchFolder folder;
  const std::string mesh =
      folder.write("a.obj", "o caf\xE9\x1b[2J\nv 0 0 1\nv 2 0 1\nv 0 3 1\nf 1 2 3\nf 1 1 2");
  const json report = json::parse(run({"truearc", "inspect", mesh, "--json"}).out);
  EXPECT_EQ(report.at("triangles"), 2);
  EXPECT_EQ(report.at("degenerate"), 1);
  EXPECT_EQ(report.at("area"), 3);
  EXPECT_EQ(report.at("volume"), 1);
  EXPECT_EQ(report.at("max"), json({2, 3, 1}));
  EXPECT_TRUE(mentions(run({"truearc", "inspect", range_file()}).out, "tin: sheet, 12 triangles"));
}

TEST(Cli, TokenMakesAPrivateKeyAndTokensSealedWithIt) {
  const ScratchFolder folder;
  const std::string key = folder.path_of("key");
  ASSERT_EQ(run({"truearc", "token", "--new-key", key}).status, 0);
  using std::filesystem::perms;
  EXPECT_EQ(std::filesystem::status(key).permissions(), perms::owner_read | perms::owner_write);
  const Key first = read_key_file(key);
  EXPECT_EQ(run({"truearc", "token", "--new-key", key}).status, 2);

  const Finished made =
      run({"truearc", "token", "--key-file", key, "--player", "ann", "--weapons", "a,b"});
  const ConnectToken token = read_token(from_base64(made.out).value()).value();
  EXPECT_EQ(read_identity(std::get<PrivateToken>(open_token(token.sealed, first)).user_data),
            (Identity{"ann", "default", 0, {{"a", "b"}}}));
}

TEST(Cli, EachBadFlagExitsWithTwoAndIsNamed) {
  const ScratchFolder folder;
  const std::string key = folder.write("key", to_base64(random_key()));
  const std::string short_file = folder.write("short", "hunter2");
  const std::string server = "--server=http://127.0.0.1:1";
  const std::vector<std::pair<Words, std::string>> mistakes{
      {{"truearc"}, "give a command"},
      {{"truearc", "fly"}, "fly"},
      {trace_with({}), "--dir is required"},
      {trace_with({"--dir", "1,0"}), "--dir: '1,0' is not a vector"},
      {trace_with({"--dir", "1,nan,0"}), "--dir: 'nan' is not a finite number"},
      {trace_with({"--dir", "0,0,0"}), "not zero"},
      {trace_with({"--dir", "1,0,0", "--power", "0.5"}), "min_power"},
      {trace_with({"--dir", "1,0,0", "--interval", "0"}), "--interval"},
      {trace_with({"--dir", "1,0,0", "--points", "-1"}), "--points"},
      {{"truearc", "trace", range_file(), "--weapon=9m", "--from=0,0,0", "--dir=1,0,0"},
       "did you mean '9mm'?"},
      {{"truearc", "simulate", range_file(), "gone.json"}, "gone.json: No such file"},
      {{"truearc", "simulate", range_file(), "gone.json", "--tick-rate", "5"}, "--tick-rate"},
      {{"truearc", "inspect", folder.path_of("")}, "is a folder"},
      {{"truearc", "serve", "level.glb"}, "is a level"},
      {{"truearc", "serve", "--bind", "7777"}, "--bind: '7777' is not an IP address and port"},
      {{"truearc", "serve", "--bind", "0.0.0.0:0"}, "needs --key-file"},
      {{"truearc", "serve", "--http", "[::]:0"}, "needs --key-file"},
      {{"truearc", "serve", "--bind", "0.0.0.0:0", "--key-file", key}, "needs --public-address"},
      {{"truearc", "serve", "--public-address", "0.0.0.0:7777"}, "no client can send"},
      {{"truearc", "serve", "--key-file", range_file()}, "range.toml"},
      {{"truearc", "serve", "--secret-file", short_file}, "at least 16"},
      {{"truearc", "serve", "--key-file", key, "--secret-file", key}, "holds the key"},
      {{"truearc", "token"}, "--new-key"},
      {{"truearc-bots"}, "--server is required"},
      {{"truearc-bots", "--server", "127.0.0.1:1"}, "http://HOST:PORT"},
      {{"truearc-bots", server, "--loss", "nan"}, "--loss"},
      {{"truearc-bots", server, "--bots", "0"}, "--bots"},
      {{"truearc-bots", server, "--kind", "fat"}, "--kind"},
  };
  for (const auto& [words, message] : mistakes) {
    const Finished finished = run(words);
    EXPECT_EQ(finished.status, 2) << message;
    EXPECT_TRUE(mentions(finished.err, message));
    EXPECT_EQ(finished.out, "");
  }
}

}  // namespace
}  // namespace truearc::cli_test
