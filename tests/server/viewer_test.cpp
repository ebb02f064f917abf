// The viewer's routes for plots, lead and edits, on a whole server in this process.

#include <latch>

#include <httplib.h>
#include <nlohmann/json.hpp>

#include "protocol/udp/address_text.hpp"
#include "server/inspect/lead.hpp"
#include "server/inspect/live_output.hpp"
#include "server/service/console_log.hpp"
#include "server/service/service.hpp"
#include "sim/load/game_file.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/testing.hpp"

namespace truearc::viewer_test {
namespace {

using nlohmann::json;

constexpr std::string_view kGame = R"(
[world]
spawns = [[30, 1.6, 0]]
box = [{ name = "trunk", min = [400, -50, -50], max = [410, 50, 50], material = "pine" },
       { name = "crate", min = [-22, -1, 2], max = [-20, 1, 4], material = "crate" }]
[material]
pine.preset = "pine"
granite = {}
crate = { density = 300, strength = 1e7, breaks_at = 2000 }
net = { blocks = ["player"] }
[weapon]
rifle.preset = "762"
dart = { mass = 0.02, muzzle_speed = 50, on_hit = "stop" }
pebble = { mass = 0.1, muzzle_speed = 10, on_hit = "stop", lifetime = 2 }
dud = { mass = 0.1, muzzle_speed = 0.001, lifetime = 0.01, on_hit = "stop" }
shell = { preset = "flak", fuse = 0.025, blast_energy = 1e5 }
)";
/// It is listed first, so that every weapon's id changes.
constexpr std::string_view kEditedWeapons =
    "[weapon]\nbolt = { mass = 0.02, muzzle_speed = 100, on_hit = 'stop' }";

SharedGame version_of(std::string_view text) {
  return std::make_shared<GameVersion>("yard", ServerGame(parse_game(text, "yard.toml").game));
}

/// The same game with a faster dart, and a further weapon.
SharedGame edited_version() {
  std::string text(kGame);
  text.replace(text.find("muzzle_speed = 50"), 17, "muzzle_speed = 80");
  text.replace(text.find("[weapon]"), 8, kEditedWeapons);
  return version_of(text);
}

Vec3 vector_of(const json& value) { return {value.at(0), value.at(1), value.at(2)}; }

class Viewing : public testing::Test {
 protected:
  /// The answer, with its `status`. The request is about the default room unless it names one.
  json post(const std::string& path, json request) {
    request.emplace("room", "default");
    const httplib::Result result = client.Post(path, request.dump(), "application/json");
    json answer = json::parse(result.value().body);
    answer["status"] = result->status;
    return answer;
  }
  json frame() { return post("/viewer/frame", {{"after", 0}}); }
  json profile(const char* weapon, double range, double zero) {
    return post("/viewer/profile", {{"weapon", weapon}, {"range", range}, {"zero", zero}});
  }
  static json depths(const json& profile, std::string_view material) {
    for (const json& entry : profile.at("materials")) {
      if (entry.at("name") == material) return entry.at("depth");
    }
    return {};
  }

  /// Stands a player in the default room, with its eye at the game's spawn, and returns its id.
  std::uint32_t add_player() {
    frame();
    const auto join = [](Room& room) {
      room.join({{}, {30, 1.6, 0}, kNoTeam, "ann"}, [](Bytes bytes) { return bytes.size(); }, {});
    };
    service.loop().tasks().ask([join](const GatewayAccess& access) {
      return access.gateway.rooms().open_rooms().at("default").runner->post(join);
    });
    EXPECT_TRUE(eventually([&] { return !frame().at("targets").empty(); }));
    return frame().at("targets").at(0).at("id");
  }

