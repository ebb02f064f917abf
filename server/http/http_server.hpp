#pragma once

#include <memory>

#include "server/hosting/server_stats.hpp"
#include "server/http/access.hpp"
#include "server/http/room_api.hpp"
#include "server/http/throttle.hpp"
#include "server/http/token_api.hpp"
#include "server/http/viewer_api.hpp"

namespace truearc {

inline constexpr std::size_t kMaxRequestBytes = 4096;
/// For a scenario of 4 MiB, which may double as a JSON string.
inline constexpr std::size_t kMaxScenarioRequestBytes = 9U << 20U;

struct HttpRoutes {
  AccessPolicy access;
  TokenApi tokens;
  const ServerStats& status;
  const ViewerApi* viewer = nullptr;
  AccessPolicy viewer_access;
  const RoomApi* rooms = nullptr;
  double request_rate = kDefaultHttpRate;  ///< A second, from each client.
  Duration secret_overlap{};  ///< For which a replaced `access` still admits its bearer.
};

/// Serves HTTP on threads of its own, from construction to destruction.
class HttpServer {
 public:
  /// Throws InputError if the address cannot be bound.
  HttpServer(const Address& address, HttpRoutes routes);
  ~HttpServer();

  /// With the port that the system chose, if 0 was asked for.
  [[nodiscard]] const Address& address() const;

  /// For requests from now on. The viewer's old secret has no overlap, since people hold it and it
  /// is changed to shut one out. Any thread may call it.
  void set_secrets(const Key& key, const AccessPolicy& access, const AccessPolicy& viewer_access);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace truearc
