#include "protocol/transport/channel.hpp"

namespace truearc {
namespace {

using namespace std::chrono_literals;

constexpr unsigned kReliableBit = 0x8000;
constexpr unsigned kExpressBit = 0x4000;
constexpr unsigned kGameBit = 0x2000;
constexpr std::array kLaneBits{0U, kExpressBit, kGameBit};
constexpr std::size_t kSizeBytes = 2;
constexpr std::size_t kNumberBytes = 4;
constexpr std::uint32_t kAckBits = 32;
// With the first copy, these get a message through 10% loss all but once in a million.
constexpr int kExpressRepeats = 5;
// Payloads over which the loss is averaged.
constexpr double kLossMemory = 64;
// Resending backs off after a silence of this long.
constexpr Duration kResendingSilence = 1s;

}  // namespace

std::size_t Payload::space() const {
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

bool Channel::send_reliably(Bytes message, Lane lane) {
  ensure(message.size() <= kMaxMessageBytes, "a message fits a datagram");
  Backlog& backlog = backlogs_[raw(lane)];
  if (backlog.size() == max_backlog_) return false;
  backlog.add(message);
  return true;
}

bool Channel::is_due(const Backlog::Entry& entry, Instant now) const {
  if (entry.is_acknowledged) return false;
  if (!entry.sent_at) return true;
  // The margin covers jitter, and the wait for the peer's next payload.
  const Duration usual = round_trip_ * 5 / 4 + 35ms;
  // A peer that has stalled is sent less and less, and everything again as soon as it is back.
  const Duration silence = now - heard_at_.value_or(now);
  return now - *entry.sent_at >= std::max(usual, (silence - kResendingSilence) / 2);
}

bool Channel::has_due_in(Lane lane, Instant now) const {
  return std::ranges::any_of(backlogs_[raw(lane)].window(),
                             [&](auto& entry) { return is_due(entry, now); });
}

Payload Channel::begin_bare_payload(Instant now) {
  if (++sequence_ == 0) ++sequence_;  // Zero stands for "none".
  sent_[sequence_ % kPayloadsKept] = {sequence_, now};
  while (!sent_messages_.empty() &&
         sent_[sent_messages_.front().sequence % kPayloadsKept].sequence !=
             sent_messages_.front().sequence)
    sent_messages_.pop();
  newest_acknowledged_ = newest_arrival_;

  Payload payload;
  ByteWriter header = payload.append(kChannelHeaderBytes);
  header.number(sequence_);
  header.number(newest_arrival_);
  header.number(earlier_arrivals_);
  return payload;
}

Payload Channel::begin_payload(Instant now, std::size_t repeat_bytes, std::size_t reserved_bytes) {
  Payload payload = begin_bare_payload(now);
  payload.reserved_ = reserved_bytes == 0 ? 0 : kSizeBytes + reserved_bytes;
  if (add_due(payload, Lane::kExpress, now)) add_due(payload, Lane::kMain, now);
  add_repeats(payload, repeat_bytes, now);
  return payload;
}

/// Returns whether all fitted.
bool Channel::add_due(Payload& payload, Lane lane, Instant now) {
  Backlog& backlog = backlogs_[raw(lane)];
  for (Backlog::Entry& entry : backlog.window()) {
    if (!is_due(entry, now)) continue;
    if (!try_add(payload, lane, entry, now)) return false;
    backlog.note_sent(entry, now);
  }
  return true;
}

// Early repeats take only the space that is left, so they never hold up a new message.
void Channel::add_repeats(Payload& payload, std::size_t express_bytes, Instant now) {
  const auto can_repeat = [now](const Backlog::Entry& entry) {
    return entry.sent_at && !entry.is_acknowledged && entry.copied_at != now;
  };
  for (Backlog::Entry& entry : backlogs_[raw(Lane::kMain)].window()) {
    if (resend_ == Resend::kAfterRoundTrip && lead(entry.number, hurried_) >= 0) break;
    if (can_repeat(entry) && !try_add(payload, Lane::kMain, entry, now)) break;
  }
  const std::size_t limit = payload.bytes().size() + express_bytes;
  const std::span express = backlogs_[raw(Lane::kExpress)].window();
  for (std::size_t index = express.size(); index-- > 0;) {
    Backlog::Entry& entry = express[index];
    if (!can_repeat(entry) || entry.repeats == kExpressRepeats) continue;
    if (payload.bytes().size() + entry.size > limit) break;
    if (try_add(payload, Lane::kExpress, entry, now)) ++entry.repeats;
  }
}

bool Channel::try_add(Payload& payload, Lane lane, Backlog::Entry& entry, Instant now) {
  if (kNumberBytes + entry.size + payload.reserved_ > payload.space()) return false;
  ByteWriter frame = payload.append(kSizeBytes + kNumberBytes + entry.size);
  const unsigned flags = kReliableBit | kLaneBits[raw(lane)];
  frame.number(static_cast<std::uint16_t>(entry.size | flags));
  frame.number(entry.number);
  frame.bytes(backlogs_[raw(lane)].bytes_of(entry));
  sent_messages_.push({sequence_, entry.number, lane});
  entry.copied_at = now;
  return true;
}

bool Channel::handle_payload(Bytes payload, Instant now, const MessageHandler& handler) {
  ByteReader reader(payload);
  const auto sequence = reader.number<std::uint32_t>();
  const auto ack = reader.number<std::uint32_t>();
  const auto ack_bits = reader.number<std::uint32_t>();
  if (sequence == 0 || !read_frames(reader)) return false;
  if (!note_arrival(sequence)) return true;
  heard_at_ = now;

  // Only the newest is timed: an earlier one may have waited for an acknowledgement that was lost.
  acknowledge(ack, now);
  for (std::uint32_t bit = 0; bit < kAckBits && lead(ack - 1 - bit, settled_) > 0; ++bit) {
    if ((ack_bits >> bit & 1U) != 0) acknowledge(ack - 1 - bit, std::nullopt);
  }
  count_losses(ack);
  settle();

  for (const Frame& frame : frames_) {
    if (!frame.number) handler(frame.message);
  }
  for (const Frame& frame : frames_) {
    if (frame.number) sequencers_[raw(frame.lane)].receive(*frame.number, frame.message, handler);
  }
  return true;
}

bool Channel::owes_acknowledgement() const {
  return newest_arrival_ - newest_acknowledged_ >= kAckBits / 2;
}

// A number beyond the window is refused with its whole payload, which then goes unacknowledged.
bool Channel::read_frames(ByteReader& reader) {
  frames_.clear();
  while (reader.ok() && !reader.rest().empty()) {
    const unsigned head = reader.number<std::uint16_t>();
    Frame& frame = frames_.emplace_back();
    if ((head & kReliableBit) != 0) frame.number = reader.number<std::uint32_t>();
    frame.lane = (head & kExpressBit) != 0 ? Lane::kExpress
                 : (head & kGameBit) != 0  ? Lane::kGame
                                           : Lane::kMain;
    frame.message = reader.bytes(head & ~(kReliableBit | kLaneBits[raw(frame.lane)]));
    if (frame.number && sequencers_[raw(frame.lane)].is_beyond_window(*frame.number)) return false;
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
  SentPayload& record = sent_[sequence % kPayloadsKept];
  if (sequence == 0 || record.sequence != sequence) return;
  record.sequence = 0;
  if (timed_at) {
    round_trip_ += (*timed_at - record.sent_at - round_trip_) / (is_timed_ ? 8 : 1);
    is_timed_ = true;
  }
  const auto place = [sequence](const SentMessage& carried) {
    return lead(carried.sequence, sequence);
  };
  auto carried = std::ranges::lower_bound(sent_messages_, 0, {}, place);
  for (; carried != sent_messages_.end() && carried->sequence == sequence; ++carried) {
    backlogs_[raw(carried->lane)].acknowledge(carried->number);
  }
}

// A payload is lost once no header can acknowledge it any more.
void Channel::count_losses(std::uint32_t ack) {
  if (lead(ack, sequence_) > 0) return;
  while (lead(ack, judged_ + 1) > std::int32_t{kAckBits}) {
    ++judged_;
    const bool is_lost = sent_[judged_ % kPayloadsKept].sequence == judged_;
    loss_ += ((is_lost ? 1 : 0) - loss_) / kLossMemory;
  }
}

void Channel::settle() {
  if (lead(judged_, settled_) > 0) settled_ = judged_;
  while (settled_ != sequence_ && sent_[(settled_ + 1) % kPayloadsKept].sequence == 0) ++settled_;
}

void Channel::prefetch(std::size_t new_bytes) const {
  for (const std::uint32_t sequence : {sequence_ + 1, sequence_ - 1, judged_ + 1})
    truearc::prefetch(sent_[sequence % kPayloadsKept]);
  sent_messages_.prefetch(6);
  for (const Lane lane : {Lane::kMain, Lane::kExpress}) backlogs_[raw(lane)].prefetch(new_bytes);
  prefetch_tail(frames_, 2);
}

}  // namespace truearc
