#include <thread>
#include <utility>

#include <asio/io_context.hpp>
#include <asio/ip/v6_only.hpp>
#include <fcntl.h>
#include <linux/sock_diag.h>
#include <sys/socket.h>

#include "protocol/udp/clock.hpp"
#include "protocol/udp/endpoint.hpp"
#include "server/runtime/datagram_batch.hpp"
#include "server/runtime/server_socket.hpp"

namespace truearc {
namespace {

using asio::ip::udp;

/// What the calling thread has posted.
DatagramBatch& posted() {
  thread_local const auto batch = std::make_unique<DatagramBatch>();
  return *batch;
}

}  // namespace

/// Asio opens the socket and waits on it. It has no call for a batch, or for ancillary data.
class ServerSocket::State {
 public:
  explicit State(const Address& local)
      : socket_(context_, endpoint_of(local).protocol()),
        descriptor_(socket_.native_handle()),
        is_v6_(local.is_v6) {
    // A program that this process starts would otherwise keep the port after the server has gone.
    fcntl(descriptor_, F_SETFD, FD_CLOEXEC);
    std::error_code optional;
    if (is_v6_) socket_.set_option(asio::ip::v6_only(false), optional);
    socket_.set_option(udp::socket::receive_buffer_size(kBufferBytes), optional);
    socket_.set_option(udp::socket::send_buffer_size(kBufferBytes), optional);
    if (local.is_wildcard()) ask_for_destinations();
    socket_.bind(endpoint_of(local));
    address = address_of(socket_.local_endpoint());
  }

  /// Returns how many there were.
  std::size_t read_batch(const Receiver& receiver) {
    incoming_.receive(descriptor_);
    const Instant now = steady_now();
    for (std::size_t i = 0; i < incoming_.size(); ++i) {
      receiver(incoming_.route(i), incoming_.bytes(i), now);
    }
    return incoming_.size();
  }

  void await_datagram(Duration patience) {
    if (!std::exchange(is_waiting_, true)) {
      socket_.async_wait(udp::socket::wait_read, [this](std::error_code) { is_waiting_ = false; });
    }
    context_.restart();
    context_.run_one_for(patience);
  }

  void post(const Route& route, Bytes datagram) {
    posted().add(route, datagram, is_v6_);
    if (posted().is_full()) flush();
  }

  void flush() {
    if (const std::size_t refused = posted().send(descriptor_)) send_errors += refused;
  }

  [[nodiscard]] std::uint64_t overflows() const {
    std::array<std::uint32_t, SK_MEMINFO_VARS> figures{};
    socklen_t size = sizeof figures;
    getsockopt(descriptor_, SOL_SOCKET, SO_MEMINFO, figures.data(), &size);
    return figures[SK_MEMINFO_DROPS];
  }

  Address address;
  std::atomic<std::uint64_t> send_errors = 0;

 private:
  void ask_for_destinations() const {
    const int yes = 1;
    if (setsockopt(descriptor_, is_v6_ ? IPPROTO_IPV6 : IPPROTO_IP,
                   is_v6_ ? IPV6_RECVPKTINFO : IP_PKTINFO, &yes, sizeof yes) != 0) {
      throw std::system_error(errno, std::generic_category());
    }
  }

  asio::io_context context_{1};
  udp::socket socket_;
  const int descriptor_;
  const bool is_v6_;
  bool is_waiting_ = false;
  DatagramBatch incoming_;
};

ServerSocket::ServerSocket(const Address& local) : state_(std::make_unique<State>(local)) {}
ServerSocket::~ServerSocket() = default;

void ServerSocket::receive_until(Instant deadline, const Receiver& receiver) {
  do {
    const std::size_t count = state_->read_batch(receiver);
    flush();
    const Duration left = deadline - steady_now();
    if (count == 0) {
      state_->await_datagram(left);
    } else if (count < DatagramBatch::kCapacity) {
      std::this_thread::sleep_for(std::min(kGatherTime, left));
    }
  } while (steady_now() < deadline);
}

void ServerSocket::post(const Route& route, Bytes datagram) { state_->post(route, datagram); }
void ServerSocket::flush() { state_->flush(); }
Address ServerSocket::local_address() const { return state_->address; }
std::uint64_t ServerSocket::send_errors() const { return state_->send_errors; }
std::uint64_t ServerSocket::overflows() const { return state_->overflows(); }

}  // namespace truearc
