#pragma once

#include <array>
#include <optional>
#include <variant>
#include <vector>

#include "protocol/transport/address.hpp"
#include "protocol/transport/crypto.hpp"
#include "protocol/transport/drop.hpp"

/// The connect tokens of netcode 1.02, and the request packet that carries one.
namespace truearc {

/// "TrueArc1", read as a little-endian number.
inline constexpr std::uint64_t kProtocolId = 0x3163'7241'6575'7254;

/// Every token lasts equally long, which lets a restarted server tell the ones made before it.
inline constexpr std::uint64_t kTokenLifetimeSeconds = 30;
inline constexpr std::int32_t kTimeoutSeconds = 3;

inline constexpr std::size_t kTokenBytes = 2048;
inline constexpr std::size_t kRequestBytes = 1078;

using UnixSeconds = std::uint64_t;
using UserData = std::array<std::byte, 256>;

/// What both the client and the server learn from a token.
struct Session {
  std::int32_t timeout_seconds = kTimeoutSeconds;
  std::vector<Address> servers;
  Key client_to_server{};
  Key server_to_client{};
};

/// The part that only the server can read.
struct PrivateToken {
  std::uint64_t client_id = 0;
  Session session;
  UserData user_data{};
};

/// The private part as it travels.
struct SealedToken {
  UnixSeconds expires = 0;
  LongNonce nonce{};
  std::array<std::byte, 1024> data{};
};

struct ConnectToken {
  UnixSeconds created = 0;
  SealedToken sealed;
  Session session;
};

/// A token for one server, with a fresh client id and fresh keys.
ConnectToken issue_token(const Key& key, const Address& server, const UserData& user_data,
                         UnixSeconds now);
ConnectToken seal_token(const PrivateToken& token, const Key& key, UnixSeconds created,
                        UnixSeconds expires);
std::variant<PrivateToken, Drop> open_token(const SealedToken& sealed, const Key& key);

std::array<std::byte, kTokenBytes> write_token(const ConnectToken& token);
std::optional<ConnectToken> read_token(Bytes bytes);

std::array<std::byte, kRequestBytes> write_request(const SealedToken& token);
std::variant<SealedToken, Drop> read_request(Bytes datagram);

/// Writes the version text and the protocol id, which begin all associated data.
void write_protocol(ByteWriter& writer);
inline constexpr std::size_t kProtocolBytes = 13 + 8;

}  // namespace truearc
