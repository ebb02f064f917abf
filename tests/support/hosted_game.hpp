#pragma once

#include "tests/support/testing.hpp"
#include "tests/support/virtual_game.hpp"

namespace truearc {

/// A virtual game with a host in its room.
class HostedGame : public VirtualGame {
 public:
  using VirtualGame::VirtualGame;

  /// Gives a command, and runs until it is answered.
  std::optional<Refusal> order(const HostCommand& command) {
    const RequestId request = host.client.command(command).value();
    for (const Instant end = now() + 5s; now() < end; run_for(10ms)) {
      const std::vector<Verdict> verdicts = host.all<Verdict>();
      const auto answer = std::ranges::find(verdicts, request, &Verdict::request);
      if (answer != verdicts.end()) return answer->refusal;
    }
    ADD_FAILURE() << "the command was not answered";
    return Refusal::kNotApplied;
  }

  [[nodiscard]] Instant room_time() const { return host.client.clock().room_time(now()).value(); }

  /// Calls `send(time)` 30 times a second, with a time on the room's clock that is `lead` ahead.
  void stream(Duration lead, std::function<void(Instant)> send) {
    each_frame([this, lead, send = std::move(send), next = now()]() mutable {
      if (now() < next) return;
      next += 33ms;
      send(room_time() + lead);
    });
  }

  PuppetHost& host = join_as_host();
};

inline TargetId id_of(const Puppet& player) { return player.client.welcome().value().player; }

/// A target as a client has it on show.
inline std::optional<SeenTarget> seen_by(const RoomClient& client, TargetId id) {
  const std::vector<SeenTarget> targets = client.targets();
  const auto found = std::ranges::find(targets, id, &SeenTarget::id);
  return found == targets.end() ? std::nullopt : std::optional(*found);
}

}  // namespace truearc
