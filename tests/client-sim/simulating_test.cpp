#include <deque>
#include <map>

#include "sim/load/game_file.hpp"
#include "tests/support/testing.hpp"
#include "tests/support/virtual_game.hpp"
#include "tests/support/wall_game.hpp"

namespace truearc::simulating_test {
namespace {

constexpr LinkFaults kFar{.latency = 100ms};

/// Events by name, and the rest of the news in capitals.
std::string story_in(std::span<const ShotNews> news) {
  std::string story;
  for (const ShotNews& item : news) {
    constexpr std::array kNames{"", "CORRECTED", "SETTLED", "WITHDRAWN"};
    if (!story.empty()) story += ' ';
    story +=
        item.kind == ShotNews::Kind::kEvent ? name_of(item.event.kind) : kNames.at(raw(item.kind));
  }
  return story;
}

class Simulating : public testing::Test {
 protected:
  /// Ann shoots, and Bo watches from the side.
  void start(Game rules, const LinkFaults& faults = kFar) {
    game.emplace(std::move(rules), faults);
    ann = &game->join({"ann"}, &game->game());
    bo = &game->join({"bo"}, &game->game());
    bo->client.move_to(kSpawn + Vec3{0, 0, 3});
    game->run_for(1s);
  }

  void fire_and_wait(const Launch& launch, Duration wait = 3s) {
    ASSERT_TRUE(ann->client.fire(launch, game->now()));
    game->run_for(wait);
  }

