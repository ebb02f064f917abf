#include "protocol/messages/messages.hpp"

#include <array>

namespace truearc {

std::string_view name_of(Refusal refusal) {
  constexpr std::array kNames{"bad_launch",    "weapon_not_held", "bad_time",       "too_soon",
                              "bad_eye",       "bad_velocity",    "room_full",      "bad_view_time",
                              "not_host",      "bad_target",      "unknown_object", "overloaded",
                              "bad_cook",      "bad_lock",        "teleported",     "host_behind",
                              "client_behind", "bad_body",        "bad_seat",       "dead",
                              "frozen",        "no_ammo",         "reloading",      "round_over",
                              "bad_shot",      "bad_order"};
  return refusal == Refusal::kNotApplied ? "not_applied" : name_in(kNames, raw(refusal) - 1U);
}

std::string_view name_of(PoseFault fault) {
  return name_in(std::array{"too_fast", "through_wall", "frozen"}, raw(fault));
}

std::string_view name_of(TargetState state) {
  return name_in(std::array{"alive", "frozen", "dead", "spectator"}, raw(state));
}

std::string_view name_of(Dismissal dismissal) {
  constexpr std::array kNames{"shutting_down", "replaced",         "too_slow",     "bad_identity",
                              "no_room",       "version_differs",  "rules_differ", "level_differs",
                              "room_closed",   "too_many_messages"};
  return name_in(kNames, raw(dismissal));
}

std::string_view describe(Dismissal dismissal) {
  constexpr std::array kDescriptions{
      "the server is shutting down",
      "the same player connected again",
      "the client could not keep up with its reliable messages",
      "the token's user data is malformed, or names a weapon that the game lacks",
      "the room is full, or the server has no room for another",
      "the client's simulation version is not the server's",
      "the client's rules (air, weapons, materials or bodies) are not the server's",
      "the client's level is not the server's",
      "the room has been closed, or was never opened",
      "the client sent game messages faster than their limit",
  };
  if (dismissal > kLastDismissal) return "the server gave a reason that this client does not know";
  return kDescriptions.at(raw(dismissal));
}

std::optional<Dismissal> difference_between(const Fingerprint& a, const Fingerprint& b) {
  if (a.simulation_version != b.simulation_version) return Dismissal::kVersionDiffers;
  if (a.rules != b.rules) return Dismissal::kRulesDiffer;
  if (a.level != b.level) return Dismissal::kLevelDiffers;
  return std::nullopt;
}

}  // namespace truearc
