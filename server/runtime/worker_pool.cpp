#include "server/runtime/worker_pool.hpp"

#include <ctime>
#include <thread>
#include <utility>
#include <vector>

#include <asio/executor_work_guard.hpp>
#include <asio/io_context.hpp>
#include <asio/steady_timer.hpp>
#include <pthread.h>

namespace truearc {
namespace {

/// A job is kept alive by the handler that waits for its next run. There is only ever one, so it
/// needs no strand.
struct Recurrence {
  WorkerPool::Job job;
  asio::steady_timer timer;
};

// NOLINTNEXTLINE(misc-no-recursion): the handler runs later, from the pool.
void await_run(std::unique_ptr<Recurrence> recurrence, Instant due) {
  asio::steady_timer& timer = recurrence->timer;
  timer.expires_at(std::chrono::steady_clock::time_point(due));
  // NOLINTNEXTLINE(misc-no-recursion)
  timer.async_wait([recurrence = std::move(recurrence)](std::error_code /*never*/) mutable {
    if (const auto next = recurrence->job()) await_run(std::move(recurrence), *next);
  });
}

}  // namespace

struct WorkerPool::State {
  asio::io_context context;
  asio::executor_work_guard<asio::io_context::executor_type> while_idle{context.get_executor()};
  std::vector<std::jthread> threads;
};

WorkerPool::WorkerPool(int threads) : state_(std::make_unique<State>()) {
  for (int started = 0; started < threads; ++started) {
    state_->threads.emplace_back([&context = state_->context](const std::stop_token& stop) {
      pthread_setname_np(pthread_self(), "rooms");
      const std::stop_callback on_stop(stop, [&context] { context.stop(); });
      context.run();
    });
  }
}

WorkerPool::~WorkerPool() = default;

void WorkerPool::add(Job job, Instant first_run) {
  Recurrence recurrence{std::move(job), asio::steady_timer(state_->context)};
  await_run(std::make_unique<Recurrence>(std::move(recurrence)), first_run);
}

Duration thread_work() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds{time.tv_sec} + Duration{time.tv_nsec};
}

}  // namespace truearc
