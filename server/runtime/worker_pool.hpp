#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "sim/math/types.hpp"

namespace truearc {

/// Threads that run recurring jobs, in the order that those fall due. A job is on one
/// thread at a time, and each of its runs sees all that the last one did.
class WorkerPool {
 public:
  /// Returns when its next run is due, by `steady_now`, or nothing if it is finished.
  using Job = std::function<std::optional<Instant>()>;

  explicit WorkerPool(int threads);
  /// Lets the runs that are under way end, and drops the jobs.
  ~WorkerPool();

  void add(Job job, Instant first_run);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The processor time that the calling thread has used.
Duration thread_work();

}  // namespace truearc
