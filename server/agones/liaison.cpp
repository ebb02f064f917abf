#include "server/agones/liaison.hpp"

#include <condition_variable>
#include <mutex>
#include <utility>

#include "protocol/udp/event_loop.hpp"

namespace truearc {

AgonesLiaison::AgonesLiaison(AgonesAgent& agent, std::function<Standing()> standing)
    : thread_([this, &agent, standing = std::move(standing)](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any only_a_stop;
        while (!stop.stop_requested()) {
          agent.run_round(standing(), steady_now());
          is_leaving_ = agent.is_leaving();
          only_a_stop.wait_for(lock, stop, kAgonesInterval, [] { return false; });
        }
      }) {}

}  // namespace truearc
