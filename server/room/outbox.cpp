#include "server/room/outbox.hpp"

#include <utility>

namespace truearc {
namespace {

// A full datagram, and the keep-alive that may go ahead of it.
constexpr double kLargestSend = kMaxDatagramBytes + 33;
// The most of its budget that a player's arcs may take, so that states still flow.
constexpr double kArcShare = 0.5;
constexpr int kGoodbyeCopies = 3;

}  // namespace

Outbox::Outbox(const ServerSettings& settings, PayloadSink sink, ServerCounters& counters,
               Instant now)
    : settings_(settings),
      sink_(std::move(sink)),
      counters_(counters),
      budget_(settings.client_budget,
              kLargestSend +
                  2.0 * settings.client_budget / std::min(settings.send_rate, settings.tick_rate),
              now) {}

void Outbox::report(const Event& event) {
  events_.events.push_back(event);
  if (events_.events.size() == kMaxEventsPerMessage) flush_events();
}

void Outbox::flush_events() {
  if (events_.events.empty()) return;
  send_reliably(events_);
  events_.serial += static_cast<std::uint32_t>(events_.events.size());
  events_.events.clear();
}

void Outbox::send_arc(const Arc& arc, Instant now) {
  const Bytes message = encoder_.encode(arc);
  arc_.assign(message.begin(), message.end());
  const double affordable =
      static_cast<double>(arc_.size()) / (settings_.client_budget * kArcShare);
  const Duration interval = from_seconds(std::max(1.0 / settings_.arc_rate, affordable));
  // From the last deadline where that is recent, so that ticks do not round the rate down.
  next_arc_ = (now - next_arc_ < interval ? next_arc_ : now) + interval;
}

void Outbox::flush(const Scene* scene, TargetId viewer, const Vec3& eye, Instant now) {
  flush_events();
  budget_.refill(now);
  if (scene != nullptr) {
    view_.rank(*scene, viewer, eye,
               static_cast<std::size_t>(budget_.available()) / Snapshot::kStateBytes);
  }
  // Even an empty snapshot carries the clock and acknowledgements.
  bool owes_snapshot = scene != nullptr;
  while (budget_.available() >= kLargestSend &&
         (owes_snapshot || !arc_.empty() || channel_.has_due_messages(now))) {
    Payload payload = channel_.begin_payload(now);
    if (!arc_.empty() && arc_.size() <= payload.room()) {
      payload.add(arc_);
      arc_.clear();
      ++counters_.arcs_sent;
    }
    if (owes_snapshot && arc_.empty() && payload.room() >= Snapshot::kBaseBytes) {
      add_snapshot(payload, scene->time, now);
      owes_snapshot = !view_.empty();
    }
    transmit(payload);
  }
  if (scene != nullptr) counters_.sightings_dropped += view_.unseen_events();
}

void Outbox::add_snapshot(Payload& payload, Instant time, Instant now) {
  snapshot_.time = time;
  if (last_input_) snapshot_.echo = {last_input_->clock, now - last_input_->arrived_at};
  snapshot_.states.clear();
  snapshot_.sightings.clear();
  view_.fill(snapshot_, std::min(payload.room(), kMaxMessageBytes) - Snapshot::kBaseBytes);
  payload.add(encoder_.encode(snapshot_));
  counters_.states_sent += snapshot_.states.size();
  counters_.sightings_sent += snapshot_.sightings.size();
}

void Outbox::transmit(const Payload& payload) {
  const auto sent = static_cast<double>(sink_(payload.bytes()));
  ensure(budget_.try_spend(sent), "a send is within the budget");
}

void say_goodbye(Dismissal reason, Channel& channel, const PayloadSink& sink, Instant now) {
  Encoder encoder;
  const Bytes goodbye = encoder.encode(Goodbye{reason});
  for (int copy = 0; copy < kGoodbyeCopies; ++copy) {
    Payload payload = channel.begin_bare_payload(now);
    payload.add(goodbye);
    sink(payload.bytes());
  }
}

}  // namespace truearc
