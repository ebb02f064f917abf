#include "protocol/udp/polled_socket.hpp"

#include <asio/io_context.hpp>

#include "protocol/transport/packet.hpp"
#include "protocol/udp/endpoint.hpp"

namespace truearc {

struct PolledSocket::State {
  asio::io_context context{1};
  asio::ip::udp::socket socket{context};
  /// A longer datagram is cut. The spare byte lets it show as too long.
  std::array<std::byte, kMaxDatagramBytes + 1> buffer{};
};

PolledSocket::PolledSocket() : state_(std::make_unique<State>()) {}
PolledSocket::~PolledSocket() = default;

void PolledSocket::open(bool is_v6) {
  using asio::ip::udp;
  // Holds what a host is sent during a long frame. The system may grant less.
  constexpr int kReceiveBufferBytes = 4 << 20;
  const udp protocol = is_v6 ? udp::v6() : udp::v4();
  udp::socket& socket = state_->socket;
  socket.open(protocol);
  std::error_code optional;
  socket.set_option(udp::socket::receive_buffer_size(kReceiveBufferBytes), optional);
  socket.non_blocking(true);
  socket.bind({protocol, 0});
}

void PolledSocket::send(const Address& to, Bytes datagram) {
  std::error_code lost;
  state_->socket.send_to(asio::buffer(datagram.data(), datagram.size()), endpoint_of(to), 0, lost);
}

std::optional<PolledSocket::Datagram> PolledSocket::receive() {
  asio::ip::udp::endpoint sender;
  std::error_code error;
  const std::size_t size =
      state_->socket.receive_from(asio::buffer(state_->buffer), sender, 0, error);
  if (error == asio::error::would_block) return std::nullopt;
  // Windows reports an oversized datagram, or a port that was closed to an earlier one, as an error
  // here. Each counts as an empty datagram, so that those behind it are still read.
  return Datagram{address_of(sender), std::span(state_->buffer).first(error ? 0 : size)};
}

}  // namespace truearc
