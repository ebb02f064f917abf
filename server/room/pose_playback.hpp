#pragma once

#include <optional>

#include "protocol/messages/messages.hpp"
#include "protocol/messages/playhead.hpp"
#include "protocol/transport/fifo.hpp"

namespace truearc {

inline constexpr std::size_t kMaxQueuedPoses = 256;

/// Turns timed poses that arrive unevenly into a pose for each keyframe.
class PosePlayback {
 public:
  /// The body must outlive it, or last until the next is set.
  PosePlayback(const Pose& pose, const Body& body) : current_(pose), body_(&body) {}
  void set_body(const Body& body) { body_ = &body; }

  /// Holds `pose`, and forgets every other and its sender's clock.
  void restart(const Pose& pose);
  /// Times must not fall.
  void add(Instant time, const Pose& pose);

  /// For poses on the room's clock. Past the newest, that one is held.
  Pose at(Instant time);
  /// For poses on a clock of their sender's: moves on by `interval`.
  Pose next(Duration interval);
  [[nodiscard]] const Pose& current() const { return current_; }
  /// How far `next` has got on its sender's clock.
  [[nodiscard]] std::optional<Instant> played_to() const {
    return played_to_ == Instant::min() ? std::nullopt : std::optional(played_to_);
  }
  /// Starts to fetch the last `count` poses, and the place of the next.
  void prefetch(std::size_t count) const { poses_.prefetch(count); }

 private:
  struct Timed {
    Instant time;
    Pose pose;
  };

  [[nodiscard]] Pose sample(Instant time) const;
  void forget_before(Instant time);

  Pose current_;
  const Body* body_;
  Instant played_to_ = Instant::min();
  Fifo<Timed> poses_;
  std::optional<Playhead> playhead_;
};

}  // namespace truearc
