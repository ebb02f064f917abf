#include "server/http/rationed_stream.hpp"

#include <utility>

#include <poll.h>

#include "protocol/udp/address_text.hpp"
#include "protocol/udp/event_loop.hpp"

namespace truearc {
namespace {

constexpr int kPollMilliseconds = 50;
constexpr Duration kLingerTime = std::chrono::milliseconds{200};

}  // namespace

RationedStream::RationedStream(int socket, const Address& peer, Instant accepted,
                               std::function<bool()> is_wanted)
    : socket_(socket), peer_(peer), accepted_(accepted), is_wanted_(std::move(is_wanted)) {}

// To close with a refused body unread would reset the connection, and the client might never see
// the refusal. So the client gets a moment to hang up first.
RationedStream::~RationedStream() {
  ::shutdown(socket_, SHUT_WR);
  const Instant deadline = steady_now() + kLingerTime;
  while (await(POLLIN, deadline) && recv(socket_, buffer_.data(), buffer_.size(), 0) > 0) {
  }
  ::close(socket_);
}

ssize_t RationedStream::read(char* into, std::size_t size) {
  if (bytes_left_ == 0) return run_out(HttpRefusal::kTooLarge);
  if (unread_.empty()) {
    if (!await(POLLIN, accepted_ + kRequestTime)) return run_out(HttpRefusal::kTooSlow);
    const ssize_t count = recv(socket_, buffer_.data(), buffer_.size(), MSG_DONTWAIT);
    if (count <= 0) return count;
    unread_ = {buffer_.data(), static_cast<std::size_t>(count)};
  }
  const std::size_t count = unread_.copy(into, std::min(size, bytes_left_));
  unread_.remove_prefix(count);
  bytes_left_ -= count;
  return static_cast<ssize_t>(count);
}

// The library writes headers in one call, and does not look at how much of them went.
ssize_t RationedStream::write(const char* bytes, std::size_t size) {
  for (std::string_view rest(bytes, size); !rest.empty();) {
    const ssize_t count = send(socket_, rest.data(), rest.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count >= 0) {
      rest.remove_prefix(static_cast<std::size_t>(count));
    } else if (errno != EAGAIN) {
      return -1;
    } else if (!await(POLLOUT, accepted_ + kAnswerTime)) {
      return run_out(HttpRefusal::kTooSlow);
    }
  }
  return static_cast<ssize_t>(size);
}

void RationedStream::get_remote_ip_and_port(std::string& ip, int& port) const {
  ip = host_of(peer_);
  port = peer_.port;
}

bool RationedStream::await(short event, Instant deadline) const {
  const Instant end = std::min(deadline, steady_now() + kMaxHttpSilence);
  pollfd watched{socket_, event, 0};
  while (steady_now() < end) {
    if (poll(&watched, 1, kPollMilliseconds) > 0) return true;
    if (!is_wanted_()) break;
  }
  return false;
}

ssize_t RationedStream::run_out(HttpRefusal ration) {
  shortfall_ = ration;
  return -1;
}

}  // namespace truearc
