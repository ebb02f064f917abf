// Many rooms in one server, on a virtual clock.

#include <map>

#include "server/hosting/room_scheduler.hpp"
#include "server/runtime/keyring.hpp"
#include "tests/support/testing.hpp"
#include "tests/support/virtual_game.hpp"
#include "tests/support/wall_game.hpp"

namespace truearc::hosting_test {
namespace {

constexpr Launch kSkyward{{}, kSpawn, {0, 1, 0}};

std::optional<Refusal> verdict_on_a_shot(VirtualGame& game, Puppet& shooter) {
  const std::size_t verdicts = shooter.all<Verdict>().size();
  EXPECT_TRUE(shooter.client.fire(kSkyward, game.now()));
  game.run_for(200ms);
  return shooter.all<Verdict>().at(verdicts).refusal;
}

TEST(Hosting, EachLimitGivesItsReason) {
  VirtualGame game(wall_game(), {}, 1,
                   {.max_rooms = 2, .room = {.max_players = 1, .max_projectiles = 1}});
  Puppet& ann = game.join({"ann", "a"});
  EXPECT_EQ(game.join({"bo", "a"}).client.dismissal(), Dismissal::kNoRoom);
  EXPECT_TRUE(game.join({"bo", "b"}).client.is_playing());
  EXPECT_EQ(game.join({"cy", "c"}).client.dismissal(), Dismissal::kNoRoom);
  EXPECT_EQ(game.server().open_room("c", {}, game.now()), OpenFailure::kTooManyRooms);
  EXPECT_EQ(verdict_on_a_shot(game, ann), std::nullopt);
  EXPECT_EQ(verdict_on_a_shot(game, ann), Refusal::kRoomFull);
}

TEST(Hosting, AReplacedGameServesItsRoomsAndIsFreedAfterTheLast) {
  using Names = std::vector<std::string>;
  VirtualGame game(wall_game());
  const auto edit = [&](const char* weapon) {
    ServerGame edited = wall_game();
    edited.rules.weapons[0].name = weapon;
    game.games().replace(std::make_shared<GameVersion>("game", std::move(edited)));
    game.games().free_unused();
  };
  edit("old");
  const std::weak_ptr<const GameVersion> old = game.games().default_game();
  Puppet& ann = game.join({"ann", "a"});
  edit("new");
  EXPECT_TRUE(
      game.join({.player = "bo", .room = "a", .weapons = Names{"old"}}).client.is_playing());
  EXPECT_TRUE(
      game.join({.player = "cy", .room = "b", .weapons = Names{"new"}}).client.is_playing());
  EXPECT_EQ(verdict_on_a_shot(game, ann), std::nullopt);
  game.server().close_room("a");
  game.run_for(1s);
  EXPECT_FALSE(old.expired());
  game.games().free_unused();
  EXPECT_TRUE(old.expired());
}

TEST(Hosting, AnEmptyRoomIsReapedAfterItsIdleTime) {
  VirtualGame game(wall_game());
  game.server().open_room("a", {.max_idle = 2s}, game.now());
  game.server().open_room("never joined", {.max_idle = 2s}, game.now());
  Puppet& ann = game.join({"ann", "a"});
  game.run_for(3s);
  EXPECT_EQ(game.server().population().rooms, 1);
  ann.client.disconnect(game.now());
  game.run_for(1900ms);
  EXPECT_EQ(game.server().population().rooms, 1);
  game.run_for(200ms);
  EXPECT_EQ(game.server().population().rooms, 0);
}

TEST(Hosting, AClosedRoomSaysSoAndATokenNeedNotOpenOne) {
  VirtualGame game(wall_game(), {}, 1, {.opens_by_token = false});
  EXPECT_EQ(game.join({"ann", "a"}).client.dismissal(), Dismissal::kRoomClosed);
  game.server().open_room("a", {.max_idle = 10s}, game.now());
  const Puppet& ann = game.join({"ann", "a"});
  ASSERT_TRUE(ann.client.is_playing());
  EXPECT_TRUE(game.server().close_room("a"));
  game.run_for(100ms);
  EXPECT_EQ(ann.client.dismissal(), Dismissal::kRoomClosed);
  EXPECT_TRUE(ann.client.has_ended());
}

TEST(Hosting, ADrainingServerOpensNoRoomButSeatsPlayersInThoseThatAreOpen) {
  VirtualGame game(wall_game());
  game.join({"ann", "a"});
  game.server().drain();
  EXPECT_TRUE(game.join({"bo", "a"}).client.is_playing());
  EXPECT_EQ(game.join({"cy", "b"}).client.dismissal(), Dismissal::kShuttingDown);
}

TEST(Hosting, PlayersOutlastTheKeyThatLetThemIn) {
  VirtualGame game(wall_game());
  Puppet& ann = game.join({"ann"});
  Keyring keyring(game.key(), 10s);
  keyring.rotate(random_key(), game.now());
  game.server().set_keys(keyring.keys());
  EXPECT_TRUE(game.join({"bo"}).client.is_playing());

  EXPECT_FALSE(keyring.expire(game.now()));
  game.run_for(10s);
  ASSERT_TRUE(keyring.expire(game.now()));
  game.server().set_keys(keyring.keys());
  EXPECT_FALSE(game.join({"cy"}).client.is_playing());
  EXPECT_GT(game.server().counters().drops[raw(Drop::kTokenForged)], 0);
  EXPECT_EQ(verdict_on_a_shot(game, ann), std::nullopt);
}

TEST(Hosting, TheLightestRoomsKeepTheirLoadsAndTheRestSplitWhatIsLeft) {
  std::vector loads{0.2, 0.1, 0.3};
  EXPECT_EQ(fair_load(loads, 1), kUsableShare);
  loads = {2, 0.1, 0.5};
  EXPECT_DOUBLE_EQ(fair_load(loads, 1), (kUsableShare - 0.1) / 2);
  EXPECT_EQ(fair_load(loads, 8), kUsableShare);
}

/// One thread, on which each room's ticks take as long as the test says.
class VirtualWorker {
 public:
  [[nodiscard]] Hosting hosting() {
    return {.schedule = [this](const std::shared_ptr<RoomRunner>& runner) { take(runner); }};
  }

