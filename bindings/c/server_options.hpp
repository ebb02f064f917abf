#pragma once

#include <truearc_server.h>

#include "bindings/c/game.hpp"
#include "server/runtime/server_loop.hpp"

/// Checks a truearc_server_options, and turns it into what a ServerLoop takes.
namespace truearc::capi {

/// A copy of the game, with the options' settings and spawns over its own.
ServerGame served_game(const truearc_game& handle, const truearc_server_options& options);

/// The last of its `other_addresses` is the one for clients on this machine.
LoopConfig loop_config(const truearc_server_options& options);

}  // namespace truearc::capi
