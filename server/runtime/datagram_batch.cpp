#include "server/runtime/datagram_batch.hpp"

#include <cstring>
#include <utility>

#include "protocol/udp/endpoint.hpp"

namespace truearc {
namespace {

Address destination_of(const msghdr& header) {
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
void attach(msghdr& header, int level, int type, const Info& info) {
  header.msg_controllen = CMSG_SPACE(sizeof info);
  auto* note = static_cast<cmsghdr*>(header.msg_control);
  note->cmsg_len = CMSG_LEN(sizeof info);
  note->cmsg_level = level;
  note->cmsg_type = type;
  std::memcpy(CMSG_DATA(note), &info, sizeof info);
}

// To an IPv4 peer, a dual-stack socket sends as an IPv4 one would.
void set_source(msghdr& header, const Address& source) {
  if (source.is_wildcard()) {
    header.msg_controllen = 0;
  } else if (source.is_v6) {
    in6_pktinfo info{};
    std::memcpy(&info.ipi6_addr, source.octets.data(), sizeof info.ipi6_addr);
    attach(header, IPPROTO_IPV6, IPV6_PKTINFO, info);
  } else {
    in_pktinfo info{};
    std::memcpy(&info.ipi_spec_dst, source.octets.data(), sizeof info.ipi_spec_dst);
    attach(header, IPPROTO_IP, IP_PKTINFO, info);
  }
}

}  // namespace

msghdr& DatagramBatch::prepare(std::size_t index, std::size_t bytes) {
  Slot& slot = slots_[index];
  slot.part = {slot.bytes.data(), bytes};
  msghdr& header = headers_[index].msg_hdr;
  header = {slot.peer.data(), static_cast<socklen_t>(slot.peer.capacity()), &slot.part, 1};
  header.msg_control = slot.ancillary.data();
  header.msg_controllen = slot.ancillary.size();
  return header;
}

void DatagramBatch::receive(int descriptor) {
  for (std::size_t index = 0; index < kCapacity; ++index)
    prepare(index, slots_[index].bytes.size());
  const int count = recvmmsg(descriptor, headers_.data(), kCapacity, MSG_DONTWAIT, nullptr);
  size_ = static_cast<std::size_t>(std::max(count, 0));
}

Route DatagramBatch::route(std::size_t index) const {
  return {address_of(slots_[index].peer), destination_of(headers_[index].msg_hdr)};
}

Bytes DatagramBatch::bytes(std::size_t index) const {
  return std::span(slots_[index].bytes).first(headers_[index].msg_len);
}

void DatagramBatch::add(const Route& route, Bytes datagram, bool is_v6) {
  Slot& slot = slots_.at(size_);
  ByteWriter(slot.bytes).bytes(datagram);
  slot.peer = endpoint_for(route.peer, is_v6);
  msghdr& header = prepare(size_++, datagram.size());
  header.msg_namelen = static_cast<socklen_t>(slot.peer.size());
  set_source(header, route.local);
}

// The call stops at a datagram that fails. Those after it are for other peers, and still go.
std::size_t DatagramBatch::send(int descriptor) {
  std::size_t refused = 0;
  for (auto rest = std::span(headers_).first(std::exchange(size_, 0)); !rest.empty();) {
    const int sent =
        sendmmsg(descriptor, rest.data(), static_cast<unsigned>(rest.size()), MSG_DONTWAIT);
    if (sent <= 0) ++refused;
    rest = rest.subspan(static_cast<std::size_t>(std::max(sent, 1)));
  }
  return refused;
}

}  // namespace truearc
