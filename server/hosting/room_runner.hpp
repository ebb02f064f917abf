#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <variant>
#include <vector>

#include "protocol/transport/packet_sender.hpp"
#include "server/hosting/game_catalog.hpp"
#include "server/room/room.hpp"
#include "sim/math/types.hpp"

namespace truearc {

/// Of each thread, rooms may take this much. The rest is for the socket, and for catching up.
inline constexpr double kUsableShare = 0.9;

/// The most that one room may take of `threads`. While all fit, that is a whole thread. Otherwise
/// the lightest rooms keep their loads, and the others split what is left evenly: max-min fairness.
/// Sorts `loads`.
double fair_load(std::span<double> loads, int threads);

/// One room's load, smoothed over about half a second.
class LoadMeter {
 public:
  explicit LoadMeter(int tick_rate) : tick_rate_(tick_rate) {}

  /// Takes the processor time of a tick, and the load that the room is allowed.
  void add_tick(Duration work, double allowance);

  [[nodiscard]] double load() const { return load_; }
  [[nodiscard]] bool is_overloaded() const { return is_overloaded_; }

 private:
  int tick_rate_;
  double load_ = 0;
  bool is_overloaded_ = false;
};

/// Payloads that may wait for a room's next tick.
inline constexpr std::size_t kMaxInboxBytes = 4U << 20U;

/// One connection's stay in a room. Unlike a slot it is never used again, so news of it that
/// crosses between threads cannot be taken for a later one's.
enum class ConnectionId : std::uint64_t {};

/// How a tick went, by the clocks of whoever ran it.
struct TickCost {
  Duration elapsed{};
  Duration work{};  ///< Processor time.
  bool is_overrun = false;
  std::uint64_t skipped_before = 0;
};

/// A room with an inbox. The gateway's thread posts to it and collects from it, while any one
/// thread at a time ticks it. They share a lock only to hand things over, so neither waits for the
/// other's work.
class RoomRunner {
 public:
  struct Departure {
    ConnectionId id;
    Dismissal reason;
  };
  struct Status {
    Instant ticked_at{};
    std::size_t projectiles = 0;
    double load = 0;
    bool is_shedding = false;
    bool has_closed = false;
    bool is_needed_by_host = false;
  };
  using Task = std::function<void(Room&)>;

  RoomRunner(SharedGame game, RoomOptions options, Instant now);

  [[nodiscard]] const SharedGame& game() const { return game_; }

  // For the gateway. Each takes effect at the start of the next tick, in the order of the calls.

  void add_connection(ConnectionId id, Role role, SpawnInfo info,
                      std::shared_ptr<PacketSender> sender, Instant now);
  /// Returns false, and takes nothing, if too much waits.
  [[nodiscard]] bool deliver(ConnectionId id, Bytes payload, Instant now);
  /// With a reason, the client is told it and disconnected.
  void remove_connection(ConnectionId id, std::optional<Dismissal> reason);
  /// Returns false as `deliver` does.
  [[nodiscard]] bool post(Task task);
  /// Every connection must have been removed.
  void close();

  /// Adds what has been counted, and whom the room has dismissed, since the last call. `allowance`
  /// is the load above which it is to shed shots.
  Status collect(ServerCounters& totals, std::vector<Departure>& departures, double allowance);

  // For the thread that has the room.

  /// Returns false once it has closed.
  bool tick(Instant now);
  /// Call it after each tick.
  void report(const TickCost& cost);
  [[nodiscard]] Room& room() { return room_; }
  [[nodiscard]] int tick_rate() const { return game_->game.tick_rate; }

 private:
  struct Arrival {
    ConnectionId id;
    Role role;
    SpawnInfo info;
    std::shared_ptr<PacketSender> sender;
    Instant time;
  };
  struct Delivery {
    ConnectionId id;
    std::size_t offset;
    std::size_t size;
    Instant time;
  };
  struct Leaving {
    ConnectionId id;
    std::optional<Dismissal> reason;
  };
  struct Closing {};
  using Message = std::variant<Arrival, Delivery, Leaving, Task, Closing>;
  struct Inbox {
    std::vector<Message> messages;
    std::vector<std::byte> payloads;

    [[nodiscard]] bool is_full() const {
      return messages.size() * sizeof(Message) + payloads.size() > kMaxInboxBytes;
    }
  };
  struct Connection {
    ConnectionId id;
    TargetId target;
    Peer* peer;
    const Player* player;  ///< Null for a host.
    std::shared_ptr<PacketSender> sender;
  };

  void send(Message message);
  void read_inbox();
  void admit(const Arrival& arrival);
  void handle(std::span<const Message> deliveries);
  void disconnect(const Leaving& leaving);
  void check_connections();
  [[nodiscard]] std::vector<Connection>::iterator find(ConnectionId id);
  [[nodiscard]] PayloadSink sink_for(PacketSender& sender);

  const SharedGame game_;
  ServerCounters counters_;
  Room room_;
  std::vector<Connection> connections_;  ///< In order of id.
  Inbox reading_;
  std::vector<const Connection*> senders_;  ///< Of the deliveries in hand, or null.
  LoadMeter meter_;
  Instant now_;
  std::int64_t ticks_ = 0;
  bool is_open_ = true;

  struct {
    std::mutex mutex;
    Inbox inbox;
    double allowance = kUsableShare;
    ServerCounters counters;
    std::vector<Departure> departures;
    Status status;
  } shared_;
};

}  // namespace truearc
