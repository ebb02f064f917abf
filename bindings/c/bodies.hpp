#pragma once

#include "bindings/c/boundary.hpp"
#include "sim/match/game.hpp"

/// Bodies, their animations and seats, and movers' poses, between the C structs and ours. Matches
/// and clients share them.
namespace truearc::capi {

/// A quaternion's four numbers, as the C structs hold them.
using RotationNumbers = std::span<const double, 4>;

inline bool is_zero(RotationNumbers rotation) {
  return std::ranges::all_of(rotation, [](double part) { return part == 0; });
}
Quaternion checked_rotation(RotationNumbers rotation);

/// One of the game's bodies, or one of the target's own parts.
Body checked_body(const Game& game, const truearc_target& target);
/// Its numbers are in range, but a body may lack its clips.
Animation checked_animation(const truearc_animation& animation);
/// Fails the call unless a body that has `clips` clips has the animation's.
void require_clips(const Animation& animation, std::size_t clips);
/// Null is no seat. Its vehicle and bone may be missing.
Seat checked_seat(const truearc_seat* seat);
ObjectMove checked_move(const truearc_object_pose& pose, Instant time);

truearc_animation to_c(const Animation& animation);
truearc_object_pose to_c(const ObjectMove& move);
/// `poses` has a transform for each of the body's parts, from its shape's frame to the world's.
void write_parts(const Body& body, std::span<const Transform> poses,
                 OutputArray<truearc_part_pose> output, std::size_t* count);

}  // namespace truearc::capi
