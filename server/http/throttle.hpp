#pragma once

#include <map>
#include <optional>
#include <string_view>

#include "protocol/transport/address.hpp"
#include "protocol/transport/token_bucket.hpp"
#include "sim/math/id.hpp"

namespace truearc {

/// Why a client of the HTTP port was not served.
enum class HttpRefusal : std::uint8_t {
  kServerBusy,
  kTooManyConnections,
  kTooFast,
  kTooSlow,
  kTooLarge,
  kUnauthorized,
};
using HttpRefusalCounts = std::array<std::uint64_t, raw(HttpRefusal::kUnauthorized) + 1>;
std::string_view name_of(HttpRefusal refusal);

inline constexpr double kDefaultHttpRate = 1000;

/// Shares the HTTP port out among its clients. A client is an IPv4 address or an IPv6 /64, since
/// whoever has one address in a /64 has them all. It is handed its time.
class Throttle {
 public:
  static constexpr std::size_t kMaxConnections = 256;
  static constexpr std::size_t kMaxClientConnections = 24;
  static constexpr std::size_t kMaxClients = 4096;

  /// Each client may make `rate` requests a second, and that many at once.
  explicit Throttle(double rate) : rate_(rate) {}

  /// Unless it is refused, `disconnect` must follow.
  [[nodiscard]] std::optional<HttpRefusal> connect(const Address& from, Instant now);
  void disconnect(const Address& from);
  /// Of one that is connected.
  [[nodiscard]] bool allows_request(const Address& from, Instant now);

 private:
  struct Share {
    TokenBucket requests;
    std::size_t connections = 0;
  };

  void forget_rested(Instant now);

  double rate_;
  std::map<Address, Share> shares_;
  std::size_t connections_ = 0;
  Instant next_forgetting_{};
};

}  // namespace truearc
