#include "server/replication/report_queue.hpp"

namespace truearc {
namespace {

// A message of packed events is closed at this size, and then still leaves its payload space for a
// pose frame and a snapshot.
constexpr std::size_t kFullPackedBytes = 720;
static_assert(kFullPackedBytes + EventPacker::kMaxEventBytes <= kMaxMessageBytes);
constexpr std::size_t kUsualEventTableBytes = 200;

}  // namespace

Bytes RecordBatch::take(Encoder& encoder) {
  const Bytes message = encoder.encode(bulletin_);
  bulletin_.records.clear();
  bytes_ = 0;
  return message;
}

void ReportQueue::pack_events(bool has_launch_times) {
  close_events();
  is_packed_ = true;
  packs_launch_times_ = has_launch_times;
}

void ReportQueue::add(const Event& event, Instant launch_time) {
  if (is_packed_) {
    if (!packer_) packer_.emplace(next_serial_);
    packer_->add(event, packs_launch_times_ ? std::optional(launch_time) : std::nullopt);
  } else {
    events_.events.push_back(event);
    events_.launch_times.push_back(launch_time);
  }
  ++next_serial_;
  const bool is_full = packer_ ? packer_->bytes().size() >= kFullPackedBytes
                               : events_.events.size() == kMaxEventsPerMessage;
  if (is_full) close_events();
}

void ReportQueue::close_events() {
  if (packer_) close(packer_->bytes());
  if (!events_.events.empty()) close(encoder_.encode(events_));
  packer_.reset();
  events_.events.clear();
  events_.launch_times.clear();
  events_.serial = next_serial_;
}

// Events go first, so that a shot's hits never come after the record of its end.
void ReportQueue::close_batches() {
  close_events();
  if (records_.bytes() > 0) close(records_.take(encoder_));
}

void ReportQueue::close(Bytes message) {
  closed_.push({message.size(), next_serial_});
  closed_bytes_.append(message);
}

ReportQueue::Message ReportQueue::front() {
  if (closed_.empty()) close_batches();
  return {closed_bytes_.items().first(closed_.front().size), closed_.front().next_serial};
}

void ReportQueue::pop() {
  closed_bytes_.pop(closed_.front().size);
  closed_.pop();
}

std::size_t ReportQueue::bytes() const {
  return closed_bytes_.size() + records_.bytes() + (packer_ ? packer_->bytes().size() : 0) +
         events_.events.size() * kUsualEventTableBytes;
}

}  // namespace truearc
