#include <csignal>

#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include "server/runtime/threads.hpp"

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

// Linux keeps a niceness for each thread.
void lower_thread_priority() {
  constexpr int kNiceness = 10;
  setpriority(PRIO_PROCESS, static_cast<id_t>(gettid()), kNiceness);
}

int usable_processors() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

}  // namespace truearc
