// The calls by which a host runs a round, against the real server on loopback.
#include "tests/capi/network.hpp"

namespace truearc::rounds_test {
namespace {

constexpr std::int64_t kSecond = 1000 * kMillisecond;

class CRounds : public CNetwork {
 protected:
  /// Gives a command, and returns the verdict that accepts it.
  template <typename... Arguments>
  truearc_notice order(auto command, Arguments... arguments) {
    std::uint32_t request = 0;
    ok(command(host, arguments..., &request));
    EXPECT_EQ(refusal_of(host, request), 0);
    return *host.notice(TRUEARC_NOTICE_VERDICT, request);
  }

  truearc_notice awaited(std::int32_t kind) {
    run_until([&] { return ann.notice(kind); });
    return *ann.notice(kind);
  }

  [[nodiscard]] truearc_weapon_info rifle_of_ann() const {
    truearc_weapon_info info{};
    ok(truearc_client_weapon(ann, rifle.weapon, &info, sizeof info));
    return info;
  }

  std::string next_message(const Member& member, std::uint32_t sender) {
    std::string text(TRUEARC_MAX_MESSAGE_SIZE, 0);
    std::uint32_t from = 0;
    std::size_t size = 0;
    run_until([&] {
      return truearc_client_receive(member, &from, text.data(), text.size(), &size) == TRUEARC_OK;
    });
    EXPECT_EQ(from, sender);
    return text.substr(0, size);
  }

