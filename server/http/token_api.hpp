#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "protocol/transport/token.hpp"
#include "server/hosting/game_catalog.hpp"

namespace truearc {

/// Answers `POST /v1/tokens`. It changes nothing, so any thread may call it.
struct TokenApi {
  const GameCatalog& games;
  Key key;
  Address public_address;
  std::vector<Address> other_addresses;  ///< A request may ask for one of these instead.

  /// JSON in, JSON out. Throws InputError for a bad request.
  [[nodiscard]] std::string issue(std::string_view request, UnixSeconds now) const;
};

}  // namespace truearc
