#include "server/http/limited_server.hpp"

#include <fmt/core.h>

#include "protocol/udp/address_text.hpp"
#include "protocol/udp/endpoint.hpp"
#include "protocol/udp/event_loop.hpp"
#include "server/http/rationed_stream.hpp"

namespace truearc {
namespace {

// More than one client can keep busy, so that a probe finds one free.
constexpr std::size_t kHttpThreads = Throttle::kMaxClientConnections + 8;

Address peer_of(socket_t socket) {
  asio::ip::udp::endpoint peer;  // Only a holder for an address.
  auto size = static_cast<socklen_t>(peer.capacity());
  getpeername(socket, peer.data(), &size);
  return address_of(peer);
}

/// Without reading or waiting.
void turn_away(socket_t socket, HttpRefusal why) {
  const bool is_its_own_doing = why == HttpRefusal::kTooManyConnections;
  const std::string body = fmt::format(R"({{"error":"{} has too many HTTP connections"}})",
                                       is_its_own_doing ? "this address" : "the server");
  const std::string answer = fmt::format(
      "HTTP/1.1 {}\r\nConnection: close\r\nRetry-After: 1\r\nContent-Type: application/json\r\n"
      "Content-Length: {}\r\n\r\n{}",
      is_its_own_doing ? "429 Too Many Requests" : "503 Service Unavailable", body.size(), body);
  send(socket, answer.data(), answer.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  close(socket);
}

}  // namespace

LimitedServer::LimitedServer(double request_rate, std::size_t max_body_bytes)
    : max_body_bytes_(max_body_bytes), throttle_(request_rate), workers_(kHttpThreads) {
  // The library's own thread only admits connections, so its queue, which has no limit, stays
  // short.
  new_task_queue = [] { return new httplib::ThreadPool(1); };
  // The default is SO_REUSEPORT, with which a second server would take half of our requests.
  set_socket_options([](socket_t socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  set_payload_max_length(max_body_bytes);
}

LimitedServer::~LimitedServer() { workers_.shutdown(); }

std::optional<std::uint16_t> LimitedServer::bind_to(const Address& address) {
  const std::string host = host_of(address);
  const int port = address.port == 0                  ? bind_to_any_port(host)
                   : bind_to_port(host, address.port) ? address.port
                                                      : -1;
  if (port < 0) return std::nullopt;
  ::listen(svr_sock_, Throttle::kMaxConnections);  // The library's backlog is 5.
  return static_cast<std::uint16_t>(port);
}

bool LimitedServer::process_and_close_socket(socket_t socket) {
  const Address peer = peer_of(socket);
  const Instant now = steady_now();
  std::unique_lock lock(mutex_);
  const auto refusal = throttle_.connect(peer, now);
  lock.unlock();
  if (refusal) {
    count(*refusal);
    turn_away(socket, *refusal);
  } else {
    workers_.enqueue([=, this] { serve(socket, peer, now); });
  }
  return !refusal;
}

// Later releases of the library are told the addresses, where earlier ones ask the stream.
template <typename Connection, typename Hook>
void LimitedServer::process(Connection& stream, const Address& peer, const Hook& after_headers) {
  bool is_closed = false;
  if constexpr (requires { this->process_request(stream, true, is_closed, after_headers); }) {
    process_request(stream, true, is_closed, after_headers);
  } else {
    process_request(stream, host_of(peer), peer.port, "", 0, true, is_closed, after_headers);
  }
}

void LimitedServer::serve(socket_t socket, const Address& peer, Instant accepted) {
  {
    RationedStream stream(socket, peer, accepted, [this] { return svr_sock_ != INVALID_SOCKET; });
    // Chunks have some framing, and the routes have their own, exact limits.
    process(stream, peer, [&](httplib::Request& /*request*/) {
      stream.allow_bytes(max_body_bytes_ + kMaxHeaderBytes);
    });
    if (stream.shortfall()) count(*stream.shortfall());
  }
  const std::scoped_lock lock(mutex_);
  throttle_.disconnect(peer);
}

bool LimitedServer::allows(const httplib::Request& request) {
  const Address peer = address_of({asio::ip::make_address(request.remote_addr), 0});
  const std::scoped_lock lock(mutex_);
  return throttle_.allows_request(peer, steady_now());
}

void LimitedServer::count(HttpRefusal refusal) {
  const std::scoped_lock lock(mutex_);
  ++refusals_[raw(refusal)];
}

HttpRefusalCounts LimitedServer::refusals() const {
  const std::scoped_lock lock(mutex_);
  return refusals_;
}

}  // namespace truearc
