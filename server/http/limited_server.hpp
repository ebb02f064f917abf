#pragma once

#include <mutex>

#include <httplib.h>

#include "server/http/throttle.hpp"

namespace truearc {

/// cpp-httplib's server, with limits on what one client can take of it: connections, requests a
/// second, bytes and time. Each connection carries one request.
class LimitedServer final : public httplib::Server {
 public:
  LimitedServer(double request_rate, std::size_t max_body_bytes);
  /// It must have stopped listening. Waits for the requests that are under way.
  ~LimitedServer() override;

  /// Returns the port, or nothing if the address cannot be bound.
  std::optional<std::uint16_t> bind_to(const Address& address);

  /// For a handler: counts its request against its client's rate.
  [[nodiscard]] bool allows(const httplib::Request& request);
  void count(HttpRefusal refusal);
  [[nodiscard]] HttpRefusalCounts refusals() const;

 private:
  bool process_and_close_socket(socket_t socket) override;
  void serve(socket_t socket, const Address& peer, Instant accepted);
  template <typename Connection, typename Hook>
  void process(Connection& stream, const Address& peer, const Hook& after_headers);

  std::size_t max_body_bytes_;
  mutable std::mutex mutex_;
  Throttle throttle_;
  HttpRefusalCounts refusals_{};
  httplib::ThreadPool workers_;
};

}  // namespace truearc
