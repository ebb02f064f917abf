// Shot reports, exported scenarios and the viewer's roster, in rooms whose hosts rule rounds.
#include <nlohmann/json.hpp>

#include "server/inspect/report_output.hpp"
#include "server/inspect/roster.hpp"
#include "server/replay/recorder.hpp"
#include "server/replay/replayer.hpp"
#include "sim/load/game_file.hpp"
#include "sim/load/scenario_file.hpp"
#include "sim/text/input_error.hpp"
#include "tests/support/firing_range.hpp"
#include "tests/support/hosted_game.hpp"
#include "tests/support/process.hpp"

namespace truearc::round_report_test {
namespace {

constexpr Vec3 kEye{0, 1.5, 0};
constexpr TargetId kNear = kFirstHostTarget;
constexpr TargetId kFar{raw(kFirstHostTarget) + 1};
constexpr WeaponId kRifle{0};
constexpr WeaponId kDart{1};
constexpr WeaponId kGrenade{2};
constexpr WeaponId kShotgun{3};
constexpr WeaponId kMissile{4};
constexpr Team kRed{1};

Game arena(std::string_view server_keys = "") {
  return parse_game(fmt::format("[server]\n{}", server_keys) + R"(
    [world]
    spawns = [[0, 1.5, 0]]
    box = [{ name = "floor", min = [-90, -1, -90], max = [90, -0.2, 90], material = "steel" }]
    [material]
    steel = { density = 7800, strength = 1e10 }
    [weapon]
    rifle = { preset = "762", lifetime = 0.2, rate = 3000 }
    dart = { mass = 0.1, muzzle_speed = 40, lifetime = 1, rate = 3000, gravity_scale = 0, on_hit = "stop", rewind = "catch_up" }
    grenade = { preset = "grenade", fuse = 1.5, rate = 3000, rewind = "timeline" }
    shotgun = { preset = "9mm", pellets = 5, spread = 0.1, lifetime = 0.3, rate = 3000 }
    missile = { mass = 1, muzzle_speed = 30, homing = 40, lifetime = 1, rate = 3000, gravity_scale = 0, on_hit = "stop" }
    )",
                    "arena.toml")
      .game;
}

Launch downrange(WeaponId weapon) { return {weapon, kEye, {1, 0, 0}}; }

/// Passes a room's ticks on to an observer that outlives the room.
class Relay final : public TickObserver {
 public:
  explicit Relay(TickObserver& observer) : observer_(observer) {}
  void observe(const TickRecord& record, const Match& match,
               std::span<const Event> events) override {
    observer_.observe(record, match, events);
  }

 private:
  TickObserver& observer_;
};

class RoundReport : public testing::Test {
 protected:
  struct Told {
    ShotReport report;
    std::string text;
    bool is_exported_truly = false;  ///< Its exported scenario flies as the room ruled.

    [[nodiscard]] std::vector<TargetId> victims() const {
      std::vector<TargetId> ids;
      for (const Event& hit : all_of(report.events, EventKind::kHit))
        ids.push_back(hit.damage.target);
      return ids;
    }
  };

  /// Plays a recorded room, with a host and the player "ann" of the red team at the origin, and
  /// fails unless it replays with no differing tick.
  void play(Game rules, const LinkFaults& faults, const std::function<void()>& script) {
    game.emplace(std::move(rules), faults);
    {
      Recorder recorder(folder.path_of("recordings"), [this](const auto& file, auto problem) {
        path = file;
        EXPECT_EQ(problem, "");
      });
      game->server().on_room_opened([&](const std::string& name, RoomRunner& runner) {
        Room& opened = runner.room();
        room = &opened;
        opened.add_observer(recorder.record(game->shared_game(), name, 0));
        opened.add_observer(std::make_unique<Relay>(live));
        opened.add_observer(std::make_unique<EventTap>(ruled));
      });
      host = &game->join_as_host().client;
      ann = &game->join({"ann", "default", raw(kRed)}).client;
      script();
      game->run_for(2s);
      game->shut_down();
    }
    Replayer replayer(path);
    while (replayer.step(&replayed)) {
    }
    EXPECT_EQ(replayer.result().differing_ticks, 0);
    EXPECT_TRUE(replayer.result().is_faithful() && replayer.result().is_whole);
    shots = static_cast<std::uint32_t>(replayer.result().shots);
  }

  /// Fails unless the room and its recording give the same report, of the events that were ruled.
  Told tell(std::uint32_t shot) {
    const Game& rules = game->game();
    Told told{explain(rules, replayed.facts(ShotId{shot}).value())};
    told.text = report_text(rules, told.report);
    EXPECT_EQ(report_text(rules, explain(rules, live.facts(ShotId{shot}).value())), told.text);
    EventLog own = ruled;
    std::erase_if(own, [&](const Event& event) { return event.tag.shot != ShotId{shot}; });
    EXPECT_TRUE(is_same_flight(own, told.report.events));
    const Scenario exported =
        parse_scenario(scenario_json(rules, told.report.scenario), "export", rules);
    told.is_exported_truly =
        is_same_flight(events_by_shot(rules, exported, rules.tick_rate).at(0), own);
    return told;
  }