  std::optional<VirtualGame> game;
  Puppet* ann = nullptr;
  Puppet* bo = nullptr;
};

TEST_F(Simulating, AShotAppearsAtOnceAndIsItsPreviewAndTheServersFlight) {
  start(wall_game());
  PuppetHost& host = game->join_as_host();
  const Launch launch{{}, kSpawn, {1, 0.01, 0.02}};
  const std::uint64_t previewed = digest_of(ann->client.preview(launch)->events);
  ASSERT_TRUE(ann->client.fire(launch, game->now()));
  EXPECT_EQ(ann->client.projectiles().size(), 1);
  game->run_for(2ms);
  EXPECT_EQ(story_in(ann->news), "launch");
  game->run_for(1s);

  for (const Puppet* player : {ann, bo}) {
    EXPECT_EQ(story_in(player->news), "launch enter exit stop SETTLED");
    EXPECT_TRUE(player->news.back().is_foreseen);
    EXPECT_EQ(player->news.back().shot, ann->all<Verdict>().at(0).shot);
    EventLog shown;
    for (const ShotNews& news : std::span(player->news).first(4)) shown.push_back(news.event);
    EXPECT_EQ(digest_of(shown), previewed);
    EXPECT_TRUE(player->all<Events>().empty());
  }
  EXPECT_EQ(digest_of(host.events()), previewed);
  EXPECT_EQ(ann->client.preview({}), nullptr);
}

TEST_F(Simulating, AShotThatLivesUnderATickIsShownOnce) {
  ServerGame rules = wall_game();
  rules.rules.weapons[0].on_hit = OnHit::kStop;
  start(std::move(rules), {.loss = 0.3, .duplication = 0.3, .latency = 100ms, .jitter = 50ms});
  fire_and_wait(kDownrange);
  EXPECT_EQ(story_in(ann->news), "launch stop SETTLED");
  EXPECT_EQ(story_in(bo->news), "launch stop SETTLED");
}

// Its estimate of the room's clock is then behind by half the round trip.
TEST_F(Simulating, AWatcherWhoseDelayIsAllOnTheWayDownSeesAShotToItsEnd) {
  ServerGame rules = wall_game();
  rules.rules.weapons[0].lifetime = 1;
  start(std::move(rules), {});
  std::deque<std::pair<Instant, std::vector<std::byte>>> downlink;
  const Address address = game->add_peer([&](Bytes bytes) {
    downlink.emplace_back(game->now() + 500ms, std::vector(bytes.begin(), bytes.end()));
  });
  Client watcher(game->token_for(write_identity({"cy"})), game->uplink_of(address), game->now(),
                 &game->game());
  game->each_frame([&] {
    for (; !downlink.empty() && downlink.front().first <= game->now(); downlink.pop_front())
      watcher.handle_datagram(VirtualGame::kServer, downlink.front().second, game->now());
    watcher.update(game->now());
  });
  game->run_for(4s);
  fire_and_wait({{}, kSpawn, {0, 1, 0}});
  EXPECT_EQ(watcher.prediction_counts().shots_settled, 1);
  EXPECT_EQ(watcher.prediction_counts().checksum_mismatches, 0);
}

TEST_F(Simulating, ARefusedShotIsWithdrawn) {
  start(wall_game());
  fire_and_wait({{}, {-30, 1.5, 0}, {-1, 0, 0}}, 150ms);
  EXPECT_EQ(ann->client.projectiles().size(), 1);
  game->run_for(700ms);
  EXPECT_EQ(ann->all<Verdict>().at(0).refusal, Refusal::kBadEye);
  EXPECT_EQ(story_in(ann->news), "launch WITHDRAWN");
  EXPECT_TRUE(ann->client.projectiles().empty());
  EXPECT_TRUE(bo->news.empty());
}

TEST_F(Simulating, AHitEndsTheShotInTheBodyForEveryone) {
  start(wall_game(), {});
  fire_and_wait({{}, kSpawn, {0, 0, 1}});
  EXPECT_EQ(story_in(ann->news), "launch hit stop SETTLED");
  EXPECT_EQ(story_in(bo->news), "launch stop SETTLED");
  EXPECT_EQ(bo->news.at(1).event.contact.value().collider.target, bo->client.welcome()->player);
  EXPECT_EQ(bo->news.at(1).event.motion.position,
            only(bo->events(), EventKind::kHit).motion.position);
  EXPECT_EQ(ann->events(), bo->events());
  EXPECT_EQ(game->server().counters().repairs_sent, 0);
}

TEST_F(Simulating, AGrenadeThatBouncesOffAPlayerIsRedirected) {
  ServerGame rules = wall_game();
  rules.rules.weapons[0] = {
      .mass = 1, .impulse = 10, .radius = 0.05, .on_hit = OnHit::kBounce, .fuse = 0.6};
  start(std::move(rules));
  fire_and_wait({{}, kSpawn, {0, 0, 1}});
  EXPECT_EQ(story_in(ann->news), "launch deflect hit detonate SETTLED");
  EXPECT_EQ(story_in(bo->news), "launch deflect detonate SETTLED");
  EXPECT_LT(bo->news.at(2).event.motion.position.z, 2);
}

TEST_F(Simulating, PelletsAreFlownAgainWithTheServersSeed) {
  ServerGame rules = wall_game();
  Weapon& weapon = rules.rules.weapons[0];
  weapon.pellets = 2;
  weapon.spread = 20;
  weapon.on_hit = OnHit::kStop;
  start(std::move(rules));
  fire_and_wait(kDownrange);
  EXPECT_EQ(story_in(ann->news), "launch launch stop stop CORRECTED CORRECTED SETTLED");
  EXPECT_EQ(story_in(bo->news), "launch launch stop stop SETTLED");
  EXPECT_EQ(ann->news.at(4).event.motion,
            bo->news.at(bo->news.at(2).event.tag.pellet == 0 ? 2 : 3).event.motion);
  EXPECT_EQ(game->server().counters().repairs_sent, 0);
}

TEST_F(Simulating, AHomingShotIsSteeredByTheServersStates) {
  ServerGame rules = wall_game();
  rules.rules.weapons[0] = {
      .mass = 1, .impulse = 4, .on_hit = OnHit::kStop, .lifetime = 2, .homing = 20};
  start(std::move(rules));
  fire_and_wait({.from = kSpawn, .direction = {-1, 0, 0}, .lock = bo->client.welcome()->player},
                550ms);
  EXPECT_GT(bo->client.projectiles()[0].motion.position.z, 0.1);
  game->run_for(3s);
  EXPECT_EQ(bo->news.back().kind, ShotNews::Kind::kSettled);
  EXPECT_EQ(bo->client.prediction_counts().checksum_mismatches, 0);
}

TEST_F(Simulating, AChecksumMismatchIsCountedAndRepaired) {
  start(wall_game());
  ServerGame drifting = wall_game();
  Puppet& cy = game->join({"cy"}, &drifting);
  cy.client.move_to(kSpawn - Vec3{0, 0, 3});
  game->run_for(1s);
  // As a fault in its arithmetic would, after the fingerprints have been compared.
  double& impulse = drifting.rules.weapons[0].impulse;
  impulse = std::nextafter(impulse, 0);
  fire_and_wait(kDownrange);
  EXPECT_EQ(story_in(cy.news), "launch enter exit stop SETTLED");
  EXPECT_FALSE(cy.news.back().is_foreseen);

  impulse /= 100;
  cy.news.clear();
  fire_and_wait({{}, kSpawn, {-1, 0, 0}});
  EXPECT_EQ(story_in(cy.news), "launch expire CORRECTED SETTLED");
  EXPECT_EQ(cy.news.at(2).event.motion, ann->news.at(6).event.motion);
  EXPECT_EQ(cy.client.prediction_counts().checksum_mismatches, 2);
  EXPECT_EQ(game->server().counters().repairs_sent, 2);
  EXPECT_EQ(bo->client.prediction_counts().checksum_mismatches, 0);
}

TEST_F(Simulating, WhatAShotBreaksIsSeenToBreakAndIsGoneFromPreviews) {
  FiringRange range;
  range.add_slab(50, 51, range.add({.breaks_at = 100}));
  Game fragile = range.game();
  fragile.spawns = {kSpawn};
  start(std::move(fragile));
  fire_and_wait(kDownrange);
  EXPECT_EQ(story_in(ann->news), "launch break expire SETTLED");
  EXPECT_EQ(story_in(bo->news), "launch break expire SETTLED");
  EXPECT_EQ(game->server().counters().repairs_sent, 0);
  EXPECT_EQ(story_of(bo->client.preview(kDownrange)->events), "launch expire");
}

TEST_F(Simulating, AClientWithAnotherGameIsToldWhatDiffers) {
  start(wall_game(), {.loss = 0.3});
  ServerGame other_level = wall_game();
  Mesh mesh = other_level.world.mesh();
  mesh.vertices[0].y += 0.001;
  other_level.world = World(mesh, other_level.world.materials());
  ServerGame other_rules = wall_game();
  other_rules.rules.air.wind.x = 1;

  const Puppet& cy = game->join({"cy"}, &other_level);
  const Puppet& di = game->join({"di"}, &other_rules);
  EXPECT_EQ(cy.client.dismissal(), Dismissal::kLevelDiffers);
  EXPECT_TRUE(mentions(cy.client.status(), "level"));
  EXPECT_EQ(di.client.dismissal(), Dismissal::kRulesDiffer);
  EXPECT_TRUE(cy.client.has_ended() && di.client.has_ended());
  EXPECT_EQ(game->server().counters().dismissals[raw(Dismissal::kRulesDiffer)], 1);
  EXPECT_EQ(difference_between({1, 2, 3}, {2, 3, 4}), Dismissal::kVersionDiffers);
}

/// Datagram bytes less netcode's own, over 100 s, for the shooter and for a bystander.
std::array<double, 2> payload_bytes(const char* weapon_name, int shots) {
  constexpr double kLeastNetcodeBytes = 18;
  Game range = load_built_in_range().game;
  range.player.parts = {{"out of the way", {{0, 99, 0}, {0, 99, 0}, 0.01}}};
  VirtualGame game(std::move(range), kFar);
  game.set_frame(10ms);
  const std::array players{&game.join({"ann"}, &game.game()), &game.join({"bo"}, &game.game())};
  game.run_for(3s);
  for (Puppet* player : players) player->bytes_received = player->datagrams_received = 0;
  Random random(1);
  for (int shot = 0; shot < 40; ++shot, game.run_for(2s)) {
    const WeaponId weapon = game.game().rules.find_weapon(weapon_name).value();
    if (shot < shots)
      players[0]->client.fire({weapon, players[0]->client.eye(), random.heading(-20, 30)},
                              game.now());
  }
  game.run_for(20s);
  std::array<double, 2> bytes{};
  for (std::size_t i = 0; i < 2; ++i) {
    EXPECT_EQ(players[i]->client.prediction_counts().shots_settled, shots);
    bytes[i] = static_cast<double>(players[i]->bytes_received) -
               kLeastNetcodeBytes * static_cast<double>(players[i]->datagrams_received);
  }
  return bytes;
}

// One shot at a time, so that none shares a message with another.
TEST(SimulatingTraffic, AShotThatHitsOnlyTheWorldCostsAtMost96BytesHoweverLongItFlies) {
  const auto idle = payload_bytes("762", 0);
  for (const char* weapon : {"762", "shotgun", "grenade"}) {
    const auto busy = payload_bytes(weapon, 40);
    fmt::print("{}: {} bytes for the shooter, {} for a bystander\n", weapon,
               (busy[0] - idle[0]) / 40, (busy[1] - idle[1]) / 40);
    EXPECT_LE((busy[0] - idle[0]) / 40, 96);
    EXPECT_LE((busy[1] - idle[1]) / 40, 96);
    EXPECT_GT(busy[1], idle[1]);
  }
}

}  // namespace
}  // namespace truearc::simulating_test
