#pragma once

#include <cstdint>

#include "sim/math/types.hpp"

/// Signals as values that one thread waits for, so that no code runs in a handler.
namespace truearc {

enum class Signal : std::uint8_t { kNone, kInterrupt, kTerminate, kHangUp };

/// Keeps SIGINT, SIGTERM and SIGHUP for `await_signal`, on this thread and all that it starts.
void hold_signals();
Signal await_signal(Duration patience);

}  // namespace truearc
