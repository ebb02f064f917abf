#pragma once

#include <deque>

#include "bindings/c/boundary.hpp"
#include "client-sim/client/client.hpp"
#include "protocol/messages/messages.hpp"

namespace truearc::capi {

/// Game messages that wait to be read.
class UnreadMessages {
 public:
  void add(const GameMessage& message, bool is_reliable);
  void append(const UnreadMessages& more);
  truearc_status read(std::uint32_t* from, void* bytes, std::size_t capacity, std::size_t* size);

  [[nodiscard]] bool empty() const { return messages_.empty(); }
  [[nodiscard]] bool is_full() const { return memory_ > kMaxMemory; }
  [[nodiscard]] std::uint32_t reliable_count() const { return reliable_count_; }

 private:
  static constexpr std::size_t kMaxMemory = 64U << 20U;

  struct Entry {
    GameMessage message;
    bool is_reliable;

    [[nodiscard]] std::size_t memory() const { return sizeof(Entry) + message.bytes.size(); }
  };

  void pop();

  std::deque<Entry> messages_;
  std::size_t memory_ = 0;
  std::uint32_t reliable_count_ = 0;
  bool has_reader_ = false;
};

/// What a client has heard or foreseen, as the C API's notices and events.
struct Inbox {
  void post(const ServerMessage& message);
  void post(const ShotNews& news);
  /// Keeps what a host has not read for the next client of its session, which calls `take_over`.
  void leave_for(std::uint64_t session);
  void take_over(std::uint64_t session);
  void add(const truearc_event& event) {
    if ((muted_events & mask_of(static_cast<EventKind>(event.kind))) == 0) events.add(event);
  }
  [[nodiscard]] bool is_full() const {
    return notices.is_full() || events.is_full() || messages.is_full();
  }

  Unread<truearc_notice> notices;
  Unread<truearc_event> events;
  UnreadMessages messages;
  bool is_hosts = false;
  EventMask muted_events = 0;
};

}  // namespace truearc::capi
