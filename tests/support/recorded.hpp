#pragma once

#include "server/replay/recorder.hpp"
#include "server/replay/replayer.hpp"
#include "sim/load/game_file.hpp"
#include "tests/support/testing.hpp"
#include "tests/support/virtual_game.hpp"

namespace truearc {

/// A fixture that records matches.
class Recorded : public testing::Test {
 protected:
  /// Plays a match with a recorder on, and leaves its file in `path`.
  void record(Game rules, const LinkFaults& faults, const std::function<void(VirtualGame&)>& play) {
    VirtualGame game(std::move(rules), faults);
    Recorder recorder(folder.path_of("recordings"), [this](const auto& file, auto problem) {
      path = file;
      EXPECT_EQ(problem, "");
    });
    game.server().on_room_opened([&](const std::string& name, RoomRunner& runner) {
      runner.room().add_observer(recorder.record(game.shared_game(), name, 0));
    });
    play(game);
    shots = game.server().counters().shots_accepted;
    game.shut_down();
  }

  /// Bots in a huddle, behind a bad link, with a host that teleports them and switches the fence.
  void record_a_brawl(Duration time) {
    Game range = load_built_in_range().game;
    range.spawns = {{0, 1.65, 0}, {2, 1.65, 1}, {1, 1.65, 3}, {-2, 1.65, 2}};
    record(std::move(range), {.loss = 0.1, .latency = 60ms, .jitter = 20ms},
           [time](VirtualGame& game) {
             HostClient& host = game.join_as_host().client;
             game.add_bots(8);
             for (int round = 0; round * 500ms < time; ++round, game.run_for(500ms)) {
               host.command(SwitchObject{{}, ObjectId{9}, round % 2 == 1});
               host.command(PlaceTarget{{}, {id_at<TargetId>(2 + round % 8), {0, 1.65, 1}}});
               host.command(PlaceTarget{{}, {kFirstHostTarget, {3, 1.65, 0}}});
               if (round % 3 == 0) host.command(RemoveTarget{{}, kFirstHostTarget});
             }
             game.settle();
           });
  }

  static ReplayResult replay(const std::string& file, TickObserver* observer = nullptr) {
    Replayer replayer(file);
    while (replayer.step(observer)) {
    }
    return replayer.result();
  }

  ScratchFolder folder;
  std::string path;
  std::uint64_t shots = 0;
};

}  // namespace truearc
