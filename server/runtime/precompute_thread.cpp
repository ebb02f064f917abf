#include "server/runtime/precompute_thread.hpp"

#include <pthread.h>

#include "server/runtime/threads.hpp"

namespace truearc {

std::jthread start_precomputing(const ServerGame& game, const Gateway& gateway) {
  const std::shared_ptr<VisibilityCache> cache = gateway.rooms().hosting().visibility;
  if (!cache) return {};
  std::jthread thread([&game, cache, &spawns = gateway.spawns()](const std::stop_token& stop) {
    lower_thread_priority();
    precompute_visibility(*cache, game, spawns.all(), stop);
  });
  pthread_setname_np(thread.native_handle(), "precompute");
  return thread;
}

}  // namespace truearc
