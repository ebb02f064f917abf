#pragma once

#include <algorithm>
#include <map>

#include "protocol/messages/messages.hpp"

namespace truearc {

/// When one player's weapons can next fire. Server and client each hold one, and so agree.
///
/// `weapon` is a Weapon or a WeaponInfo.
class Cooldowns {
 public:
  /// Its group's last shot must have cycled, and it must have been drawn since any other's.
  [[nodiscard]] Instant ready_time(const auto& weapon) const {
    Instant ready = Instant::min();
    for (const auto& [group, shot] : last_shots_) {
      ready = std::max(
          ready, shot.time + (group == weapon.cooldown_group ? shot.cycle
                                                             : from_seconds(weapon.draw_time)));
    }
    return ready;
  }

  void note_shot(const auto& weapon, Instant time) {
    last_shots_[weapon.cooldown_group] = {time, cycle_time(weapon.rate)};
  }

  /// Lets time pass that the room's clock did not count.
  void skip(Duration time) {
    for (auto& [group, shot] : last_shots_) shot.time -= time;
  }

 private:
  struct LastShot {
    Instant time;
    Duration cycle;
  };

  std::map<std::uint16_t, LastShot> last_shots_;  ///< By cooldown group.
};

}  // namespace truearc
