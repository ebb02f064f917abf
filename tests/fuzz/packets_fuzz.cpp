// Plays a modified player and a faulty host against a room, and a faulty server against clients.

#include <utility>

#include "client-sim/client/client.hpp"
#include "protocol/transport/netcode_client.hpp"
#include "protocol/transport/netcode_server.hpp"
#include "server/room/room.hpp"
#include "tests/fuzz/script.hpp"

namespace truearc {
namespace {

constexpr Address kServer = Address::loopback(1);

Payload framed(Channel& channel, Bytes message, Instant now) {
  Payload payload = channel.begin_bare_payload(now);
  payload.add(message.first(std::min(message.size(), payload.space())));
  return payload;
}

/// A real client, connected to a server that says whatever it is handed.
class Listener {
 public:
  explicit Listener(const Game* game)
      : client_(
            seal_token({1, {.servers = {kServer}}}, {}, 1, 31),
            [this](const Address&, Bytes bytes) { server_.handle_datagram({kServer}, bytes, {}); },
            {}, game) {
    for (int round = 0; round < 2; ++round) {
      client_.update({});
      deliver({});
    }
    ensure(client_.status() == describe(LinkState::kConnected), "the listener is connected");
  }

  void say(Bytes message, Instant now) {
    server_.send({}, framed(channel_, message, now).bytes(), now);
    deliver(now);
  }

  void play_a_frame(Instant now) {
    client_.fire({id_at<WeaponId>(frames_++ % 3), client_.eye(), {1, 0, 0}}, now);
    client_.update(now);
    for (const ProjectileState& state : client_.projectiles())
      ensure(state.motion.age >= -kTimeTolerance, "what is drawn has been launched");
    for (const SeenTarget& target : client_.targets())
      ensure(is_finite(target.eye), "a target is somewhere");
    for (const ObjectMove& mover : client_.movers())
      ensure(is_finite(mover.pose.offset), "a mover is somewhere");
  }

 private:
  void deliver(Instant now) {
    for (const auto& datagram : std::exchange(sent_, {}))
      client_.handle_datagram(kServer, datagram, now);
  }

  std::vector<std::vector<std::byte>> sent_;
  NetcodeServer server_{{{}, kServer, 0, 1}, [this](const Route&, Bytes bytes) {
                          sent_.emplace_back(bytes.begin(), bytes.end());
                        }};
  Channel channel_{Resend::kAfterRoundTrip};
  Client client_;
  std::size_t frames_ = 0;
};

class Table {
 public:
  void step(std::uint8_t action, Bytes bytes) {
    switch (static_cast<PacketStep>(action % raw(PacketStep::kCount))) {
      case PacketStep::kFromPlayer: return say(player_, player_channel_, bytes);
      case PacketStep::kFromHost: return say(host_, host_channel_, bytes);
      case PacketStep::kPayloadFromPlayer: return room_.peer(player_).handle_payload(bytes, now_);
      case PacketStep::kToThin: return thin_.say(bytes, now_);
      case PacketStep::kToSimulating: return simulating_.say(bytes, now_);
      default: return wait(1 + action / 32);
    }
  }

  void wait(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
      now_ += tick_end(1, 60);
      room_.step(now_);
    }
    thin_.play_a_frame(now_);
    simulating_.play_a_frame(now_);
    ensure(counters_.ledger_imbalances == 0, "the ledger balances");
  }

 private:
  void say(TargetId peer, Channel& channel, Bytes message) {
    room_.peer(peer).handle_payload(framed(channel, message, now_).bytes(), now_);
  }

  PayloadSink sink_to(Channel& channel) {
    return [this, &channel](Bytes payload) {
      const auto read = [](Bytes message) {
        ensure(decode_server_message(message).has_value(), "the room talks sense");
      };
      ensure(channel.handle_payload(payload, now_, read), "the room frames what it sends");
      return payload.size();
    };
  }

  Instant now_{};
  ServerCounters counters_;
  Room room_{fuzzed_game(), counters_, {fingerprint_of(fuzzed_game()), [] { return 7; }}};
  Channel player_channel_{Resend::kAfterRoundTrip};
  Channel host_channel_{Resend::kAfterRoundTrip};
  TargetId player_ = room_.join({7, fuzzed_game().spawns[0]}, sink_to(player_channel_), now_);
  TargetId host_ = room_.join_as_host("host", sink_to(host_channel_), now_);
  Listener thin_{nullptr};
  Listener simulating_{&fuzzed_game()};
};

}  // namespace
}  // namespace truearc

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  truearc::Table table;
  truearc::for_each_step(
      data, size, [&](std::uint8_t action, truearc::Bytes bytes) { table.step(action, bytes); });
  table.wait(2);
  return 0;
}
