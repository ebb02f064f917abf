#include "protocol/transport/token_history.hpp"

namespace truearc {

TokenHistory::TokenTag TokenHistory::tag_of(const SealedToken& token) {
  TokenTag tag{};
  std::ranges::copy(std::span(token.data).last<kMacBytes>(), tag.begin());
  return tag;
}

std::optional<Drop> TokenHistory::admit(const SealedToken& token, const Address& from) {
  const TokenTag tag = tag_of(token);
  if (const auto known = entries_.find(tag); known != entries_.end()) {
    if (known->second.is_consumed || known->second.from != from) return Drop::kTokenReused;
    return std::nullopt;
  }
  if (entries_.size() >= capacity_) return Drop::kTooManyHandshakes;
  entries_.emplace(tag, Entry{from, token.expires, false});
  return std::nullopt;
}

void TokenHistory::consume(const TokenTag& tag) {
  if (const auto known = entries_.find(tag); known != entries_.end()) {
    known->second.is_consumed = true;
  }
}

void TokenHistory::forget_expired(UnixSeconds now) {
  std::erase_if(entries_, [now](const auto& entry) { return entry.second.expires <= now; });
}

}  // namespace truearc
