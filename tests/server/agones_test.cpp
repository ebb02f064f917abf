#include "protocol/udp/address_text.hpp"
#include "server/agones/agent.hpp"
#include "server/service/console_log.hpp"
#include "tests/support/stand_in_sidecar.hpp"
#include "tests/support/testing.hpp"

namespace truearc::agones_test {
namespace {

/// The agent on a virtual clock, and a sidecar over real HTTP.
class Agones : public testing::Test {
 protected:
  ~Agones() override { EXPECT_EQ(sidecar.record().bad_requests, 0); }

  void run_for(Duration time) {
    for (const Instant end = now + time; now < end; now += kAgonesInterval) {
      agent.run_round(condition, now);
    }
  }
  void open_room() {
    ++condition.rooms_opened;
    ++condition.rooms_open;
  }
  /// As "Ready 0".
  [[nodiscard]] std::string record() const {
    return fmt::format("{} {}", sidecar.record().state, sidecar.record().rooms);
  }

  StandInSidecar sidecar;
  ConsoleLog log{LogFormat::kText, Severity::kError};
  AgonesAgent agent{Sidecar(sidecar.port()), 10s, log};
  ServerCondition condition{.is_ticking = true};
  Instant now{};
};

TEST_F(Agones, TheAddressWaitsForTheSidecarAndThenForTheScheduler) {
  EXPECT_FALSE(agent.public_address());
  sidecar.set({.game_port = 0});
  sidecar.start();
  EXPECT_FALSE(agent.public_address());
  sidecar.set({.address = "2001:db8::7"});
  EXPECT_EQ(agent.public_address(), parse_address("[2001:db8::7]:7001"));
  sidecar.set({.address = "node-1.example"});
  EXPECT_EQ(agent.public_address(), parse_address("203.0.113.7:7001"));
}

TEST_F(Agones, ItBecomesReadyAndPingsOnlyWhileItTicks) {
  sidecar.start();
  run_for(1s);
  condition.is_ticking = false;
  run_for(1s);
  EXPECT_EQ(record(), "Ready 0");
  EXPECT_EQ(sidecar.record().pings, 2);
}

TEST_F(Agones, AnAllocatedRoomIsCountedOnceAndReleasedWhenItCloses) {
  sidecar.start();
  run_for(1s);
  sidecar.allocate_room();
  run_for(1s);
  open_room();
  open_room();  // This one's allocation has yet to show.
  run_for(1s);
  sidecar.allocate_room();
  run_for(15s);
  EXPECT_EQ(record(), "Allocated 2");
  condition.rooms_open = 0;
  run_for(1s);
  EXPECT_EQ(record(), "Allocated 0");
  run_for(11s);
  EXPECT_EQ(record(), "Ready 0");
}

TEST_F(Agones, AnAllocationThatNobodyClaimsIsGivenBack) {
  sidecar.start();
  sidecar.allocate_room();
  run_for(9s);
  EXPECT_EQ(record(), "Allocated 1");
  run_for(2s);
  EXPECT_EQ(record(), "Allocated 0");
}

TEST_F(Agones, ReadyIsAskedForAgainOnlyOnceItMustHaveBeenLost) {
  sidecar.set({.is_queueing = true});
  sidecar.start();
  run_for(9s);
  EXPECT_EQ(sidecar.record().ready_requests, 1);
  sidecar.set({});  // A sidecar that restarts forgets its queue.
  run_for(2s);
  EXPECT_EQ(record(), "Ready 0");
}

TEST_F(Agones, AnIdleServerTakesNoAllocationWhileItsReadyIsQueued) {
  sidecar.set({.state = "Allocated", .is_queueing = true});
  sidecar.start();
  run_for(12s);
  EXPECT_EQ(sidecar.record().ready_requests, 0);
  sidecar.flush_queue();
  run_for(2s);
  EXPECT_EQ(sidecar.record().ready_requests, 1);
  EXPECT_FALSE(sidecar.allocate_room());
  sidecar.flush_queue();
  EXPECT_EQ(record(), "Ready 0");
  EXPECT_TRUE(sidecar.allocate_room());
}

TEST_F(Agones, AnAllocationThatLandsJustBeforeTheLabelIsKept) {
  sidecar.set({.state = "Allocated", .is_queueing = true});
  sidecar.start();
  run_for(12s);
  ASSERT_TRUE(sidecar.allocate_room());
  sidecar.flush_queue();
  EXPECT_EQ(record(), "Allocated 1");
  run_for(5s);
  EXPECT_EQ(sidecar.record().ready_requests, 0);
}

TEST_F(Agones, AServerThatAnUpdateHasLabelledPlaysOnAndThenRetires) {
  sidecar.set({.state = "Allocated", .rooms = 1, .is_accepting = false});
  sidecar.start();
  open_room();
  run_for(30s);
  EXPECT_EQ(record(), "Allocated 1");
  EXPECT_FALSE(sidecar.allocate_room());
  condition.rooms_open = 0;
  run_for(11s);
  EXPECT_EQ(record(), "Ready 0");
}

TEST_F(Agones, ARoomWithoutAnAllocationMakesOneWithOrWithoutACounter) {
  sidecar.start();
  open_room();
  run_for(5s);
  EXPECT_EQ(record(), "Allocated 1");
  sidecar.set({.state = "Ready", .counts_rooms = false});
  run_for(1s);
  EXPECT_EQ(record(), "Allocated 0");
}

TEST_F(Agones, WhatHappenedWhileTheSidecarWasAwayIsMadeGood) {
  sidecar.start();
  for (int room = 0; room < 3; ++room) sidecar.allocate_room(), open_room();
  run_for(1s);
  sidecar.stop();
  condition.rooms_open = 1;
  run_for(5s);
  EXPECT_FALSE(agent.is_in_touch());
  EXPECT_EQ(record(), "Allocated 3");
  sidecar.start();
  run_for(1s);
  EXPECT_TRUE(agent.is_in_touch());
  EXPECT_EQ(record(), "Allocated 1");
}

TEST_F(Agones, ADrainingServerCanBeAllocatedNoMore) {
  sidecar.start();
  condition.is_draining = true;
  run_for(1s);
  EXPECT_EQ(sidecar.record().capacity, 0);
  agent.sign_off();
  EXPECT_EQ(record(), "Shutdown 0");
}

}  // namespace
}  // namespace truearc::agones_test
