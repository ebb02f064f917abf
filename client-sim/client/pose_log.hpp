#pragma once

#include <vector>

#include "protocol/messages/messages.hpp"

namespace truearc {

/// Picks, from a player's pose in each frame, those that the server needs.
class PoseLog {
 public:
  /// Carries on from where the server has put it.
  void restart(const Vec3& eye, std::uint32_t epoch, Instant now);
  void move_to(const Vec3& eye, double yaw);
  void set_posture(const Posture& posture) { pose_.posture = posture; }
  [[nodiscard]] const Posture& posture() const { return pose_.posture; }
  /// Dates the last `move_to`, unless that has been done.
  void stamp(Instant now);

  /// Adds the present pose to those that are sent. Returns false if it was among them already.
  bool record(Instant now);
  /// Writes the latest few and the turns, of those that no shot has carried yet, into one.
  void fill(Fire& fire);
  /// Writes the latest ones into an input that has its clock.
  void fill(Input& input) const;
  /// The input that was last filled has gone out, with this clock.
  void note_sent(Instant clock);
  /// The server has echoed an input's clock, so that input's poses need not be repeated.
  void note_echo(Instant clock);

  [[nodiscard]] std::uint32_t epoch() const { return epoch_; }
  [[nodiscard]] const Vec3& eye() const { return pose_.eye; }

 private:
  struct Timed {
    Pose pose;
    Instant time{};
    Instant first_sent = Instant::max();
  };

  void push(const Timed& timed);
  /// Drops the poses that bend a path least, but never its first or its `newest` last ones.
  static void thin_out(std::vector<Timed>& path, std::size_t newest, std::size_t most);
  [[nodiscard]] bool has_swerved() const;

  Pose pose_;
  Instant frame_{};  ///< The last time that it was asked to stamp a pose.
  bool has_moved_ = false;
  Timed previous_;
  Timed latest_;
  std::vector<Timed> recorded_;
  Instant carried_to_ = Instant::min();  ///< The time of the last pose that a shot carried.
  std::uint32_t epoch_ = 0;
  std::uint32_t count_ = 0;
};

}  // namespace truearc
