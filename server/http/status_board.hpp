#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "server/room/gateway.hpp"

namespace truearc {

/// The tick's figures, posted by the tick thread and read by HTTP threads.
class StatusBoard {
 public:
  /// Percentiles are over this many of the latest ticks.
  static constexpr std::size_t kTickWindow = 1024;

  struct Figures {
    ServerCounters counters;
    Population population;
    std::uint64_t ticks_skipped = 0;
    std::uint64_t send_errors = 0;
  };

  void post(const Figures& figures, Duration tick_time);

  /// The answer to `GET /v1/status`.
  [[nodiscard]] std::string to_json() const;

 private:
  mutable std::mutex mutex_;
  Figures figures_;
  std::uint64_t ticks_ = 0;
  std::vector<Duration> tick_times_;
};

}  // namespace truearc