  Member& host = join("referee", TRUEARC_ROLE_HOST);
  Member& ann = join_at_the_fences(host, the_range());
  std::uint32_t id = ann.info.player;
  truearc_shot rifle = shot_of("762");
};

TEST_F(CRounds, APlayerIsToldOfAllThatItsHostSetsAndFiresNothingInVain) {
  order(truearc_host_set_spread, id, rifle.weapon, 0.5);
  order(truearc_host_set_ammo, id, rifle.weapon, 1U, std::int64_t{0});
  run_until([&] { return rifle_of_ann().rounds == 1; });
  EXPECT_EQ(awaited(TRUEARC_NOTICE_WEAPON).weapon, rifle.weapon);
  EXPECT_EQ(rifle_of_ann().spread, 0.5);
  std::uint32_t request = 0;
  ok(truearc_client_fire(ann, &rifle, &request));
  EXPECT_TRUE(refused(truearc_client_fire(ann, &rifle, nullptr), TRUEARC_BAD_STATE, "no_ammo"));
  EXPECT_STREQ(truearc_refusal_name(rifle_of_ann().refusal), "no_ammo");
  ASSERT_EQ(refusal_of(ann, request), 0);
  run_until([&] { return !host.events.empty(); });
  EXPECT_EQ(host.events[0].time, ann.notice(TRUEARC_NOTICE_VERDICT, request)->time);

  const truearc_vec3 pad{0, 20, 0};
  order(truearc_host_push, id, &pad, 2 * kSecond);
  order(truearc_host_set_max_speed, id, 5.0);
  order(truearc_host_reset);
  const std::int64_t died_at = order(truearc_host_set_state, id, TRUEARC_DEAD).time;
  EXPECT_EQ(awaited(TRUEARC_NOTICE_STATE).time, died_at);
  EXPECT_EQ(awaited(TRUEARC_NOTICE_STATE).player_state, TRUEARC_DEAD);
  EXPECT_EQ(awaited(TRUEARC_NOTICE_PUSH).velocity.y, 20);
  EXPECT_EQ(awaited(TRUEARC_NOTICE_PUSH).duration, 2 * kSecond);
  EXPECT_EQ(awaited(TRUEARC_NOTICE_ROUND).time, ann.info.round_began);
  EXPECT_EQ(
      std::tuple(ann.info.player_state, ann.info.round, ann.info.max_speed, ann.info.can_fire),
      std::tuple(TRUEARC_DEAD, 1, 5, 0));

  const Member& other = join("scorer", TRUEARC_ROLE_HOST);
  truearc_target_info target{};
  truearc_weapon_info weapon{};
  std::size_t count = 0;
  ok(truearc_host_targets(other, &target, sizeof target, 1, &count));
  ok(truearc_host_weapon(other, id, rifle.weapon, &weapon, sizeof weapon));
  EXPECT_EQ(std::tuple(count, target.target, target.state, target.max_speed),
            std::tuple(1, id, TRUEARC_DEAD, 5));
  EXPECT_STREQ(target.name, "ann");
  EXPECT_EQ(std::tuple(weapon.is_held, weapon.rounds, weapon.spread), std::tuple(1, 0, 0.5));
}

TEST_F(CRounds, MessagesRaysAndCheckpointsComeBack) {
  const Member& fan = join("fan", TRUEARC_ROLE_SPECTATOR);
  EXPECT_EQ(fan.info.player_state, TRUEARC_SPECTATING);
  ok(truearc_client_send(ann, TRUEARC_TO_HOSTS, TRUEARC_RELIABLE, "reload", 6));
  ok(truearc_client_send(host, TRUEARC_TO_ALL, TRUEARC_RELIABLE, "1:0", 3));
  ok(truearc_client_send(host, TRUEARC_TO_TEAM(0), TRUEARC_RELIABLE, nullptr, 0));
  std::size_t size = 0;
  run_until([&] {
    return truearc_client_receive(host, nullptr, nullptr, 0, &size) == TRUEARC_SHORT_BUFFER;
  });
  EXPECT_EQ(size, 6);
  EXPECT_EQ(next_message(host, id), "reload");
  EXPECT_EQ(next_message(fan, host.info.player), "1:0");
  EXPECT_EQ(next_message(fan, host.info.player), "");
  EXPECT_EQ(truearc_client_receive(fan, nullptr, nullptr, 0, &size), TRUEARC_NOT_FOUND);

  truearc_ray ray = truearc_default_ray();
  ray.from = {kEye.x - 2, kEye.y, kEye.z};
  ray.to = {kEye.x + 50, kEye.y, kEye.z};
  const truearc_notice head = order(truearc_host_cast_ray, &ray);
  EXPECT_EQ(std::tuple(head.is_set, head.target, head.object), std::tuple(1, id, TRUEARC_NONE));
  EXPECT_EQ(head.part, ann.id_of(TRUEARC_PARTS, "head"));
  const truearc_notice fence = order(truearc_host_test_sight, &ray);
  EXPECT_EQ(fence.target, TRUEARC_NONE);
  EXPECT_NE(fence.object, TRUEARC_NONE);
  EXPECT_EQ(fence.normal.x, -1);
  ray.target = id;
  EXPECT_EQ(order(truearc_host_test_sight, &ray).is_set, 0);

  std::string state(TRUEARC_MAX_CHECKPOINT_SIZE, 'x');
  EXPECT_EQ(truearc_host_get_checkpoint(host, nullptr, 0, &size), TRUEARC_NOT_FOUND);
  order(truearc_host_save_checkpoint, state.data(), state.size());
  host.client.reset();
  const std::vector<char> kept =
      bytes_from(truearc_host_get_checkpoint, join("referee", TRUEARC_ROLE_HOST).client.get());
  EXPECT_EQ(std::string(kept.begin(), kept.end()), state);
}

TEST_F(CRounds, EachMistakeIsNamed) {
  const auto is_bad = [](truearc_status status, std::string_view cause) {
    return refused(status, TRUEARC_BAD_ARGUMENT, cause);
  };
  const truearc_vec3 wild{0, 1e5, 0};
  const std::string large(TRUEARC_MAX_CHECKPOINT_SIZE + 1, 'x');
  truearc_ray ray = truearc_default_ray();
  ray.target = id;
  EXPECT_TRUE(is_bad(truearc_host_set_state(host, id, TRUEARC_SPECTATING, nullptr), "'state'"));
  EXPECT_TRUE(is_bad(truearc_host_set_join_state(host, -1, nullptr), "'state'"));
  EXPECT_TRUE(is_bad(truearc_host_set_ammo(host, id, 0, 1, -5, nullptr), "room's clock"));
  EXPECT_TRUE(is_bad(truearc_host_set_spread(host, id, 0, -2, nullptr), "'spread'"));
  EXPECT_TRUE(is_bad(truearc_host_set_max_speed(host, id, NAN, nullptr), "'max_speed'"));
  EXPECT_TRUE(is_bad(truearc_host_push(host, id, &wild, 1, nullptr), "'velocity'"));
  EXPECT_TRUE(is_bad(truearc_host_push(host, id, &kEye, 61 * kSecond, nullptr), "'duration'"));
  EXPECT_TRUE(is_bad(truearc_host_cast_ray(host, &ray, nullptr), "'target'"));
  EXPECT_TRUE(
      is_bad(truearc_host_save_checkpoint(host, large.data(), large.size(), nullptr), "'size'"));
  EXPECT_TRUE(is_bad(truearc_client_send(ann, id, 0, "x", 1), "TRUEARC_TO_HOSTS"));
  EXPECT_TRUE(is_bad(truearc_client_send(ann, TRUEARC_TO_HOSTS, 2, "x", 1), "'flags'"));
  EXPECT_TRUE(is_bad(truearc_client_send(ann, TRUEARC_TO_HOSTS, 0, large.data(), 1025), "'size'"));
  EXPECT_TRUE(
      refused(truearc_host_set_ammo(host, id, 999, 1, 0, nullptr), TRUEARC_NOT_FOUND, "weapon"));
  EXPECT_TRUE(refused(truearc_host_reset(ann, nullptr), TRUEARC_BAD_STATE, "only a host"));
}

TEST(CBuilder, SetsFriendlyFireAndAMaterialsKeys) {
  const auto builder = make<truearc_builder>(truearc_builder_create, the_range());
  ok(truearc_builder_set_friendly_fire(builder.get(), TRUEARC_FRIENDLY_FIRE_HIT));
  ok(truearc_builder_set_material_key(builder.get(), id_of(TRUEARC_MATERIALS, "flesh"), "strength",
                                      INFINITY));
  EXPECT_TRUE(refused(truearc_builder_set_material_key(builder.get(), 0, "opaque", 2),
                      TRUEARC_BAD_ARGUMENT, "'opaque'"));
  EXPECT_TRUE(
      refused(truearc_builder_set_friendly_fire(builder.get(), 3), TRUEARC_BAD_ARGUMENT, "'rule'"));
  const auto game = make<truearc_game>(truearc_builder_build, builder.get());

  const auto match = make<truearc_match>(truearc_match_create, game.get(), nullptr);
  truearc_target mate = truearc_default_target();
  truearc_shot shot = shot_of("762", {-1, 0, 0});
  mate.team = shot.team = 1;
  const truearc_pose pose = pose_at({kEye.x - 5, kEye.y, kEye.z});
  ok(truearc_match_add_target(match.get(), &mate, &pose));
  ok(truearc_match_fire(match.get(), &shot));
  for (int tick = 0; tick < 3; ++tick) ok(truearc_match_step(match.get()));
  CEvents events;
  read_into(events, truearc_match_read_events, match.get());
  EXPECT_EQ(story_of(events), "launch hit stop ");
}

}  // namespace
}  // namespace truearc::rounds_test
