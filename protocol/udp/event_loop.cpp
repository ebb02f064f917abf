#include "protocol/udp/event_loop.hpp"

#include <csignal>
#include <list>
#include <utility>

#include <asio/io_context.hpp>
#include <asio/ip/v6_only.hpp>
#include <asio/signal_set.hpp>
#include <asio/steady_timer.hpp>

#include "protocol/transport/packet.hpp"
#include "protocol/udp/endpoint.hpp"

namespace truearc {
namespace {

using asio::ip::udp;
using Clock = std::chrono::steady_clock;

// Holds a burst from every client while a tick runs. The system may grant less.
constexpr int kSocketBufferBytes = 4 << 20;

class AsioSocket final : public EventLoop::Socket {
 public:
  AsioSocket(asio::io_context& context, const Address& local, EventLoop::Receiver receiver)
      : socket_(context, endpoint_of(local).protocol()),
        is_v6_(local.is_v6),
        receiver_(std::move(receiver)) {
    std::error_code optional;
    if (is_v6_) socket_.set_option(asio::ip::v6_only(false), optional);
    socket_.set_option(udp::socket::receive_buffer_size(kSocketBufferBytes), optional);
    socket_.set_option(udp::socket::send_buffer_size(kSocketBufferBytes), optional);
    socket_.non_blocking(true);
    socket_.bind(endpoint_of(local));
    receive();
  }

  bool send(const Address& to, Bytes datagram) override {
    std::error_code error;
    socket_.send_to(asio::buffer(datagram.data(), datagram.size()), endpoint_for(to, is_v6_), 0,
                    error);
    return !error;
  }

  [[nodiscard]] Address local_address() const override {
    return address_of(socket_.local_endpoint());
  }

 private:
  // NOLINTNEXTLINE(misc-no-recursion): the handler runs later, from the loop.
  void receive() {
    // NOLINTNEXTLINE(misc-no-recursion)
    const auto on_datagram = [this](std::error_code error, std::size_t size) {
      if (error == asio::error::operation_aborted) return;
      if (!error) receiver_(address_of(sender_), std::span(buffer_).first(size));
      receive();
    };
    socket_.async_receive_from(asio::buffer(buffer_), sender_, on_datagram);
  }

  udp::socket socket_;
  bool is_v6_;
  EventLoop::Receiver receiver_;
  udp::endpoint sender_;
  /// A longer datagram is cut without an error. The spare byte lets it show as too long.
  std::array<std::byte, kMaxDatagramBytes + 1> buffer_{};
};

}  // namespace

struct EventLoop::State {
  const Clock::time_point origin = Clock::now();
  asio::io_context context{1};
  asio::steady_timer timer{context};
  asio::signal_set signals{context};
  std::list<AsioSocket> sockets;
  std::function<Instant()> wake;

  // NOLINTNEXTLINE(misc-no-recursion): the handler runs later, from the loop.
  void arm(Instant deadline) {
    timer.expires_at(origin + deadline);
    timer.async_wait([this](std::error_code error) {  // NOLINT(misc-no-recursion)
      if (!error) arm(wake());
    });
  }
};

EventLoop::EventLoop() : state_(std::make_unique<State>()) {}
EventLoop::~EventLoop() = default;

EventLoop::Socket& EventLoop::open(const Address& local, Receiver receiver) {
  return state_->sockets.emplace_back(state_->context, local, std::move(receiver));
}

void EventLoop::wake_at(Instant first, std::function<Instant()> wake) {
  state_->wake = std::move(wake);
  state_->arm(first);
}

void EventLoop::on_interrupt(std::function<void()> handler) {
  state_->signals.add(SIGINT);
  state_->signals.add(SIGTERM);
  state_->signals.async_wait([handler = std::move(handler)](std::error_code error, int) {
    if (!error) handler();
  });
}

void EventLoop::run() { state_->context.run(); }
void EventLoop::stop() { state_->context.stop(); }
Instant EventLoop::now() const { return Clock::now() - state_->origin; }

Instant steady_now() { return Clock::now().time_since_epoch(); }

UnixSeconds unix_now() {
  const auto since_epoch = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::seconds>(since_epoch).count();
}

}  // namespace truearc