  /// Two targets whose chests are in the line of fire, at 20 and 30 m.
  void line_up(Team near_team = kNoTeam) {
    host->command(PlaceTarget{{}, {kNear, {20, 1.8, 0}}, near_team});
    host->command(PlaceTarget{{}, {kFar, {30, 1.8, 0}}});
    game->run_for(1s);
  }
  void set_state(TargetId id, TargetState state) { host->command(SetState{{}, id, state}); }
  void fire(const Launch& launch) { ASSERT_TRUE(ann->fire(launch, game->now())); }
  /// Ann fires four weapons in turn at a teammate and an enemy, who sway, die and return.
  void fight_a_round() {
    line_up(kRed);
    Random random(3);
    for (int step = 0; step < 300; ++step, game->run_for(26ms)) {
      const Instant ahead = game->now() + 200ms;
      const double sway = 0.3 * std::sin(3 * to_seconds(ahead));
      host->move(ahead,
                 std::array<TargetMove, 2>{{{kNear, {6, 1.8, sway}}, {kFar, {9, 1.8, -sway}}}},
                 game->now());
      const TargetId id = step % 2 == 0 ? kNear : kFar;
      const double chance = random.between(0, 1);
      if (chance < 0.12) set_state(id, TargetState::kDead);
      if (chance > 0.08 && chance < 0.4)
        set_state(id, chance < 0.3 ? TargetState::kAlive : TargetState::kFrozen);
      if (step % 40 == 7)
        host->command(SetSpread{{}, ann_id(), kShotgun, static_cast<float>(4 * chance)});
      if (step % 90 == 89) host->command(ResetRoom{});
      if (step % 2 == 0) ann->fire(downrange(id_at<WeaponId>(step / 2 % 4)), game->now());
    }
  }
  [[nodiscard]] TargetId ann_id() const { return ann->welcome().value().player; }

