#include "server/service/keyring.hpp"

#include <utility>

namespace truearc {

bool Keyring::rotate(const Key& key, Instant now) {
  if (key == current_) return false;
  retired_.push_front({std::exchange(current_, key), now + overlap_});
  if (retired_.size() > kMaxRetired) retired_.pop_back();
  return true;
}

bool Keyring::expire(Instant now) {
  return std::erase_if(retired_, [now](const Retired& old) { return old.until <= now; }) > 0;
}

std::vector<Key> Keyring::keys() const {
  std::vector<Key> keys{current_};
  for (const Retired& old : retired_) keys.push_back(old.key);
  return keys;
}

}  // namespace truearc
