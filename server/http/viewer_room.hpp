#pragma once

#include "server/hosting/gateway.hpp"

namespace truearc {

/// Keeps the default room open for a viewer that may fire, so that there is somewhere to fire when
/// nobody is playing. Only the gateway's thread may use it.
class ViewerRoom {
 public:
  /// Opens the room if need be, and keeps it open until then.
  ///
  /// A room keeps its version of the game. So after an edit, one that only the viewer has used is
  /// closed and opened again at once, and any other is left to close by itself.
  void hold(Gateway& gateway, const GameCatalog& games, Instant until);

 private:
  std::weak_ptr<RoomRunner> opened_;  ///< The last room that the viewer opened.
  std::uint64_t joins_ = 0;           ///< The server's count of joins, as that room opened.
};

}  // namespace truearc
