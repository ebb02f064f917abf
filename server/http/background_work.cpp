#include "server/http/background_work.hpp"

#include <future>
#include <memory>

#include "server/hosting/task_queue.hpp"
#include "server/runtime/threads.hpp"

namespace truearc {

std::string BackgroundWork::run(const std::function<std::string()>& job) {
  const auto count_out = [](std::atomic<int>* jobs) { --*jobs; };
  const std::unique_ptr<std::atomic<int>, decltype(count_out)> counted(&jobs_, count_out);
  if (++jobs_ > kMaxJobs) throw Unavailable("it is working out too many plots and arcs at once");
  // A thread cannot raise its priority again, so the caller's own is not lowered.
  const auto run_gently = [&job] {
    lower_thread_priority();
    return job();
  };
  return std::async(std::launch::async, run_gently).get();
}

}  // namespace truearc
