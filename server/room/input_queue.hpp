#pragma once

#include <optional>

#include "protocol/messages/messages.hpp"
#include "protocol/transport/fifo.hpp"

namespace truearc {

/// The longest that a request is waited for: a dropout of 3 s, and the resending after it.
inline constexpr Duration kLongestDelay = std::chrono::seconds{5};
inline constexpr std::size_t kMaxWaitingInputs = 2048;

/// Puts a player's Inputs, which are unreliable, in order with its requests, which are sent again
/// until they arrive.
///
/// No pose overtakes a shot that was fired before it. So an honest shot finds its shooter still in
/// place however late it comes, and a client that holds a shot back holds its body back too. Times
/// are on the steady clock.
class InputQueue {
 public:
  struct ReportedPose {
    TimedPose pose;
    std::uint32_t epoch;
  };

  explicit InputQueue(Instant now) : heard_until_(now), arrived_at_(now) {}

  /// Inputs' clocks must rise.
  void add(const Input& input, Instant now);
  void note_request(RequestId request) { last_request_ = request; }

  /// The next pose, if it waits for no request or its own clock is before `before`.
  std::optional<ReportedPose> take_pose(Instant now, Instant before = Instant::min());

  [[nodiscard]] bool has_poses() const { return !poses_.empty(); }

  /// Moves `heard_until` on. Call it between payloads, so that an Input does not vouch for the
  /// absence of a request that came with it.
  void settle(Instant now);
  /// Each request that is still to come would have arrived after this time, had the link been good.
  [[nodiscard]] Instant heard_until(Instant now) const {
    return std::max(heard_until_, now - kLongestDelay);
  }
  void prefetch() const {
    poses_.prefetch(0);
    inputs_.prefetch(0);
  }

 private:
  struct Wait {
    RequestId request;
    Instant began;
  };
  struct WaitingPose {
    ReportedPose reported;
    Wait wait;
  };
  struct WaitingInput {
    Instant due_at;  ///< When it would have arrived, had the link not held it up.
    Wait wait;
  };

  void add_poses(const Input& input, const Wait& wait);
  [[nodiscard]] bool is_over(const Wait& wait, std::size_t waiting, Instant now) const;

  Fifo<WaitingPose> poses_;
  Fifo<WaitingInput> inputs_;
  RequestId last_request_{};
  RequestId awaited_{};  ///< The latest that any Input has named.
  Instant heard_until_;

  std::uint32_t last_pose_ = 0;
  Instant pose_clock_ = Instant::min();
  // Of the last Input.
  Instant arrived_at_;
  std::optional<Instant> clock_;
  Duration delay_{};
};

}  // namespace truearc