  /// Always to the room that has been due the longest.
  void work_until(Instant time) {
    while (!schedulers_.empty() && now_ < time) {
      RoomScheduler& next = *std::ranges::min_element(schedulers_, {}, &RoomScheduler::next_run);
      if (next.next_run() > time) break;
      now_ = std::max(now_, next.next_run());
      next.run_due_ticks();
    }
    now_ = std::max(now_, time);
  }

  // By the order in which rooms opened.
  std::map<std::size_t, Duration> costs;
  std::map<std::size_t, int> ticks;

 private:
  struct Expense final : TickObserver {
    Expense(VirtualWorker& of, std::size_t number) : worker(of), room(number) {}
    void observe(const TickRecord&, const Match&, std::span<const Event>) override {
      worker.now_ += worker.costs[room];
      ++worker.ticks[room];
    }
    VirtualWorker& worker;
    std::size_t room;
  };

  void take(const std::shared_ptr<RoomRunner>& runner) {
    runner->room().add_observer(std::make_unique<Expense>(*this, schedulers_.size()));
    const auto clock = [this] { return now_; };
    schedulers_.emplace_back(runner, Clocks{clock, clock}, schedulers_.size());
  }

  Instant now_{};
  std::vector<RoomScheduler> schedulers_;
};

TEST(Hosting, AnOverloadedRoomShedsItsShotsAndTheOtherKeepsEveryTick) {
  VirtualWorker worker;
  VirtualGame game(wall_game(), {}, 1, worker.hosting());
  game.each_frame([&] { worker.work_until(game.now()); });
  Puppet& heavy = game.join({"ann", "heavy"});
  Puppet& light = game.join({"bo", "light"});

  worker.costs = {{0, 40ms}, {1, 1ms}};
  worker.ticks.clear();
  game.run_for(3s);
  EXPECT_NEAR(worker.ticks[1], 180, 3);
  EXPECT_LT(worker.ticks[0], 80);
  EXPECT_EQ(verdict_on_a_shot(game, heavy), Refusal::kOverloaded);
  EXPECT_EQ(verdict_on_a_shot(game, light), std::nullopt);
  EXPECT_EQ(game.server().population().rooms_shedding, 1);
  EXPECT_GT(game.server().counters().tick_overruns, 50);
  EXPECT_GT(game.server().counters().ticks_skipped, 50);

  worker.costs[0] = 1ms;
  game.run_for(2s);
  EXPECT_EQ(verdict_on_a_shot(game, heavy), std::nullopt);
}

TEST(TimeHistogram, APercentileIsRoundedUpByASixteenthAtMost) {
  TimeHistogram times;
  times.add(1h);
  const TimeHistogram earlier = times;
  for (int i = 1; i <= 1000; ++i) times.add(i * 100us);
  times -= earlier;
  EXPECT_EQ(times.count(), 1000);
  for (const double share : {0.01, 0.5, 0.99, 1.0}) {
    EXPECT_GE(times.percentile(share), 100ms * share);
    EXPECT_LE(times.percentile(share), 100ms * share * 17 / 16);
  }
}

}  // namespace
}  // namespace truearc::hosting_test
