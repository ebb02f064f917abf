// Players and hosts of the C API, with its own tokens, against the real server on loopback.

#include "tests/capi/network.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

namespace truearc::network_test {
namespace {

using namespace std::chrono_literals;

constexpr std::uint32_t kGuard = TRUEARC_FIRST_HOST_TARGET;

void expect_one_flight(const CEvents& shown, const CEvents& ruled) {
  ASSERT_EQ(story_of(shown), "launch enter exit enter exit enter stop ");
  ASSERT_EQ(story_of(ruled), story_of(shown));
  for (std::size_t i = 0; i < shown.size(); ++i) {
    EXPECT_EQ(shown[i].age, ruled[i].age);
    EXPECT_EQ(shown[i].position.y, ruled[i].position.y);
    EXPECT_EQ(shown[i].velocity.x, ruled[i].velocity.x);
  }
}

TEST_F(CNetwork, AThinPlayersArcIsTheFlightThatTheServerRules) {
  const Member& host = join("game", TRUEARC_ROLE_HOST);
  const Member& player = join_at_the_fences(host, nullptr);
  EXPECT_STREQ(host.notice(TRUEARC_NOTICE_PRESENCE)->name, "ann");

  truearc_shot shot = shot_of("762", {1, 0.001, 0});
  PreviewBuffers arc;
  EXPECT_TRUE(refused(truearc_player_preview(player, &shot, &arc.preview), TRUEARC_BAD_STATE,
                      "a thin player"));
  ok(truearc_player_aim(player, &shot));
  run_until([&] { return truearc_player_arc(player, &shot, &arc.preview) == TRUEARC_OK; });
  std::uint32_t request = 0;
  ok(truearc_client_fire(player, &shot, &request));
  ASSERT_EQ(refusal_of(player, request), 0);
  run_until([&] { return player.has_seen(TRUEARC_RULED, "stop"); });
  expect_one_flight(arc.written(), player.events_from(TRUEARC_RULED));
}

TEST_F(CNetwork, ASimulatingPlayerForeseesWhatTheHostIsTold) {
  const Member& host = join("game", TRUEARC_ROLE_HOST);
  const Member& player = join_at_the_fences(host, the_range());
  const truearc_shot shot = shot_of("762", {1, 0.001, 0});
  PreviewBuffers shown;
  ok(truearc_player_preview(player, &shot, &shown.preview));
  std::uint32_t request = 0;
  ok(truearc_client_fire(player, &shot, &request));
  run_until([&] {
    return player.notice(TRUEARC_NOTICE_SETTLED, request) && host.has_seen(TRUEARC_RULED, "stop");
  });
  expect_one_flight(shown.written(), host.events);
  expect_one_flight(player.events_from(TRUEARC_FORESEEN), host.events);
  EXPECT_EQ(player.info.shots_settled, 1);
  EXPECT_EQ(player.info.mispredictions + player.info.checksum_mismatches, 0);
}

TEST_F(CNetwork, ASimulatedLinkDelaysAndLosesDatagramsButNotTheGoodbye) {
  const Member& host = join("game", TRUEARC_ROLE_HOST);
  Member& player = join("ann", TRUEARC_ROLE_PLAYER);
  EXPECT_TRUE(
      refused(truearc_client_simulate_link(player, 0, 0, 5), TRUEARC_BAD_ARGUMENT, "'loss'"));
  ok(truearc_client_simulate_link(player, 0.1, 0, 0));
  std::uint32_t request = 0;
  truearc_shot shot = shot_of("762");
  shot.from = player.info.eye;
  const std::int64_t asked_at = host.info.room_time;
  ok(truearc_client_fire(player, &shot, &request));
  refusal_of(player, request);
  EXPECT_GT(host.info.room_time - asked_at, 190 * kMillisecond);

  ok(truearc_client_simulate_link(player, 0, 0, 1));
  const char lost = 1;
  ok(truearc_client_send(player, TRUEARC_TO_HOSTS, TRUEARC_RELIABLE, &lost, 1));
  run_until([&, until = host.info.room_time + 200 * kMillisecond] {
    return host.info.room_time > until;
  });
  std::size_t size = 0;
  EXPECT_EQ(truearc_client_receive(host, nullptr, nullptr, 0, &size), TRUEARC_NOT_FOUND);
  player.client.reset();
  server.await_log("'ann' in room 'default' left");
}

TEST_F(CNetwork, AClientIsNotGivenTheEventsThatItHasMuted) {
  const Member& host = join("host", TRUEARC_ROLE_HOST, nullptr,
                            1U << TRUEARC_EVENT_LAUNCH | 1U << TRUEARC_EVENT_EXIT);
  const truearc_shot shot = shot_of("762");
  ok(truearc_client_fire(host, &shot, nullptr));
  run_until([&] { return host.has_seen(TRUEARC_RULED, "stop"); });
  EXPECT_EQ(story_of(host.events), "enter enter enter stop ");
  EXPECT_EQ(host.events.back().serial, 6);
}

TEST_F(CNetwork, AHostArmsPlayersOpensDoorsAndFires) {
  const Member& host = join("game", TRUEARC_ROLE_HOST);
  const Member& player = join_at_the_fences(host, nullptr);
  const std::uint32_t bow = id_of(TRUEARC_WEAPONS, "bow");
  ok(truearc_host_equip(host, player.info.player, 3, &bow, 1, nullptr));
  ok(truearc_host_set_object(host, id_of(TRUEARC_OBJECTS, "fence"), 0, nullptr));
  run_until([&] { return player.info.team == 3 && player.notice(TRUEARC_NOTICE_OBJECT); });

  truearc_shot shot = shot_of("762", {-1, 0, 0});
  truearc_weapon_info rifle{};
  ok(truearc_client_weapon(player, shot.weapon, &rifle, sizeof rifle));
  EXPECT_FALSE(rifle.is_held);
  shot.from.x = 20;
  // A shot can be timed just before the player's teleport takes effect, so the host keeps firing.
  int frame = 0;
  run_until([&] {
    if (frame++ % 50 == 0) ok(truearc_client_fire(host, &shot, nullptr));
    return player.has_seen(TRUEARC_RULED, "hit");
  });
  EXPECT_EQ(player.events_from(TRUEARC_RULED).front().target, player.info.player);

  std::uint32_t request = 0;
  ok(truearc_host_remove(host, kGuard, &request));
  EXPECT_STREQ(truearc_refusal_name(refusal_of(host, request)), "bad_target");
  EXPECT_EQ(truearc_refusal_name(200), nullptr);
  EXPECT_TRUE(refused(truearc_host_remove(player, kGuard, nullptr), TRUEARC_BAD_STATE, "a host"));
}

TEST_F(CNetwork, AHostsNextClientGetsTheEventsAndVerdictsThatItsLastLeftUnread) {
  Member& first = join("game", TRUEARC_ROLE_HOST);
  const Member& player = join_at_the_fences(first, nullptr);
  const truearc_shot shot = shot_of("762", {1, 0.001, 0});
  std::uint32_t request = 0;
  ok(truearc_host_remove(first, kGuard, &request));
  first.is_reading = false;
  ok(truearc_client_fire(player, &shot, nullptr));
  run_until([&] { return player.has_seen(TRUEARC_RULED, "stop") && player.info.can_fire; });
  first.client.reset();
  ok(truearc_client_fire(player, &shot, nullptr));

  const Member& second = join("game", TRUEARC_ROLE_HOST);
  run_until([&] { return second.events.size() >= 14; });
  EXPECT_STREQ(truearc_refusal_name(refusal_of(second, request)), "bad_target");
  for (std::uint32_t i = 0; i < second.events.size(); ++i) {
    EXPECT_EQ(second.events[i].serial, i);
    EXPECT_EQ(second.events[i].shot, 1 + i / 7);
  }
}

TEST_F(CNetwork, APlayerCooksAGrenadeAndAHostPlacesItInATeam) {
  const Member& host = join("game", TRUEARC_ROLE_HOST);
  const Member& player = join("ann", TRUEARC_ROLE_PLAYER);
  const truearc_stance stance{.target = player.info.player, .team = 2, .eye = kEye};
  ok(truearc_host_place(host, &stance, nullptr));
  run_until([&] { return player.info.team == 2 && player.notice(TRUEARC_NOTICE_CORRECTION); });

  EXPECT_TRUE(refused(truearc_player_pull_pin(player, id_of(TRUEARC_WEAPONS, "762"), nullptr),
                      TRUEARC_BAD_ARGUMENT, "'cookable'"));
  truearc_shot shot = shot_of("grenade");
  ok(truearc_player_pull_pin(player, shot.weapon, nullptr));
  run_until([&] { return player.info.cook > 0.5; });
  shot.cook = player.info.cook;
  std::uint32_t request = 0;
  ok(truearc_client_fire(player, &shot, &request));
  EXPECT_EQ(refusal_of(player, request), 0);
}

TEST_F(CNetwork, AClientSaysWhyItEnded) {
  const auto other =
      make<truearc_game>(truearc_game_parse, "weapon.a.preset = '9mm'", "a", nullptr);
  const Member& stranger = join("bob", TRUEARC_ROLE_PLAYER, other.get());
  run_until([&] { return stranger.info.state == TRUEARC_ENDED; });
  const truearc_shot shot = shot_of("762");
  EXPECT_TRUE(refused(truearc_client_fire(stranger, &shot, nullptr), TRUEARC_BAD_STATE, "rules"));
}

class CYard : public CNetwork {
 protected:
  CYard() : CNetwork(yard_file()) {}

