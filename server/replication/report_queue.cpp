#include "server/replication/report_queue.hpp"

#include <utility>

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

void ReportQueue::pack(const Hello& hello) {
  close_batches();
  packer_ = std::make_unique<EventPacker>();
  packs_launch_times_ = hello.wants_launch_times;
  if (hello.wants_packed_shots) record_packer_ = std::make_unique<BulletinPacker>();
}

void ReportQueue::pack_record(const BulletinRecord& record) {
  if (record_packer_->bytes() + BulletinPacker::kMaxRecordBytes > kFullPackedBytes) close_batches();
  record_packer_->add(record);
}

void ReportQueue::add(const Event& event, Instant launch_time) {
  if (packer_) {
    if (packed_event_bytes_ == 0) packer_->begin(next_serial_);
    packer_->add(event, packs_launch_times_ ? std::optional(launch_time) : std::nullopt);
    packed_event_bytes_ = packer_->bytes().size();
  } else {
    events_.events.push_back(event);
    events_.launch_times.push_back(launch_time);
  }
  ++next_serial_;
  const bool is_full = packer_ ? packed_event_bytes_ >= kFullPackedBytes
                               : events_.events.size() == kMaxEventsPerMessage;
  if (is_full) close_events();
}

void ReportQueue::close_events() {
  if (std::exchange(packed_event_bytes_, 0) > 0) close(packer_->bytes());
  if (!events_.events.empty()) close(encoder_.encode(events_));
  events_.events.clear();
  events_.launch_times.clear();
  events_.serial = next_serial_;
}

// Events go first, so that a shot's hits never come after the record of its end.
void ReportQueue::close_batches() {
  close_events();
  if (records_.bytes() > 0) close(records_.take(encoder_));
  if (record_packer_ && record_packer_->bytes() > 0) close(record_packer_->take());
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
  return closed_bytes_.size() + records_.bytes() + (record_packer_ ? record_packer_->bytes() : 0) +
         packed_event_bytes_ + events_.events.size() * kUsualEventTableBytes;
}

}  // namespace truearc
