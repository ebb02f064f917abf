// What a player may claim of its own posture. A claim beyond that is cut down, and never refused.
#pragma once

#include "protocol/messages/messages.hpp"

namespace truearc {

/// An animation with its phases within their clips. A clip that the body lacks becomes the rest
/// pose, and a joint that it lacks is 0.
Animation fitted_to(const Body& body, Animation animation);

/// The nearest animation to a player's `reported` one that its body allows, `seconds` after `last`.
/// With no last one, it keeps only to the clips and the joints' limits.
Animation limit_animation(const Body& body, const std::optional<Animation>& last,
                          const Animation& reported, double seconds);

/// Stands a pose up as far as its body's `max_tilt` demands.
void limit_tilt(const Body& body, Pose& pose);

}  // namespace truearc
