#pragma once

#include <list>
#include <optional>
#include <span>
#include <string>
#include <variant>

#include "protocol/messages/messages.hpp"
#include "protocol/transport/fifo.hpp"
#include "server/replication/shot_registry.hpp"

namespace truearc {

/// How long a silent host stays connected, and how long an absent host's events are kept. It
/// covers 30 s and the time that a new connection takes.
inline constexpr Duration kHostAbsence = std::chrono::seconds{35};
/// While a host has yet to acknowledge this many events, about 100 MB, new shots are refused.
inline constexpr std::size_t kMaxJournalEvents = 500'000;
/// Bytes of memory for the reliable game messages that wait for one host. Later ones are dropped.
inline constexpr std::size_t kMaxJournalMessageBytes = 64U << 20U;
/// The same for those that wait for a room to have a host.
inline constexpr std::size_t kMaxEarlyMessageBytes = 4U << 20U;
/// What a host has acknowledged is still kept from its last checkpoint on, up to these limits.
inline constexpr std::size_t kMaxCheckpointEvents = 100'000;
inline constexpr std::size_t kMaxCheckpointMessageBytes = 8U << 20U;
/// Hosts that have left and are remembered.
inline constexpr std::size_t kMaxAbsentHosts = 64;

/// What a room's hosts have yet to acknowledge. It outlasts their connections.
class HostJournal {
 public:
  /// A verdict, or word that a player has left.
  struct Notice {
    std::variant<Verdict, Presence> message;
    std::uint32_t delivery_mark = 0;  ///< On the connection that it was last sent over.
  };

  struct TimedEvent {
    Event event;
    Instant launch_time;
  };

  /// One host, by name. Events are numbered from the room's first.
  struct Session {
    std::string name;
    std::uint64_t id = 0;
    std::uint64_t first_event = 0;  ///< The one whose serial is 0.
    std::uint64_t next_event = 0;   ///< The first that it has not acknowledged.
    Fifo<Notice> notices;
    std::optional<Instant> left_at;
    bool is_following = true;  ///< Events are kept for it.
    Fifo<GameMessage> messages;
    std::size_t message_bytes = 0;
    std::uint32_t first_message = 0;  ///< The serial of the oldest of `messages`.
    std::uint32_t next_message = 0;   ///< The first that it has not acknowledged.
    std::optional<Checkpoint> checkpoint;

    [[nodiscard]] std::uint32_t end_of_messages() const {
      return first_message + static_cast<std::uint32_t>(messages.size());
    }

    [[nodiscard]] std::uint32_t serial_of(std::uint64_t event) const {
      return static_cast<std::uint32_t>(event - first_event);
    }
  };

  /// Takes up the session of an absent host of that name, or else begins one. It stays valid until
  /// it has been given a `left_at`. One that has a checkpoint goes back to that.
  Session& join(const std::string& name);

  void add(std::span<const Event> events, ShotRegistry& shots);
  /// Keeps a reliable game message for each host but its sender, or if there is none, for the next
  /// that joins. Returns false if one has no space for it.
  bool add(const GameMessage& message, const Session* sender);
  /// For hosts that are away.
  void note_departure(const Presence& presence);
  /// Drops what every host has acknowledged, and gives up on those that have been away too long.
  void trim(Instant now);

  [[nodiscard]] std::uint64_t end() const { return first_ + events_.size(); }
  [[nodiscard]] const TimedEvent& at(std::uint64_t event) const { return events_[event - first_]; }
  [[nodiscard]] bool is_full() const { return events_.size() >= kMaxJournalEvents; }
  /// Whether a host is here, or may yet come back for something.
  [[nodiscard]] bool is_needed(bool are_events_coming) const;

 private:
  Session& take_up(const std::string& name);
  /// The oldest event that a new connection of this session would be sent.
  [[nodiscard]] std::uint64_t first_needed_by(const Session& session) const;

  std::list<Session> sessions_;  ///< Oldest first.
  Session next_host_;  ///< It holds the game messages that come while no host is following.
  Fifo<TimedEvent> events_;
  std::uint64_t first_ = 0;
};

}  // namespace truearc
