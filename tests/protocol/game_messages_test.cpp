#include "protocol/messages/game_messages.hpp"

#include "protocol/transport/bad_link.hpp"
#include "tests/support/testing.hpp"

namespace truearc::game_messages_test {
namespace {

constexpr Duration kFrame = 10ms;
constexpr double kMaxPayloadRate = 100;

/// A sender, and a receiver that counts its messages against the allowance as a room does.
struct Connection {
  explicit Connection(double rate, const LinkFaults& faults = {}, std::uint64_t seed = 1)
      : sender(rate, kPlayerMessageRate / kMaxPayloadRate, {}),
        allowance(message_allowance(rate, {})),
        uplink(faults, seed),
        downlink(faults, seed + 1000) {}

  /// A message's `peer` is its number among those of its kind.
  bool queue(std::size_t size, bool is_reliable) {
    const std::vector<std::byte> message(size);
    if (!sender.has_space_for(message, is_reliable)) return false;
    sender.add(is_reliable ? reliable_queued++ : 0, message, is_reliable);
    return true;
  }

  void fill(std::size_t size, bool is_reliable) {
    while (queue(size, is_reliable)) {
    }
  }

  void play_a_frame() {
    now += kFrame;
    while (const auto payload = sender.poll(channel, encoder, now)) {
      ++payloads;
      bytes_sent += payload->bytes().size();
      if (!is_lost(payload->bytes())) uplink.send({}, payload->bytes(), now);
    }
    if (now >= held_until)
      uplink.deliver(now, [this](const Address&, Bytes payload) { receive(payload); });
    downlink.send({}, receiver.begin_bare_payload(now).bytes(), now);
    downlink.deliver(now, [this](const Address&, Bytes payload) {
      EXPECT_TRUE(channel.handle_payload(payload, now, [](Bytes) {}));
    });
  }

  void receive(Bytes payload) {
    allowance.refill(now);
    EXPECT_TRUE(receiver.handle_payload(payload, now, [this](Bytes bytes) {
      take(std::get<GameMessages>(decode_client_message(bytes).value()));
    }));
  }

  void take(const GameMessages& batch) {
    is_in_order = is_in_order && (!batch.is_reliable || batch.serial == first_serial + reliable);
    for (const GameMessage& message : batch.messages) {
      if (!allowance.try_spend(static_cast<double>(cost_of(message.bytes)))) ++over_allowance;
      is_in_order = is_in_order && (!batch.is_reliable || message.peer == reliable);
      ++(batch.is_reliable ? reliable : unreliable);
    }
  }

  GameMessageSender sender;
  TokenBucket allowance;
  BadLink uplink;
  BadLink downlink;
  Channel channel{Resend::kInEveryPayload};
  Channel receiver{Resend::kAfterRoundTrip};
  Encoder encoder;
  Instant now{};
  /// Until then the uplink keeps its payloads, as a congested router does.
  Instant held_until{};
  std::function<bool(Bytes)> is_lost = [](Bytes) { return false; };

