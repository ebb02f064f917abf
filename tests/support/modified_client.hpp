#pragma once

#include "protocol/transport/crypto.hpp"
#include "tests/support/direct_peer.hpp"
#include "tests/support/wall_game.hpp"

namespace truearc {

/// A room that a test steps by hand, and a player in it that says what it likes.
class ModifiedClient : public testing::Test {
 protected:
  template <typename Message>
  void say(const Message& message) {
    player.say(message);
  }

  void run_ticks(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
      now = tick_end(++tick_, 60);
      room.step(now);
    }
  }

  std::optional<Refusal> fire(const Launch& launch, Instant time,
                              std::optional<Instant> view = {}) {
    heard.clear();
    say(Fire{{}, launch, time, view});
    for (int tick = 0; tick < 60 && !latest<Verdict>(); ++tick) run_ticks(1);
    return latest<Verdict>().value().refusal;
  }

  /// Returns the fault, if the pose is corrected.
  std::optional<PoseFault> move_to(const Vec3& eye) {
    heard.clear();
    say(Input{now + Duration{++pose_}, epoch, pose_, {{eye}}});
    run_ticks(1);
    const auto correction = latest<Correction>();
    return correction ? std::optional(correction->fault) : std::nullopt;
  }

  template <typename Message>
  [[nodiscard]] std::optional<Message> latest() const {
    return player.latest<Message>();
  }

  ServerGame game = wall_game({.send_rate = 60});  // So that every tick answers.
  ServerCounters counters;
  Room room{game, counters, {fingerprint_of(game), random_number}};
  Instant now{};
  DirectPeer player{room, now, {1, kSpawn}};
  TargetId id = player.id();
  std::vector<ServerMessage>& heard = player.heard;
  std::uint32_t epoch = 0;

 private:
  std::int64_t tick_ = 0;
  std::uint32_t pose_ = 0;
};

}  // namespace truearc
