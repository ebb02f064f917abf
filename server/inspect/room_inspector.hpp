#pragma once

#include <map>
#include <string>

#include "server/hosting/gateway.hpp"
#include "server/hosting/task_queue.hpp"
#include "server/inspect/shot_history.hpp"

namespace truearc {

/// A room is remembered in detail, and held open for the viewer's shots, this long after a look.
inline constexpr Duration kWatchTime = std::chrono::seconds{10};

/// What the viewer can see of one room. While nobody watches, it keeps only names. Only the thread
/// that has the room may touch it.
struct RoomTap {
  std::uint64_t serial = 0;      ///< From 1. A room that reopens under its name gets a new one.
  const Match* match = nullptr;  ///< From its first tick.
  bool is_watched = false;
  Instant watched_until{};  ///< By the match's clock.
  ShotHistory history;
  std::deque<TickEvent> recent;      ///< The latest events.
  std::deque<RefusedShot> refusals;  ///< The latest shots of players that were refused.
};

/// A room, and the game that it is taken to play. If it plays another, it counts as not open.
struct WatchedRoom {
  std::string name;
  SharedGame game;
};

/// Lets the viewer read the rooms. A request goes as a task to the gateway's thread, which knows
/// the rooms, and from there to the room's inbox.
class RoomInspector {
 public:
  using RoomTaps = std::map<std::string, std::shared_ptr<RoomTap>>;

  struct Access {
    const RoomTaps& taps;
    Gateway& gateway;
    Instant now;

    /// Has a room call `look(tap, room)` before its next tick. If the room is not open, the
    /// answer is an empty one.
    template <typename Look>
    [[nodiscard]] auto watch(const WatchedRoom& room, Look look) const {
      using Result = std::invoke_result_t<Look, const RoomTap&, Room&>;
      const auto answer = std::make_shared<std::promise<Result>>();
      std::future<Result> awaited = answer->get_future();
      const auto reply = [answer, look](const RoomTap& tap, Room& open) {
        answer->set_value(look(tap, open));
      };
      if (!send(room, reply)) answer->set_value({});
      return awaited;
    }

    [[nodiscard]] bool send(const WatchedRoom& room,
                            std::function<void(const RoomTap&, Room&)> look) const;
  };

  explicit RoomInspector(TaskQueue& tasks) : tasks_(tasks) {}

  // On the gateway's thread.

  /// Shows a room until it closes.
  std::unique_ptr<TickObserver> attach(const std::string& room);
  void detach(const std::string& room) { taps_.erase(room); }

  // From any other thread. See TaskQueue.

  template <typename Task>
  auto ask(Task task) {
    return tasks_.ask([this, task](const GatewayAccess& access) {
      return task(Access{taps_, access.gateway, access.now});
    });
  }
  template <typename Look>
  auto watch(const WatchedRoom& room, Look look) {
    return await_answer(
        ask([room, look](const Access& access) { return access.watch(room, look); }));
  }

 private:
  RoomTaps taps_;
  std::uint64_t last_serial_ = 0;
  TaskQueue& tasks_;
};

}  // namespace truearc
