#pragma once

#include "server/cli/commands.hpp"
#include "server/runtime/log.hpp"
#include "server/service/config.hpp"

namespace truearc {

/// Reads the flags and their files. Throws InputError for a set that would be unsafe or could not
/// work.
ServeConfig configure(const ServeFlags& flags);

/// What concerns the process, and not the service that it runs.
struct ProcessConfig {
  LogFormat log_format;
  Severity log_level;
  Duration drain_time;
  std::optional<std::uint16_t> agones_port;
};
ProcessConfig configure_process(const ServeFlags& flags);

}  // namespace truearc
