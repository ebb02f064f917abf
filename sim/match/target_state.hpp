#pragma once

#include <cstdint>

namespace truearc {

/// What a host has made of a target. The numbers are sent and recorded.
enum class TargetState : std::uint8_t {
  kAlive,
  kFrozen,     ///< It can be hit, but neither moves nor fires.
  kDead,       ///< It is not in the match, and does not fire.
  kSpectator,  ///< The same, for as long as it is in the room. Only a token can make it so.
};

inline bool has_body(TargetState state) { return state <= TargetState::kFrozen; }

}  // namespace truearc
