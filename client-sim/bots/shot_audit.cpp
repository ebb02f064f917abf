#include "client-sim/bots/shot_audit.hpp"

#include <utility>

namespace truearc {

void ShotAudit::fired(RequestId request, const Arc& arc) {
  ++tally_.shots_sent;
  requests_.emplace(request, arc);
}

void ShotAudit::hear(const Verdict& verdict) {
  auto request = requests_.extract(verdict.request);
  if (!request) {
    ++tally_.events_duplicated;
  } else if (verdict.refusal) {
    ++tally_.shots_refused;
    ++tally_.refusals[*verdict.refusal];
  } else {
    ++tally_.shots_accepted;
    flights_.emplace(verdict.shot, Flight{std::move(request.mapped())});
  }
}

void ShotAudit::hear(const Events& events) {
  std::uint32_t serial = events.serial;
  for (const Event& event : events.events) {
    if (serial < next_serial_) {
      ++tally_.events_duplicated;
    } else {
      tally_.events_lost += serial - next_serial_;
      next_serial_ = serial + 1;
      hear(event);
    }
    ++serial;
  }
}

void ShotAudit::hear(const Event& event) {
  const auto found = flights_.find(event.tag.shot);
  if (found == flights_.end()) {
    ++tally_.events_duplicated;  // Its shot has ended already, or never began.
    return;
  }
  Flight& flight = found->second;
  flight.events.push_back(event);
  if (event.kind == EventKind::kExit) ++tally_.penetrations;
  if (event.kind == EventKind::kDeflect) ++tally_.ricochets;
  if (!event.is_ending()) return;

  ++tally_.shots_ended;
  ++tally_.arcs_compared;
  if (!is_flight_of(flight.arc, flight.events)) ++tally_.arc_mismatches;
  flights_.erase(found);
}

void ShotAudit::give_up() {
  tally_.events_lost += requests_.size() + flights_.size();
  requests_.clear();
  flights_.clear();
}

}  // namespace truearc
