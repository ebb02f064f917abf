#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/transport/token.hpp"

namespace truearc {

inline constexpr std::size_t kMaxIdentityNameBytes = 64;
inline constexpr std::string_view kDefaultRoom = "default";

/// A host is the game's own server. All that it says is trusted. A spectator connects as a player
/// does, but has no body.
enum class Role : std::uint8_t { kPlayer, kHost, kSpectator };

/// Reads "player", "host" or "spectator".
std::optional<Role> role_named(std::string_view name);

/// Who a token is for. It is sealed in the token's user data, so a client cannot choose it.
struct Identity {
  std::string player;
  std::string room{kDefaultRoom};
  std::uint16_t team = 0;
  std::optional<std::vector<std::string>> weapons;  ///< Without a list, every weapon.
  Role role = Role::kPlayer;

  friend bool operator==(const Identity&, const Identity&) = default;
};

/// What is wrong with it, in a user's words, if anything is.
std::optional<std::string_view> check_identity(const Identity& identity);

/// The identity must have passed `check_identity`.
UserData write_identity(const Identity& identity);
std::optional<Identity> read_identity(const UserData& data);

}  // namespace truearc
