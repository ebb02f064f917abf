#pragma once

#include <atomic>
#include <functional>
#include <string>

namespace truearc {

/// Runs a route's long computations on threads that yield to the rooms' threads, and only a few at
/// once, so that they hold up neither ticks nor other requests. Any thread may call it.
class BackgroundWork {
 public:
  static constexpr int kMaxJobs = 8;

  /// Waits for the job, and returns or throws what it does. Throws Unavailable if kMaxJobs are
  /// running already.
  std::string run(const std::function<std::string()>& job);

 private:
  std::atomic<int> jobs_ = 0;
};

}  // namespace truearc
