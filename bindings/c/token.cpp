#include <chrono>

#include "bindings/c/boundary.hpp"
#include "protocol/messages/identity.hpp"
#include "protocol/udp/address_text.hpp"

namespace truearc::capi {
namespace {

static_assert(TRUEARC_ROLE_HOST == raw(Role::kHost) &&
              TRUEARC_ROLE_SPECTATOR == raw(Role::kSpectator));
static_assert(TRUEARC_TOKEN_SIZE == (kTokenBytes + 2) / 3 * 4 + 1);
static_assert(TRUEARC_KEY_SIZE == (sizeof(Key) + 2) / 3 * 4 + 1);

Key key_of(const char* text) {
  const auto bytes = from_base64(text_of(text, "key"));
  Key key{};
  if (!bytes || bytes->size() != key.size())
    fail(TRUEARC_BAD_DATA, "the key is not 32 bytes in base64");
  std::ranges::copy(*bytes, key.begin());
  return key;
}

Address public_address_of(const char* text) {
  const auto address = parse_address(text_of(text, "server"));
  require(address && !address->is_wildcard() && address->port != 0,
          "'server' must be a numeric address and a port that clients can send to");
  return *address;
}

Identity identity_of(const truearc_ticket& ticket) {
  Identity identity{
      .player = std::string(text_of(ticket.player, "player")),
      .team = static_cast<std::uint16_t>(in_range("team", ticket.team, 0, UINT16_MAX))};
  in_range("role", ticket.role, TRUEARC_ROLE_PLAYER, TRUEARC_ROLE_SPECTATOR);
  identity.role = static_cast<Role>(ticket.role);
  if (ticket.room != nullptr) identity.room = ticket.room;
  if (ticket.weapons != nullptr) identity.weapons.emplace();
  in_range("weapon_count", ticket.weapon_count, 0, sizeof(UserData));
  for (const char* weapon : span_of(ticket.weapons, ticket.weapon_count, "weapons"))
    identity.weapons->emplace_back(text_of(weapon, "a weapon's name"));
  if (const auto problem = check_identity(identity)) fail(TRUEARC_BAD_ARGUMENT, *problem);
  return identity;
}

UnixSeconds seconds_since_1970() {
  const auto elapsed = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::seconds>(elapsed).count();
}

truearc_status write_base64(Bytes bytes, char* destination, std::size_t capacity) {
  const std::string text = to_base64(bytes);
  std::size_t size = 0;
  return write_bytes(bytes_of(text.c_str(), text.size() + 1), destination, capacity, &size);
}

}  // namespace
}  // namespace truearc::capi

using namespace truearc::capi;

truearc_status truearc_key_make(char* key, size_t capacity) {
  return guarded([&] { return write_base64(truearc::random_key(), key, capacity); });
}

truearc_status truearc_token_make(const char* key, const truearc_ticket* ticket, char* token,
                                  size_t capacity) {
  return guarded([&] {
    const truearc_ticket ours = read_struct(ticket, "ticket");
    const truearc::UserData identity = write_identity(identity_of(ours));
    const truearc::Address server = public_address_of(ours.server);
    const auto made = issue_token(key_of(key), server, identity, seconds_since_1970());
    return write_base64(write_token(made), token, capacity);
  });
}
