#include "server/http/viewer_room.hpp"

namespace truearc {

void ViewerRoom::hold(Gateway& gateway, const GameCatalog& games, Instant until) {
  const std::string name(kDefaultRoom);
  const RoomManager::OpenRooms& rooms = gateway.rooms().open_rooms();
  if (rooms.contains(name) && games.of_room(name) != games.default_game()) {
    // An empty room that has had a player or a host may be waiting for it to come back.
    const bool is_unused =
        rooms.at(name).runner == opened_.lock() && gateway.counters().joins == joins_;
    if (!is_unused) return;
    gateway.close_room(name);
  }
  const bool was_open = rooms.contains(name);
  if (gateway.hold_room(name, until) == nullptr || was_open) return;
  opened_ = rooms.at(name).runner;
  joins_ = gateway.counters().joins;
}

}  // namespace truearc
