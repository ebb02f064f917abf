#include "protocol/transport/drop.hpp"

namespace truearc {
namespace {

struct Wording {
  std::string_view name;
  std::string_view cause;
};

constexpr auto kWordings = std::to_array<Wording>({
    {"bad_size", "it is the wrong size for its type"},
    {"bad_type", "it is not a packet that this side takes"},
    {"wrong_protocol", "it is for another netcode version or protocol id"},
    {"token_expired", "its token has expired; check both clocks"},
    {"token_too_long", "its token lasts more than 30 s; check both clocks"},
    {"token_before_start", "its token was made before this server started"},
    {"token_forged", "its token was made with another key"},
    {"token_malformed", "its token has a bad address list or timeout"},
    {"wrong_address", "its token names another address; check --public-address"},
    {"token_reused", "its token has been used already"},
    {"already_connected", "that address or client id is connected already"},
    {"too_many_handshakes", "too many tokens are in use"},
    {"server_full", "every slot is taken"},
    {"unknown_sender", "its sender has no connection"},
    {"replayed", "it has been received before, or is too old"},
    {"forged", "it does not decrypt"},
    {"too_fast", "its sender is over the packet rate limit"},
    {"bad_framing", "its payload is not a header and whole messages"},
    {"bad_message", "a message in it is malformed or out of range"},
    {"room_busy", "its room is too far behind with what it has been sent"},
});
static_assert(kWordings.size() == kDropKinds);

}  // namespace

std::string_view name_of(Drop drop) { return kWordings.at(raw(drop)).name; }
std::string_view describe(Drop drop) { return kWordings.at(raw(drop)).cause; }

}  // namespace truearc
