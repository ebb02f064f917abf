// What the simulation does for whole rounds: friendly fire, a shot's own spread, and their end.
#include "sim/load/game_file.hpp"
#include "sim/match/baked_game.hpp"
#include "tests/support/bodies.hpp"
#include "tests/support/testing.hpp"

namespace truearc::round_test {
namespace {

constexpr Team kRed{1};
constexpr TargetId kSecond{2};

/// A teammate 10 m ahead, and an enemy 10 m behind that.
class Teammates : public Bodies {
 protected:
  Teammates() {
    add_target({ball({10, 0, 0}, 0.1, flesh)}).team = kRed;
    add_target({ball({20, 0, 0}, 0.1, flesh)}).team = Team{2};
  }

  [[nodiscard]] EventLog shoot_under(FriendlyFire rule) const {
    Game ruled = game();
    ruled.rules.friendly_fire = rule;
    return events_by_shot(ruled, {{{.launch = along_x(), .team = kRed}}, targets}, 60)[0];
  }

  static std::vector<TargetId> victims_in(const EventLog& events) {
    std::vector<TargetId> victims;
    for (const Event& hit : all_of(events, EventKind::kHit)) victims.push_back(hit.damage.target);
    std::ranges::sort(victims);
    return victims;
  }
};

TEST_F(Teammates, AreHitOnlyWithFriendlyFire) {
  EXPECT_EQ(victims_in(shoot_under(FriendlyFire::kPass)), std::vector{kSecond});
  EXPECT_EQ(victims_in(shoot_under(FriendlyFire::kHit)), (std::vector{kFirst, kSecond}));
}

TEST_F(Teammates, BlockARoundThatWouldGoThroughThem) {
  const EventLog events = shoot_under(FriendlyFire::kBlock);
  EXPECT_EQ(story_of(events), "launch stop:blocked");
  EXPECT_TRUE(is_near(events.back().motion.position, {9.9, 0, 0}, 1e-6));
}

TEST_F(Teammates, BlockARoundInABushToo) {
  add_slab(9, 11, add({.name = "bush", .density = 10, .strength = 1e3, .blocks = kBulletLayer}));
  EXPECT_EQ(story_of(shoot_under(FriendlyFire::kBlock)), "launch enter stop:blocked");
}

TEST_F(Teammates, TurnAGrenadeThatTheyBlock) {
  throw_grenade(20);
  EXPECT_EQ(story_of(shoot_under(FriendlyFire::kBlock)), "launch deflect expire");
}

TEST(RoundKeys, AreReadBakedAndHashedAsFarAsTheyChangeFlights) {
  const std::string weapons = R"(
    [weapon]
    rifle = { preset = "338", cooldown_group = "Primary" }
    carbine = { preset = "556", cooldown_group = "primary", draw_time = 0.4 }
    frag = { preset = "grenade", cooldown_group = "thrown" }
    pistol = { preset = "9mm" }
    [material]
    wall.preset = "concrete"
    pane.preset = "glass"
    frosted = { preset = "glass", opaque = true }
    own.density = 5
  )";
  const Game plain = parse_game(weapons, "game.toml").game;
  const Game game =
      unbake(bake(parse_game("[server]\nfriendly_fire = 'Block'\n" + weapons, "game.toml").game));
  EXPECT_EQ(game.rules.friendly_fire, FriendlyFire::kBlock);
  EXPECT_NE(fingerprint_of(game).rules, fingerprint_of(plain).rules);

  const auto weapon = [&](const char* name) {
    return game.rules.weapon(game.rules.find_weapon(name).value());
  };
  EXPECT_EQ(weapon("rifle").cooldown_group, weapon("carbine").cooldown_group);
  EXPECT_NE(weapon("rifle").cooldown_group, weapon("frag").cooldown_group);
  EXPECT_EQ(weapon("pistol").cooldown_group, 0);
  EXPECT_NE(weapon("rifle").cooldown_group, 0);
  EXPECT_EQ(weapon("carbine").draw_time, 0.4);

