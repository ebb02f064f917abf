#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <string_view>

#include "protocol/transport/netcode_server.hpp"
#include "server/hosting/room_manager.hpp"
#include "sim/math/id_map.hpp"

namespace truearc {

struct Population {
  std::size_t rooms = 0;
  std::size_t players = 0;
  std::size_t projectiles = 0;
  std::size_t hosts = 0;
  std::size_t rooms_shedding = 0;
  double load = 0;  ///< Of all rooms, in threads.
};

/// The whole game server but for its socket, clock and threads: datagrams and ticks in, datagrams
/// out. It shakes hands, puts each connection in the room that its token names, and passes its
/// payloads on. Rooms send for themselves.
class Gateway {
 public:
  /// Hears of players coming and going. The identity's text is the user's, and is not escaped.
  using Listener = std::function<void(const Identity& who, std::string_view what)>;

  /// The rooms' threads call `sink` and `seeds` too, and must stop before the gateway does.
  Gateway(GameCatalog& games, const NetcodeConfig& config, Hosting hosting, RouteSink sink,
          Listener listener = {}, SeedSource seeds = random_number);

  /// Returns why the datagram was ignored, if it did not reach a room.
  std::optional<Drop> handle_datagram(const Route& route, Bytes datagram, Instant now);
  void tick(Instant now, UnixSeconds unix_now);

  /// Opens no more rooms. Those that are open play on, and can still be joined.
  void drain() { rooms_.drain(); }
  /// Tells every player that the server is going, and disconnects it. Go on ticking
  /// while `rooms().is_closing_any()`.
  void shut_down(Instant now);
  /// See NetcodeServer.
  void set_keys(std::vector<Key> keys) { netcode_.set_keys(std::move(keys)); }

  /// Hears of each room before its first tick.
  using RoomListener = RoomManager::OpenListener;
  void on_room_opened(RoomListener listener) { rooms_.on_opened(std::move(listener)); }
  void on_room_closed(RoomManager::CloseListener listener) {
    rooms_.on_closed(std::move(listener));
  }

  std::optional<OpenFailure> open_room(const std::string& name, const RoomLimits& limits,
                                       Instant now, SharedGame game = {}) {
    return rooms_.open(name, limits, now, std::move(game));
  }
  /// Dismisses everyone in it. Returns false if it is not open.
  bool close_room(const std::string& name);
  /// Opens a room if need be, and keeps it open until then even if it is empty. Null if it cannot
  /// be opened. Touch it only through its runner.
  Room* hold_room(const std::string& name, Instant until);

  [[nodiscard]] const RoomManager& rooms() const { return rooms_; }
  [[nodiscard]] const ServerCounters& counters() const { return counters_; }
  [[nodiscard]] Population population() const;
  /// The time as of which the gateway and every room have ticked.
  [[nodiscard]] Instant ticked_at() const;

 private:
  struct PlayerSlot {
    ConnectionId id;
    OpenRoom* room;
    TokenBucket payloads;  ///< So that one sender cannot fill its room's inbox.
    Identity identity;
  };
  struct Rejection {
    Dismissal reason;
    std::string_view why;
  };

  void transmit(const Route& route, Bytes datagram);
  std::optional<Drop> pass_on(ClientSlot slot, Bytes payload);
  void admit(ClientSlot slot, const UserData& user_data);
  std::optional<Rejection> make_space_for(const Identity& identity, const SharedGame& game);
  void reject(ClientSlot slot, const Identity& identity, const Rejection& rejection);
  void dismiss(ClientSlot slot, Dismissal reason);
  template <typename Test>
  void dismiss_if(Dismissal reason, Test is_meant);
  void free_slot(ClientSlot slot, std::string_view why, std::optional<Dismissal> reason = {});
  void time_out(ClientSlot slot);
  /// Keeps its room open for as long as a player that did not choose to go can be taken over.
  void await_return(const PlayerSlot& player) const;
  void collect_from_rooms();
  void count_sent();
  void announce(const Identity& who, std::string_view what) const;

  GameCatalog& games_;
  Listener listener_;
  ServerCounters counters_;
  /// Every room's thread adds to these, so they keep to a cache line of their own.
  struct alignas(64) {
    std::atomic<std::uint64_t> bytes = 0;
    std::atomic<std::uint64_t> datagrams = 0;
  } sent_;
  RouteSink sink_;
  NetcodeServer netcode_;
  RoomManager rooms_;
  IdMap<ClientSlot, PlayerSlot> players_;
  std::uint64_t last_connection_ = 0;
  Instant now_{};
  Instant ticked_at_{};
};

}  // namespace truearc
