#pragma once

#include <cstddef>

#include "client-sim/bots/backend.hpp"
#include "client-sim/bots/report.hpp"
#include "client-sim/bots/weapon_mix.hpp"
#include "protocol/transport/bad_link.hpp"
#include "sim/world/world.hpp"

namespace truearc {

struct SwarmOptions {
  std::size_t bots = 8;
  std::size_t rooms = 1;
  double fire_rate = 5;
  double seconds = 10;
  LinkFaults faults;             ///< In each direction.
  const World* level = nullptr;  ///< To walk on.
  std::uint64_t seed = 1;
  const Game* game = nullptr;      ///< With one, bots are simulating.
  const WeaponMix* mix = nullptr;  ///< Without one, they fire all alike.
  double frame_rate = 200;
  double ramp = 0;        ///< Seconds over which they join, before `seconds` begins.
  double stay = 0;        ///< Seconds after which, on average, each makes way for a new player.
  bool rejoins = false;   ///< A bot whose connection fails gets a new token, and tries again.
  bool animates = false;  ///< See BotOptions.
};

/// Connects bots over real UDP, has them fight, waits for their shots to end, and reports.
/// Progress goes to the log. SIGINT ends the fight early.
Report run_swarm(const Backend& backend, const SwarmOptions& options);

}  // namespace truearc
