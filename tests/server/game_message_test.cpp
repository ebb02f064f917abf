// The game's own messages.
#include <numeric>

#include "protocol/messages/game_messages.hpp"
#include "tests/support/round_game.hpp"

namespace truearc::game_message_test {
namespace {

class Messages : public RoundGame {
 protected:
  using RoundGame::RoundGame;

  static SendResult send(RoomClient& client, std::uint32_t to, std::uint32_t number,
                         bool is_reliable = true, std::size_t size = 4) {
    std::vector<std::byte> bytes(size);
    ByteWriter(bytes).number(number);
    return client.send_message(to, bytes, is_reliable);
  }

  template <typename Link>
  static std::vector<std::uint32_t> numbers_heard_by(const Driven<Link>& driven) {
    std::vector<std::uint32_t> numbers;
    for (const GameMessages& batch : driven.template all<GameMessages>()) {
      for (const GameMessage& message : batch.messages)
        numbers.push_back(ByteReader(message.bytes).number<std::uint32_t>());
    }
    return numbers;
  }

  static std::vector<std::uint32_t> first(std::size_t count) {
    std::vector<std::uint32_t> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
  }

  /// The longest that a verdict takes, while Ann holds her trigger for 3 s.
  Duration slowest_verdict() {
    std::map<RequestId, Instant> fired_at;
    Duration slowest{};
    for (const Instant end = room.now() + 3s; room.now() < end || !fired_at.empty();) {
      const auto request =
          room.now() < end ? ann.client.fire(kDownrange, room.now()) : std::nullopt;
      if (request) fired_at[*request] = room.now();
      ann.heard.clear();
      room.run_for(5ms);
      for (const Verdict& verdict : ann.all<Verdict>()) {
        EXPECT_EQ(verdict.refusal, std::nullopt);
        slowest = std::max(slowest, room.now() - fired_at.extract(verdict.request).mapped());
      }
    }
    return slowest;
  }
};

TEST_F(Messages, GoToThoseThatTheyAreFor) {
  Puppet& bob = room.join({.player = "bob", .team = 2});
  const Puppet& fan = room.join({.player = "fan", .role = Role::kSpectator});
  const PuppetHost& other = room.join_as_host();
  HostClient& host = room.host.client;
  for (const bool is_reliable : {true, false}) {
    EXPECT_EQ(send(host, raw(id_of(ann)), 1, is_reliable), SendResult::kQueued);
    EXPECT_EQ(send(host, kToFirstTeam + 2, 2, is_reliable), SendResult::kQueued);
    EXPECT_EQ(send(host, kToAll, 3, is_reliable), SendResult::kQueued);
    EXPECT_EQ(send(host, kToHosts, 4, is_reliable), SendResult::kQueued);
    room.run_for(200ms);
    EXPECT_EQ(send(bob.client, kToHosts, 5, is_reliable, kMaxGameMessageBytes),
              SendResult::kQueued);
    room.run_for(200ms);
  }
  using Numbers = std::vector<std::uint32_t>;
  EXPECT_EQ(numbers_heard_by(ann), (Numbers{1, 3, 1, 3}));
  EXPECT_EQ(numbers_heard_by(bob), (Numbers{2, 3, 2, 3}));
  EXPECT_EQ(numbers_heard_by(fan), (Numbers{3, 3}));
  EXPECT_EQ(numbers_heard_by(other), (Numbers{4, 5, 4, 5}));
  EXPECT_EQ(numbers_heard_by(room.host), (Numbers{5, 5}));
  EXPECT_EQ(room.host.all<GameMessages>().at(0).messages.at(0).peer, raw(id_of(bob)));

  EXPECT_EQ(send(bob.client, raw(id_of(ann)), 0), SendResult::kBadAddress);
  EXPECT_EQ(send(host, raw(kNobody), 0), SendResult::kBadAddress);
  EXPECT_EQ(send(host, kToAll, 0, true, kMaxGameMessageBytes + 1), SendResult::kTooLarge);
}

TEST_F(Messages, AFloodBothWaysDelaysNoVerdictAndDisconnectsNobody) {
  const Duration usual = slowest_verdict();
  std::array<std::size_t, 2> sent{};
  room.each_frame([&] {
    for (const bool is_reliable : {true, false}) {
      while (send(ann.client, kToHosts, 0, is_reliable, 1000) == SendResult::kQueued) ++sent[0];
      while (send(room.host.client, kToAll, 0, is_reliable, 1000) == SendResult::kQueued) ++sent[1];
    }
  });
  const std::size_t before = ann.bytes_received;
  const Instant start = room.now();
  EXPECT_LE(slowest_verdict(), usual + 5ms);
  const double rate =
      static_cast<double>(ann.bytes_received - before) / to_seconds(room.now() - start);
  EXPECT_GT(rate, 40'000);
  EXPECT_LT(rate, 64'000);
  EXPECT_GT(std::ranges::min(sent), 1000);
  room.run_for(60s);
  EXPECT_TRUE(ann.client.is_playing()) << ann.client.status();
  EXPECT_TRUE(room.host.client.is_playing()) << room.host.client.status();
}

TEST_F(Messages, WaitForAHostThatIsAwayAndComeOnce) {
  std::uint32_t count = 0;
  room.each_frame([&] {
    count += count < 1500 && send(ann.client, kToHosts, count) == SendResult::kQueued ? 1 : 0;
  });
  room.run_for(1s);
  room.cut(room.host.address.port, true, false);
  room.run_for(300ms);
  room.cut(room.host.address.port, true, true);
  room.run_for(5s);
  const PuppetHost& again = room.join_as_host(0);
  room.run_for(3s);
  std::vector<std::uint32_t> heard = numbers_heard_by(room.host);
  for (const std::uint32_t number : numbers_heard_by(again)) heard.push_back(number);
  EXPECT_EQ(heard, first(1500));
}

TEST(EarlyMessages, WaitForTheRoomsFirstHost) {
  VirtualGame room(Arena::game());
  Puppet& ann = room.join({"ann"});
  ASSERT_EQ(ann.client.send_message(kToHosts, std::array{std::byte{7}}, true), SendResult::kQueued);
  room.run_for(2s);
  const PuppetHost& first = room.join_as_host();
  const PuppetHost& second = room.join_as_host();
  room.run_for(200ms);
  EXPECT_EQ(first.all<GameMessages>(),
            (std::vector<GameMessages>{{true, 0, {{raw(id_of(ann)), {std::byte{7}}}}}}));
  EXPECT_TRUE(second.all<GameMessages>().empty());
}

class LossyMessages : public Messages {
 protected:
  LossyMessages() : Messages({.loss = 0.3, .duplication = 0.05, .latency = 50ms, .jitter = 20ms}) {}
};

TEST_F(LossyMessages, TenThousandArriveOnceEachAndInOrderBothWays) {
  constexpr std::uint32_t kCount = 10'000;
  std::uint32_t up = 0;
  std::uint32_t down = 0;
  room.each_frame([&] {
    while (up < kCount && send(ann.client, kToHosts, up, true, 4 + up % 60) == SendResult::kQueued)
      ++up;
    while (down < kCount &&
           send(room.host.client, kToAll, down, true, 4 + down % 60) == SendResult::kQueued)
      ++down;
  });
  room.run_for(25s);
  EXPECT_TRUE(numbers_heard_by(room.host) == first(kCount)) << numbers_heard_by(room.host).size();
  EXPECT_TRUE(numbers_heard_by(ann) == first(kCount)) << numbers_heard_by(ann).size();
}

}  // namespace
}  // namespace truearc::game_message_test
