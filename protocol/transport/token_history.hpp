#pragma once

#include <map>
#include <optional>

#include "protocol/transport/token.hpp"

namespace truearc {

/// Makes each token good for one connection. A second connection would count its packets from
/// zero under the same keys, and a repeated nonce gives the keystream away.
class TokenHistory {
 public:
  /// A token is known by its authentication tag.
  using TokenTag = std::array<std::byte, kMacBytes>;
  static TokenTag tag_of(const SealedToken& token);

  explicit TokenHistory(std::size_t capacity) : capacity_(capacity) {}

  /// Admits a new token, and repeats from the same address until it is consumed. When full, it
  /// refuses new tokens, since forgetting a live one would let it in again.
  std::optional<Drop> admit(const SealedToken& token, const Address& from);
  void consume(const TokenTag& tag);
  void forget_expired(UnixSeconds now);

 private:
  struct Entry {
    Address from;
    UnixSeconds expires;
    bool is_consumed;
  };

  std::size_t capacity_;
  std::map<TokenTag, Entry> entries_;
};

}  // namespace truearc
