#pragma once

#include <cstdint>

#include "sim/math/time.hpp"

namespace truearc {

/// After a stall, at most this many ticks run back to back. Trying to make up all of a long stall
/// would only stall the server further.
inline constexpr int kMaxCatchUpTicks = 5;

/// Says when ticks are due. Each deadline comes from a count of ticks since the start, so the
/// rate does not drift however late any one of them runs.
class TickSchedule {
 public:
  TickSchedule(int tick_rate, Instant start) : tick_rate_(tick_rate), start_(start) {}

  [[nodiscard]] Instant next_deadline() const { return start_ + tick_end(passed_ + 1, tick_rate_); }

  /// How many ticks to run now. Any beyond the catch-up limit are skipped, and the rooms' clocks
  /// fall behind the wall's by that much.
  [[nodiscard]] int take_due(Instant now) {
    int due = 0;
    for (; next_deadline() <= now; ++passed_) {
      if (due < kMaxCatchUpTicks) {
        ++due;
      } else {
        ++skipped_;
      }
    }
    return due;
  }

  [[nodiscard]] std::uint64_t skipped() const { return skipped_; }

 private:
  int tick_rate_;
  Instant start_;
  std::int64_t passed_ = 0;
  std::uint64_t skipped_ = 0;
};

}  // namespace truearc