  std::vector<std::string> opaque;
  for (const Material& material : game.world.materials()) {
    if (material.is_opaque) opaque.push_back(material.name);
  }
  std::ranges::sort(opaque);
  EXPECT_EQ(opaque, (std::vector<std::string>{"flesh", "frosted", "wall"}));
  EXPECT_TRUE(mentions(error_of([] { parse_game("[server]\nfriendly_fire = 'on'", "game.toml"); }),
                       "friendly_fire"));
}

TEST_F(Bodies, AShotsOwnSpreadReplacesItsWeapons) {
  weapon.spread = 10;
  const Vec3 straight = shoot({.launch = along_x(), .seed = 5, .spread = 0})[0].motion.velocity;
  EXPECT_EQ(straight, (Vec3{800, 0, 0}));
  const Vec3 own = shoot({.launch = along_x(), .seed = 5, .spread = 2})[0].motion.velocity;
  weapon.spread = 2;
  EXPECT_EQ(own, shoot({.launch = along_x(), .seed = 5})[0].motion.velocity);
  EXPECT_NE(own, straight);

  const Game plain = game();
  EXPECT_EQ(Match(plain, {}).fire({.launch = along_x(), .spread = 181}), FireResult::kBadLaunch);
}

// One round is in the air, one in deep water, one waits for its time, and a grenade lies still.
TEST_F(Bodies, ExpiringEndsEveryEarlierShotOnceAndNoLaterOne) {
  air = {};
  add_floor(armour);
  add_slab(-40, -1, add({.name = "water", .density = 1, .strength = 1, .blocks = kBulletLayer}));
  weapon.impulse = 0.1;
  Game yard = game();
  yard.rules.weapons.push_back(
      {.mass = 0.4, .radius = 0.05, .on_hit = OnHit::kBounce, .fuse = 1.2, .blast_radius = 5});
  Match match(yard, {});
  const auto fire = [&](std::uint32_t id, const Launch& launch, Instant time = {}) {
    ASSERT_EQ(match.fire({.id = ShotId{id}, .launch = launch, .time = time, .spread = 1}),
              FireResult::kFired);
  };
  fire(0, {{}, {0, 30, 0}, {1, 0, 0}});
  fire(1, {{}, {0, 30, 0}, {-1, 0, 0}});
  fire(2, {WeaponId{1}, {0, 0.06, 0}, {1, 0, 0}});
  fire(3, {{}, {0, 30, 0}, {1, 0, 0}}, 5s);
  EventLog events;
  while (match.now() < 1s) match.step(events);
  ASSERT_EQ(match.projectiles(), 4);

  match.expire_shots();
  fire(4, {{}, {0, 30, 0}, {1, 0, 0}}, match.now());
  std::vector<std::byte> saved;
  match.save(saved);
  Match restored(yard, {});
  ASSERT_EQ(restored.restore(saved), std::nullopt);
  EventLog again = events;
  match.step(events);
  restored.step(again);

  std::array<EventLog, 5> by_shot;
  for (const Event& event : events) by_shot.at(raw(event.tag.shot)).push_back(event);
  EXPECT_EQ(story_of(by_shot[0]), "launch expire");
  EXPECT_EQ(by_shot[0].back().motion.age, 1);
  EXPECT_EQ(story_of(by_shot[1]), "launch enter expire");
  EXPECT_TRUE(story_of(by_shot[2]).ends_with("rest expire"));
  EXPECT_EQ(story_of(by_shot[3]), "launch expire");
  EXPECT_EQ(story_of(by_shot[4]), "launch");
  EXPECT_EQ(match.projectiles(), 1);
  EXPECT_EQ(match.imbalances(), 0);
  EXPECT_EQ(again, events);
}

}  // namespace
}  // namespace truearc::round_test
