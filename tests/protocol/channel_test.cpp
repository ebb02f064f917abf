#include "protocol/transport/channel.hpp"

#include <numeric>

#include "protocol/transport/bad_link.hpp"
#include "tests/support/testing.hpp"

namespace truearc::channel_test {
namespace {

/// A channel that sends numbered messages of varied sizes, and notes the numbers that reach it.
struct Peer {
  Channel channel;
  BadLink link;
  std::uint32_t sent = 0;
  std::vector<std::uint32_t> received;

  bool send_next() {
    std::vector<std::byte> message(4 + sent * 37 % 300);
    ByteWriter(message).number(sent);
    const bool is_taken = channel.send_reliably(message);
    if (is_taken) ++sent;
    return is_taken;
  }

  void talk_to(Peer& other, Instant now) {
    link.send({}, channel.begin_payload(now).bytes(), now);
    link.deliver(now, [&](const Address&, Bytes payload) {
      EXPECT_TRUE(other.channel.handle_payload(payload, now, [&](Bytes message) {
        other.received.push_back(ByteReader(message).number<std::uint32_t>());
      }));
    });
  }
};

std::vector<std::uint32_t> first_numbers(std::uint32_t count) {
  std::vector<std::uint32_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

TEST(Channel, DeliversExactlyOnceAndInOrderOverATerribleLink) {
  const LinkFaults faults{.loss = 0.3, .duplication = 0.2, .latency = 100ms, .jitter = 90ms};
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Peer server{Channel(Resend::kAfterRoundTrip), {faults, seed}};
    Peer client{Channel(Resend::kInEveryPayload), {faults, seed + 100}};
    for (Instant now{}; now < 40s; now += 10ms) {
      if (now < 10s) server.send_next();
      if (now < 10s && now % 100ms == 0s) client.send_next();
      server.talk_to(client, now);
      client.talk_to(server, now);
    }
    ASSERT_EQ(client.received, first_numbers(1000)) << "seed " << seed;
    ASSERT_EQ(server.received, first_numbers(100)) << "seed " << seed;
    ASSERT_EQ(server.channel.backlog(), 0);
  }
}

TEST(Channel, MeasuresTheRoundTripAndResendsNothingOnAGoodLink) {
  Peer a{Channel(Resend::kAfterRoundTrip), {{.latency = 20ms}, 1}};
  Peer b{Channel(Resend::kAfterRoundTrip), {{.latency = 20ms}, 2}};
  for (Instant now{}; now < 2s; now += 1ms) {
    ASSERT_FALSE(a.channel.has_due_messages(now));
    if (now % 10ms == 0s) a.send_next();
    a.talk_to(b, now);
    b.talk_to(a, now);
  }
  EXPECT_NEAR(to_seconds(a.channel.round_trip()), 0.04, 0.002);
}

TEST(Channel, TheBacklogHasALimitAndLosesNothingWithinIt) {
  Peer a{Channel(Resend::kAfterRoundTrip), {{.loss = 0.2}, 1}};
  Peer b{Channel(Resend::kAfterRoundTrip), {{}, 2}};
  while (a.send_next()) {
  }
  EXPECT_EQ(a.sent, kMaxBacklog);
  for (Instant now{}; now < 10s; now += 1ms) {
    a.talk_to(b, now);
    b.talk_to(a, now);
  }
  EXPECT_EQ(b.received, first_numbers(kMaxBacklog));
}

TEST(Channel, MeasuresLoss) {
  Peer a{Channel(Resend::kAfterRoundTrip), {{.loss = 0.3, .latency = 50ms, .jitter = 40ms}, 1}};
  Peer b{Channel(Resend::kAfterRoundTrip), {{.loss = 0.5, .latency = 50ms}, 2}};
  double sum = 0;
  for (Instant now{}; now < 200s; now += 20ms) {
    a.talk_to(b, now);
    b.talk_to(a, now);
    sum += a.channel.loss();
  }
  EXPECT_NEAR(sum / 10000, 0.3, 0.02);
}

TEST(Channel, AnExpressMessageWaitsForNoLossInEitherLane) {
  Channel sender(Resend::kAfterRoundTrip);
  Channel receiver(Resend::kAfterRoundTrip);
  std::vector<std::size_t> sizes;
  ASSERT_TRUE(sender.send_reliably(std::array<std::byte, 1>{}));
  ASSERT_TRUE(sender.send_reliably(std::array<std::byte, 2>{}, Lane::kExpress));
  sender.begin_payload(0ms, 100);  // Lost.
  ASSERT_TRUE(sender.send_reliably(std::array<std::byte, 3>{}));
  ASSERT_TRUE(sender.send_reliably(std::array<std::byte, 4>{}, Lane::kExpress));
  for (const Instant now : {10ms, 200ms}) {
    ASSERT_TRUE(receiver.handle_payload(sender.begin_payload(now, 100).bytes(), now,
                                        [&](Bytes message) { sizes.push_back(message.size()); }));
    sizes.push_back(0);
  }
  EXPECT_EQ(sizes, (std::vector<std::size_t>{2, 4, 0, 1, 3, 0}));
}

TEST(Channel, ALossInOneLaneHoldsUpThatLaneAlone) {
  constexpr std::array kLanes{Lane::kMain, Lane::kExpress, Lane::kGame};
  for (const Lane lossy : kLanes) {
    Channel sender(Resend::kAfterRoundTrip);
    Channel receiver(Resend::kAfterRoundTrip);
    std::array<int, kLanes.size()> counts{};
    const auto queue = [&](Lane lane) {
      return sender.send_reliably(std::array{std::byte{raw(lane)}}, lane);
    };
    const auto send = [&](Instant now) {
      Payload payload = sender.begin_payload(now);
      sender.add_game_lane(payload, now);
      return payload;
    };
    const auto count = [&](Bytes message) {
      ++counts.at(std::to_integer<std::size_t>(message[0]));
    };
    ASSERT_TRUE(queue(lossy));
    send(0ms);  // Lost.
    ASSERT_TRUE(std::ranges::all_of(kLanes, queue));

    std::array expected{1, 1, 1};
    expected[raw(lossy)] = 0;
    ASSERT_TRUE(receiver.handle_payload(send(10ms).bytes(), 10ms, count));
    EXPECT_EQ(counts, expected);
    expected[raw(lossy)] = 2;
    ASSERT_TRUE(receiver.handle_payload(send(1s).bytes(), 1s, count));
    EXPECT_EQ(counts, expected);
  }
}

TEST(Channel, AFullGameLaneTakesNothingFromTheOthers) {
  Channel channel(Resend::kInEveryPayload);
  const std::array<std::byte, 8> message{};
  while (channel.send_reliably(message, Lane::kGame)) {
  }
  EXPECT_EQ(channel.game_lane().size(), kMaxBacklog);
  EXPECT_FALSE(channel.has_due_messages({}));
  EXPECT_EQ(channel.backlog() + channel.unsent_bytes(), 0);
  EXPECT_EQ(channel.begin_payload({}, 1000).bytes().size(), kChannelHeaderBytes);
  EXPECT_TRUE(channel.send_reliably(message));
}

TEST(Channel, RefusesBadFramingWhole) {
  Channel sender(Resend::kAfterRoundTrip);
  ASSERT_TRUE(sender.send_reliably(std::array<std::byte, 8>{}));
  const Payload payload = sender.begin_payload({});
  std::vector<std::byte> bytes(payload.bytes().begin(), payload.bytes().end());

  Channel receiver(Resend::kAfterRoundTrip);
  int delivered = 0;
  const auto count = [&](Bytes) { ++delivered; };
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    if (size == kChannelHeaderBytes) continue;
    EXPECT_FALSE(receiver.handle_payload(Bytes(bytes).first(size), {}, count)) << size;
  }
  ByteWriter(std::span(bytes).subspan(kChannelHeaderBytes + 2)).number(kReliableWindow);
  EXPECT_FALSE(receiver.handle_payload(bytes, {}, count));
  EXPECT_EQ(delivered, 0);
  EXPECT_TRUE(receiver.handle_payload(payload.bytes(), {}, count));
  EXPECT_EQ(delivered, 1);
}

}  // namespace
}  // namespace truearc::channel_test
