#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "server/hosting/gateway.hpp"
#include "server/hosting/task_queue.hpp"
#include "server/runtime/limits.hpp"

namespace truearc {

/// How long a room that was asked for may stand empty, unless the request says otherwise.
inline constexpr Duration kOpenedRoomIdle = std::chrono::seconds{60};

/// Answers `/v1/rooms` and `/v1/games`, JSON in and JSON out. Any thread but the gateway's may call
/// it. Each throws InputError for a bad request, and Unavailable if the server cannot comply.
struct RoomApi {
  TaskQueue& tasks;
  const GameCatalog& games;
  RoomLimits most;  ///< A request may lower the limits on players and projectiles.

  /// Nothing if a room of that name is open already.
  [[nodiscard]] std::optional<std::string> open(std::string_view request) const;
  [[nodiscard]] std::string list() const;
  [[nodiscard]] std::string list_games() const;
  // Nothing, or false, if no such room is open.
  [[nodiscard]] std::optional<std::string> describe(const std::string& room) const;
  [[nodiscard]] bool close(const std::string& room) const;
};

}  // namespace truearc
