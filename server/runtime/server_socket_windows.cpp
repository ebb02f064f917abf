#include <atomic>
#include <thread>

#include <asio/io_context.hpp>
#include <asio/ip/v6_only.hpp>
#include <windows.h>
// It must follow windows.h.
#include <timeapi.h>

#include "protocol/udp/clock.hpp"
#include "protocol/udp/endpoint.hpp"
#include "server/runtime/server_socket.hpp"

namespace truearc {

/// Windows has no call for a batch of datagrams, so each is sent as it is posted. The system picks
/// the address that it comes from.
class ServerSocket::State {
 public:
  explicit State(const Address& local)
      : socket_(context_, endpoint_of(local).protocol()), is_v6_(local.is_v6) {
    using asio::ip::udp;
    // A program that this process starts would otherwise keep the port after the server has gone.
    const SOCKET handle = socket_.native_handle();
    SetHandleInformation(reinterpret_cast<HANDLE>(handle), HANDLE_FLAG_INHERIT, 0);
    std::error_code optional;
    if (is_v6_) socket_.set_option(asio::ip::v6_only(false), optional);
    socket_.set_option(udp::socket::receive_buffer_size(kBufferBytes), optional);
    socket_.set_option(udp::socket::send_buffer_size(kBufferBytes), optional);
    socket_.non_blocking(true);
    socket_.bind(endpoint_of(local));
    address = address_of(socket_.local_endpoint());
    // A sleep or a timer otherwise lasts up to 16 ms too long, which is a whole tick.
    timeBeginPeriod(1);
  }
  ~State() { timeEndPeriod(1); }

  /// Returns false if nothing was waiting.
  bool read(const Receiver& receiver) {
    asio::ip::udp::endpoint sender;
    std::error_code error;
    const std::size_t size = socket_.receive_from(asio::buffer(buffer_), sender, 0, error);
    if (!error) receiver({address_of(sender), {}}, std::span(buffer_).first(size), steady_now());
    // These two stand for one datagram each: an oversized one, and one that met a closed port.
    return !error || error == asio::error::message_size ||
           error == asio::error::connection_refused || error == asio::error::connection_reset;
  }

  void send(const Address& peer, Bytes datagram) {
    std::error_code error;
    socket_.send_to(asio::buffer(datagram.data(), datagram.size()), endpoint_for(peer, is_v6_), 0,
                    error);
    if (error) ++send_errors;
  }

  Address address;
  std::atomic<std::uint64_t> send_errors = 0;

 private:
  asio::io_context context_{1};
  asio::ip::udp::socket socket_;
  const bool is_v6_;
  /// The spare byte lets a datagram show as too long.
  std::array<std::byte, kMaxDatagramBytes + 1> buffer_{};
};

ServerSocket::ServerSocket(const Address& local) : state_(std::make_unique<State>(local)) {}
ServerSocket::~ServerSocket() = default;

void ServerSocket::receive_until(Instant deadline, const Receiver& receiver) {
  do {
    if (!state_->read(receiver))
      std::this_thread::sleep_for(std::min(kGatherTime, deadline - steady_now()));
  } while (steady_now() < deadline);
}

void ServerSocket::post(const Route& route, Bytes datagram) { state_->send(route.peer, datagram); }
void ServerSocket::flush() {}
Address ServerSocket::local_address() const { return state_->address; }
std::uint64_t ServerSocket::send_errors() const { return state_->send_errors; }
std::uint64_t ServerSocket::overflows() const { return 0; }

}  // namespace truearc