  ScratchFolder folder;
  ShotHistory live;
  ShotHistory replayed;
  EventLog ruled;
  std::optional<VirtualGame> game;
  Room* room = nullptr;
  HostClient* host = nullptr;
  Client* ann = nullptr;
  std::string path;
  std::uint32_t shots = 0;
};

TEST_F(RoundReport, AHostsSpreadIsToldAndExported) {
  play(arena(), {.latency = 40ms}, [&] {
    for (const std::optional<float> spread :
         {std::optional(7.3F), std::optional(0.0F), std::optional<float>()}) {
      host->command(SetSpread{{}, ann_id(), kShotgun, spread});
      game->run_for(500ms);
      fire(downrange(kShotgun));
      game->run_for(500ms);
    }
  });
  const auto widest = [](const Told& told) {
    double sine = 0;
    for (const Event& launch : all_of(told.report.events, EventKind::kLaunch))
      sine = std::max(sine, length(cross(normalized(launch.motion.velocity), Vec3{1, 0, 0})));
    EXPECT_TRUE(told.report.is_reproduced && told.is_exported_truly);
    return sine;
  };
  EXPECT_GT(widest(tell(1)), 0.03);
  EXPECT_EQ(widest(tell(2)), 0);
  EXPECT_LT(widest(tell(3)), 0.002);
  EXPECT_TRUE(
      mentions(tell(1).text, "set its spread to 7.3 degrees, in place of the weapon's 0.1"));
  EXPECT_FALSE(mentions(tell(3).text, "spread"));
}

TEST(ScenarioSpread, ItMustBeAnAngle) {
  const Game game = arena();
  for (const char* spread : {"-1", "181", "\"wide\""}) {
    const std::string text = fmt::format(
        R"({{"shots": [{{"weapon": "rifle", "from": [0, 1, 0], "dir": [1, 0, 0], "spread": {}}}]}})",
        spread);
    EXPECT_THROW(parse_scenario(text, "scenario", game), InputError) << spread;
  }
}

TEST_F(RoundReport, TheDeadAreGoneFromTheVeryTickOfTheirDeath) {
  // Each death comes a little later against its shot, and in another phase of the keyframes.
  play(arena(), {.latency = 40ms}, [&] {
    for (int step = 0; step < 24; ++step) {
      set_state(kNear, TargetState::kAlive);
      line_up();
      fire(downrange(kDart));
      game->run_for(380ms + step * 6ms);
      set_state(kNear, TargetState::kDead);
      game->run_for(100ms);
    }
  });
  std::map<TargetId, int> hits;
  for (std::uint32_t shot = 1; shot <= shots; ++shot) {
    const Told told = tell(shot);
    EXPECT_TRUE(told.report.is_reproduced && told.is_exported_truly) << told.text;
    const TargetId victim = told.victims().at(0);
    ++hits[victim];
    EXPECT_EQ(bool{mentions(told.text, "m from where target 2147483648 had died")}, victim == kFar)
        << told.text;
  }
  EXPECT_GT(hits[kNear], 3);
  EXPECT_GT(hits[kFar], 3);
}

TEST_F(RoundReport, ARewoundShotPassesThroughOneWhoDiedWhileItWasOnItsWay) {
  play(arena(), {.latency = 60ms}, [&] {
    line_up();
    set_state(kNear, TargetState::kDead);
    game->run_for(30ms);
    fire(downrange(kRifle));
  });
  const Told told = tell(1);
  EXPECT_EQ(told.victims(), std::vector{kFar});
  EXPECT_TRUE(told.report.is_reproduced && told.is_exported_truly);
  EXPECT_TRUE(mentions(told.text, "Came 0.30 m from where target 2147483648 had died at "));
  EXPECT_TRUE(mentions(told.text, "before the shot reached the server"));
  EXPECT_FALSE(mentions(told.text, "Missed"));
  const auto json =
      nlohmann::json::parse(run({"truearc", "replay", path, "--shot=1", "--json"}).out);
  EXPECT_EQ(json.at("deaths").at(0).at("target"), raw(kNear));
}

TEST_F(RoundReport, OneWhoRespawnsDuringAFlightIsMetWhereItReturned) {
  play(arena(), {.latency = 40ms}, [&] {
    line_up();
    fire(downrange(kDart));
    game->run_for(100ms);
    set_state(kNear, TargetState::kDead);
    set_state(ann_id(), TargetState::kDead);
    game->run_for(400ms);
    host->command(PlaceTarget{{}, {kNear, {27, 1.8, 0}}});
    set_state(kNear, TargetState::kAlive);
  });
  const Told told = tell(1);
  EXPECT_EQ(told.victims(), std::vector{kNear});
  EXPECT_NEAR(told.report.events.back().motion.position.x, 27, 0.3);
  EXPECT_TRUE(told.report.is_reproduced && told.is_exported_truly);
  EXPECT_FALSE(mentions(told.text, "ann had died"));
}

TEST_F(RoundReport, AMissileWhoseLockDiesFliesOnStraight) {
  play(arena(), {.latency = 40ms}, [&] {
    for (int step = 0; step < 12; ++step) {
      set_state(kNear, TargetState::kAlive);
      line_up();
      const Launch launch{
          .weapon = kMissile, .from = kEye, .direction = {1, 0, 0.5}, .lock = kNear};
      if (step % 2 == 0) {
        fire(launch);
      } else {
        host->command(
            Fire{{}, launch, host->clock().room_time(game->now()).value() + 60ms, {}, ann_id()});
      }
      game->run_for(200ms + step * 6ms);
      set_state(kNear, TargetState::kDead);
      game->run_for(1s);
    }
  });
  ASSERT_EQ(shots, 12);
  for (std::uint32_t shot = 1; shot <= shots; ++shot) {
    const Told told = tell(shot);
    EXPECT_EQ(story_of(told.report.events), "launch expire");
    EXPECT_LT(told.report.events.back().motion.velocity.z, 10);
    EXPECT_TRUE(told.report.is_reproduced && told.is_exported_truly) << told.text;
  }
}

class RoundReportAtRate : public RoundReport, public testing::WithParamInterface<int> {};
INSTANTIATE_TEST_SUITE_P(, RoundReportAtRate, testing::Values(25, 60, 128));

TEST_P(RoundReportAtRate, AResetEndsAShotWhereItThenWas) {
  play(arena(fmt::format("tick_rate = {}", GetParam())), {.latency = 40ms}, [&] {
    line_up();
    fire({kGrenade, kEye, {0, 1, 1}});
    game->run_for(100ms);
    fire(downrange(kDart));
    game->run_for(137ms);
    const Instant now = host->clock().room_time(game->now()).value();
    host->command(Fire{{}, downrange(kShotgun), now});
    host->command(ResetRoom{});
    host->command(Fire{{}, {kRifle, kEye, {0, 1, 0}}, now + 60ms});
  });
  ASSERT_EQ(shots, 4);
  for (const std::uint32_t shot : {1, 2, 3}) {
    const Told told = tell(shot);
    const Event& last = told.report.events.back();
    EXPECT_TRUE(mentions(told.text, "Ended by a new round at"));
    EXPECT_TRUE(told.report.is_reproduced && told.is_exported_truly) << told.text;
    EXPECT_NEAR(told.report.reset_age.value(), last.motion.age, 1e-8);
    EXPECT_TRUE(is_near(told.report.paths.back().back().position, last.motion.position, 1e-6));
    EXPECT_FALSE(mentions(told.text, "Missed"));
  }
  EXPECT_EQ(tell(3).report.reset_age, 0);
  EXPECT_TRUE(mentions(tell(4).text, "Expired at"));
  EXPECT_TRUE(tell(4).is_exported_truly);
  const auto json =
      nlohmann::json::parse(run({"truearc", "replay", path, "--shot=2", "--json"}).out);
  EXPECT_NEAR(json.at("reset_age").get<double>(), 0.17, 0.05);
}

struct FriendlyCase {
  const char* rule;
  std::vector<TargetId> victims;
  const char* words;

