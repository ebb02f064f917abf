#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "protocol/messages/messages.hpp"
#include "protocol/transport/netcode.hpp"

namespace truearc {

/// Sessions that a process remembers after their last connections have gone.
inline constexpr std::size_t kMaxIdleHostSessions = 4096;

/// What a host has been told, and has asked, over all of its connections to one room.
///
/// A room cannot know whether the last messages of a broken connection arrived, so it sends them
/// again. Only the host's process can know, so it keeps its sessions in a table of its own. A
/// program that makes a new client thus hears each event and verdict once, with no call for that.
/// Any thread may use a session.
class HostSession {
 public:
  /// The session that a server has named, or else a new one. A new one that takes the place of
  /// another, as after the server has restarted, takes over its unanswered commands.
  static std::shared_ptr<HostSession> resume(const Address& server, const Resume& resume);

  HostSession(const Address& server, const Resume& resume)
      : server_(server), name_(resume.name), id_(resume.session), next_(resume.serials) {}

  [[nodiscard]] std::uint64_t id() const { return id_; }

  /// Gives `send` the next request number, which is used up only if that returns true.
  template <typename Send>
  std::optional<RequestId> number_request(Send send) {
    const std::scoped_lock lock(mutex_);
    const RequestId request{last_request_ + 1};
    if (!send(request)) return std::nullopt;
    ++last_request_;
    return request;
  }

  /// Removes the events that have been heard before.
  void drop_repeats(Events& events);
  /// The same for reliable game messages.
  void drop_repeats(GameMessages& batch);
  /// What it has yet to hear.
  [[nodiscard]] Serials next_serials();
  /// The verdicts to pass on for one from the room: none for a repeat. A room answers in order, so
  /// any earlier command that has no verdict yet was not applied.
  std::vector<Verdict> take_verdict(const Verdict& verdict);
  /// A `kNotApplied` verdict for each command that has none yet.
  std::vector<Verdict> give_up();

 private:
  std::vector<Verdict> give_up_to(std::uint32_t request);

  const Address server_;
  const std::string name_;
  const std::uint64_t id_;

  std::mutex mutex_;
  Serials next_;
  std::uint32_t last_request_ = 0;
  std::uint32_t last_answered_ = 0;
};

}  // namespace truearc
