// Who is in a running room and in what state, as the viewer lists them.
#pragma once

#include <array>
#include <deque>

#include <nlohmann/json_fwd.hpp>

#include "server/room/room.hpp"

namespace truearc {

/// Players come before a host's own targets, and a room has no more players than this.
inline constexpr std::size_t kMaxRosterRows = kMaxRoomPlayers;
/// Of one target's counted weapons.
inline constexpr std::size_t kMaxRosterWeapons = 8;

/// A copy, which another thread can write out.
struct Roster {
  struct Row {
    TargetId id{};
    std::string name;
    Team team = kNoTeam;
    TargetState state{};
    std::vector<WeaponState> ammo;  ///< For the weapons that it holds and whose rounds are counted.
    double extra_speed = 0;  ///< In m/s, what pushes or a former limit allow it above its limit.
  };
  struct NamedRefusal {
    RefusedShot shot;
    std::string name;
  };

  Instant now{};
  NewRound round;
  std::array<std::size_t, 4> counts{};  ///< By TargetState.
  std::vector<TargetId> frozen;
  std::vector<Row> rows;
  std::vector<NamedRefusal> refusals;  ///< Oldest first.
};

/// Call it on the room's thread. It takes up to `rows` rows, and never more than kMaxRosterRows.
Roster take_roster(const Room& room, std::size_t rows, const std::deque<RefusedShot>& refusals,
                   const std::map<TargetId, std::string>& names);
nlohmann::ordered_json roster_json(const Roster& roster);

}  // namespace truearc
