#include "server/service/signals.hpp"

#include <csignal>

#include <pthread.h>

namespace truearc {
namespace {

sigset_t held_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&signals, signal);
  return signals;
}

}  // namespace

void hold_signals() {
  const sigset_t signals = held_signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

Signal await_signal(Duration patience) {
  constexpr Duration kSecond = std::chrono::seconds{1};
  const sigset_t signals = held_signals();
  const timespec timeout{patience / kSecond, (patience % kSecond).count()};
  switch (sigtimedwait(&signals, nullptr, &timeout)) {
    case SIGINT: return Signal::kInterrupt;
    case SIGTERM: return Signal::kTerminate;
    case SIGHUP: return Signal::kHangUp;
    default: return Signal::kNone;
  }
}

}  // namespace truearc
