#include "client-sim/client/host_client.hpp"

#include <utility>

#include "client-sim/client/host_session.hpp"
#include "client-sim/client/room_link.hpp"
#include "protocol/messages/posture.hpp"

namespace truearc {
namespace {

constexpr int kHostPayloadBurst = 64;
constexpr std::size_t kBytesPerMove = 20;

/// How many of the last of some moves fit one message, with their postures.
std::size_t count_that_fit(std::span<const TargetMove> moves) {
  constexpr std::size_t kPostureListBytes = 12;
  PosturePacker postures;
  std::size_t count = 0;
  for (; count < std::min(moves.size(), kMaxMovesPerMessage); ++count) {
    if (!postures.add(moves[moves.size() - 1 - count].posture)) break;
    const std::size_t more =
        postures.bytes().empty() ? 0 : postures.bytes().size() + kPostureListBytes;
    if ((count + 1) * kBytesPerMove + more > kMaxMovesPerMessage * kBytesPerMove) break;
  }
  return count;
}

}  // namespace

/// The insides of a HostClient, which documents the public functions.
class HostLink final : public RoomLink {
 public:
  HostLink(ConnectToken token, DatagramSink sink, Instant now)
      : RoomLink(std::move(token), std::move(sink), {.is_packed = true}, kHostPayloadBurst, now) {}

  void update(Instant now);
  void move(Instant time, std::span<const TargetMove> moves, Instant now);
  std::optional<RequestId> command(auto& command) {
    if (!welcome() || !session) return std::nullopt;
    return session->number_request([&](RequestId request) {
      command.request = request;
      return queue(command);
    });
  }

  std::map<TargetId, Presence> players;
  std::shared_ptr<HostSession> session;

 private:
  void hear(ServerMessage message, Instant now) override;
  void deliver_each(const std::vector<Verdict>& verdicts);
};

void HostLink::update(Instant now) {
  const bool is_input_due = begin_frame(now);
  if (is_input_due || has_unsent()) send(Input{next_input_clock(now)}, now);
  end_frame(now);
}

void HostLink::move(Instant time, std::span<const TargetMove> moves, Instant now) {
  while (!moves.empty()) {
    const std::size_t count = count_that_fit(moves);
    TargetMoves message{time, {moves.end() - static_cast<std::ptrdiff_t>(count), moves.end()}};
    for (TargetMove& move : message.moves) move.yaw = std::remainder(move.yaw, 360);
    send(message, now);
    moves = moves.first(moves.size() - count);
  }
}

void HostLink::hear(ServerMessage message, Instant /*now*/) {
  if (const auto* resume = std::get_if<Resume>(&message)) {
    if (!session) session = HostSession::resume(server(), *resume);
    for (const Verdict& verdict : resume->verdicts) deliver_each(session->take_verdict(verdict));
  } else if (const auto* presence = std::get_if<Presence>(&message)) {
    players.erase(presence->player);
    if (presence->is_present) players.emplace(presence->player, *presence);
  }
  if (!session) return deliver(std::move(message));

  if (const auto* verdict = std::get_if<Verdict>(&message)) {
    return deliver_each(session->take_verdict(*verdict));
  }
  if (auto* events = std::get_if<Events>(&message)) {
    session->drop_repeats(*events);
    if (events->events.empty()) return;
  }
  // By the Welcome, earlier connections' verdicts have all come. When the room ends, none will.
  const bool has_room_ended =
      dismissal() == Dismissal::kShuttingDown || dismissal() == Dismissal::kRoomClosed;
  if (std::holds_alternative<Welcome>(message) || has_room_ended) deliver_each(session->give_up());
  deliver(std::move(message));
}

void HostLink::deliver_each(const std::vector<Verdict>& verdicts) {
  for (const Verdict& verdict : verdicts) deliver(verdict);
}

HostClient::HostClient(ConnectToken token, DatagramSink sink, Instant now)
    : RoomClient(std::make_unique<HostLink>(std::move(token), std::move(sink), now)) {}

HostLink& HostClient::host() const { return static_cast<HostLink&>(link()); }

void HostClient::update(Instant now) { host().update(now); }
bool HostClient::move(Instant time, std::span<const TargetMove> moves, Instant now) {
  if (!std::ranges::all_of(moves, [](const TargetMove& move) { return is_in_range(move.posture); }))
    return false;
  host().move(time, moves, now);
  return true;
}
std::optional<RequestId> HostClient::command(HostCommand command) {
  const auto* place = std::get_if<PlaceTarget>(&command);
  const auto* animate = std::get_if<AnimateTarget>(&command);
  if ((place != nullptr && !is_in_range(place->place.posture)) ||
      (animate != nullptr && !is_in_range(Posture{animate->animation.value_or(Animation{})}))) {
    return std::nullopt;
  }
  return std::visit([this](auto& typed) { return host().command(typed); }, command);
}
std::optional<std::uint64_t> HostClient::session() const {
  return host().session ? std::optional(host().session->id()) : std::nullopt;
}
const std::map<TargetId, Presence>& HostClient::players() const { return host().players; }

}  // namespace truearc
