// Whatever decodes must encode again, and that must be a fixed point.

#include "protocol/messages/codec.hpp"
#include "protocol/messages/packed_bulletin.hpp"
#include "protocol/transport/channel.hpp"

namespace truearc {
namespace {

/// Another server may put more events in a message than we do, and a packed bulletin has more
/// records than a plain one can.
bool is_overfull(const std::optional<ServerMessage>& message) {
  const auto* bulletin = message ? std::get_if<Bulletin>(&*message) : nullptr;
  if (bulletin != nullptr && bulletin->records.size() > kMaxMessageBytes / record_size(Event{}))
    return true;
  const auto* events = message ? std::get_if<Events>(&*message) : nullptr;
  return events != nullptr && events->events.size() > kMaxEventsPerMessage;
}

template <typename Message, typename Decode>
void round_trip(const std::optional<Message>& message, Decode decode) {
  if (!message) return;
  const auto encode = [](Encoder& encoder, const auto& any) {
    return std::visit([&](const auto& body) { return encoder.encode(body); }, any);
  };
  Encoder first;
  const Bytes once = encode(first, *message);
  if (once.size() > kMaxMessageBytes) return;
  const auto again = decode(once);
  ensure(again.has_value(), "what was decoded can be sent on");
  Encoder second;
  ensure(std::ranges::equal(encode(second, *again), once), "a message survives a round trip");
}

}  // namespace
}  // namespace truearc

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const truearc::Bytes bytes = std::as_bytes(std::span(data, size));
  truearc::round_trip(truearc::decode_client_message(bytes), truearc::decode_client_message);
  const auto message = truearc::ServerMessageDecoder().decode(bytes);
  if (!truearc::is_overfull(message)) truearc::round_trip(message, truearc::decode_server_message);
  return 0;
}
