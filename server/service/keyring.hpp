#pragma once

#include <deque>
#include <vector>

#include "protocol/transport/crypto.hpp"
#include "sim/math/time.hpp"

namespace truearc {

/// The token key, and those that it lately replaced, since tokens sealed with them are still on
/// their way.
class Keyring {
 public:
  /// A forged token costs one decryption for each key.
  static constexpr std::size_t kMaxRetired = 3;

  Keyring(const Key& key, Duration overlap) : current_(key), overlap_(overlap) {}

  // Both return whether the keys have changed.
  bool rotate(const Key& key, Instant now);
  bool expire(Instant now);

  /// The newest first.
  [[nodiscard]] std::vector<Key> keys() const;

 private:
  struct Retired {
    Key key;
    Instant until;
  };

  Key current_;
  Duration overlap_;
  std::deque<Retired> retired_;
};

}  // namespace truearc
