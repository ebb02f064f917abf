#pragma once

#include "bindings/c/boundary.hpp"
#include "sim/match/match.hpp"

namespace truearc::capi {

/// A match's events that wait to be read. The match writes each one here, and it takes its C form
/// only on its way into the caller's array.
class MatchEvents {
 public:
  /// Runs the match's next tick.
  void step(Match& match);
  void read(OutputArray<truearc_event> output, std::size_t* count);
  void clear();

  [[nodiscard]] std::size_t size() const { return events_.size(); }
  [[nodiscard]] bool is_full() const { return events_.is_full(); }

 private:
  struct Tick {
    std::int64_t number;
    std::size_t unread;
  };

  Unread<Event> events_;
  Unread<Tick> ticks_;  ///< Those that have events, but for the first.
  Tick first_{};
};

}  // namespace truearc::capi
