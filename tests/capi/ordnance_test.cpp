// Bursts, orders and users' data, as a game in C builds and plays them.

#include "tests/capi/network.hpp"

namespace truearc::ordnance_test {
namespace {

/// A dart that bursts into three of the next, which are instant.
Owned<truearc_builder> darts() {
  auto builder = make<truearc_builder>(truearc_builder_create, nullptr);
  truearc_weapon weapon = truearc_default_weapon();
  weapon.mass = 1;
  weapon.impulse = 60;
  weapon.gravity_scale = 0;
  weapon.on_hit = TRUEARC_ON_HIT_STOP;
  for (const char* name : {"dart", "beam"})
    ok(truearc_builder_add_weapon(builder.get(), name, &weapon, nullptr));
  ok(truearc_builder_set_weapon_user(builder.get(), 0, R"({"damage":28})"));
  ok(truearc_builder_set_weapon_key(builder.get(), 0, "burst_weapon", 1));
  ok(truearc_builder_set_weapon_key(builder.get(), 0, "burst_count", 3));
  ok(truearc_builder_set_weapon_key(builder.get(), 0, "burst_spread", 0));
  ok(truearc_builder_set_weapon_key(builder.get(), 1, "range", 100));
  ok(truearc_builder_set_weapon_key(builder.get(), 1, "instant", 1));
  return builder;
}

TEST(COrdnance, ABuiltDartBurstsOnOrderAndItsChildrenHitWithTheirOwnPaths) {
  const auto game = make<truearc_game>(truearc_builder_build, darts().get());
  EXPECT_STREQ(truearc_game_weapon_user(game.get(), 0), R"({"damage":28})");
  EXPECT_STREQ(truearc_game_weapon_user(game.get(), 1), "");
  EXPECT_EQ(truearc_game_weapon_user(game.get(), 2), nullptr);

  const auto match = make<truearc_match>(truearc_match_create, game.get(), nullptr);
  const truearc_target target = truearc_default_target();
  truearc_pose pose = truearc_default_pose();
  pose.position = {50, 0, 0};
  ok(truearc_match_add_target(match.get(), &target, &pose));
  truearc_shot shot = truearc_default_shot();
  shot.direction = {1, 0, 0};
  ok(truearc_match_fire(match.get(), &shot));
  truearc_order order = truearc_default_order();
  order.time = 500 * kMillisecond;
  ok(truearc_match_order(match.get(), &order));
  order.kind = 3;
  EXPECT_TRUE(refused(truearc_match_order(match.get(), &order), TRUEARC_BAD_ARGUMENT, "'kind'"));
  for (int tick = 0; tick < 40; ++tick) ok(truearc_match_step(match.get()));
  CEvents events;
  read_into(events, truearc_match_read_events, match.get());
  std::erase_if(events, [](const truearc_event& event) { return event.kind != TRUEARC_EVENT_HIT; });
  ASSERT_EQ(events.size(), 3);
  EXPECT_EQ(events[0].weapon, 1);
  EXPECT_NEAR(events[0].path, 19.9, 0.1);
  EXPECT_EQ(events[0].distance, 0);
}

TEST(COrdnance, BurstsThatMakeACycleAreRefusedAtTheBuild) {
  const Owned<truearc_builder> builder = darts();
  ok(truearc_builder_set_weapon_key(builder.get(), 1, "burst_count", 1));
  truearc_game* game = nullptr;
  EXPECT_TRUE(refused(truearc_builder_build(builder.get(), &game), TRUEARC_BAD_ARGUMENT, "cycle"));
}

class COrdnanceRoom : public ScratchFolder, public CNetwork {
 protected:
  COrdnanceRoom()
      : CNetwork(write("game.toml", "[weapon.c4]\npreset = 'c4'\nuser = { damage = 90 }")) {}
};

TEST_F(COrdnanceRoom, APlayerAndAHostEachEndAShot) {
  const Member& host = join("game", TRUEARC_ROLE_HOST);
  const Member& player = join("ann", TRUEARC_ROLE_PLAYER);
  EXPECT_STREQ(truearc_client_weapon_user(host, 0), R"({"damage":90})");
  truearc_weapon_info info;
  ok(truearc_client_weapon(player, 0, &info, sizeof info));
  EXPECT_EQ(info.orders, 1U << TRUEARC_ORDER_DETONATE | 1U << TRUEARC_ORDER_CANCEL);

  truearc_shot shot = truearc_default_shot();
  shot.direction = {1, 1, 0};
  for (const Member* member : {&player, &host}) {
    run_until([&] { return member->info.can_fire != 0; });
    shot.from = player.info.eye;
    std::uint32_t request = 0;
    ok(truearc_client_fire(*member, &shot, &request));
    ASSERT_EQ(refusal_of(*member, request), 0);
    truearc_order order = truearc_default_order();
    order.kind = member == &host ? TRUEARC_ORDER_CANCEL : TRUEARC_ORDER_DETONATE;
    order.shot = member->notice(TRUEARC_NOTICE_VERDICT, request)->shot;
    ok(truearc_client_order(*member, &order, &request));
    EXPECT_EQ(refusal_of(*member, request), 0);
  }
  run_until([&] { return host.has_seen(TRUEARC_RULED, "expire"); });
  EXPECT_TRUE(host.has_seen(TRUEARC_RULED, "detonate"));
}

}  // namespace
}  // namespace truearc::ordnance_test
