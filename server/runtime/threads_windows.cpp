#include <algorithm>
#include <thread>

#include <windows.h>

#include "server/runtime/threads.hpp"

namespace truearc {

struct SignalBlock::State {};

SignalBlock::SignalBlock() = default;
SignalBlock::~SignalBlock() = default;

void lower_thread_priority() { SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_LOWEST); }

int usable_processors() {
  return std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
}

}  // namespace truearc
