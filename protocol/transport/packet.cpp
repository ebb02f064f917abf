#include "protocol/transport/packet.hpp"

#include <bit>

namespace truearc {
namespace {

std::array<std::byte, kProtocolBytes + 1> associated_data(std::uint8_t prefix) {
  std::array<std::byte, kProtocolBytes + 1> data{};
  ByteWriter writer(data);
  write_protocol(writer);
  writer.number(prefix);
  return data;
}

bool is_right_size(PacketType type, std::size_t size) {
  switch (type) {
    case PacketType::kChallenge:
    case PacketType::kResponse: return size == sizeof(ChallengeBody);
    case PacketType::kKeepAlive: return size == 8;
    case PacketType::kPayload: return size >= 1 && size <= kMaxPayloadBytes;
    default: return size == 0;
  }
}

}  // namespace

Bytes seal_packet(const Packet& packet, const Key& key, DatagramBuffer& buffer) {
  const std::size_t sequence_bytes = (std::bit_width(packet.sequence | 1U) + 7) / 8;
  const auto prefix = static_cast<std::uint8_t>(sequence_bytes << 4U | raw(packet.type));
  ByteWriter writer(buffer);
  writer.number(prefix);
  writer.number(packet.sequence, sequence_bytes);
  seal(writer.claim(packet.body.size() + kMacBytes), packet.body, associated_data(prefix),
       packet.sequence, key);
  return writer.written();
}

std::variant<Packet, Drop> frame_packet(Bytes datagram) {
  if (datagram.size() < 2 + kMacBytes || datagram.size() > kMaxDatagramBytes) return Drop::kBadSize;
  ByteReader reader(datagram);
  const unsigned prefix = reader.number<std::uint8_t>();
  const auto type = static_cast<PacketType>(prefix & 0xfU);
  const std::size_t sequence_bytes = prefix >> 4U;
  if (type == PacketType::kRequest || type > PacketType::kDisconnect) return Drop::kBadType;
  if (sequence_bytes < 1 || sequence_bytes > 8) return Drop::kBadType;
  const auto sequence = reader.number<std::uint64_t>(sequence_bytes);
  if (reader.rest().size() < kMacBytes) return Drop::kBadSize;
  return Packet{type, sequence, reader.rest()};
}

std::variant<Packet, Drop> open_packet(Bytes datagram, const Packet& framed, const Key& key,
                                       ReplayWindow& window, DatagramBuffer& buffer) {
  const bool is_guarded = framed.type >= PacketType::kKeepAlive;
  if (is_guarded && window.has_seen(framed.sequence)) return Drop::kReplayed;
  const auto body = std::span(buffer).first(framed.body.size() - kMacBytes);
  const auto prefix = std::to_integer<std::uint8_t>(datagram.front());
  if (!unseal(body, framed.body, associated_data(prefix), framed.sequence, key)) {
    return Drop::kForged;
  }
  if (is_guarded) window.mark(framed.sequence);
  if (!is_right_size(framed.type, body.size())) return Drop::kBadSize;
  return Packet{framed.type, framed.sequence, body};
}

}  // namespace truearc
