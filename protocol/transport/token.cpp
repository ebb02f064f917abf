#include "protocol/transport/token.hpp"

#include <string_view>

namespace truearc {
namespace {

constexpr std::string_view kVersion{"NETCODE 1.02\0", 13};
constexpr std::uint32_t kMaxServers = 32;
constexpr std::uint8_t kIpv4 = 1;
constexpr std::uint8_t kIpv6 = 2;

using PlainToken = std::array<std::byte, sizeof(SealedToken::data) - kMacBytes>;

bool read_protocol(ByteReader& reader) {
  const Bytes version = reader.bytes(kVersion.size());
  return std::ranges::equal(version, std::as_bytes(std::span(kVersion))) &&
         reader.number<std::uint64_t>() == kProtocolId;
}

/// IPv6 goes as eight little-endian groups, so the octets of each pair change places.
std::size_t octet_at(std::size_t place, bool is_v6) { return is_v6 ? place ^ 1U : place; }

void write_address(ByteWriter& writer, const Address& address) {
  writer.number(address.is_v6 ? kIpv6 : kIpv4);
  for (std::size_t i = 0; i < (address.is_v6 ? 16U : 4U); ++i) {
    writer.number(address.octets[octet_at(i, address.is_v6)]);
  }
  writer.number(address.port);
}

std::optional<Address> read_address(ByteReader& reader) {
  const auto type = reader.number<std::uint8_t>();
  if (type != kIpv4 && type != kIpv6) return std::nullopt;
  Address address{.is_v6 = type == kIpv6};
  for (std::size_t i = 0; i < (address.is_v6 ? 16U : 4U); ++i) {
    address.octets[octet_at(i, address.is_v6)] = reader.number<std::uint8_t>();
  }
  address.port = reader.number<std::uint16_t>();
  return address;
}

void write_session(ByteWriter& writer, const Session& session) {
  writer.number(static_cast<std::uint32_t>(session.timeout_seconds));
  writer.number(static_cast<std::uint32_t>(session.servers.size()));
  for (const Address& server : session.servers) write_address(writer, server);
  writer.bytes(session.client_to_server);
  writer.bytes(session.server_to_client);
}

// The standard lets a negative timeout mean "never", which would hold a slot for good.
bool read_session(ByteReader& reader, Session& session) {
  session.timeout_seconds = static_cast<std::int32_t>(reader.number<std::uint32_t>());
  const auto count = reader.number<std::uint32_t>();
  if (session.timeout_seconds <= 0 || count < 1 || count > kMaxServers) return false;
  while (session.servers.size() < count) {
    const auto server = read_address(reader);
    if (!server) return false;
    session.servers.push_back(*server);
  }
  reader.fill(session.client_to_server);
  reader.fill(session.server_to_client);
  return reader.ok();
}

void write_sealed(ByteWriter& writer, const SealedToken& token) {
  writer.number(token.expires);
  writer.bytes(token.nonce);
  writer.bytes(token.data);
}

SealedToken read_sealed(ByteReader& reader) {
  SealedToken token{.expires = reader.number<UnixSeconds>()};
  reader.fill(token.nonce);
  reader.fill(token.data);
  return token;
}

std::array<std::byte, kProtocolBytes + 8> associated_data(UnixSeconds expires) {
  std::array<std::byte, kProtocolBytes + 8> data{};
  ByteWriter writer(data);
  write_protocol(writer);
  writer.number(expires);
  return data;
}

}  // namespace

void write_protocol(ByteWriter& writer) {
  writer.bytes(std::as_bytes(std::span(kVersion)));
  writer.number(kProtocolId);
}

ConnectToken issue_token(const Key& key, const Address& server, const UserData& user_data,
                         UnixSeconds now) {
  const Session session{kTimeoutSeconds, {server}, random_key(), random_key()};
  return seal_token({random_number(), session, user_data}, key, now, now + kTokenLifetimeSeconds);
}

ConnectToken seal_token(const PrivateToken& token, const Key& key, UnixSeconds created,
                        UnixSeconds expires) {
  PlainToken plain{};
  ByteWriter writer(plain);
  writer.number(token.client_id);
  write_session(writer, token.session);
  writer.bytes(token.user_data);

  SealedToken sealed{.expires = expires};
  fill_random(sealed.nonce);
  seal(sealed.data, plain, associated_data(expires), sealed.nonce, key);
  return {created, sealed, token.session};
}

std::variant<PrivateToken, Drop> open_token(const SealedToken& sealed, const Key& key) {
  PlainToken plain{};
  if (!unseal(plain, sealed.data, associated_data(sealed.expires), sealed.nonce, key)) {
    return Drop::kTokenForged;
  }
  ByteReader reader(plain);
  PrivateToken token{.client_id = reader.number<std::uint64_t>()};
  if (!read_session(reader, token.session)) return Drop::kTokenMalformed;
  reader.fill(token.user_data);
  return token;
}

std::array<std::byte, kTokenBytes> write_token(const ConnectToken& token) {
  std::array<std::byte, kTokenBytes> bytes{};
  ByteWriter writer(bytes);
  write_protocol(writer);
  writer.number(token.created);
  write_sealed(writer, token.sealed);
  write_session(writer, token.session);
  return bytes;
}

std::optional<ConnectToken> read_token(Bytes bytes) {
  ByteReader reader(bytes);
  if (bytes.size() != kTokenBytes || !read_protocol(reader)) return std::nullopt;
  ConnectToken token{.created = reader.number<UnixSeconds>(), .sealed = read_sealed(reader)};
  if (!read_session(reader, token.session)) return std::nullopt;
  if (token.created > token.sealed.expires) return std::nullopt;
  return token;
}

std::array<std::byte, kRequestBytes> write_request(const SealedToken& token) {
  std::array<std::byte, kRequestBytes> bytes{};
  ByteWriter writer(bytes);
  writer.number(std::uint8_t{0});
  write_protocol(writer);
  write_sealed(writer, token);
  return bytes;
}

std::variant<SealedToken, Drop> read_request(Bytes datagram) {
  if (datagram.size() != kRequestBytes) return Drop::kBadSize;
  ByteReader reader(datagram.subspan(1));
  if (!read_protocol(reader)) return Drop::kWrongProtocol;
  return read_sealed(reader);
}

}  // namespace truearc
