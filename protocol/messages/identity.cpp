#include "protocol/messages/identity.hpp"

#include <algorithm>

namespace truearc {
namespace {

constexpr std::uint8_t kLayoutVersion = 1;
constexpr std::uint8_t kEveryWeapon = 255;
// The version, role, team and weapon count.
constexpr std::size_t kFixedBytes = 5;

bool is_name(std::string_view name) {
  return !name.empty() && name.size() <= kMaxIdentityNameBytes;
}

void write_name(ByteWriter& writer, std::string_view name) {
  writer.number(static_cast<std::uint8_t>(name.size()));
  writer.bytes(std::as_bytes(std::span(name)));
}

std::string read_name(ByteReader& reader) {
  const Bytes bytes = reader.bytes(reader.number<std::uint8_t>());
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace

std::optional<Role> role_named(std::string_view name) {
  if (name == "player") return Role::kPlayer;
  if (name == "host") return Role::kHost;
  if (name == "spectator") return Role::kSpectator;
  return std::nullopt;
}

std::optional<std::string_view> check_identity(const Identity& identity) {
  if (!is_name(identity.player)) return "'player' must have 1 to 64 bytes";
  if (!is_name(identity.room)) return "'room' must have 1 to 64 bytes";
  std::size_t size = kFixedBytes + 1 + identity.player.size() + 1 + identity.room.size();
  for (const std::string& weapon : identity.weapons.value_or(std::vector<std::string>{})) {
    if (!is_name(weapon)) return "each of 'weapons' must have 1 to 64 bytes";
    size += 1 + weapon.size();
  }
  if (size > sizeof(UserData))
    return "the player, room and weapon names exceed a token's 256 bytes";
  return std::nullopt;
}

UserData write_identity(const Identity& identity) {
  ensure(!check_identity(identity), "a token's identity is valid");
  UserData data{};
  ByteWriter writer(data);
  writer.number(kLayoutVersion);
  writer.number(raw(identity.role));
  writer.number(identity.team);
  write_name(writer, identity.player);
  write_name(writer, identity.room);
  if (!identity.weapons) {
    writer.number(kEveryWeapon);
    return data;
  }
  writer.number(static_cast<std::uint8_t>(identity.weapons->size()));
  for (const std::string& weapon : *identity.weapons) write_name(writer, weapon);
  return data;
}

std::optional<Identity> read_identity(const UserData& data) {
  ByteReader reader(data);
  if (reader.number<std::uint8_t>() != kLayoutVersion) return std::nullopt;
  Identity identity{.role = Role{reader.number<std::uint8_t>()}};
  if (identity.role > Role::kSpectator) return std::nullopt;
  identity.team = reader.number<std::uint16_t>();
  identity.player = read_name(reader);
  identity.room = read_name(reader);
  if (const auto count = reader.number<std::uint8_t>(); count != kEveryWeapon) {
    std::ranges::generate(identity.weapons.emplace(count), [&] { return read_name(reader); });
  }
  if (!reader.ok() || check_identity(identity)) return std::nullopt;
  return identity;
}

}  // namespace truearc
