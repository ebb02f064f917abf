#include "server/runtime/precompute_thread.hpp"

#include <pthread.h>

#include "server/runtime/threads.hpp"

namespace truearc {

std::jthread start_precomputing(const SharedGame& version) {
  if (!version->visibility) return {};
  std::jthread thread([version](const std::stop_token& stop) {
    lower_thread_priority();
    precompute_visibility(*version->visibility, version->game, version->spawns.all(), stop);
  });
  pthread_setname_np(thread.native_handle(), "precompute");
  return thread;
}

}  // namespace truearc
