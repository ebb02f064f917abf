#include <sstream>

#include <nlohmann/json.hpp>

#include "server/inspect/report_output.hpp"
#include "sim/text/text.hpp"
#include "tests/support/process.hpp"
#include "tests/support/recorded.hpp"
#include "tests/support/wall_game.hpp"

namespace truearc::replay_test {
namespace {

TEST_F(Recorded, TheAirAndTheCurvesOfALongRangeGameAreKept) {
  const Game rules = parse_game(R"(
    air = { humidity = 0.6, atmosphere = "standard", latitude = 52, north = [1, 0, 1] }
    world.spawns = [[0, 1.5, 0]]
    weapon.a = { preset = "338", twist = 0.25, length = 0.04, bc = [[2.3, 0.33], [1.3, 0.31]], lifetime = 1 })",
                                "game.toml")
                         .game;
  record(rules, {}, [](VirtualGame& game) {
    Client& ann = game.join({"ann", "default"}).client;
    game.run_for(1s);
    ann.fire(kDownrange, game.now());
    game.run_for(2s);
  });
  EXPECT_EQ(shots, 1);
  EXPECT_TRUE(replay(path).is_faithful());
  EXPECT_TRUE(fingerprint_of(Replayer(path).game()) == fingerprint_of(rules));
}

TEST_F(Recorded, AnyChangedByteIsReportedAndACutFileReplaysToItsLastWholeBlock) {
  record_a_brawl(1s);
  const std::string bytes = read_file(path, 1U << 24U);
  std::int64_t ticks = 0;
  for (std::size_t place = 0; place < bytes.size(); place += place < 40 ? 1 : 211) {
    SCOPED_TRACE(place);
    std::string changed = bytes;
    changed[place] ^= 0x10;
    if (place < 12) {
      EXPECT_THROW(replay(folder.write("changed", changed)), RecordingError);
    } else {
      EXPECT_TRUE(replay(folder.write("changed", changed)).damage);
    }
    if (place < 20000) continue;  // The header.
    const ReplayResult cut = replay(folder.write("cut", bytes.substr(0, place)));
    EXPECT_TRUE(cut.is_faithful() && !cut.is_whole);
    EXPECT_GE(cut.ticks, std::exchange(ticks, cut.ticks));
  }
  EXPECT_GE(ticks + 30, replay(path).ticks);
}

TEST_F(Recorded, TheFirstTickThatDiffersIsNamed) {
  record_a_brawl(2s);
  BlockReader in(path);
  RecordingInfo info;
  Game game;
  auto block = read_game(in, info, game);
  BlockWriter out(folder.path_of("forged"));
  write_game(out, info, game);
  std::int64_t forged_tick = 0;
  for (; block; block = in.read()) {
    CommandLog log = read_log(*block).value();
    for (FiredShot& fired : log.shots) {
      if (fired.shot.id != ShotId{9}) continue;
      fired.shot.launch.from.y = std::nextafter(fired.shot.launch.from.y, 0);
      forged_tick = fired.tick;
    }
    write_log(out, log);
  }
  const Finished finished = run({"truearc", "replay", folder.path_of("forged")});
  EXPECT_EQ(finished.status, 1);
  EXPECT_TRUE(
      mentions(finished.out, fmt::format("Tick {} is the first that differs", forged_tick)));
}

TEST_F(Recorded, UnderOtherLawsItIsReadToItsEndAndItsHitsStandAsRuled) {
  record_a_brawl(6s);
  BlockReader in(path);
  RecordingInfo info;
  Game game;
  auto block = read_game(in, info, game);
  // The body shrinks to nothing, which stands for a later law under which every shot misses.
  ++info.simulation_version;
  for (Part& part : game.player.parts) part.shape = {{0, 9e3, 0}, {0, 9e3, 0}, 1e-6};
  BlockWriter out(folder.path_of("other"));
  write_game(out, info, game);
  for (; block; block = in.read()) write_log(out, read_log(*block).value());

  ShotHistory ruled;
  ShotHistory told;
  const ReplayResult first = replay(path, &ruled);
  const ReplayResult again = replay(folder.path_of("other"), &told);
  EXPECT_TRUE(again.is_whole && again.differing_ticks > 0);
  EXPECT_EQ(again.ticks, first.ticks);
  std::size_t hits = 0;
  for (std::uint32_t shot = 1; shot <= shots; ++shot) {
    for (const EventKind kind : {EventKind::kHit, EventKind::kBlast}) {
      const EventLog expected = all_of(ruled.facts(ShotId{shot}).value().events, kind);
      EXPECT_EQ(all_of(told.facts(ShotId{shot}).value().events, kind), expected) << shot;
      hits += expected.size();
    }
  }
  EXPECT_GT(hits, 5);
}

// The files stand for what users have stored: never remake them.
TEST_F(Recorded, TheFirstReleasesRecordingsOpenWholeAndEveryShotIsExplained) {
  const auto tests = std::filesystem::path(range_file()).parent_path() / "../tests";
  for (const auto& file : {tests / "released/match.tarc", tests / "pinned/format-1.tarc"}) {
    ShotHistory history;
    Replayer replayer(file);
    while (replayer.step(&history)) {
    }
    ASSERT_TRUE(replayer.result().is_whole) << file;
    ASSERT_GT(replayer.result().shots, 20);
    for (std::uint32_t shot = 1; shot <= replayer.result().shots; ++shot) {
      const ShotReport story = explain(replayer.game(), history.facts(ShotId{shot}).value());
      EXPECT_TRUE(mentions(report_text(replayer.game(), story), "Outcome")) << shot;
    }
  }
  const Finished finished = run({"truearc", "replay", tests / "pinned/format-1.tarc"});
  EXPECT_EQ(finished.status, 0);
  EXPECT_TRUE(mentions(finished.out, "recorded by simulation version 1"));
  EXPECT_TRUE(mentions(finished.out, "of its ticks differ: "));
}

TEST_F(Recorded, TheCombatLogTellsWhatTheHostHeardAndDid) {
  const Game rules = parse_game(R"(
    world.spawns = [[0, 1.6, 0]]
    [weapon]
    rifle = { preset = "762", lifetime = 0.2 }
    grenade = { preset = "grenade", fuse = 0.1 })",
                                "duel.toml")
                         .game;
  std::vector<Instant> heard_times;
  Instant reset_time{};
  record(rules, {.latency = 50ms}, [&](VirtualGame& game) {
    PuppetHost& host = game.join_as_host();
    Puppet& ann = game.join({"ann\x1b[2J", "default"});
    host.client.command(PlaceTarget{{}, {kFirstHostTarget, {8, 1.6, 0}}, Team{2}});
    for (const char* weapon : {"rifle", "grenade"}) {
      game.run_for(1s);
      ann.client.fire({rules.rules.find_weapon(weapon).value(), {0, 1.6, 0}, {1, 0, 0}},
                      game.now());
    }
    game.run_for(1s);
    host.client.command(SetState{{}, kFirstHostTarget, TargetState::kDead});
    game.run_for(1s);
    host.client.command(ResetRoom{});
    game.run_for(1s);
    for (const Events& some : host.all<Events>()) {
      for (std::size_t i = 0; i < some.events.size(); ++i) {
        if (some.events[i].damage.target == kFirstHostTarget)
          heard_times.push_back(some.time_of(i));
      }
    }
    reset_time = host.all<NewRound>().at(0).time;
  });

