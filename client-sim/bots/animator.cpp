#include "client-sim/bots/animator.hpp"

#include <algorithm>

#include "protocol/messages/posture.hpp"
#include "sim/text/text.hpp"
#include "sim/world/spawns.hpp"

namespace truearc {
namespace {

// Metres from the ground to the default person's eye. The server fits any other body under that.
constexpr double kCrouchingEye = 1.05;
constexpr double kProneEye = 0.25;
// A lean of this many degrees draws the default person's legs up by this many metres.
constexpr double kLeanAngle = 25;
constexpr double kLeanDrop = 0.05;
// Seconds from standing to a stance.
constexpr double kStanceFade = 0.5;
// Seconds. A turn at a wall stops a walker for a few frames, through which its clip plays on.
constexpr double kLongestPause = 0.2;

/// The place of the shortest name that holds `word`, in any case: "Run", before "Run_Backward".
std::optional<std::size_t> name_with(const std::vector<std::string>& names, std::string_view word) {
  std::optional<std::size_t> found;
  for (std::size_t index = 0; index < names.size(); ++index) {
    const bool is_shorter = !found || names[index].size() < names[*found].size();
    if (is_shorter && lower_case(names[index]).find(word) != std::string::npos) found = index;
  }
  return found;
}

}  // namespace

void Animator::Loop::advance(double seconds) { phase = phase_within(phase + seconds, length); }

void Animator::restart(const BodyInfo& body) {
  const auto loop_of = [&body](std::string_view word) -> std::optional<Loop> {
    const auto index = name_with(body.clips, word);
    if (!index) return std::nullopt;
    return Loop{id_at<ClipId>(*index), body.clip_lengths[*index]};
  };
  gait_ = loop_of("run").value_or(loop_of("walk").value_or(Loop{}));
  look_joint_ = name_with(body.joints, "look");
  lean_joint_ = name_with(body.joints, "lean");

  stances_.clear();
  if (const auto crouch = loop_of("crouch"))
    stances_.push_back({.loop = *crouch, .eye_drop = kEyeHeight - kCrouchingEye, .pace = 0.5});
  if (const auto prone = loop_of("prone"))
    stances_.push_back({.loop = *prone, .eye_drop = kEyeHeight - kProneEye, .pace = 0});
  if (lean_joint_) stances_.push_back({.lean = kLeanAngle, .eye_drop = kLeanDrop});
  stance_ = {};
  weight_ = 0;
  rise();
}

void Animator::rise() {
  is_rising_ = true;
  seconds_to_change_ = random_.between(2, 5);
}

void Animator::change_stance() {
  if (!is_rising_ || weight_ > 0 || stances_.empty()) return rise();
  stance_ = stances_[random_.below(stances_.size())];
  if (random_.chance(0.5)) stance_.lean = -stance_.lean;
  is_rising_ = false;
  seconds_to_change_ = random_.between(1, 3);
}

void Animator::advance(double seconds, double most_travel, bool is_walking) {
  seconds_to_change_ -= seconds;
  if (seconds_to_change_ <= 0) change_stance();
  double fade = seconds / kStanceFade;
  if (fade * stance_.eye_drop > most_travel) fade = most_travel / stance_.eye_drop;
  weight_ = std::clamp(weight_ + (is_rising_ ? -fade : fade), 0.0, 1.0);
  stance_.loop.advance(seconds);
  gait_.advance(seconds);
  seconds_since_step_ = is_walking ? 0 : seconds_since_step_ + seconds;
}

Posture Animator::posture(double pitch) const {
  const Loop upright = seconds_since_step_ < kLongestPause ? gait_ : Loop{};
  const Loop& low = stance_.loop;
  Animation animation{upright.clip, upright.phase};
  if (low.clip != kRestPose && weight_ == 1) {
    animation = {low.clip, low.phase};
  } else if (low.clip != kRestPose && weight_ > 0) {
    // A body that tips over gets lower with the cosine of its angle, and so slowly at first.
    const double blend = std::acos(1 - weight_) / math::radians(90);
    animation = {upright.clip, upright.phase, low.clip, low.phase, std::min(blend, 1.0)};
  }
  if (look_joint_) animation.joints[*look_joint_] = static_cast<float>(pitch);
  if (lean_joint_) animation.joints[*lean_joint_] = static_cast<float>(stance_.lean * weight_);
  return {animation};
}

}  // namespace truearc
