#include "server/replication/outbox.hpp"

#include <unordered_map>
#include <utility>

namespace truearc {
namespace {

// A full datagram, and the keep-alive that may go ahead of it.
constexpr double kLargestSend = kMaxDatagramBytes + 33;
// The most of its budget that a player's arcs may take, so that states still flow.
constexpr double kArcShare = 0.5;
constexpr int kGoodbyeCopies = 3;
// What netcode adds to a payload, typically, and a snapshot's own fields.
constexpr double kSnapshotOverhead = 20 + Snapshot::kBaseBytes;
// A player's events may take this share of its budget, and save up this many seconds of that. The
// rest is left for seeing others' shots.
constexpr double kEventShare = 0.75;
constexpr double kEventSavings = 2;
// Game messages may take this share of the budget. Hosts may send a player less, which leaves some
// for resending.
constexpr double kGameMessageShare = 0.75;
// With more than this waiting, a player's new shots are reported only by their damage.
constexpr Duration kFlightReportDelay = std::chrono::milliseconds{250};
// Reports leave the rest of the channel's window to verdicts.
constexpr std::uint32_t kMaxReportsUnderWay = 160;
static_assert(kMaxReportsUnderWay < kReliableWindow);

/// The share of its budget that a peer is sent: all of it up to 2% loss, and a quarter from 32%.
double pace_share(double loss) { return std::clamp(1 - 2.5 * (loss - 0.02), 0.25, 1.0); }

/// The share of its budget that early repeats of pose frames may take.
double repeat_share(double loss) { return loss > 0.005 ? 0.25 : 0.05; }

}  // namespace

void ObjectChangeQueue::add(ObjectId object, bool is_present, Instant time) {
  changes_.push({object, is_present, time});
  if (changes_.size() >= merge_at_) drop_superseded();
}

// The next merge waits until the queue has doubled, so that each change pays for a few steps.
void ObjectChangeQueue::drop_superseded() {
  std::unordered_map<ObjectId, std::size_t> latest;
  for (std::size_t i = 0; i < changes_.size(); ++i) latest[changes_[i].object] = i;
  Fifo<Change> kept;
  for (std::size_t i = 0; i < changes_.size(); ++i) {
    if (latest[changes_[i].object] == i) kept.push(changes_[i]);
  }
  changes_ = std::move(kept);
  merge_at_ = std::max(kUnmergedObjectChanges, 2 * changes_.size());
}

const WorldChange& ObjectChangeQueue::take() {
  message_.time = changes_.front().time;
  message_.is_present = changes_.front().is_present;
  message_.objects.clear();
  for (; !changes_.empty() && message_.objects.size() < kMaxObjectsPerMessage; changes_.pop()) {
    const Change& next = changes_.front();
    if (next.time != message_.time || next.is_present != message_.is_present) break;
    message_.objects.push_back(next.object);
  }
  return message_;
}

Outbox::Outbox(const ServerGame& game, const LinkLimits& limits, PayloadSink sink, Encoder& encoder,
               ServerCounters& counters, Instant now)
    : settings_(game.server),
      rate_(limits.budget),
      snapshot_budget_(rate_ / std::min(settings_.send_rate, game.tick_rate)),
      sink_(std::move(sink)),
      encoder_(encoder),
      counters_(counters),
      budget_(rate_, kLargestSend + 2 * snapshot_budget_, now),
      pace_(rate_, 2 * snapshot_budget_, now),
      channel_(Resend::kAfterRoundTrip, limits.backlog),
      reports_(encoder),
      event_share_(kEventShare * rate_, kEventShare * kEventSavings * rate_, now),
      messages_(kGameMessageShare * rate_, 0, now) {}

void Outbox::enqueue(Bytes message, Lane lane) {
  is_overrun_ = is_overrun_ || !channel_.send_reliably(message, lane);
}

void Outbox::send_verdict(const Verdict& verdict) {
  if (!reports_.is_packed() || verdict.hit) return send_reliably(verdict);
  if (!verdicts_.has_space_for(verdict)) close_verdicts();
  verdicts_.add(verdict);
}

void Outbox::close_verdicts() {
  if (verdicts_.bytes() > 0) enqueue(verdicts_.take(encoder_), Lane::kMain);
}

void Outbox::send_game_message(std::uint32_t from, Bytes message, bool is_reliable) {
  if (messages_.has_space_for(message, is_reliable))
    return messages_.add(from, message, is_reliable);
  ++counters_.game_messages_dropped;
  is_overrun_ = is_overrun_ || is_reliable;
}

void Outbox::report(const Event& event, Instant launch_time) {
  const auto before = static_cast<double>(reports_.bytes());
  reports_.add(event, launch_time);
  event_share_.charge(static_cast<double>(reports_.bytes()) - before, snapshot_budget_);
}

bool Outbox::can_report_flight(Instant now) {
  event_share_.refill(now);
  return !reports_.is_packed() ||
         (event_share_.available() > 0 && time_behind() < kFlightReportDelay);
}

// The channel keeps its order, so it is given only what the next payload can take. Whatever is sent
// reliably after that overtakes the rest.
void Outbox::fill_channel() {
  while (waiting_bytes() > 0 && channel_.unsent_bytes() < kMaxPayloadBytes &&
         channel_.messages_taken() - channel_.messages_delivered() < kMaxReportsUnderWay) {
    if (object_changes_.bytes() > 0) {
      enqueue(encoder_.encode(object_changes_.take()), Lane::kMain);
      continue;
    }
    const ReportQueue::Message message = reports_.front();
    enqueue(message.bytes, Lane::kMain);
    receipts_.push({channel_.messages_taken(), message.next_serial});
    reports_.pop();
  }
}

void Outbox::clear_receipts() {
  for (; !receipts_.empty() && lead(channel_.messages_delivered(), receipts_.front().mark) >= 0;
       receipts_.pop()) {
    delivered_serial_ = receipts_.front().next_serial;
  }
}

std::uint32_t Outbox::delivered_serial() {
  clear_receipts();
  return delivered_serial_;
}

// Arcs fall due on the room's beat, since previews that are flown together cost far less each.
void Outbox::send_arc(const Arc& arc) {
  const Bytes message = encoder_.encode(arc);
  arc_.assign(message.begin(), message.end());
  const std::int64_t beat = (arc.time + Duration{1}) * settings_.arc_rate / std::chrono::seconds{1};
  const Duration cost = from_seconds(static_cast<double>(arc_.size()) / (rate_ * kArcShare));
  // From the last deadline where that is recent, so that snapshots do not round the rate down.
  const Instant paid_off = (arc.time - next_arc_ < cost ? next_arc_ : arc.time) + cost;
  next_arc_ = std::max(tick_end(beat + 1, settings_.arc_rate), paid_off);
}

double Outbox::spare_bytes(Instant now) {
  pace_.set_rate(rate_ * pace_share(channel_.loss()));
  pace_.refill(now);
  const std::size_t waiting =
      channel_.unsent_bytes() + verdicts_.bytes() + waiting_bytes() + arc_.size();
  return pace_.available() - static_cast<double>(waiting) - messages_.due_bytes() -
         kSnapshotOverhead;
}

void Outbox::flush(SnapshotBuilder* builder, Instant now) {
  close_verdicts();
  clear_receipts();
  event_share_.refill(now);
  budget_.refill(now);
  pace_.refill(now);
  // Even an empty snapshot carries the clock and acknowledgements.
  bool owes_snapshot = builder != nullptr;
  auto repeats = static_cast<std::size_t>(
      owes_snapshot ? snapshot_budget_ * repeat_share(channel_.loss()) : 0);
  // A datagram costs far more than its bytes, so snapshots get no more than the budget would fill.
  double payloads_left = snapshot_budget_ / kMaxPayloadBytes;
  const auto has_content = [&] {
    return owes_snapshot || !arc_.empty() || (builder != nullptr && payloads_left > 0) ||
           channel_.has_due_messages(now);
  };
  for (; budget_.available() >= kLargestSend; --payloads_left) {
    fill_channel();
    if (!has_content()) break;
    Payload payload = channel_.begin_payload(now, std::exchange(repeats, 0),
                                             owes_snapshot ? Snapshot::kBaseBytes : 0);
    if (!arc_.empty() && arc_.size() <= payload.space()) {
      payload.add(arc_);
      arc_.clear();
      ++counters_.arcs_sent;
    }
    if (builder != nullptr && payload.space() >= Snapshot::kBaseBytes) {
      if (!add_snapshot(payload, *builder, now)) builder = nullptr;
      owes_snapshot = false;
    }
    transmit(payload);
  }
  if (builder != nullptr) counters_.sightings_dropped += builder->unseen_events();
  flush_game_messages(now);
}

// They leave enough of the budget that the next snapshot, with its verdicts, can go on time. A
// budget too small for that is at least let fill first.
void Outbox::flush_game_messages(Instant now) {
  const double needed =
      kLargestSend + std::clamp(kLargestSend - snapshot_budget_, 0.0, snapshot_budget_);
  while (budget_.available() >= needed) {
    const std::optional<Payload> payload = messages_.poll(channel_, encoder_, now);
    if (!payload) break;
    transmit(*payload);
  }
}

/// Returns whether there is budget for another.
bool Outbox::add_snapshot(Payload& payload, SnapshotBuilder& builder, Instant now) {
  const std::size_t space = std::min(payload.space(), kMaxMessageBytes) - Snapshot::kBaseBytes;
  const double spare = spare_bytes(now) - static_cast<double>(payload.bytes().size());
  Snapshot& snapshot = builder.snapshot();
  const bool has_more = builder.fill({space, spare, spare - snapshot_budget_});
  if (last_input_) snapshot.echo = {last_input_->clock, now - last_input_->arrived_at};
  payload.add(encoder_.encode(snapshot));
  counters_.states_sent += snapshot.states.size();
  counters_.sightings_sent += snapshot.sightings.size();
  return has_more;
}

void Outbox::transmit(const Payload& payload) {
  const auto sent = static_cast<double>(sink_(payload.bytes()));
  ensure(budget_.try_spend(sent), "a send is within the budget");
  pace_.charge(sent, kLargestSend);
}

void send_dismissal(Dismissal reason, Channel& channel, const PayloadSink& sink, Instant now) {
  Encoder encoder;
  const Bytes goodbye = encoder.encode(Goodbye{reason});
  for (int copy = 0; copy < kGoodbyeCopies; ++copy) {
    Payload payload = channel.begin_bare_payload(now);
    payload.add(goodbye);
    sink(payload.bytes());
  }
}

}  // namespace truearc
