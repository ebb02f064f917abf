#pragma once

#include <gtest/gtest.h>

#include "protocol/messages/identity.hpp"
#include "server/room/room.hpp"

namespace truearc {

/// A connection that speaks to a room with no client library and no link, so that it can say what
/// that library would not.
class DirectPeer {
 public:
  /// `now` must outlive it. A host is given only the name of `info`.
  DirectPeer(Room& room, const Instant& now, const SpawnInfo& info, Role role = Role::kPlayer)
      : room_(room), now_(now) {
    const PayloadSink sink = [this](Bytes payload) {
      EXPECT_TRUE(channel_.handle_payload(payload, now_, [&](Bytes bytes) {
        heard.push_back(decode_server_message(bytes).value());
      }));
      return payload.size();
    };
    id_ =
        role == Role::kHost ? room.join_as_host(info.name, sink, now) : room.join(info, sink, now);
  }
  DirectPeer(const DirectPeer&) = delete;
  DirectPeer& operator=(const DirectPeer&) = delete;
  ~DirectPeer() { room_.leave(id_, now_); }

  /// It also acknowledges all that it has heard.
  template <typename Message>
  void say(const Message& message) {
    Payload payload = channel_.begin_payload(now_);
    payload.add(encoder_.encode(message));
    room_.peer(id_).handle_payload(payload.bytes(), now_);
  }

  template <typename Message>
  [[nodiscard]] std::vector<Message> all() const {
    std::vector<Message> found;
    for (const ServerMessage& message : heard) {
      if (const auto* wanted = std::get_if<Message>(&message)) found.push_back(*wanted);
    }
    return found;
  }

  template <typename Message>
  [[nodiscard]] std::optional<Message> latest() const {
    const std::vector<Message> found = all<Message>();
    return found.empty() ? std::nullopt : std::optional(found.back());
  }

  [[nodiscard]] TargetId id() const { return id_; }

  std::vector<ServerMessage> heard;

 private:
  Room& room_;
  const Instant& now_;
  Channel channel_{Resend::kInEveryPayload};
  Encoder encoder_;
  TargetId id_{};
};

}  // namespace truearc
