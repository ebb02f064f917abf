#pragma once

#include "server/http/http_server.hpp"
#include "server/http/room_api.hpp"
#include "server/inspect/room_inspector.hpp"
#include "server/runtime/server_loop.hpp"
#include "server/service/config.hpp"

namespace truearc {

/// A whole running server: UDP, rooms and HTTP, all on threads of their own.
class Service {
 public:
  /// Throws InputError if an address cannot be bound. The games and the log must outlive it.
  Service(GameCatalog& games, const ServeConfig& config, const Log& log);
  /// Disconnects everyone with a reason, and finishes the recordings.
  ~Service() { loop_.stop(); }

  /// Takes up the key and secrets of a newer configuration. No connection is touched. Throws
  /// Unavailable, and then keeps the old.
  void set_secrets(const ServeConfig& config);

  [[nodiscard]] ServerLoop& loop() { return loop_; }
  [[nodiscard]] ServerStats::Figures figures() const { return loop_.status().figures(); }
  [[nodiscard]] const Address& http_address() const { return http_.address(); }

 private:
  ServerLoop start_loop(GameCatalog& games, const ServeConfig& config, const Log& log);

  TaskQueue tasks_;
  RoomInspector inspector_{tasks_};
  ServerLoop loop_;
  RoomApi rooms_;
  ViewerApi viewer_;
  HttpServer http_;
};

}  // namespace truearc
