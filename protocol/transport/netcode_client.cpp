#include "protocol/transport/netcode_client.hpp"

#include <utility>

namespace truearc {

std::string_view describe(LinkState state) {
  constexpr std::array kDescriptions{
      "asking to connect",
      "answering the server's challenge",
      "connected",
      "disconnected",
      "the server is full",
      "the server did not answer: is its public address reachable over UDP?",
      "the server did not finish the handshake",
      "the connection timed out",
      "the token expired",
  };
  return kDescriptions.at(raw(state));
}

NetcodeClient::NetcodeClient(ConnectToken token, DatagramSink sink, Instant now)
    : token_(std::move(token)),
      sink_(std::move(sink)),
      started_at_(now),
      heard_at_(now),
      next_repeat_(now) {
  ensure(!token_.session.servers.empty(), "a token names a server");
}

std::variant<Bytes, Drop> NetcodeClient::handle_datagram(const Address& from, Bytes datagram,
                                                         Instant now) {
  if (!is_live() || from != server()) return Drop::kUnknownSender;
  const auto framed = frame_packet(datagram);
  if (const auto* drop = std::get_if<Drop>(&framed)) return *drop;
  if (std::get<Packet>(framed).type == PacketType::kResponse) return Drop::kBadType;
  const auto opened = open_packet(datagram, std::get<Packet>(framed),
                                  token_.session.server_to_client, window_, received_);
  if (const auto* drop = std::get_if<Drop>(&opened)) return *drop;

  const auto& packet = std::get<Packet>(opened);
  react(packet, now);
  const bool is_payload = packet.type == PacketType::kPayload && state_ == LinkState::kConnected;
  return is_payload ? packet.body : Bytes{};
}

void NetcodeClient::react(const Packet& packet, Instant now) {
  if (state_ == LinkState::kConnected) {
    if (packet.type == PacketType::kDisconnect) state_ = LinkState::kDisconnected;
    if (packet.type >= PacketType::kKeepAlive) heard_at_ = now;
  } else if (packet.type == PacketType::kDenied) {
    try_next_server(LinkState::kDenied, now);
  } else if (packet.type == PacketType::kChallenge && state_ == LinkState::kRequesting) {
    std::ranges::copy(packet.body, challenge_.begin());
    enter(LinkState::kResponding, now);
  } else if (packet.type == PacketType::kKeepAlive && state_ == LinkState::kResponding) {
    enter(LinkState::kConnected, now);
  }
}

void NetcodeClient::update(Instant now) {
  if (is_live()) check_deadlines(now);
  if (!is_live() || now < next_repeat_) return;
  if (state_ == LinkState::kRequesting) {
    sink_(server(), write_request(token_.sealed));
    next_repeat_ = now + kRepeatInterval;
  } else if (state_ == LinkState::kResponding) {
    transmit(PacketType::kResponse, challenge_, now);
  } else {
    transmit(PacketType::kKeepAlive, std::array<std::byte, 8>{}, now);
  }
}

void NetcodeClient::check_deadlines(Instant now) {
  const bool is_silent = now - heard_at_ > std::chrono::seconds{token_.session.timeout_seconds};
  const auto lifetime = static_cast<double>(token_.sealed.expires - token_.created);
  if (state_ == LinkState::kConnected) {
    if (is_silent) state_ = LinkState::kTimedOut;
  } else if (to_seconds(now - started_at_) >= lifetime) {
    state_ = LinkState::kTokenExpired;
  } else if (is_silent) {
    const bool is_requesting = state_ == LinkState::kRequesting;
    try_next_server(is_requesting ? LinkState::kRequestTimedOut : LinkState::kResponseTimedOut,
                    now);
  }
}

void NetcodeClient::enter(LinkState state, Instant now) {
  state_ = state;
  heard_at_ = now;
  next_repeat_ = now;
}

void NetcodeClient::try_next_server(LinkState failure, Instant now) {
  if (server_index_ + 1 == token_.session.servers.size()) {
    state_ = failure;
    return;
  }
  ++server_index_;
  window_ = {};
  enter(LinkState::kRequesting, now);
}

void NetcodeClient::send(Bytes payload, Instant now) {
  if (state_ == LinkState::kConnected) transmit(PacketType::kPayload, payload, now);
}

void NetcodeClient::disconnect(Instant now) {
  for (int copy = 0; copy < kDisconnectCopies && state_ == LinkState::kConnected; ++copy) {
    transmit(PacketType::kDisconnect, {}, now);
  }
  if (is_live()) state_ = LinkState::kDisconnected;
}

void NetcodeClient::transmit(PacketType type, Bytes body, Instant now) {
  sink_(server(),
        seal_packet({type, sequence_++, body}, token_.session.client_to_server, outgoing_));
  next_repeat_ = now + kRepeatInterval;
}

}  // namespace truearc
