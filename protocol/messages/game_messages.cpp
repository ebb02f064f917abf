#include "protocol/messages/game_messages.hpp"

#include "protocol/messages/wire.hpp"
#include "protocol/transport/netcode.hpp"

namespace truearc {
namespace {

// A batch's mark, its flag and its serial.
constexpr std::size_t kBatchHeadBytes = 6;
static_assert(kBatchHeadBytes + kGameMessageOverhead + kMaxGameMessageBytes <= kMaxMessageBytes);
constexpr std::size_t kMaxBatchesUnderWay = 48;
// Seconds of its rate that a sender may use at once, which covers one slow frame.
constexpr double kMessageBurst = 0.1;
// An unreliable message that would wait longer than this many seconds is stale.
constexpr double kUnreliableWait = 0.25;

}  // namespace

TokenBucket message_allowance(double rate, Instant now) {
  constexpr double kClockDrift = 1.05;
  // A link may hold payloads almost until it times out, and then deliver them all. The batches that
  // waited behind a lost one come on top, as does the payload that ran the sender into debt.
  constexpr double kBacklogBytes = (kMaxBatchesUnderWay + 1) * kMaxMessageBytes;
  return {rate * kClockDrift, rate * (kTimeoutSeconds + kMessageBurst) + kBacklogBytes, now};
}

GameMessageSender::GameMessageSender(double rate, double least_payload, Instant now)
    : allowance_(rate, rate * kMessageBurst, now),
      least_payload_(least_payload),
      max_unreliable_bytes_(static_cast<std::size_t>(rate * kUnreliableWait) + kMaxMessageBytes) {}

void GameMessageSender::add(std::uint32_t peer, Bytes message, bool is_reliable) {
  Queue& queue = is_reliable ? reliable_ : unreliable_;
  queue.messages.push({peer, {message.begin(), message.end()}});
  queue.bytes += cost_of(message);
}

std::vector<GameMessage> GameMessageSender::Queue::take(std::size_t space) {
  std::vector<GameMessage> taken;
  for (std::size_t size = kBatchHeadBytes; !messages.empty(); messages.pop()) {
    const std::size_t cost = cost_of(messages.front().bytes);
    size += cost;
    if (size > space) break;
    bytes -= cost;
    taken.push_back(std::move(messages[0]));
  }
  return taken;
}

std::optional<Payload> GameMessageSender::poll(Channel& channel, Encoder& encoder, Instant now) {
  allowance_.refill(now);
  if (allowance_.available() <= 0) return std::nullopt;
  fill_lane(channel, encoder);
  if (unreliable_.bytes == 0 && !channel.has_due_in(Lane::kGame, now)) return std::nullopt;

  Payload payload = channel.begin_bare_payload(now);
  is_unreliable_first_ = !is_unreliable_first_;
  if (is_unreliable_first_) add_unreliable(payload, encoder);
  channel.add_game_lane(payload, now);
  add_unreliable(payload, encoder);
  allowance_.charge(std::max(static_cast<double>(payload.bytes().size()), least_payload_),
                    kInfinity);
  return payload;
}

// Messages stay here until a payload can take them, so that a backlog leaves in full batches.
void GameMessageSender::fill_lane(Channel& channel, Encoder& encoder) {
  const Backlog& lane = channel.game_lane();
  if (reliable_.bytes == 0 || lane.unsent_bytes() > 0 || lane.size() == kMaxBatchesUnderWay) return;
  std::ignore = delivered_serial(channel);
  const GameMessages batch{true, next_serial_, reliable_.take(kMaxMessageBytes)};
  ensure(channel.send_reliably(encoder.encode(batch), Lane::kGame), "the game lane has space");
  next_serial_ += static_cast<std::uint32_t>(batch.messages.size());
  batch_ends_.push(next_serial_);
}

void GameMessageSender::add_unreliable(Payload& payload, Encoder& encoder) {
  const GameMessages batch{.messages =
                               unreliable_.take(std::min(payload.space(), kMaxMessageBytes))};
  if (!batch.messages.empty()) payload.add(encoder.encode(batch));
}

double GameMessageSender::due_bytes() const {
  return std::min(static_cast<double>(reliable_.bytes + unreliable_.bytes),
                  std::max(allowance_.available(), 0.0));
}

std::uint32_t GameMessageSender::delivered_serial(const Channel& channel) {
  for (; batch_ends_.size() > channel.game_lane().size(); batch_ends_.pop())
    delivered_serial_ = batch_ends_.front();
  return delivered_serial_;
}

Bytes Encoder::encode(const GameMessages& batch) {
  ByteWriter writer(builder_->packed);
  writer.bytes({&kGameMessagesMark, 1});
  writer.number(static_cast<std::uint8_t>(batch.is_reliable));
  writer.number(batch.serial);
  for (const auto& [peer, bytes] : batch.messages) {
    writer.number(peer);
    writer.number(static_cast<std::uint16_t>(bytes.size()));
    writer.bytes(bytes);
  }
  return writer.written();
}

std::optional<GameMessages> decode_game_messages(Bytes bytes) {
  if (bytes.size() > kMaxMessageBytes) return std::nullopt;
  ByteReader reader(bytes.subspan(1));
  GameMessages batch{reader.number<std::uint8_t>() != 0, reader.number<std::uint32_t>()};
  while (reader.ok() && !reader.rest().empty()) {
    const auto peer = reader.number<std::uint32_t>();
    const Bytes message = reader.bytes(reader.number<std::uint16_t>());
    if (message.size() > kMaxGameMessageBytes) return std::nullopt;
    batch.messages.push_back({peer, {message.begin(), message.end()}});
  }
  return reader.ok() ? std::optional(std::move(batch)) : std::nullopt;
}

}  // namespace truearc
