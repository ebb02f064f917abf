#include "server/runtime/signal_block.hpp"

#include <csignal>

#include <pthread.h>

namespace truearc {

struct SignalBlock::State {
  sigset_t callers_mask;
};

SignalBlock::SignalBlock() : state_(std::make_unique<State>()) {
  sigset_t blocked;
  sigfillset(&blocked);
  for (const int signal : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGPROF, SIGSEGV, SIGSYS, SIGTRAP})
    sigdelset(&blocked, signal);
  pthread_sigmask(SIG_BLOCK, &blocked, &state_->callers_mask);
}

SignalBlock::~SignalBlock() { pthread_sigmask(SIG_SETMASK, &state_->callers_mask, nullptr); }

}  // namespace truearc
