#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "server/cli/commands.hpp"
#include "sim/load/game_schema.hpp"

namespace truearc {

void print_game_schema() { fmt::print("{}\n", game_schema().dump(2)); }

}  // namespace truearc
