#include "protocol/udp/address_text.hpp"

#include <charconv>

#include "protocol/udp/endpoint.hpp"

namespace truearc {

std::optional<Address> parse_address(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) return std::nullopt;
  std::uint16_t port = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, failure] = std::from_chars(text.data() + colon + 1, end, port);
  if (failure != std::errc{} || stop != end) return std::nullopt;

  std::string_view host = text.substr(0, colon);
  if (host == "localhost") return Address::loopback(port);
  const bool is_bracketed = host.starts_with('[') && host.ends_with(']');
  if (is_bracketed) host = host.substr(1, host.size() - 2);
  std::error_code error;
  const asio::ip::address ip = asio::ip::make_address(std::string(host), error);
  if (error || ip.is_v6() != is_bracketed) return std::nullopt;
  return address_of({ip, port});
}

std::string to_string(const Address& address) {
  const std::string host = host_of(address);
  return (address.is_v6 ? "[" + host + "]:" : host + ":") + std::to_string(address.port);
}

std::string host_of(const Address& address) { return endpoint_of(address).address().to_string(); }

}  // namespace truearc
