#include "protocol/messages/server_messages.hpp"

#include <array>

namespace truearc {

std::string_view name_of(Refusal refusal) {
  constexpr std::array kNames{"bad_launch", "weapon_not_held", "bad_time", "too_soon",
                              "bad_eye",    "bad_velocity",    "room_full"};
  return kNames.at(raw(refusal) - 1U);
}

std::string_view name_of(PoseFault fault) {
  return fault == PoseFault::kTooFast ? "too_fast" : "through_wall";
}

std::string_view describe(Dismissal dismissal) {
  constexpr std::array kDescriptions{
      "the server is shutting down",
      "the same player connected again",
      "the client could not keep up with its reliable messages",
      "the token's user data is malformed, or names a weapon that the game lacks",
      "the room is full, or the server has no room for another",
  };
  return kDescriptions.at(raw(dismissal));
}

}  // namespace truearc
