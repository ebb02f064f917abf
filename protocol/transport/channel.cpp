#include "protocol/transport/channel.hpp"

namespace truearc {
namespace {

using namespace std::chrono_literals;

constexpr unsigned kReliableBit = 0x8000;
constexpr std::size_t kSizeBytes = 2;
constexpr std::size_t kNumberBytes = 4;
constexpr std::uint32_t kAckBits = 32;

/// How far `a` is ahead of `b`, on a count that wraps.
std::int32_t lead(std::uint32_t a, std::uint32_t b) { return static_cast<std::int32_t>(a - b); }

}  // namespace

std::size_t Payload::room() const {
  return kMaxPayloadBytes - std::min(size_ + kSizeBytes, kMaxPayloadBytes);
}

void Payload::add(Bytes message) {
  ByteWriter writer = append(kSizeBytes + message.size());
  writer.number(static_cast<std::uint16_t>(message.size()));
  writer.bytes(message);
}

ByteWriter Payload::append(std::size_t size) {
  ensure(size_ + size <= bytes_.size(), "a message fits its payload");
  size_ += size;
  return ByteWriter(std::span(bytes_).subspan(size_ - size, size));
}

bool Channel::send_reliably(Bytes message) {
  ensure(message.size() <= kMaxMessageBytes, "a message fits a datagram");
  if (backlog_.size() == kMaxBacklog) return false;
  backlog_.push_back({{message.begin(), message.end()}});
  return true;
}

std::size_t Channel::sendable() const {
  return std::min<std::size_t>(backlog_.size(), kReliableWindow);
}

bool Channel::is_due(const Outgoing& message, Instant now) const {
  if (message.is_acknowledged) return false;
  if (!message.sent_at) return true;
  // The margin covers jitter, and the wait for the peer's next payload.
  return now - *message.sent_at >= round_trip_ * 5 / 4 + 25ms;
}

bool Channel::has_due_messages(Instant now) const {
  return std::any_of(backlog_.begin(), backlog_.begin() + static_cast<std::ptrdiff_t>(sendable()),
                     [&](const Outgoing& message) { return is_due(message, now); });
}

Payload Channel::begin_bare_payload(Instant now) {
  if (++sequence_ == 0) ++sequence_;  // Zero stands for "none".
  SentPayload& record = sent_[sequence_ % sent_.size()];
  record.sequence = sequence_;
  record.sent_at = now;
  record.messages.clear();

  Payload payload;
  ByteWriter header = payload.append(kChannelHeaderBytes);
  header.number(sequence_);
  header.number(newest_arrival_);
  header.number(earlier_arrivals_);
  return payload;
}

Payload Channel::begin_payload(Instant now) {
  Payload payload = begin_bare_payload(now);
  for (std::uint32_t index = 0; index < sendable(); ++index) {
    if (!is_due(backlog_[index], now)) continue;
    if (!try_add(payload, index)) return payload;
    backlog_[index].sent_at = now;
  }
  // Early repeats take only the room that is left, so they never hold up a new message.
  for (std::uint32_t index = 0; index < sendable() && resend_ == Resend::kInEveryPayload; ++index) {
    const Outgoing& message = backlog_[index];
    if (!message.is_acknowledged && message.sent_at != now && !try_add(payload, index)) break;
  }
  return payload;
}

bool Channel::try_add(Payload& payload, std::uint32_t index) {
  const Bytes message = backlog_[index].bytes;
  if (kNumberBytes + message.size() > payload.room()) return false;
  ByteWriter frame = payload.append(kSizeBytes + kNumberBytes + message.size());
  frame.number(static_cast<std::uint16_t>(message.size() | kReliableBit));
  frame.number(backlog_start_ + index);
  frame.bytes(message);
  sent_[sequence_ % sent_.size()].messages.push_back(backlog_start_ + index);
  return true;
}

bool Channel::handle_payload(Bytes payload, Instant now, const MessageHandler& handler) {
  ByteReader reader(payload);
  const auto sequence = reader.number<std::uint32_t>();
  const auto ack = reader.number<std::uint32_t>();
  const auto ack_bits = reader.number<std::uint32_t>();
  if (sequence == 0 || !read_frames(reader)) return false;
  if (!note_arrival(sequence)) return true;

  // Only the newest is timed: an earlier one may have waited for an acknowledgement that was lost.
  acknowledge(ack, now);
  for (std::uint32_t bit = 0; bit < kAckBits; ++bit) {
    if ((ack_bits >> bit & 1U) != 0) acknowledge(ack - 1 - bit, std::nullopt);
  }
  for (; !backlog_.empty() && backlog_.front().is_acknowledged; ++backlog_start_) {
    backlog_.pop_front();
  }

  for (const Frame& frame : frames_) {
    if (!frame.number) handler(frame.message);
  }
  for (const Frame& frame : frames_) {
    if (frame.number) receive_reliable(*frame.number, frame.message, handler);
  }
  return true;
}

// A number beyond the window is refused with its whole payload, which then goes unacknowledged.
bool Channel::read_frames(ByteReader& reader) {
  frames_.clear();
  while (reader.ok() && !reader.rest().empty()) {
    const unsigned head = reader.number<std::uint16_t>();
    Frame& frame = frames_.emplace_back();
    if ((head & kReliableBit) != 0) frame.number = reader.number<std::uint32_t>();
    frame.message = reader.bytes(head & ~kReliableBit);
    if (frame.number && lead(*frame.number, next_delivery_) >= std::int32_t{kReliableWindow}) {
      return false;
    }
  }
  return reader.ok();
}

/// Returns false for a payload that is known to have arrived before.
bool Channel::note_arrival(std::uint32_t sequence) {
  const std::int64_t ahead = lead(sequence, newest_arrival_);
  if (ahead > 0) {
    const std::uint64_t seen = std::uint64_t{earlier_arrivals_} << 1U | 1U;
    earlier_arrivals_ = ahead > kAckBits ? 0 : static_cast<std::uint32_t>(seen << (ahead - 1));
    newest_arrival_ = sequence;
    return true;
  }
  if (ahead == 0) return false;
  if (-ahead > kAckBits) return true;
  const std::uint32_t bit = 1U << (-ahead - 1);
  const bool is_new = (earlier_arrivals_ & bit) == 0;
  earlier_arrivals_ |= bit;
  return is_new;
}

void Channel::acknowledge(std::uint32_t sequence, std::optional<Instant> timed_at) {
  SentPayload& record = sent_[sequence % sent_.size()];
  if (sequence == 0 || record.sequence != sequence) return;
  record.sequence = 0;
  if (timed_at) round_trip_ += (*timed_at - record.sent_at - round_trip_) / 8;
  for (const std::uint32_t number : record.messages) {
    const std::uint32_t index = number - backlog_start_;
    if (index < backlog_.size()) backlog_[index].is_acknowledged = true;
  }
}

void Channel::receive_reliable(std::uint32_t number, Bytes message, const MessageHandler& handler) {
  if (lead(number, next_delivery_) < 0) return;
  if (number != next_delivery_) {
    early_.try_emplace(number, message.begin(), message.end());
    return;
  }
  handler(message);
  while (const auto next = early_.extract(++next_delivery_)) handler(next.mapped());
}

}  // namespace truearc
