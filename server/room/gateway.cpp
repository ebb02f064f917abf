#include "server/room/gateway.hpp"

#include <algorithm>
#include <utility>

namespace truearc {

Gateway::Gateway(const Game& game, const NetcodeConfig& config, DatagramSink sink,
                 Listener listener)
    : game_(game),
      spawns_(game),
      listener_(std::move(listener)),
      netcode_(config, [this, sink = std::move(sink)](const Address& to, Bytes datagram) {
        counters_.bytes_sent += datagram.size();
        sink(to, datagram);
      }) {}

std::optional<Drop> Gateway::handle_datagram(const Address& from, Bytes datagram, Instant now) {
  now_ = now;
  counters_.bytes_received += datagram.size();
  const NetcodeServer::Arrival arrival = netcode_.handle_datagram(from, datagram, now);
  if (const auto* received = std::get_if<NetcodeServer::Received>(&arrival)) {
    player_in(received->slot).handle_payload(received->payload, now);
  } else if (const auto* connected = std::get_if<NetcodeServer::Connected>(&arrival)) {
    admit(connected->slot, connected->user_data);
  } else if (const auto* disconnected = std::get_if<NetcodeServer::Disconnected>(&arrival)) {
    vacate(disconnected->slot, "left");
  } else if (const auto* drop = std::get_if<Drop>(&arrival)) {
    ++counters_.drops[raw(*drop)];
    return *drop;
  }
  return std::nullopt;
}

void Gateway::tick(Instant now, UnixSeconds unix_now) {
  now_ = now;
  for (auto& [name, room] : rooms_) room.step(now);
  for (const ClientSlot slot : netcode_.update(now, unix_now)) vacate(slot, "timed out");
  for (auto seat = seats_.begin(); seat != seats_.end();) {
    const ClientSlot slot = (seat++)->first;
    if (player_in(slot).outbox().is_overrun()) dismiss(slot, Dismissal::kTooSlow);
  }
}

void Gateway::shut_down(Instant now) {
  now_ = now;
  while (!seats_.empty()) dismiss(seats_.begin()->first, Dismissal::kShuttingDown);
}

void Gateway::admit(ClientSlot slot, const UserData& user_data) {
  const auto identity = read_identity(user_data);
  const auto weapons = identity ? weapons_of(*identity, game_.rules) : std::nullopt;
  if (!weapons) return turn_away(slot, identity.value_or(Identity{}), Dismissal::kBadIdentity);

  const auto earlier = std::ranges::find_if(seats_, [&](const auto& seat) {
    const Identity& other = seat.second.identity;
    return other.player == identity->player && other.room == identity->room;
  });
  if (earlier != seats_.end()) dismiss(earlier->first, Dismissal::kReplaced);
  if (!has_space_in(identity->room)) return turn_away(slot, *identity, Dismissal::kNoRoom);

  Room& room = rooms_.try_emplace(identity->room, game_, counters_).first->second;
  const TargetId player = room.join({*weapons, spawns_.of(identity->player), Team{identity->team}},
                                    sink_for(slot), now_);
  seats_.emplace(slot, Seat{*identity, &room, player});
  announce(*identity, "joined");
}

bool Gateway::has_space_in(const std::string& room) const {
  const auto found = rooms_.find(room);
  return found == rooms_.end() ? rooms_.size() < kMaxRooms
                               : found->second.players() < kMaxRoomPlayers;
}

void Gateway::turn_away(ClientSlot slot, const Identity& identity, Dismissal reason) {
  Channel channel(Resend::kAfterRoundTrip);
  say_goodbye(reason, channel, sink_for(slot), now_);
  netcode_.disconnect(slot, now_);
  announce(identity, std::string("was turned away: ").append(describe(reason)));
}

void Gateway::dismiss(ClientSlot slot, Dismissal reason) {
  say_goodbye(reason, player_in(slot).outbox().channel(), sink_for(slot), now_);
  netcode_.disconnect(slot, now_);
  vacate(slot, std::string("was disconnected: ").append(describe(reason)));
}

void Gateway::vacate(ClientSlot slot, std::string_view why) {
  const Seat seat = std::move(seats_.extract(slot).mapped());
  seat.room->leave(seat.player);
  if (seat.room->players() == 0) rooms_.erase(seat.identity.room);
  announce(seat.identity, why);
}

Player& Gateway::player_in(ClientSlot slot) {
  const Seat& seat = seats_.at(slot);
  return seat.room->player(seat.player);
}

PayloadSink Gateway::sink_for(ClientSlot slot) {
  return [this, slot](Bytes payload) { return netcode_.send(slot, payload, now_); };
}

void Gateway::announce(const Identity& who, std::string_view what) const {
  if (listener_) listener_(who, what);
}

Population Gateway::population() const {
  Population population{rooms_.size(), seats_.size()};
  for (const auto& [name, room] : rooms_) population.projectiles += room.projectiles();
  return population;
}

}  // namespace truearc
