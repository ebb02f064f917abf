#include <algorithm>
#include <cmath>

#include "tests/capi/support.hpp"

namespace truearc::match_test {
namespace {

constexpr std::string_view kThroughBothFences = "launch enter exit enter exit enter stop ";

std::ptrdiff_t hits_in(const CEvents& events) {
  return std::ranges::count(events, TRUEARC_EVENT_HIT, &truearc_event::kind);
}

TEST(CMatch, APreviewIsTheFlightBitForBit) {
  for (std::uint32_t weapon = 0; weapon < truearc_game_count(the_range(), TRUEARC_WEAPONS);
       ++weapon) {
    truearc_weapon rules{};
    ok(truearc_game_weapon(the_range(), weapon, &rules, sizeof rules));
    if (rules.spread > 0) continue;
    truearc_shot shot = shot_of("762", {1, 0.03, -0.02});
    shot.weapon = weapon;
    shot.shooter_velocity = {1, 0, -4};
    const CMatch match;
    PreviewBuffers shown;
    ok(truearc_match_preview(match, &shot, &shown.preview));
    CEvents flown = match.play(shot);
    for (truearc_event& event : flown) event.tick = 0;
    EXPECT_TRUE(shown.preview.is_complete);
    EXPECT_GE(flown.size(), 2);
    EXPECT_EQ(shown.written(), flown) << truearc_game_name(the_range(), TRUEARC_WEAPONS, weapon);
  }
}

TEST(CMatch, APreviewCountsTheEventsThatDoNotFit) {
  const truearc_shot shot = shot_of("762");
  PreviewBuffers shown;
  shown.preview.event_capacity = 2;
  ok(truearc_match_preview(CMatch(), &shot, &shown.preview));
  EXPECT_EQ(story_of(shown.written()), "launch enter ");
  EXPECT_EQ(shown.preview.events_left_out, 5);
  EXPECT_EQ(shown.events[2], truearc_event{});
}

TEST(CMatch, ADoorOpensForShotsAndPreviews) {
  const CMatch match;
  const truearc_shot shot = shot_of("762");
  PreviewBuffers shown;
  ok(truearc_match_preview(match, &shot, &shown.preview));
  EXPECT_EQ(story_of(shown.written()), kThroughBothFences);

  ok(truearc_match_set_object(match, id_of(TRUEARC_OBJECTS, "fence"), 0));
  EXPECT_EQ(story_of(match.play(shot)), "launch enter exit enter stop ");
  ok(truearc_match_preview(match, &shot, &shown.preview));
  EXPECT_EQ(story_of(shown.written()), "launch enter exit enter stop ");
}

TEST(CMatch, TeamsAndRemovalSpareATarget) {
  const CMatch match;
  match.add_player(4, {20, 1.6, 3});
  truearc_shot shot = shot_of("762");
  shot.team = 2;
  EXPECT_EQ(hits_in(match.play(shot)), 1);
  ok(truearc_match_set_team(match, 4, 2));
  EXPECT_EQ(hits_in(match.play(shot)), 0);
  ok(truearc_match_remove_target(match, 4));
  EXPECT_EQ(hits_in(match.play(shot_of("762"))), 0);
  EXPECT_TRUE(refused(truearc_match_remove_target(match, 4), TRUEARC_NOT_FOUND, "no target 4"));
}

TEST(CMatch, ALateShotMeetsThePosesThatItsShooterSaw) {
  const auto hits_with_lag = [](std::int64_t lag) {
    const CMatch match;
    match.add_player(1, {10, 1.6, 3});
    for (int tick = 1; tick <= 30; ++tick) {
      const truearc_pose pose = pose_at({10, 1.6, tick <= 24 ? 3.0 : 5.0});  // It dodges at 0.4 s.
      ok(truearc_match_move_target(match, 1, &pose));
      ok(truearc_match_step(match));
    }
    truearc_shot shot = shot_of("762");
    shot.time = 450 * kMillisecond;
    shot.lag = lag;
    return hits_in(match.play(shot));
  };
  EXPECT_EQ(hits_with_lag(0), 0);
  EXPECT_EQ(hits_with_lag(100 * kMillisecond), 1);
}

TEST(CMatch, AnAimedShotHitsAndTheWallInTheWayIsNamed) {
  truearc_aim aim = truearc_default_aim();
  aim.weapon = id_of(TRUEARC_WEAPONS, "bow");
  aim.from = kEye;
  aim.at = {12, 1.2, 9};
  aim.shooter_velocity = {0, 0, -5};
  ok(truearc_game_aim(the_range(), &aim));
  EXPECT_EQ(aim.obstacle, TRUEARC_NONE);

  const CMatch match;
  match.add_player(1, {12, 1.6, 9});
  truearc_shot shot = shot_of("bow", aim.direction);
  shot.shooter_velocity = aim.shooter_velocity;
  EXPECT_EQ(hits_in(match.play(shot)), 1);

  aim.at = {20, 1.2, 3};
  ok(truearc_game_aim(the_range(), &aim));
  EXPECT_EQ(aim.obstacle, id_of(TRUEARC_OBJECTS, "fence"));
  aim.at.x = 5000;
  EXPECT_TRUE(refused(truearc_game_aim(the_range(), &aim), TRUEARC_NOT_FOUND, "out of reach"));
}

TEST(CMatch, ProjectilesAreCountedEvenIfTheyDoNotFit) {
  const CMatch match;
  truearc_shot shot = shot_of("grenade", {0, 1, 0});
  for (shot.id = 1; shot.id <= 3; ++shot.id) ok(truearc_match_fire(match, &shot));
  ok(truearc_match_step(match));
  std::array<truearc_projectile, 3> seen{};
  std::size_t count = 0;
  ok(truearc_match_projectiles(match, seen.data(), sizeof seen[0], 2, &count));
  EXPECT_EQ(count, 3);
  EXPECT_GT(seen[1].position.y, kEye.y);
  EXPECT_EQ(seen[2].shot, 0);
}

/// Shots of every weapon, some still waiting, among targets and things that break.
void start_a_fight(const CMatch& match) {
  for (std::uint32_t id = 0; id < 8; ++id) match.add_player(id, {7, 1.6, -14.0 + 3 * id});
  const std::uint32_t weapons = truearc_game_count(the_range(), TRUEARC_WEAPONS);
  for (std::uint32_t id = 0; id < 400; ++id) {
    truearc_shot shot = shot_of("762", {1, -0.03, -2.2 + 0.01 * id});
    shot.id = id;
    shot.seed = id;
    shot.weapon = id % weapons;
    shot.lock = id % 8;
    shot.time = id * 7 % 400 * 2 * kMillisecond;
    ok(truearc_match_fire(match, &shot));
  }
  for (int tick = 0; tick < 20; ++tick) ok(truearc_match_step(match));
  CEvents earlier;
  read_into<truearc_event, decltype(truearc_match_read_events), truearc_match>(
      earlier, truearc_match_read_events, match);
}

TEST(CMatch, SaveStepRestoreAndStepAgainGivesTheSameEvents) {
  const CMatch match;
  start_a_fight(match);
  const std::vector<char> saved =
      bytes_from(truearc_match_save, static_cast<truearc_match*>(match));
  const CEvents first = match.finish();
  ASSERT_GT(first.size(), 1000);
  ASSERT_GT(hits_in(first), 0);

  ok(truearc_match_restore(match, saved.data(), saved.size()));
  EXPECT_EQ(match.info().tick, 20);
  EXPECT_TRUE(match.finish() == first);

  const CMatch other;
  ok(truearc_match_restore(other, saved.data(), saved.size()));
  EXPECT_TRUE(other.finish() == first);
}

TEST(CMatch, ARefusedStateChangesNothing) {
  const CMatch match;
  const std::vector<char> saved =
      bytes_from(truearc_match_save, static_cast<truearc_match*>(match));
  const truearc_shot shot = shot_of("762");
  ok(truearc_match_fire(match, &shot));
  ok(truearc_match_step(match));
  EXPECT_EQ(truearc_match_restore(match, saved.data(), saved.size() - 1), TRUEARC_BAD_DATA);
  EXPECT_EQ(story_of(match.finish()), kThroughBothFences);
}

TEST(CMatch, ACallbackOverrulesAContact) {
  const CMatch match;
  std::uint32_t second_fence = id_of(TRUEARC_OBJECTS, "second fence");
  const auto stop_there = [](void* object, const truearc_contact* contact) -> std::int32_t {
    return contact->object == *static_cast<std::uint32_t*>(object) ? TRUEARC_STOP : contact->ruling;
  };
  ok(truearc_match_set_contact_callback(match, stop_there, &second_fence));
  EXPECT_EQ(story_of(match.play(shot_of("762"))), "launch enter exit stop ");
  ok(truearc_match_set_contact_callback(match, nullptr, nullptr));
  EXPECT_EQ(story_of(match.play(shot_of("762"))), kThroughBothFences);
}

TEST(CMatch, ABadRulingIsLoggedAndTheDatasStands) {
  std::string logged;
  truearc_match_options options = truearc_default_match_options();
  options.log = {[](void* text, std::int32_t /*level*/, const char* line) {
                   static_cast<std::string*>(text)->append(line);
                 },
                 &logged};
  const CMatch match(the_range(), &options);
  ok(truearc_match_set_contact_callback(
      match, [](void*, const truearc_contact*) { return 42; }, nullptr));
  EXPECT_EQ(story_of(match.play(shot_of("762"))), kThroughBothFences);
  EXPECT_TRUE(logged.starts_with("tick 2: the contact callback returned no ruling")) << logged;
}

TEST(CMatch, BadShotsAndPosesAreRefusedByName) {
  truearc_match_options options = truearc_default_match_options();
  options.max_projectiles = 1;
  const CMatch match(the_range(), &options);
  const auto fire = [&](auto change) {
    truearc_shot shot = shot_of("762");
    change(shot);
    return truearc_match_fire(match, &shot);
  };
  constexpr truearc_status kBad = TRUEARC_BAD_ARGUMENT;
  EXPECT_TRUE(refused(fire([](auto& s) { s.weapon = 65536; }), TRUEARC_NOT_FOUND, "weapon 65536"));
  EXPECT_TRUE(refused(fire([](auto& s) { s.direction = {}; }), kBad, "'direction'"));
  EXPECT_TRUE(refused(fire([](auto& s) { s.power = NAN; }), kBad, "power"));
  EXPECT_TRUE(refused(fire([](auto& s) { s.time = INT64_MAX; }), kBad, "'time'"));
  EXPECT_TRUE(refused(fire([](auto& s) { s.lag = -1; }), kBad, "'lag'"));
  ok(fire([](auto&) {}));
  EXPECT_TRUE(refused(fire([](auto&) {}), TRUEARC_FULL, "'max_projectiles'"));

  match.add_player(1, {5, 1.6, 0});
  truearc_pose pose = pose_at({INFINITY, 0, 0});
  EXPECT_TRUE(refused(truearc_match_move_target(match, 1, &pose), kBad, "'position'"));
  pose = pose_at(kEye);
  pose.rotation[3] = 0;
  EXPECT_TRUE(refused(truearc_match_move_target(match, 1, &pose), kBad, "'rotation'"));
  EXPECT_EQ(story_of(match.finish()), kThroughBothFences);
}

std::vector<truearc_shot> volley_of(std::uint32_t count) {
  const std::uint32_t weapons = truearc_game_count(the_range(), TRUEARC_WEAPONS);
  std::vector<truearc_shot> shots;
  for (std::uint32_t id = 0; id < count; ++id) {
    truearc_shot& shot =
        shots.emplace_back(shot_of("762", {1, -0.05 * (id % 7), 0.01 * (id % 13)}));
    shot.weapon = id % weapons;
    shot.id = id;
    shot.seed = id;
  }
  return shots;
}

CEvents by_projectile(CEvents events) {
  std::ranges::stable_sort(
      events, {}, [](const truearc_event& event) { return std::pair(event.shot, event.pellet); });
  return events;
}

// It is several times what a tick launches at once.
TEST(CMatch, EachShotOfALargeBatchFliesAsItWouldAlone) {
  const std::vector<truearc_shot> shots = volley_of(1500);
  const CMatch match;
  match.add_player(1, {20, 1.6, 3});
  std::size_t fired = 0;
  ok(truearc_match_fire_many(match, shots.data(), sizeof shots[0], shots.size(), &fired));
  EXPECT_EQ(fired, shots.size());
  const CEvents together = by_projectile(match.finish());
  EXPECT_GT(hits_in(together), 0);
  EXPECT_EQ(match.info().imbalances, 0);
  for (std::size_t id = 0; id < shots.size(); id += 41) {
    const CMatch lone;
    lone.add_player(1, {20, 1.6, 3});
    CEvents own = together;
    std::erase_if(own, [id](const truearc_event& event) { return event.shot != id; });
    EXPECT_EQ(own, by_projectile(lone.play(shots[id]))) << id;
  }
}

TEST(CMatch, ABatchStopsAtItsFirstBadShotAndKeepsThoseBefore) {
  std::vector shots(5, shot_of("762"));
  truearc_match_options options = truearc_default_match_options();
  options.max_projectiles = 6;
  const CMatch match(the_range(), &options);
  std::size_t fired = 9;
  const auto fire = [&] {
    return truearc_match_fire_many(match, shots.data(), sizeof shots[0], shots.size(), &fired);
  };
  shots[2].direction = {};
  EXPECT_TRUE(refused(fire(), TRUEARC_BAD_ARGUMENT, "'direction'"));
  EXPECT_EQ(fired, 2);
  shots[2] = shots[0];
  shots[1].size = 0;
  EXPECT_TRUE(refused(fire(), TRUEARC_BAD_ARGUMENT, "'size'"));
  EXPECT_EQ(fired, 1);
  shots[1] = shots[0];
  EXPECT_TRUE(refused(fire(), TRUEARC_FULL, "max_projectiles"));
  EXPECT_EQ(fired, 3);
  EXPECT_EQ(match.info().projectiles, 6);
  EXPECT_TRUE(refused(truearc_match_fire_many(match, nullptr, sizeof shots[0], 1, &fired),
                      TRUEARC_BAD_ARGUMENT, "'shots'"));
  EXPECT_TRUE(refused(truearc_match_fire_many(match, shots.data(), 4, 1, &fired),
                      TRUEARC_BAD_ARGUMENT, "size"));
  EXPECT_EQ(fired, 0);
  EXPECT_EQ(truearc_match_fire_many(match, nullptr, sizeof shots[0], 0, nullptr), TRUEARC_OK);
}

TEST(CMatch, MutingAKindOfEventLeavesOutOnlyThat) {
  const std::vector<truearc_shot> shots = volley_of(60);
  const auto play = [&](std::uint32_t muted) {
    truearc_match_options options = truearc_default_match_options();
    options.muted_events = muted;
    const CMatch match(the_range(), &options);
    match.add_player(1, {10, 1.6, 3});
    ok(truearc_match_fire_many(match, shots.data(), sizeof shots[0], shots.size(), nullptr));
    CEvents events = match.finish();
    EXPECT_EQ(match.info().imbalances, 0);
    return events;
  };
  const CEvents all = play(0);
  for (const std::int32_t kind : {TRUEARC_EVENT_LAUNCH, TRUEARC_EVENT_EXIT, TRUEARC_EVENT_STOP,
                                  TRUEARC_EVENT_HIT, TRUEARC_EVENT_DETONATE}) {
    CEvents others = all;
    ASSERT_GT(
        std::erase_if(others, [kind](const truearc_event& event) { return event.kind == kind; }),
        0);
    EXPECT_EQ(play(1U << kind), others) << truearc_event_name(kind);
  }
  EXPECT_TRUE(play(UINT32_MAX).empty());
}

}  // namespace
}  // namespace truearc::match_test
