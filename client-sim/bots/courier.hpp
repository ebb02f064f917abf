#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

#include "client-sim/bots/backend.hpp"

namespace truearc {

/// Makes a swarm's HTTP requests, in order, on a thread of its own, so that no bot waits for them.
class Courier {
 public:
  explicit Courier(const Backend& backend) : backend_(backend) {}

  /// Calls `request(backend)`. The answer holds what that returns or throws.
  template <typename Request>
  auto send(Request request) {
    using Task = std::packaged_task<std::invoke_result_t<Request, const Backend&>(const Backend&)>;
    const auto task = std::make_shared<Task>(std::move(request));
    auto answer = task->get_future();
    queue([this, task] { (*task)(backend_); });
    return answer;
  }

 private:
  void queue(std::function<void()> job);
  void run(const std::stop_token& stop);

  const Backend& backend_;
  std::mutex mutex_;
  std::condition_variable_any has_work_;
  std::deque<std::function<void()>> jobs_;  ///< One for each bot at most, and a status.
  std::jthread thread_{[this](const std::stop_token& stop) { run(stop); }};
};

}  // namespace truearc
