// Bodies with skeletons. They need only `sim`, and are the same on every platform.
#pragma once

#include "sim/world/body.hpp"

namespace truearc {

inline constexpr ClipId kRun{0};
inline constexpr ClipId kDuck{1};
inline constexpr double kRunLength = 0.7;

/// A person of 16 parts on 16 bones, with its origin between its feet and its eye on its head. It
/// has the clips `run`, which moves every limb, and `duck`, and the joint `look`.
Body runner(MaterialId material);

inline constexpr BoneId kTurret{0};

/// An obstacle, 2.4 m wide and 5 m long: a hollow mesh whose deck is 1.5 m up, a box of a turret on
/// a free joint, and a capsule of a gun on another.
Body tank(MaterialId material);

}  // namespace truearc
