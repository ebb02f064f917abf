#include "server/hosting/room_runner.hpp"

#include <algorithm>
#include <utility>

namespace truearc {
namespace {

constexpr double kSmoothingSeconds = 0.5;
// One slow tick, such as a crowd's arrival, counts as no more than this many intervals.
constexpr double kHeaviestTick = 4;
// Shedding goes on down to this share of the allowance, so that it does not flicker.
constexpr double kRecoveredShare = 0.95;

}  // namespace

double fair_load(std::span<double> loads, int threads) {
  std::ranges::sort(loads);
  double left = kUsableShare * threads;
  for (std::size_t served = 0; served < loads.size(); ++served) {
    const double even_share = left / static_cast<double>(loads.size() - served);
    if (loads[served] > even_share) return std::min(even_share, kUsableShare);
    left -= loads[served];
  }
  return kUsableShare;
}

void LoadMeter::add_tick(Duration work, double allowance) {
  const double latest = std::min(to_seconds(work) * tick_rate_, kHeaviestTick);
  load_ += (latest - load_) / (kSmoothingSeconds * tick_rate_);
  is_overloaded_ = load_ > (is_overloaded_ ? kRecoveredShare * allowance : allowance);
}

RoomRunner::RoomRunner(SharedGame game, RoomOptions options, Instant now)
    : game_(std::move(game)),
      room_(game_->game, counters_, std::move(options)),
      meter_(tick_rate()),
      now_(now) {
  shared_.status.ticked_at = now;
}

void RoomRunner::add_connection(ConnectionId id, Role role, SpawnInfo info,
                                std::shared_ptr<PacketSender> sender, Instant now) {
  send(Arrival{id, role, std::move(info), std::move(sender), now});
}

void RoomRunner::remove_connection(ConnectionId id, std::optional<Dismissal> reason) {
  send(Leaving{id, reason});
}
void RoomRunner::close() { send(Closing{}); }

void RoomRunner::send(Message message) {
  const std::scoped_lock lock(shared_.mutex);
  shared_.inbox.messages.push_back(std::move(message));
}

bool RoomRunner::deliver(ConnectionId id, Bytes payload, Instant now) {
  const std::scoped_lock lock(shared_.mutex);
  if (shared_.inbox.is_full()) return false;
  auto& [messages, payloads] = shared_.inbox;
  messages.emplace_back(Delivery{id, payloads.size(), payload.size(), now});
  payloads.insert(payloads.end(), payload.begin(), payload.end());
  return true;
}

bool RoomRunner::post(Task task) {
  const std::scoped_lock lock(shared_.mutex);
  if (shared_.inbox.is_full()) return false;
  shared_.inbox.messages.emplace_back(std::move(task));
  return true;
}

RoomRunner::Status RoomRunner::collect(ServerCounters& totals, std::vector<Departure>& departures,
                                       double allowance) {
  const std::scoped_lock lock(shared_.mutex);
  shared_.allowance = allowance;
  totals += std::exchange(shared_.counters, {});
  departures.insert(departures.end(), shared_.departures.begin(), shared_.departures.end());
  shared_.departures.clear();
  return shared_.status;
}

bool RoomRunner::tick(Instant now) {
  now_ = now;
  read_inbox();
  if (!is_open_) return false;
  room_.step(now);
  ++ticks_;
  ++counters_.room_ticks;
  if (room_.is_snapshot_tick()) check_connections();
  return true;
}

std::vector<RoomRunner::Connection>::iterator RoomRunner::find(ConnectionId id) {
  const auto found = std::ranges::lower_bound(connections_, id, {}, &Connection::id);
  return found != connections_.end() && found->id == id ? found : connections_.end();
}

void RoomRunner::report(const TickCost& cost) {
  if (is_open_) {
    counters_.tick_times.add(cost.elapsed);
    counters_.tick_overruns += cost.is_overrun ? 1 : 0;
    counters_.ticks_skipped += cost.skipped_before;
  }
  const std::scoped_lock lock(shared_.mutex);
  meter_.add_tick(cost.work, shared_.allowance);
  room_.set_shedding(meter_.is_overloaded());
  shared_.counters += std::exchange(counters_, {});
  shared_.status = {now_,      room_.projectiles(),      meter_.load(), meter_.is_overloaded(),
                    !is_open_, room_.is_needed_by_host()};
}

void RoomRunner::read_inbox() {
  {
    const std::scoped_lock lock(shared_.mutex);
    std::swap(reading_, shared_.inbox);
  }
  const auto is_delivery = [](const Message& message) {
    return std::holds_alternative<Delivery>(message);
  };
  for (auto next = reading_.messages.cbegin(); next != reading_.messages.cend();) {
    const auto first = next++;
    std::visit(Overloaded{
                   [this](const Arrival& arrival) { admit(arrival); },
                   [&](const Delivery& /*delivery*/) {
                     next = std::find_if_not(next, reading_.messages.cend(), is_delivery);
                     handle({first, next});
                   },
                   [this](const Leaving& leaving) { disconnect(leaving); },
                   [this](const Task& task) { task(room_); },
                   [this](const Closing& /*closing*/) { is_open_ = false; },
               },
               *first);
  }
  reading_.messages.clear();
  reading_.payloads.clear();
}

// Here and below: a message may have come since this tick read the clock, but not from its future.
void RoomRunner::admit(const Arrival& arrival) {
  const PayloadSink sink = sink_for(*arrival.sender);
  const Instant time = std::min(arrival.time, now_);
  const TargetId id = arrival.role == Role::kHost
                          ? room_.join_as_host(arrival.info.name, sink, time)
                          : room_.join(arrival.info, sink, time);
  connections_.insert(std::ranges::upper_bound(connections_, arrival.id, {}, &Connection::id),
                      {arrival.id, id, &room_.peer(id),
                       arrival.role == Role::kHost ? nullptr : &room_.player(id), arrival.sender});
}

// A connection may have been dismissed before the gateway heard.
void RoomRunner::handle(std::span<const Message> deliveries) {
  senders_.clear();
  for (const Message& delivery : deliveries) {
    const auto connection = find(std::get<Delivery>(delivery).id);
    senders_.push_back(connection == connections_.end() ? nullptr : &*connection);
  }
  const auto fetch = [this](void (Player::*step)() const) {
    return [this, step](std::size_t i) {
      if (senders_[i] != nullptr && senders_[i]->player != nullptr) (senders_[i]->player->*step)();
    };
  };
  pipeline<1>(deliveries.size(), fetch(&Player::prefetch), fetch(&Player::prefetch_links),
              fetch(&Player::prefetch_path), [&](std::size_t i) {
                const auto& [id, offset, size, time] = std::get<Delivery>(deliveries[i]);
                if (senders_[i] != nullptr)
                  senders_[i]->peer->handle_payload(
                      std::span(reading_.payloads).subspan(offset, size), std::min(time, now_));
              });
}

void RoomRunner::disconnect(const Leaving& leaving) {
  const auto connection = find(leaving.id);
  if (connection == connections_.end()) return;
  const auto [id, target, peer, player, sender] = *connection;
  connections_.erase(connection);
  if (leaving.reason) {
    send_dismissal(*leaving.reason, peer->outbox().channel(), sink_for(*sender), now_);
    sender->hang_up(now_);
  }
  room_.leave(target, now_);
}

void RoomRunner::check_connections() {
  const bool is_sampling = ticks_ % tick_rate() == 0;
  for (std::size_t index = connections_.size(); index-- > 0;) {
    const ConnectionId id = connections_[index].id;
    Peer& peer = *connections_[index].peer;
    if (is_sampling) counters_.round_trips.add(peer.outbox().channel().round_trip());
    const auto reason = peer.dismissal();
    if (!reason) continue;
    disconnect({id, reason});
    const std::scoped_lock lock(shared_.mutex);
    shared_.departures.push_back({id, *reason});
  }
}

PayloadSink RoomRunner::sink_for(PacketSender& sender) {
  return [this, &sender](Bytes payload) { return sender.send(payload, now_); };
}

}  // namespace truearc