  const Member& host = join("game", TRUEARC_ROLE_HOST);
};

TEST_F(CYard, AClientWithNoGameIsToldTheBodies) {
  const std::uint32_t person = host.id_of(TRUEARC_BODIES, "person");
  EXPECT_EQ(person, id_of(TRUEARC_BODIES, "person", the_yard()));
  EXPECT_EQ(truearc_client_count_in(host, person, TRUEARC_BONES), 5);
  EXPECT_STREQ(truearc_client_name_in(host, person, TRUEARC_PARTS, 2), "pelvis");
  std::uint32_t id = 0;
  ok(truearc_client_find_in(host, person, TRUEARC_CLIPS, "prone", &id));
  EXPECT_EQ(id, 1);
  EXPECT_TRUE(refused(truearc_client_find_in(host, 3, TRUEARC_CLIPS, "prone", &id),
                      TRUEARC_NOT_FOUND, "no body 3"));
  double seconds = 0;
  ok(truearc_client_clip_length(host, 0, host.id_of(TRUEARC_CLIPS, "Stand"), &seconds));
  EXPECT_EQ(seconds, 2);
}

TEST_F(CYard, APlayersPostureIsSeenUntilAHostOverrulesIt) {
  const Member& ann = join("ann", TRUEARC_ROLE_PLAYER);
  const std::uint32_t id = ann.info.player;
  truearc_posture posture = truearc_default_posture();
  posture.animation.clip = 2;
  EXPECT_TRUE(refused(truearc_player_set_posture(ann, &posture), TRUEARC_NOT_FOUND, "no clip 2"));
  posture.animation.clip = ann.id_of(TRUEARC_CLIPS, "Stand");
  posture.animation.joints[ann.id_of(TRUEARC_JOINTS, "look")] = 45;
  posture.rotation[1] = posture.rotation[3] = 1;
  ok(truearc_player_set_posture(ann, &posture));
  ok(truearc_player_move(ann, &ann.info.eye, 0));
  run_until([&] {
    const truearc_animation seen = host.sees(id).animation;
    return seen.clip == posture.animation.clip && seen.joints[0] == 45;
  });
  EXPECT_NEAR(host.sees(id).rotation[1] * host.sees(id).rotation[3], 0.5, 1e-3);

  truearc_animation forced = truearc_default_animation();
  forced.clip = host.id_of(TRUEARC_CLIPS, "Crouch");
  ok(truearc_host_animate(host, id, &forced, nullptr));
  run_until([&] { return host.sees(id).animation.clip == forced.clip; });
  ok(truearc_host_animate(host, id, nullptr, nullptr));
  run_until([&] { return host.sees(id).animation.clip == posture.animation.clip; });

  const std::uint32_t person = host.id_of(TRUEARC_BODIES, "person");
  ok(truearc_host_set_body(host, id, person, nullptr));
  run_until([&] { return ann.info.body == person && host.sees(id).body == person; });
  std::size_t count = 0;
  EXPECT_TRUE(refused(truearc_player_parts(ann, id, nullptr, sizeof(truearc_part_pose), 0, &count),
                      TRUEARC_BAD_STATE, "a thin player"));
}

TEST_F(CYard, AHostSeatsAPlayerInAJeepAndDrivesIt) {
  const Member& ann = join("ann", TRUEARC_ROLE_PLAYER, the_yard());
  const std::uint32_t jeep = host.id_of(TRUEARC_BODIES, "jeep");
  std::array<truearc_stance, 2> jeeps{
      {{.target = kGuard + 1, .eye = {-30, 0, 0}}, {.target = kGuard, .eye = {-20, 0, 0}}}};
  for (const truearc_stance& stance : jeeps)
    ok(truearc_host_place_body(host, &stance, jeep, nullptr, nullptr, nullptr));
  const truearc_stance rider{.target = ann.info.player};
  const truearc_seat turret{kGuard, 0};
  ok(truearc_host_place_body(host, &rider, TRUEARC_NONE, nullptr, &turret, nullptr));
  run_until([&] { return ann.info.vehicle == kGuard && ann.sees(rider.target).vehicle == kGuard; });

  std::array postures{truearc_default_posture(), truearc_default_posture()};
  postures[0].pitch = 90;
  postures[1].animation.joints[0] = 90;
  jeeps[1].eye.z = -3;
  run_until([&] {
    ok(truearc_host_move_bodies(host, host.info.room_time + 100 * kMillisecond, jeeps.data(),
                                postures.data(), jeeps.size()));
    return ann.sees(kGuard).position.z == -3 && ann.sees(kGuard).animation.joints[0] == 90;
  });
  EXPECT_NEAR(ann.sees(kGuard + 1).rotation[0] * ann.sees(kGuard + 1).rotation[3], 0.5, 1e-3);
  expect_near(ann.info.eye, {-20.08, 2.84, -2});
  std::array<truearc_part_pose, 2> parts{};
  std::size_t count = 0;
  ok(truearc_player_parts(ann, kGuard, parts.data(), sizeof parts[0], parts.size(), &count));
  EXPECT_EQ(count, 2);
  expect_near(parts[1].to, {-21.5, 2.3, -2});
  EXPECT_TRUE(refused(truearc_player_parts(ann, 99, nullptr, sizeof parts[0], 0, &count),
                      TRUEARC_NOT_FOUND, "not on show"));

  truearc_shot shot = truearc_default_shot();
  shot.from = ann.info.eye;
  shot.direction = {0, 1, 0};
  std::uint32_t request = 0;
  ok(truearc_client_fire(ann, &shot, &request));
  EXPECT_EQ(refusal_of(ann, request), 0);

  ok(truearc_host_place_body(host, &jeeps[1], TRUEARC_NONE, nullptr, &turret, &request));
  EXPECT_STREQ(truearc_refusal_name(refusal_of(host, request)), "bad_seat");
  ok(truearc_host_set_body(host, kGuard, 3, &request));
  EXPECT_STREQ(truearc_refusal_name(refusal_of(host, request)), "bad_body");
  postures[1].size += 8;
  EXPECT_TRUE(refused(truearc_host_move_bodies(host, 0, jeeps.data(), postures.data(), 2),
                      TRUEARC_BAD_ARGUMENT, "the same 'size'"));
}

TEST_F(CYard, APlayerSeesTheGateThatAHostMoves) {
  const Member& ann = join("ann", TRUEARC_ROLE_PLAYER);
  truearc_object_pose pose = truearc_default_object_pose();
  pose.object = id_of(TRUEARC_OBJECTS, "gate", the_yard());
  pose.offset = {0, 2, 0};
  pose.pivot = {10, 0, -10};
  pose.rotation[1] = 1;
  std::uint32_t request = 0;
  ok(truearc_host_move_objects(host, host.info.room_time + 300 * kMillisecond, &pose, 1, &request));
  EXPECT_EQ(refusal_of(host, request), 0);
  truearc_object_pose seen{};
  std::size_t count = 0;
  run_until([&] {
    ok(truearc_client_movers(ann, &seen, sizeof seen, 1, &count));
    return seen.offset.y == 2;
  });
  EXPECT_EQ(count, 1);
  EXPECT_EQ(seen.object, pose.object);
  expect_near(seen.pivot, pose.pivot);
  EXPECT_NEAR(seen.rotation[1] * seen.rotation[3], 0.5, 1e-3);

  pose.object = id_of(TRUEARC_OBJECTS, "ground", the_yard());
  ok(truearc_host_move_objects(host, host.info.room_time, &pose, 1, &request));
  EXPECT_STREQ(truearc_refusal_name(refusal_of(host, request)), "unknown_object");
  EXPECT_TRUE(
      refused(truearc_host_move_objects(host, 0, &pose, TRUEARC_MAX_OBJECT_MOVES + 1, nullptr),
              TRUEARC_BAD_ARGUMENT, "'count'"));
}

TEST(CTokens, BadKeysTicketsAndTokensAreRefused) {
  const std::string key = new_key();
  EXPECT_NE(key, new_key());
  truearc_ticket ticket = truearc_default_ticket();
  ticket.server = "127.0.0.1:7777";
  ticket.player = "ann";
  std::array<char, TRUEARC_TOKEN_SIZE> token{};
  const auto issue = [&](const char* with, std::size_t capacity = TRUEARC_TOKEN_SIZE) {
    return truearc_token_make(with, &ticket, token.data(), capacity);
  };
  EXPECT_TRUE(refused(issue("secret"), TRUEARC_BAD_DATA, "32 bytes"));
  EXPECT_TRUE(refused(issue(key.c_str(), 100), TRUEARC_SHORT_BUFFER, "2733"));
  ticket.server = "0.0.0.0:7777";
  EXPECT_TRUE(refused(issue(key.c_str()), TRUEARC_BAD_ARGUMENT, "'server'"));

  truearc_client_options options = truearc_default_client_options();
  options.token = key.c_str();
  truearc_client* client = nullptr;
  EXPECT_TRUE(refused(truearc_client_connect(&options, &client), TRUEARC_BAD_DATA, "token"));
}

}  // namespace
}  // namespace truearc::network_test
