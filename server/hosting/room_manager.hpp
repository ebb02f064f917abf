#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "server/hosting/room_runner.hpp"

namespace truearc {

inline constexpr std::size_t kMaxRooms = 64;

struct RoomLimits {
  std::size_t max_players = kMaxRoomPlayers;
  std::size_t max_projectiles = kMaxRoomProjectiles;
  Duration max_idle{};  ///< How long it may stand empty.
};

/// How a server holds its rooms.
struct Hosting {
  std::size_t max_rooms = kMaxRooms;
  RoomLimits room;  ///< For those that a token opens.
  bool opens_by_token = true;
  /// Takes each new room, and ticks it until it closes.
  std::function<void(std::shared_ptr<RoomRunner>)> schedule;
  int threads = 1;  ///< How many tick rooms.
};

/// Why a room could not be opened.
enum class OpenFailure : std::uint8_t { kAlreadyOpen, kTooManyRooms, kDraining };
std::string_view describe(OpenFailure failure);

/// An open room, as the gateway's thread knows it.
struct OpenRoom {
  std::shared_ptr<RoomRunner> runner;
  RoomLimits limits;
  Instant open_until{};  ///< Even if it is empty.
  std::size_t players = 0;
  std::size_t hosts = 0;
  RoomRunner::Status status;

  [[nodiscard]] std::size_t& count_of(Role role) { return role == Role::kHost ? hosts : players; }
};

/// The open rooms, by name. It opens and reaps them, and shares the threads out among them.
class RoomManager {
 public:
  using OpenRooms = std::map<std::string, OpenRoom>;
  using OpenListener = std::function<void(const std::string& name, RoomRunner& runner)>;
  using CloseListener = std::function<void(const std::string& name, std::string_view why)>;

  RoomManager(GameCatalog& games, Hosting hosting, SeedSource seeds, ServerCounters& totals);

  void on_opened(OpenListener listener) { open_listener_ = std::move(listener); }
  void on_closed(CloseListener listener) { close_listener_ = std::move(listener); }

  /// Without a `game`, it plays the default one.
  std::optional<OpenFailure> open(const std::string& name, const RoomLimits& limits, Instant now,
                                  SharedGame game = {});
  /// It must be open, and empty.
  void close(const std::string& name, std::string_view why);
  /// Closes the rooms that have stood empty for as long as they may, and that no host needs.
  void reap(Instant now);
  /// No room opens from now on.
  void drain() { is_draining_ = true; }

  /// Gathers the rooms' counts, and returns whom they have dismissed, valid until the next call.
  std::span<const RoomRunner::Departure> collect();

  [[nodiscard]] OpenRoom* find(const std::string& name);
  [[nodiscard]] const OpenRooms& open_rooms() const { return rooms_; }
  [[nodiscard]] const Hosting& hosting() const { return hosting_; }
  [[nodiscard]] bool is_draining() const { return is_draining_; }
  /// Whether a closed room has yet to say its goodbyes.
  [[nodiscard]] bool is_closing_any() const { return !closing_.empty(); }

 private:
  GameCatalog& games_;
  Hosting hosting_;
  SeedSource seeds_;
  ServerCounters& totals_;
  OpenListener open_listener_;
  CloseListener close_listener_;
  OpenRooms rooms_;
  std::vector<std::shared_ptr<RoomRunner>> closing_;
  bool is_draining_ = false;
  double allowance_ = kUsableShare;
  std::vector<double> loads_;
  std::vector<RoomRunner::Departure> departures_;
};

}  // namespace truearc