  GameCatalog games{{version_of(kGame)}};
  ConsoleLog log{LogFormat::kText, Severity::kError};
  ServeConfig config{
      .bind = Address::loopback(0), .http = Address::loopback(0), .allows_viewer_fire = true};
  Service service{games, config, log};
  httplib::Client client{"http://" + to_string(service.http_address())};
};

TEST_F(Viewing, APlotOfAWeaponWithNoDragIsAParabola) {
  const json dart = profile("dart", 200, 50);
  ASSERT_EQ(dart.at("range").size(), kPlotSteps + 1);
  EXPECT_EQ(dart.at("zero"), 50);
  // y = x·t - g·x²·(1 + t²) / 2v², where t is the bore's slope, is 5 cm above the bore at the zero.
  const double curve = 9.80665 / (2 * 50 * 50);
  const double sag = curve * 50 * 50;
  const double slope = (50 - std::sqrt(50 * 50 - 4 * sag * (sag + 0.05))) / (2 * sag);
  for (int row = 0; row <= kPlotSteps; ++row) {
    const double x = dart.at("range").at(row);
    const double height = x * slope - curve * x * x * (1 + slope * slope);
    const double squared_speed = 50 * 50 - 2 * 9.80665 * height;
    ASSERT_DOUBLE_EQ(x, row);
    ASSERT_NEAR(dart.at("drop").at(row), 0.05 - height, 2e-3) << x;
    ASSERT_NEAR(dart.at("speed").at(row), std::sqrt(squared_speed), 1e-3) << x;
    ASSERT_NEAR(dart.at("energy").at(row), 0.02 * squared_speed / 2, 1e-3) << x;
  }
}

TEST_F(Viewing, WhatABlastBreaksIsNoStepOfItsArc) {
  const json events =
      post("/viewer/arc", {{"weapon", "shell"}, {"from", {0, 0, 0}}, {"at", {-20, 0, 0}}})
          .at("events");
  ASSERT_EQ(events.size(), 3);
  EXPECT_EQ(events[1].at("object"), "crate");
  for (const json& event : events)
    EXPECT_EQ(event.contains("off_path"), event.at("event") == "break");
}

TEST_F(Viewing, APlottedDepthIsWhereAShotStopsAtThatRange) {
  const json pine = depths(profile("rifle", 400, 400), "pine");
  const json arc =
      post("/viewer/arc", {{"weapon", "rifle"}, {"from", {0, 0, 0}}, {"at", {400, 0, 0}}});
  const json& stop = arc.at("events").back();
  ASSERT_EQ(stop.at("event"), "stop");
  EXPECT_EQ(stop.at("object"), "trunk");
  EXPECT_NEAR(pine.at(kPlotSteps), vector_of(stop.at("position")).x - 400, 1e-4);
  EXPECT_LT(pine.at(kPlotSteps), 0.8 * pine.at(0).get<double>());
}

TEST_F(Viewing, APlotNamesWhatHappensInPlaceOfAPenetration) {
  const json rifle = profile("rifle", 600, 100);
  EXPECT_EQ(depths(rifle, "granite").at(0), "blocked");
  EXPECT_EQ(depths(rifle, "net").at(0), "ignores");
  EXPECT_EQ(depths(profile("dart", 100, 50), "pine").at(0), "blocked");
  const json crate = depths(rifle, "crate");
  ASSERT_EQ(crate.at(0), "breaks");
  ASSERT_GT(crate.at(kPlotSteps).get<double>(), 0);
  for (int row = 0; row <= kPlotSteps; ++row)
    EXPECT_EQ(crate.at(row) == "breaks", rifle.at("energy").at(row) >= 2000) << row;
}

TEST_F(Viewing, AWeaponThatFallsShortIsZeroedNearerAndPlottedAsFarAsItFlies) {
  // At 10 m/s it carries 10.2 m on the level, and it lasts 2 s.
  const json pebble = profile("pebble", 200, 100);
  EXPECT_EQ(pebble.at("zero"), 6.25);
  EXPECT_EQ(pebble.at("range").back(), 18);
  EXPECT_EQ(depths(pebble, "pine").size(), 19);

  const json dud = profile("dud", 200, 100);
  EXPECT_EQ(dud.at("status"), 200);
  EXPECT_EQ(dud.at("zero"), nullptr);
  EXPECT_EQ(dud.at("drop"), json::array());
}

TEST_F(Viewing, ABadRequestIsToldWhatIsWrong) {
  const json muzzle{0, 0, 0};
  const std::vector<std::tuple<std::string, json, std::string>> mistakes{
      {"profile", {{"weapon", "rifle"}, {"range", 0.5}, {"zero", 1}}, "'range' must be from 1 to"},
      {"profile", {{"weapon", "rifle"}, {"range", 100'001}, {"zero", 1}}, "to 100000 metres"},
      {"profile", {{"weapon", "rifle"}, {"range", 9}, {"zero", "far"}}, "'zero' must be from 1"},
      {"profile", {{"weapon", "rfile"}, {"range", 9}, {"zero", 1}}, "did you mean 'rifle'?"},
      {"arc", {{"weapon", "rifle"}, {"from", muzzle}, {"target", -1}}, "a whole number"},
      {"arc", {{"weapon", "rifle"}, {"from", muzzle}, {"target", 1}, {"at", muzzle}}, "not both"},
      {"arc", {{"weapon", "rifle"}, {"from", muzzle}, {"latest", 1}}, "true or false"},
      {"fire", {{"weapon", "rifle"}, {"from", muzzle}, {"target", 9}}, "not in the room"},
  };
  for (const auto& [route, request, message] : mistakes) {
    const json answer = post("/viewer/" + route, request);
    EXPECT_EQ(answer.at("status"), 400) << request;
    EXPECT_TRUE(mentions(answer.value("error", ""), message));
  }
}

TEST_F(Viewing, AnArcAndAShotAtATargetMeetItsBody) {
  const std::uint32_t ann = add_player();
  json aim{{"weapon", "dart"}, {"from", {0, 1, 0}}, {"target", ann}};
  const json arc = post("/viewer/arc", aim);
  ASSERT_EQ(arc.at("reachable"), true) << arc;
  EXPECT_TRUE(is_near(vector_of(arc.at("meeting").at("position")), {30, 0.9, 0}, 0.2));
  EXPECT_NEAR(arc.at("meeting").at("age"), 30.0 / 50, 0.01);
  EXPECT_EQ(vector_of(arc.at("target").at("velocity")), Vec3{});

  const json shot = post("/viewer/fire", aim).at("shot");
  EXPECT_TRUE(eventually([&] {
    return mentions(post("/viewer/story", {{"shot", shot}}).dump(), "Hit ann's");
  }));

  aim["weapon"] = "pebble";
  const json too_far = post("/viewer/arc", aim);
  EXPECT_EQ(too_far.at("reachable"), false);
  EXPECT_TRUE(too_far.contains("target"));
  EXPECT_EQ(post("/viewer/fire", aim).at("error"), "that target is out of range");
  aim["target"] = ann + 1;
  EXPECT_EQ(post("/viewer/arc", aim), (json{{"reachable", false}, {"status", 200}}));
}

TEST_F(Viewing, ARoomThatOnlyTheViewerHasUsedTakesAnEditAtOnce) {
  const json before = frame();
  EXPECT_EQ(frame().at("room_serial"), before.at("room_serial"));
  const SharedGame edited = edited_version();
  games.replace(edited);
  const json after = frame();
  EXPECT_EQ(after.at("game_serial"), edited->serial);
  EXPECT_GT(after.at("room_serial"), before.at("room_serial"));
}

TEST_F(Viewing, AnyOtherRoomKeepsItsGameWhileThePlotsAndTheArcTakeTheEdit) {
  ASSERT_EQ(post("/v1/rooms", {{"idle_seconds", 600}}).at("status"), 201);
  const json before = frame();
  const SharedGame edited = edited_version();
  games.replace(edited);
  const json after = frame();
  EXPECT_EQ(after.at("room_serial"), before.at("room_serial"));
  EXPECT_EQ(after.at("game_serial"), before.at("game_serial"));
  EXPECT_EQ(after.at("latest_serial"), edited->serial);

  const json game = post("/viewer/game", json::object());
  EXPECT_EQ(game.at("latest_weapons").size(), game.at("weapons").size() + 1);
  EXPECT_DOUBLE_EQ(profile("dart", 100, 50).at("speed").at(0), 80);
  const auto muzzle_speed = [&](const std::string& weapon, bool is_latest) {
    const json arc =
        post("/viewer/arc",
             {{"weapon", weapon}, {"from", {0, 0, 0}}, {"at", {5, 0, 0}}, {"latest", is_latest}});
    return length(vector_of(arc.at("events").at(0).at("velocity")));
  };
  EXPECT_NEAR(muzzle_speed("dart", false), 50, 1e-9);
  EXPECT_NEAR(muzzle_speed("dart", true), 80, 1e-9);
  EXPECT_NEAR(muzzle_speed("bolt", true), 100, 1e-9);
}

/// A match in which a target runs across the line of fire, 20 m from the muzzle.
class Leading : public testing::Test {
 protected:
  static constexpr TargetId kRunner{1};
  static constexpr Vec3 kVelocity{0, 0, 9};

  Leading() { EXPECT_TRUE(match.add_target(kRunner, game.player, {{}, start})); }

  void run(int ticks, bool is_teleport = false) {
    for (int tick = 0; tick < ticks; ++tick) {
      const Instant end = match.next_tick_end();
      const Vec3 position = start + kVelocity * to_seconds(end);
      ASSERT_TRUE(match.move_target(kRunner, {end, position, kNoRotation, is_teleport}));
      match.step(events);
    }
  }

  const Game game = parse_game(kGame, "yard.toml").game;
  const Launch dart{game.rules.find_weapon("dart").value(), {0, 1, 0}};
  Vec3 start{20, 1.6, -6};
  Match match{game, {}};
  EventLog events;
};

TEST_F(Leading, AShotThatIsFiredSomeTicksAfterTheFixStillMeetsTheTarget) {
  run(30);
  const TargetFix fix = take_fix(match, kRunner).value();
  EXPECT_TRUE(is_near(fix.velocity, kVelocity, 1e-6));
  const LeadSchedule schedule = LeadSchedule::solve(game.rules, game.world, dart, fix).value();
  run(8);

  // By now the runner has gone 1.2 m, so the first shot, which ignores the delay, misses it.
  const Vec3 on_time = schedule.direction_at(match.now());
  const Lead solved = solve_lead(game.rules, game.world, dart, *take_fix(match, kRunner)).value();
  EXPECT_TRUE(is_near(normalized(on_time), solved.direction, 1e-4));
  for (const auto& [id, direction] :
       {std::pair(ShotId{1}, schedule.direction_at(fix.time)), std::pair(ShotId{2}, on_time)}) {
    ASSERT_EQ(match.fire({id, kNobody, {dart.weapon, dart.from, direction}, match.now()}),
              FireResult::kFired);
  }
  run(60);
  std::erase_if(events, [](const Event& event) { return event.kind != EventKind::kHit; });
  ASSERT_EQ(events.size(), 1);
  EXPECT_EQ(events[0].tag.shot, ShotId{2});
}

TEST_F(Leading, ATeleportIsNotLedAndATargetThatHasLeftHasNoFix) {
  run(30);
  start.x += 50;
  run(1, true);
  EXPECT_EQ(take_fix(match, kRunner).value().velocity, Vec3{});
  run(2);
  EXPECT_TRUE(is_near(take_fix(match, kRunner).value().velocity, kVelocity, 1e-6));

  match.set_has_left(kRunner, true);
  EXPECT_FALSE(take_fix(match, kRunner));
}

TEST(BackgroundWork, OneJobTooManyIsRefusedUntilAnotherEnds) {
  BackgroundWork work;
  std::latch started(BackgroundWork::kMaxJobs);
  std::latch released(1);
  const auto wait = [&] {
    started.count_down();
    released.wait();
    return std::string();
  };
  std::vector<std::jthread> callers(BackgroundWork::kMaxJobs);
  for (std::jthread& caller : callers) caller = std::jthread([&] { work.run(wait); });
  started.wait();
  EXPECT_THROW(work.run([] { return "refused"; }), Unavailable);
  released.count_down();
  callers.clear();

  for (int job = 0; job <= BackgroundWork::kMaxJobs; ++job)
    EXPECT_THROW(work.run([]() -> std::string { throw InputError("bad"); }), InputError);
  EXPECT_EQ(work.run([] { return "done"; }), "done");
}

TEST(ViewerFrame, TargetsBeyondTheLimitOnBonesAreCountedAndSentAtRest) {
  const Game game;
  std::vector<TargetKeyframe> targets(kMaxTargets, {.posture = {.clip = ClipId{0}}});
  for (std::size_t index = 0; index < targets.size(); ++index)
    targets[index].id = id_at<TargetId>(index);
  nlohmann::ordered_json frame;
  add_live_targets(frame, game, targets, {});
  const std::size_t posed = kMaxViewerBones / game.player.bones().size();
  EXPECT_EQ(frame.at("unposed"), kMaxTargets - posed);
  EXPECT_TRUE(frame.at("targets").at(posed - 1).contains("bones"));
  EXPECT_FALSE(frame.at("targets").at(posed).contains("bones"));
}

}  // namespace
}  // namespace truearc::viewer_test
