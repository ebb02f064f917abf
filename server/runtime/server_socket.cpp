#include "server/runtime/server_socket.hpp"

#include <cstring>
#include <thread>

#include <asio/io_context.hpp>
#include <asio/ip/v6_only.hpp>
#include <linux/sock_diag.h>
#include <sys/socket.h>

#include "protocol/udp/endpoint.hpp"
#include "protocol/udp/event_loop.hpp"

namespace truearc {
namespace {

using asio::ip::udp;

// Holds a burst from every client. The system may grant less: see net.core.rmem_max.
constexpr int kBufferBytes = 4 << 20;
constexpr std::size_t kBatch = 64;
// Waking for a datagram costs more than handling it, and no room looks at one before its next
// tick. So after each read the thread sleeps this long, while the next batch gathers.
constexpr Duration kGatherTime = std::chrono::milliseconds{1};

/// Space for the ancillary message that carries a datagram's local address.
struct alignas(cmsghdr) Ancillary {
  std::array<char, CMSG_SPACE(sizeof(in6_pktinfo))> bytes;
};

struct Incoming {
  udp::endpoint sender;
  Ancillary ancillary;
  iovec part;
  /// A longer datagram is cut without an error. The spare byte lets it show as too long.
  std::array<std::byte, kMaxDatagramBytes + 1> bytes;
};

Address destination_of(msghdr& header) {
  const cmsghdr* note = CMSG_FIRSTHDR(&header);
  if (note == nullptr) return {};
  if (note->cmsg_level == IPPROTO_IP) {
    in_pktinfo info{};
    std::memcpy(&info, CMSG_DATA(note), sizeof info);
    return address_of({asio::ip::address_v4(ntohl(info.ipi_spec_dst.s_addr)), 0});
  }
  asio::ip::address_v6::bytes_type octets{};
  std::memcpy(octets.data(), CMSG_DATA(note) + offsetof(in6_pktinfo, ipi6_addr), octets.size());
  return address_of({asio::ip::address_v6(octets), 0});
}

template <typename Info>
void attach(msghdr& header, Ancillary& space, int level, int type, const Info& info) {
  header.msg_control = space.bytes.data();
  header.msg_controllen = CMSG_SPACE(sizeof info);
  auto* note = static_cast<cmsghdr*>(header.msg_control);
  note->cmsg_len = CMSG_LEN(sizeof info);
  note->cmsg_level = level;
  note->cmsg_type = type;
  std::memcpy(CMSG_DATA(note), &info, sizeof info);
}

// To an IPv4 peer, a dual-stack socket sends as an IPv4 one would.
void set_source(msghdr& header, Ancillary& space, const Address& source) {
  if (source.is_v6) {
    in6_pktinfo info{};
    std::memcpy(&info.ipi6_addr, source.octets.data(), sizeof info.ipi6_addr);
    attach(header, space, IPPROTO_IPV6, IPV6_PKTINFO, info);
  } else {
    in_pktinfo info{};
    std::memcpy(&info.ipi_spec_dst, source.octets.data(), sizeof info.ipi_spec_dst);
    attach(header, space, IPPROTO_IP, IP_PKTINFO, info);
  }
}

}  // namespace

/// Asio opens the socket and waits on it. It has no call for a batch, or for ancillary data.
class ServerSocket::State {
 public:
  explicit State(const Address& local)
      : socket_(context_, endpoint_of(local).protocol()),
        descriptor_(socket_.native_handle()),
        is_v6_(local.is_v6) {
    std::error_code optional;
    if (is_v6_) socket_.set_option(asio::ip::v6_only(false), optional);
    socket_.set_option(udp::socket::receive_buffer_size(kBufferBytes), optional);
    socket_.set_option(udp::socket::send_buffer_size(kBufferBytes), optional);
    if (local.is_wildcard()) ask_for_destinations();
    socket_.bind(endpoint_of(local));
    address = address_of(socket_.local_endpoint());
  }

  /// Returns how many there were. An error, such as a peer's reset, counts as none.
  std::size_t read_batch(const Receiver& receiver) {
    for (std::size_t i = 0; i < kBatch; ++i) prepare(headers_[i].msg_hdr, incoming_[i]);
    const int count = recvmmsg(descriptor_, headers_.data(), kBatch, MSG_DONTWAIT, nullptr);
    const Instant now = steady_now();
    for (int i = 0; i < count; ++i) {
      receiver({address_of(incoming_[i].sender), destination_of(headers_[i].msg_hdr)},
               std::span(incoming_[i].bytes).first(headers_[i].msg_len), now);
    }
    return static_cast<std::size_t>(std::max(count, 0));
  }

  void await_datagram(Duration patience) {
    if (!std::exchange(is_waiting_, true)) {
      socket_.async_wait(udp::socket::wait_read, [this](std::error_code) { is_waiting_ = false; });
    }
    context_.restart();
    context_.run_one_for(patience);
  }

  void send(const Route& route, Bytes datagram) {
    udp::endpoint peer = endpoint_of(route.peer);
    if (is_v6_ && !route.peer.is_v6) {
      peer.address(asio::ip::make_address_v6(asio::ip::v4_mapped, peer.address().to_v4()));
    }
    iovec part{const_cast<std::byte*>(datagram.data()), datagram.size()};
    msghdr header{peer.data(), static_cast<socklen_t>(peer.size()), &part, 1};
    Ancillary space{};
    if (!route.local.is_wildcard()) set_source(header, space, route.local);
    if (sendmsg(descriptor_, &header, MSG_DONTWAIT) < 0) ++send_errors;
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

  static void prepare(msghdr& header, Incoming& slot) {
    slot.part = {slot.bytes.data(), slot.bytes.size()};
    header = {slot.sender.data(), static_cast<socklen_t>(slot.sender.capacity()), &slot.part, 1};
    header.msg_control = slot.ancillary.bytes.data();
    header.msg_controllen = slot.ancillary.bytes.size();
  }

  asio::io_context context_{1};
  udp::socket socket_;
  const int descriptor_;
  const bool is_v6_;
  bool is_waiting_ = false;
  std::array<mmsghdr, kBatch> headers_{};
  std::array<Incoming, kBatch> incoming_{};
};

ServerSocket::ServerSocket(const Address& local) : state_(std::make_unique<State>(local)) {}
ServerSocket::~ServerSocket() = default;

void ServerSocket::receive_until(Instant deadline, const Receiver& receiver) {
  do {
    const std::size_t count = state_->read_batch(receiver);
    const Duration left = deadline - steady_now();
    if (count == 0) {
      state_->await_datagram(left);
    } else if (count < kBatch) {
      std::this_thread::sleep_for(std::min(kGatherTime, left));
    }
  } while (steady_now() < deadline);
}

void ServerSocket::send(const Route& route, Bytes datagram) { state_->send(route, datagram); }
Address ServerSocket::local_address() const { return state_->address; }
std::uint64_t ServerSocket::send_errors() const { return state_->send_errors; }
std::uint64_t ServerSocket::overflows() const { return state_->overflows(); }

}  // namespace truearc