  const Finished told = run({"truearc", "replay", path, "--combat-log", "--json"});
  ASSERT_EQ(told.status, 0) << told.err;
  std::vector<nlohmann::json> lines;
  std::istringstream stream(told.out);
  for (std::string line; std::getline(stream, line);) {
    const auto json = nlohmann::json::parse(line);
    if (json.value("target", raw(kFirstHostTarget)) == raw(kFirstHostTarget)) lines.push_back(json);
  }
  ASSERT_EQ(lines.size(), 5) << told.out;
  ASSERT_EQ(heard_times.size(), 2);
  const nlohmann::json& hit = lines[0];
  EXPECT_EQ(hit.at("event"), "hit");
  EXPECT_EQ(hit.at("time"), to_seconds(heard_times[0]));
  EXPECT_NEAR(hit.at("time").get<double>() - hit.at("fired").get<double>(), 8.0 / 833, 0.001);
  EXPECT_EQ(hit.at("shooter_name"), "ann\x1b[2J");
  EXPECT_EQ(hit.at("target_team"), 2);
  EXPECT_EQ(hit.at("parts"), nlohmann::json::array({"head"}));
  const nlohmann::json& blast = lines[1];
  EXPECT_EQ(blast.at("event"), "blast");
  EXPECT_EQ(blast.at("time"), to_seconds(heard_times[1]));
  EXPECT_NEAR(blast.at("distance").get<double>(), 8 - 1.8, 0.3);
  EXPECT_EQ(blast.at("exposure"), 1);
  EXPECT_EQ(lines[2].at("state"), "dead");
  EXPECT_EQ(lines[3].at("event"), "reset");
  EXPECT_EQ(lines[3].at("time"), to_seconds(reset_time));
  EXPECT_EQ(lines[4].at("faithful"), true);

  const std::string text = run({"truearc", "replay", path, "--combat-log"}).out;
  EXPECT_TRUE(mentions(text, "hits target 2147483648 with rifle (shot 1): head"));
  EXPECT_TRUE(mentions(text, "target 2147483648 is dead"));
  EXPECT_FALSE(mentions(text, "\x1b"));
  EXPECT_EQ(run({"truearc", "replay", path, "--combat-log", "--list"}).status, 2);
}

TEST_F(Recorded, ARoomsNameCannotChooseTheFile) {
  record(wall_game(), {}, [](VirtualGame& game) { game.join({"ann", "../a/b"}); });
  EXPECT_EQ(path, folder.path_of("recordings/19700101-000000-___a_b.tarc"));
  record(wall_game(), {}, [](VirtualGame& game) { game.join({"ann", "../a/b"}); });
  EXPECT_TRUE(path.ends_with("___a_b-2.tarc"));
  EXPECT_EQ(Replayer(path).info().room, "../a/b");
}

TEST_F(Recorded, ADeletedFolderIsMadeAgainForTheNextRoom) {
  record(wall_game(), {}, [this](VirtualGame& game) {
    ASSERT_EQ(std::filesystem::remove_all(folder.path_of("recordings")), 1);
    game.join({"ann", "later"});
  });
  EXPECT_EQ(Replayer(path).info().room, "later");
}

}  // namespace
}  // namespace truearc::replay_test