  std::uint32_t first_serial = 0;
  std::uint32_t reliable_queued = 0;
  std::size_t payloads = 0;
  std::size_t bytes_sent = 0;
  std::uint32_t reliable = 0;  ///< These two count what has arrived.
  std::uint32_t unreliable = 0;
  int over_allowance = 0;
  bool is_in_order = true;
};

/// Keeps both queues full of messages of one size.
void flood(Connection& connection, std::size_t size, Duration time) {
  for (const Instant end = connection.now + time; connection.now < end; connection.play_a_frame()) {
    connection.fill(size, true);
    connection.fill(size, false);
  }
}

/// Whether a payload's first frame is this batch of the game lane.
bool begins_with_batch(Bytes payload, std::uint32_t number) {
  ByteReader reader(payload.subspan(kChannelHeaderBytes));
  return reader.number<std::uint16_t>() >> 13U == 5 && reader.number<std::uint32_t>() == number;
}

TEST(GameMessageSender, DeliversTenThousandOnceAndInOrderAtHeavyLossAsTheSerialWraps) {
  Connection connection(kPlayerMessageRate,
                        {.loss = 0.3, .duplication = 0.1, .latency = 100ms, .jitter = 60ms});
  connection.first_serial = UINT32_MAX - 5000;
  connection.sender.start_at(connection.first_serial);
  for (std::size_t i = 0; i < 10'000; ++i) ASSERT_TRUE(connection.queue(i * 37 % 100, true));
  while (connection.now < 60s) {
    connection.play_a_frame();
    ASSERT_LE(connection.sender.delivered_serial(connection.channel) - connection.first_serial,
              connection.reliable);
  }
  EXPECT_EQ(connection.reliable, 10'000);
  EXPECT_TRUE(connection.is_in_order);
  EXPECT_EQ(connection.sender.delivered_serial(connection.channel),
            connection.first_serial + 10'000);
  EXPECT_FALSE(connection.sender.poll(connection.channel, connection.encoder, 99s));
}

TEST(GameMessageSender, UsesItsRateAndStarvesNeitherKind) {
  for (const std::size_t size : {0, 100, 600, 1024}) {
    Connection connection(kPlayerMessageRate, {.latency = 40ms});
    flood(connection, size, 10s);
    EXPECT_NEAR(static_cast<double>(connection.bytes_sent) / 10, kPlayerMessageRate, 500) << size;
    EXPECT_GT(connection.reliable, connection.unreliable / 2) << size;
    EXPECT_GT(connection.unreliable, connection.reliable / 2) << size;
  }
}

TEST(GameMessageSender, TinyMessagesShareALimitedNumberOfPayloads) {
  Connection connection(kPlayerMessageRate);
  for (Instant now{}; now < 10s; now += 1ms) {
    ASSERT_TRUE(connection.queue(1, false));
    while (connection.sender.poll(connection.channel, connection.encoder, now))
      ++connection.payloads;
  }
  EXPECT_NEAR(static_cast<double>(connection.payloads) / 10, kMaxPayloadRate, 2);
}

TEST(GameMessageSender, EachQueueHasALimitOfItsOwn) {
  Connection connection(kPlayerMessageRate);
  connection.fill(kMaxGameMessageBytes, true);
  EXPECT_EQ(connection.reliable_queued,
            kMaxWaitingMessageBytes / (kMaxGameMessageBytes + kGameMessageOverhead));
  int unreliable = 0;
  while (connection.queue(kMaxGameMessageBytes, false)) ++unreliable;
  EXPECT_EQ(unreliable, 8) << "a quarter of a second's worth";
}

TEST(MessageAllowance, CoversAnHonestSenderThroughRandomDropouts) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    Random random(seed);
    const LinkFaults usual{
        .loss = 0.05 * static_cast<double>(seed), .latency = 80ms, .jitter = 70ms};
    Connection connection(seed % 4 == 0 ? kHostMessageRate : kPlayerMessageRate, usual, seed);
    for (int dropout = 0; dropout < 6; ++dropout) {
      const std::size_t size = 100 + random.below(kMaxGameMessageBytes - 99);
      BadLink& link = random.chance(0.5) ? connection.uplink : connection.downlink;
      link.set_faults({.loss = 1});
      flood(connection, size, kFrame * random.below(300));
      link.set_faults(usual);
      flood(connection, size, kFrame * random.below(300));
    }
    EXPECT_EQ(connection.over_allowance, 0) << "seed " << seed;
    EXPECT_GT(connection.reliable, 50) << "seed " << seed;
    EXPECT_TRUE(connection.is_in_order) << "seed " << seed;
  }
}

// The worst case: one batch is lost until all that may follow it waits behind it. The link then
// holds every payload for as long as a connection lasts in silence, and delivers them all at once.
TEST(MessageAllowance, CoversAFullLaneAndAHeldLinkTogether) {
  for (const double rate : {kPlayerMessageRate, kHostMessageRate}) {
    Connection connection(rate);
    connection.is_lost = [](Bytes payload) { return begins_with_batch(payload, 0); };
    for (; connection.now < 5s; connection.play_a_frame()) connection.fill(580, true);
    ASSERT_EQ(connection.reliable, 0);
    connection.is_lost = [](Bytes) { return false; };
    connection.held_until = connection.now + 3s;
    flood(connection, 580, 5s);
    EXPECT_GT(connection.reliable, 96) << rate;
    EXPECT_EQ(connection.over_allowance, 0) << rate;
  }
}

TEST(MessageAllowance, IsExceededByASenderAtTwiceItsRate) {
  Connection connection(2 * kPlayerMessageRate);
  connection.allowance = message_allowance(kPlayerMessageRate, {});
  flood(connection, 500, 10s);
  EXPECT_GT(connection.over_allowance, 0);
}

}  // namespace
}  // namespace truearc::game_messages_test
