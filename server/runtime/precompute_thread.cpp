#include "server/runtime/precompute_thread.hpp"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

namespace truearc {

std::jthread start_precomputing(const ServerGame& game, const Gateway& gateway) {
  const std::shared_ptr<VisibilityCache> cache = gateway.rooms().hosting().visibility;
  if (!cache) return {};
  std::jthread thread([&game, cache, &spawns = gateway.spawns()](const std::stop_token& stop) {
    // On Linux this is the thread's alone. If it fails, the work only competes with the rooms'.
    constexpr int kNiceness = 10;
    setpriority(PRIO_PROCESS, static_cast<id_t>(gettid()), kNiceness);
    precompute_visibility(*cache, game, spawns.all(), stop);
  });
  pthread_setname_np(thread.native_handle(), "precompute");
  return thread;
}

}  // namespace truearc
