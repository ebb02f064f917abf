#include "server/hosting/gateway.hpp"

#include <algorithm>
#include <utility>

namespace truearc {

Gateway::Gateway(GameCatalog& games, const NetcodeConfig& config, Hosting hosting, RouteSink sink,
                 Listener listener, SeedSource seeds)
    : games_(games),
      listener_(std::move(listener)),
      sink_(std::move(sink)),
      netcode_(config, [this](const Route& route, Bytes datagram) { transmit(route, datagram); }),
      rooms_(games, std::move(hosting), std::move(seeds), counters_) {}

void Gateway::transmit(const Route& route, Bytes datagram) {
  sent_.bytes.fetch_add(datagram.size(), std::memory_order_relaxed);
  sent_.datagrams.fetch_add(1, std::memory_order_relaxed);
  sink_(route, datagram);
}

std::optional<Drop> Gateway::handle_datagram(const Route& route, Bytes datagram, Instant now) {
  now_ = now;
  counters_.bytes_received += datagram.size();
  ++counters_.datagrams_received;
  const NetcodeServer::Arrival arrival = netcode_.handle_datagram(route, datagram, now);
  std::optional<Drop> drop;
  if (const auto* received = std::get_if<NetcodeServer::Received>(&arrival)) {
    drop = pass_on(received->slot, received->payload);
  } else if (const auto* connected = std::get_if<NetcodeServer::Connected>(&arrival)) {
    if (connected->displaced) time_out(*connected->displaced);
    admit(connected->slot, connected->user_data);
  } else if (const auto* disconnected = std::get_if<NetcodeServer::Disconnected>(&arrival)) {
    free_slot(disconnected->slot, "left");
    rooms_.reap(now);
  } else if (const auto* ignored = std::get_if<Drop>(&arrival)) {
    drop = *ignored;
  }
  if (drop) ++counters_.drops[raw(*drop)];
  return drop;
}

std::optional<Drop> Gateway::pass_on(ClientSlot slot, Bytes payload) {
  PlayerSlot& player = players_.at(slot);
  player.payloads.refill(now_);
  if (!player.payloads.try_spend(1)) return Drop::kTooFast;
  if (!player.room->runner->deliver(player.id, payload, now_)) return Drop::kRoomBusy;
  return std::nullopt;
}

// Rooms are not reaped as each player leaves, or a lone player who connects again would lose its
// room.
void Gateway::tick(Instant now, UnixSeconds unix_now) {
  ticked_at_ = now_ = now;
  collect_from_rooms();
  for (const ClientSlot slot : netcode_.update(now, unix_now)) time_out(slot);
  rooms_.reap(now);
  count_sent();
}

void Gateway::time_out(ClientSlot slot) {
  ++counters_.timeouts;
  await_return(players_.at(slot));
  free_slot(slot, "timed out");
}

void Gateway::await_return(const PlayerSlot& player) const {
  player.room->open_until = std::max(player.room->open_until, now_ + kTakeOverWindow);
}

void Gateway::collect_from_rooms() {
  for (const RoomRunner::Departure& departure : rooms_.collect()) {
    dismiss_if(departure.reason,
               [&](const PlayerSlot& player) { return player.id == departure.id; });
  }
}

void Gateway::count_sent() {
  counters_.bytes_sent = sent_.bytes.load(std::memory_order_relaxed);
  counters_.datagrams_sent = sent_.datagrams.load(std::memory_order_relaxed);
}

void Gateway::shut_down(Instant now) {
  now_ = now;
  while (!players_.empty()) dismiss(players_.ids().back(), Dismissal::kShuttingDown);
  while (!rooms_.open_rooms().empty()) {
    rooms_.close(rooms_.open_rooms().begin()->first, describe(Dismissal::kShuttingDown));
  }
  collect_from_rooms();
  count_sent();
}

bool Gateway::close_room(const std::string& name) {
  const OpenRoom* room = rooms_.find(name);
  if (room == nullptr) return false;
  dismiss_if(Dismissal::kRoomClosed,
             [room](const PlayerSlot& player) { return player.room == room; });
  rooms_.close(name, "that was asked for");
  return true;
}

Room* Gateway::hold_room(const std::string& name, Instant until) {
  rooms_.open(name, rooms_.hosting().room, now_);
  OpenRoom* room = rooms_.find(name);
  if (room == nullptr) return nullptr;
  room->open_until = std::max(room->open_until, until);
  return &room->runner->room();
}

void Gateway::admit(ClientSlot slot, const UserData& user_data) {
  const auto identity = read_identity(user_data);
  const SharedGame version = identity ? games_.of_room(identity->room) : nullptr;
  const auto weapons = identity ? weapons_of(*identity, version->game.rules) : std::nullopt;
  if (!weapons) {
    return reject(slot, identity.value_or(Identity{}),
                  {Dismissal::kBadIdentity, describe(Dismissal::kBadIdentity)});
  }
  dismiss_if(Dismissal::kReplaced, [&](const PlayerSlot& player) {
    const Identity& other = player.identity;
    return other.player == identity->player && other.room == identity->room &&
           other.role == identity->role;
  });
  if (const auto rejection = make_space_for(*identity, version))
    return reject(slot, *identity, *rejection);

  OpenRoom& room = *rooms_.find(identity->room);
  const ConnectionId id{++last_connection_};
  const bool is_host = identity->role == Role::kHost;
  const double rate = is_host ? kHostLimits.payload_rate : payload_rate_for(version->game.rules);
  // One process may be the host of many rooms, and tells its sessions apart by these names.
  const std::string name = is_host ? identity->room + "/" + identity->player : identity->player;
  room.runner->add_connection(
      id, identity->role,
      {*weapons, version->spawns.of(identity->player), Team{identity->team}, name,
       identity->role == Role::kSpectator ? TargetState::kSpectator : TargetState::kAlive},
      netcode_.sender(slot), now_);
  if (is_host) netcode_.extend_timeout(slot, kHostAbsence);
  ++room.count_of(identity->role);
  ++counters_.joins;
  players_.add(slot, PlayerSlot{id, &room, TokenBucket(rate, rate, now_), *identity});
  announce(*identity, is_host ? "joined as a host" : "joined");
}

std::optional<Gateway::Rejection> Gateway::make_space_for(const Identity& identity,
                                                          const SharedGame& game) {
  if (OpenRoom* room = rooms_.find(identity.room)) {
    const std::size_t most =
        identity.role == Role::kHost ? kMaxRoomHosts : room->limits.max_players;
    if (room->count_of(identity.role) < most) return std::nullopt;
    return Rejection{Dismissal::kNoRoom, "the room is full"};
  }
  const Hosting& hosting = rooms_.hosting();
  if (!hosting.opens_by_token) return Rejection{Dismissal::kRoomClosed, "the room is not open"};
  const auto failure = rooms_.open(identity.room, hosting.room, now_, game);
  if (!failure) return std::nullopt;
  return Rejection{
      failure == OpenFailure::kDraining ? Dismissal::kShuttingDown : Dismissal::kNoRoom,
      describe(*failure)};
}

void Gateway::reject(ClientSlot slot, const Identity& identity, const Rejection& rejection) {
  ++counters_.dismissals[raw(rejection.reason)];
  Channel channel(Resend::kAfterRoundTrip);
  const auto sink = [&](Bytes payload) { return netcode_.send(slot, payload, now_); };
  send_dismissal(rejection.reason, channel, sink, now_);
  netcode_.disconnect(slot, now_);
  announce(identity, std::string("was turned away: ").append(rejection.why));
}

// The room has the channel that a goodbye needs, so it is the room that hangs up.
void Gateway::dismiss(ClientSlot slot, Dismissal reason) {
  ++counters_.dismissals[raw(reason)];
  if (reason == Dismissal::kTooSlow) await_return(players_.at(slot));
  netcode_.release(slot);
  free_slot(slot, std::string("was disconnected: ").append(describe(reason)), reason);
}

template <typename Test>
void Gateway::dismiss_if(Dismissal reason, Test is_meant) {
  std::vector<ClientSlot> meant;
  for (const auto& [slot, player] : players_) {
    if (is_meant(player)) meant.push_back(slot);
  }
  for (const ClientSlot slot : meant) dismiss(slot, reason);
}

void Gateway::free_slot(ClientSlot slot, std::string_view why, std::optional<Dismissal> reason) {
  const PlayerSlot player = std::move(players_.take(slot)->second);
  player.room->runner->remove_connection(player.id, reason);
  --player.room->count_of(player.identity.role);
  announce(player.identity, why);
}

void Gateway::announce(const Identity& who, std::string_view what) const {
  if (listener_) listener_(who, what);
}

Population Gateway::population() const {
  Population population{rooms_.open_rooms().size()};
  for (const auto& [name, room] : rooms_.open_rooms()) {
    population.players += room.players;
    population.hosts += room.hosts;
    population.projectiles += room.status.projectiles;
    population.rooms_shedding += room.status.is_shedding ? 1 : 0;
    population.load += room.status.load;
  }
  return population;
}

Instant Gateway::ticked_at() const {
  Instant oldest = ticked_at_;
  for (const auto& [name, room] : rooms_.open_rooms())
    oldest = std::min(oldest, room.status.ticked_at);
  return oldest;
}

}  // namespace truearc
