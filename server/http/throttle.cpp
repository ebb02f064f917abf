#include "server/http/throttle.hpp"

#include <algorithm>

namespace truearc {
namespace {

Address client_at(Address address) {
  address.port = 0;
  std::fill(address.octets.begin() + 8, address.octets.end(), 0);
  return address;
}

}  // namespace

std::string_view name_of(HttpRefusal refusal) {
  constexpr std::array kNames{"server_busy", "too_many_connections", "too_fast", "too_slow",
                              "too_large",   "unauthorized"};
  return kNames.at(raw(refusal));
}

std::optional<HttpRefusal> Throttle::connect(const Address& from, Instant now) {
  if (now >= next_forgetting_) forget_rested(now);
  const Address client = client_at(from);
  if (connections_ == kMaxConnections ||
      (shares_.size() == kMaxClients && !shares_.contains(client))) {
    return HttpRefusal::kServerBusy;
  }
  Share& share = shares_.try_emplace(client, Share{{rate_, rate_, now}}).first->second;
  if (share.connections == kMaxClientConnections) return HttpRefusal::kTooManyConnections;
  ++share.connections;
  ++connections_;
  return std::nullopt;
}

void Throttle::disconnect(const Address& from) {
  --shares_.at(client_at(from)).connections;
  --connections_;
}

bool Throttle::allows_request(const Address& from, Instant now) {
  TokenBucket& requests = shares_.at(client_at(from)).requests;
  requests.refill(now);
  return requests.try_spend(1);
}

// A client with a full bucket and no connection is the same as one that was never seen.
void Throttle::forget_rested(Instant now) {
  next_forgetting_ = now + std::chrono::seconds{1};
  for (auto& [client, share] : shares_) share.requests.refill(now);
  std::erase_if(shares_, [this](const auto& entry) {
    return entry.second.connections == 0 && entry.second.requests.available() >= rate_;
  });
}

}  // namespace truearc
