#include "client-sim/client/host_client.hpp"

#include <utility>

#include "client-sim/client/host_session.hpp"
#include "client-sim/client/room_link.hpp"
#include "protocol/messages/checkpoint.hpp"
#include "protocol/messages/posture.hpp"

namespace truearc {
namespace {

constexpr int kHostPayloadBurst = 64;
// The server acknowledges 33 payloads at a time, with each snapshot.
constexpr double kHostMessagePayloadRate = 600;
// Bytes of reliable game messages for one player that a host may be ahead of that player's rate.
constexpr double kPlayerMessageBurst = 256U << 10U;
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
      : RoomLink(std::move(token), std::move(sink), {.is_packed = true, .wants_launch_times = true},
                 {kHostPayloadBurst, kHostMessageRate, kHostMessagePayloadRate}, now) {}

  void update(Instant now);
  void move(Instant time, std::span<const TargetMove> moves, Instant now);
  std::optional<RequestId> command(auto& command) {
    if (!welcome() || !session) return std::nullopt;
    return session->number_request([&](RequestId request) {
      command.request = request;
      return queue(command);
    });
  }

  std::optional<RequestId> save_checkpoint(Bytes bytes, const Serials& unread);

  std::map<TargetId, Presence> players;
  std::map<TargetId, KnownTarget> known;
  std::optional<Checkpoint> checkpoint;
  std::shared_ptr<HostSession> session;

 private:
  void hear(ServerMessage message, Instant now) override;
  SendResult admit_message(std::uint32_t to, std::size_t cost, Instant now) override;
  void note_targets(const ServerMessage& message);
  void deliver_game_messages();
  void deliver_each(const std::vector<Verdict>& verdicts);

  CheckpointReader pieces_;
  std::map<TargetId, TokenBucket> player_allowances_;
  std::vector<GameMessages> waiting_messages_;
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

std::optional<RequestId> HostLink::save_checkpoint(Bytes bytes, const Serials& unread) {
  if (!welcome() || !session || bytes.size() > kMaxCheckpointBytes) return std::nullopt;
  const auto [event, message] = session->next_serials();
  std::vector<CheckpointPiece> pieces =
      pieces_of({{event - unread.event, message - unread.message}, {bytes.begin(), bytes.end()}});
  if (!has_space_for(pieces.size() + 1)) return std::nullopt;
  for (const CheckpointPiece& piece : std::span(pieces).first(pieces.size() - 1)) queue(piece);
  return command(pieces.back());
}

// The server keeps only so much for a player, and would have to disconnect one that fell behind.
SendResult HostLink::admit_message(std::uint32_t to, std::size_t cost, Instant now) {
  const bool is_team = to >= kToFirstTeam && to - kToFirstTeam <= UINT16_MAX;
  if (to >= raw(kFirstHostTarget) && !is_team && to != kToAll && to != kToHosts)
    return SendResult::kBadAddress;
  std::vector<TokenBucket*> allowances;
  for (const auto& [id, target] : known) {
    if (id >= kFirstHostTarget || !is_addressed(to, id, target.status.team)) continue;
    TokenBucket& allowance =
        player_allowances_.try_emplace(id, welcome().value().message_rate, kPlayerMessageBurst, now)
            .first->second;
    allowance.refill(now);
    if (allowance.available() < static_cast<double>(cost)) return SendResult::kFull;
    allowances.push_back(&allowance);
  }
  for (TokenBucket* allowance : allowances) allowance->charge(static_cast<double>(cost), 0);
  return SendResult::kQueued;
}

void HostLink::note_targets(const ServerMessage& message) {
  const auto forget = [this](TargetId id) {
    players.erase(id);
    known.erase(id);
    player_allowances_.erase(id);
  };
  std::visit(Overloaded{
                 [&](const Presence& presence) {
                   if (!presence.is_present) return forget(presence.player);
                   players[presence.player] = presence;
                 },
                 [&](const TargetStatus& status) {
                   if (!status.is_present) return forget(status.target);
                   known[status.target].status = status;
                 },
                 [&](const WeaponState& state) {
                   if (const auto target = known.find(state.target); target != known.end())
                     target->second.weapons[state.weapon] = state;
                 },
                 [&](const KeptCheckpointPiece& kept) { checkpoint = pieces_.add(kept.piece); },
                 [](const auto& /*other*/) {},
             },
             message);
}

// They come in a lane of their own, so they may have had to wait for the session to be named.
void HostLink::deliver_game_messages() {
  for (GameMessages& batch : waiting_messages_) {
    session->drop_repeats(batch);
    if (!batch.messages.empty()) deliver(std::move(batch));
  }
  waiting_messages_.clear();
}

void HostLink::hear(ServerMessage message, Instant /*now*/) {
  if (const auto* resume = std::get_if<Resume>(&message)) {
    if (!session) session = HostSession::resume(server(), *resume);
    for (const Verdict& verdict : resume->verdicts) deliver_each(session->take_verdict(verdict));
  }
  note_targets(message);
  auto* batch = std::get_if<GameMessages>(&message);
  if (batch != nullptr) waiting_messages_.push_back(std::move(*batch));
  if (session) deliver_game_messages();
  if (batch != nullptr) return;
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
std::optional<RequestId> HostClient::save_checkpoint(Bytes bytes, const Serials& unread) {
  return host().save_checkpoint(bytes, unread);
}

const std::optional<Checkpoint>& HostClient::checkpoint() const { return host().checkpoint; }

const std::map<TargetId, KnownTarget>& HostClient::known_targets() const { return host().known; }

const std::map<TargetId, Presence>& HostClient::players() const { return host().players; }

}  // namespace truearc