  friend std::ostream& operator<<(std::ostream& out, const FriendlyCase& given) {
    return out << given.rule;
  }
};
class FriendlyFireReport : public RoundReport, public testing::WithParamInterface<FriendlyCase> {};
INSTANTIATE_TEST_SUITE_P(
    , FriendlyFireReport,
    testing::Values(FriendlyCase{"pass", {kFar}, "Passed through target 2147483648's"},
                    FriendlyCase{"hit", {kNear, kFar}, " s (friendly fire)"},
                    FriendlyCase{"block", {}, "Blocked by target 2147483648's"}));

TEST_P(FriendlyFireReport, ItSaysWhatTheRuleDid) {
  play(arena(fmt::format("friendly_fire = '{}'", GetParam().rule)), {.latency = 40ms}, [&] {
    line_up(kRed);
    fire(downrange(kRifle));
  });
  const Told told = tell(1);
  EXPECT_EQ(told.victims(), GetParam().victims);
  EXPECT_TRUE(told.report.is_reproduced && told.is_exported_truly);
  EXPECT_TRUE(mentions(told.text, GetParam().words));
  EXPECT_FALSE(mentions(told.text, "Missed target 2147483648"));
  EXPECT_FALSE(mentions(told.text, "unmatched"));
  EXPECT_EQ(run({"truearc", "replay", path, "--shot=1"}).out, told.text + "\n");
}

TEST_P(FriendlyFireReport, EveryShotOfARoundOfDeathsRespawnsAndResetsIsRestaged) {
  play(arena(fmt::format("friendly_fire = '{}'", GetParam().rule)),
       {.latency = 45ms, .jitter = 10ms}, [&] { fight_a_round(); });
  ASSERT_GT(shots, 120);
  std::size_t hits = 0;
  std::size_t deaths = 0;
  std::size_t resets = 0;
  for (std::uint32_t shot = 1; shot <= shots; ++shot) {
    const Told told = tell(shot);
    EXPECT_TRUE(told.report.is_reproduced) << told.text;
    EXPECT_TRUE(told.is_exported_truly) << told.text;
    hits += told.victims().size();
    deaths += told.report.deaths.size();
    resets += told.report.reset_age ? 1 : 0;
  }
  fmt::print("{} shots, {} hits, {} deaths passed, {} ended by a reset\n", shots, hits, deaths,
             resets);
  EXPECT_GT(hits, 10);
  EXPECT_GT(deaths, 10);
  EXPECT_GT(resets, 5);
}

TEST_F(RoundReport, TheRosterCountsRoundsDownAndKeepsToItsLimit) {
  play(arena(), {}, [&] {
    line_up();
    host->command(SetAmmo{{}, ann_id(), kRifle, 5});
    host->command(SetSpread{{}, ann_id(), kDart, 1.0F});
    set_state(kFar, TargetState::kFrozen);
    host->command(ResetRoom{});
    host->command(ResetRoom{});
    game->run_for(500ms);
    fire(downrange(kRifle));
    game->run_for(500ms);
    const std::deque<RefusedShot> refusals{{1, ann_id(), raw(Refusal::kNoAmmo)}};
    const auto roster =
        nlohmann::json::parse(roster_json(take_roster(*room, 1, refusals, live.names())).dump());
    EXPECT_EQ(roster.at("round"), 2);
    EXPECT_EQ(roster.at("counts"),
              nlohmann::json::parse(R"({"alive": 2, "frozen": 1, "dead": 0, "spectator": 0})"));
    EXPECT_EQ(roster.at("frozen"), nlohmann::json::array({raw(kFar)}));
    ASSERT_EQ(roster.at("rows").size(), 1);
    EXPECT_EQ(roster.at("rows").at(0).at("ammo"),
              nlohmann::json::parse(R"([{"weapon": 0, "rounds": 4, "reloading": false}])"));
    EXPECT_EQ(roster.at("refusals").at(0).at("name"), "ann");
    EXPECT_EQ(roster.at("refusals").at(0).at("reason"), "no_ammo");
  });
}

}  // namespace
}  // namespace truearc::round_report_test
