#pragma once

#include "protocol/messages/messages.hpp"
#include "sim/math/random.hpp"

namespace truearc {

/// Chooses a bot's postures from the names in its body. Between spells of standing, it crouches,
/// lies prone or leans, as far as the body has a clip or a joint for that.
class Animator {
 public:
  explicit Animator(std::uint64_t seed) : random_(seed) {}

  /// Stands up at once, in this body.
  void restart(const BodyInfo& body);
  /// Starts to stand up, as when there is no room to go lower.
  void rise();
  /// Moves on by `seconds`, in which its eye rises or sinks by at most `most_travel` metres.
  void advance(double seconds, double most_travel, bool is_walking);

  /// How many metres under a standing eye its eye is.
  [[nodiscard]] double eye_drop() const { return stance_.eye_drop * weight_; }
  /// The share of its walking speed that its stance leaves it.
  [[nodiscard]] double pace() const { return weight_ > 0 ? stance_.pace : 1; }
  /// `pitch` is how many degrees it looks up.
  [[nodiscard]] Posture posture(double pitch) const;

 private:
  /// A clip that plays on a loop.
  struct Loop {
    ClipId clip = kRestPose;
    double length = 0;
    double phase = 0;

    void advance(double seconds);
  };
  struct Stance {
    Loop loop;
    double lean = 0;  ///< Degrees.
    double eye_drop = 0;
    double pace = 1;
  };

  void change_stance();

  Random random_;
  std::vector<Stance> stances_;
  Loop gait_;
  std::optional<std::size_t> look_joint_;
  std::optional<std::size_t> lean_joint_;

  Stance stance_;
  double weight_ = 0;  ///< The share of the stance's `eye_drop` that it has sunk by.
  bool is_rising_ = true;
  double seconds_to_change_ = 0;
  double seconds_since_step_ = kInfinity;
};

}  // namespace truearc
