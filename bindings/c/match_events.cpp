#include "bindings/c/match_events.hpp"

#include "bindings/c/shots.hpp"
#include "sim/math/prefetch.hpp"

namespace truearc::capi {
namespace {

constexpr std::size_t kEventsAhead = 12;

}  // namespace

void MatchEvents::step(Match& match) {
  const std::size_t earlier = size();
  match.step(events_.log());
  if (size() > earlier) ticks_.add({match.tick(), size() - earlier});
}

[[gnu::flatten]] void MatchEvents::read(OutputArray<truearc_event> output, std::size_t* count) {
  std::size_t& taken = pointee(count, "count");
  const std::span<const Event> events = events_.items();
  taken = output.fill(events, [&](const Event& event) {
    if (first_.unread == 0) {
      first_ = ticks_.items().front();
      ticks_.pop(1);
    }
    --first_.unread;
    prefetch(
        events[std::min<std::size_t>(&event - events.data() + kEventsAhead, events.size() - 1)]);
    return event_to_c(event, first_.number);
  });
  events_.pop(taken);
}

void MatchEvents::clear() {
  events_.clear();
  ticks_.clear();
  first_ = {};
}

}  // namespace truearc::capi
