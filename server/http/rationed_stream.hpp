#pragma once

#include <array>
#include <functional>
#include <optional>

#include <httplib.h>

#include "server/http/throttle.hpp"

namespace truearc {

/// A request's first line and headers.
inline constexpr std::size_t kMaxHeaderBytes = 16U << 10U;
/// For the whole of a request to arrive, and for the whole of its answer to be taken.
inline constexpr Duration kRequestTime = std::chrono::seconds{5};
inline constexpr Duration kAnswerTime = std::chrono::seconds{60};
inline constexpr Duration kMaxHttpSilence = std::chrono::seconds{2};

/// One HTTP connection, with a ration of bytes and of time. cpp-httplib's own stream times each
/// read alone, so a client that trickles could keep a thread, and grow a header, for ever.
class RationedStream final : public httplib::Stream {
 public:
  /// It takes the socket. It stops waiting for its client once `is_wanted` returns false.
  RationedStream(int socket, const Address& peer, Instant accepted,
                 std::function<bool()> is_wanted);
  RationedStream(const RationedStream&) = delete;
  RationedStream& operator=(const RationedStream&) = delete;
  ~RationedStream() override;

  /// In place of what is left of the headers' ration.
  void allow_bytes(std::size_t count) { bytes_left_ = count; }
  /// Which ration ran out, if one did.
  [[nodiscard]] std::optional<HttpRefusal> shortfall() const { return shortfall_; }

  ssize_t read(char* into, std::size_t size) override;
  ssize_t write(const char* bytes, std::size_t size) override;
  void get_remote_ip_and_port(std::string& ip, int& port) const override;
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  [[nodiscard]] socket_t socket() const override { return socket_; }

  // Releases of the library differ in which of these they ask for. `read` and `write` do the
  // waiting.
#pragma GCC diagnostic push
#ifdef __clang__
#pragma GCC diagnostic ignored "-Winconsistent-missing-override"
#endif
  // NOLINTBEGIN(modernize-use-override)
  [[nodiscard]] bool is_readable() const override { return true; }
  [[nodiscard]] bool is_writable() const { return true; }
  [[nodiscard]] bool wait_readable() const { return true; }
  [[nodiscard]] bool wait_writable() const { return true; }
  [[nodiscard]] time_t duration() const { return 0; }
  // NOLINTEND(modernize-use-override)
#pragma GCC diagnostic pop

 private:
  [[nodiscard]] bool await(short event, Instant deadline) const;
  ssize_t run_out(HttpRefusal ration);

  int socket_;
  Address peer_;
  Instant accepted_;
  std::function<bool()> is_wanted_;
  std::size_t bytes_left_ = kMaxHeaderBytes;
  std::optional<HttpRefusal> shortfall_;
  std::array<char, 4096> buffer_{};
  std::string_view unread_;
};

}  // namespace truearc
