#include "sim/match/version.hpp"

#include <truearc_server.h>

const char* truearc_version() { return TRUEARC_VERSION; }

uint32_t truearc_simulation_version() { return truearc::kSimulationVersion; }

uint32_t truearc_features() {
  return (TRUEARC_HAS_LOAD * TRUEARC_FEATURE_LOAD) |
         (TRUEARC_HAS_NETWORK * TRUEARC_FEATURE_NETWORK) |
         (TRUEARC_HAS_SERVER * TRUEARC_FEATURE_SERVER);
}
