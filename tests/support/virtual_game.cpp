#include "tests/support/virtual_game.hpp"

#include <algorithm>
#include <utility>

#include "sim/math/hash.hpp"
#include "tests/support/allocation_count.hpp"

namespace truearc {
namespace {

constexpr UnixSeconds kStarted = 1'800'000'000;
// About what a socket's buffer holds by default.
constexpr std::size_t kSocketDatagrams = 100;

}  // namespace

VirtualGame::VirtualGame(ServerGame game, const LinkFaults& faults, std::uint64_t seed,
                         Hosting hosting, std::shared_ptr<VisibilityCache> visibility)
    : version_(std::make_shared<GameVersion>("game", std::move(game), std::move(visibility))),
      random_(seed),
      uplink_(faults, random_.next()),
      downlink_(faults, random_.next()),
      gateway_(
          games_, {key_, kServer, kStarted}, with_scheduler(std::move(hosting)),
          [this](const Route& to, Bytes bytes) { send(downlink_, down_cuts_, to.peer, bytes); }, {},
          [this] { return random_.next(); }),
      schedule_(game_.tick_rate, now_),
      level_(game_.world) {}

Hosting VirtualGame::with_scheduler(Hosting hosting) {
  if (!hosting.schedule) hosting.schedule = [this](const auto& room) { rooms_.push_back(room); };
  return hosting;
}

void VirtualGame::shut_down() {
  gateway_.shut_down(now_);
  run_tick();
}

UnixSeconds VirtualGame::unix_time() const { return kStarted + 1 + now_ / std::chrono::seconds{1}; }

ConnectToken VirtualGame::token_for(const UserData& user_data) const {
  return issue_token(key_, kServer, user_data, unix_time());
}

Address VirtualGame::add_peer(std::function<void(Bytes)> receive) {
  peers_.push_back(std::move(receive));
  return {false, {127, 0, 0, 2}, static_cast<std::uint16_t>(peers_.size() - 1)};
}

DatagramSink VirtualGame::uplink_of(const Address& peer) {
  return [this, peer](const Address& /*to*/, Bytes bytes) { send(uplink_, up_cuts_, peer, bytes); };
}

void VirtualGame::send(BadLink& link, const std::set<std::uint16_t>& cuts, const Address& peer,
                       Bytes bytes) {
  const std::array<std::int64_t, 3> facts{now_.count(), peer.port, std::ssize(bytes)};
  traffic_digest_ = hash_bytes(std::as_bytes(std::span(facts)), traffic_digest_);
  const std::size_t before = allocations_so_far();
  if (!cuts.contains(peer.port)) link.send(peer, bytes, now_);
  link_allocations_ += allocations_so_far() - before;
}

void VirtualGame::cut(std::uint16_t peer, bool is_up_cut, bool is_down_cut) {
  up_cuts_.erase(peer);
  down_cuts_.erase(peer);
  if (is_up_cut) up_cuts_.insert(peer);
  if (is_down_cut) down_cuts_.insert(peer);
}

void VirtualGame::add_bots(int count, double fire_rate, Kind kind) {
  for (int added = 0; added < count; ++added) {
    const Address address = add_peer({});
    const ConnectToken token = token_for(write_identity({"bot" + std::to_string(address.port)}));
    Bot& bot = bots_.emplace_back(token, uplink_of(address),
                                  BotOptions{.fire_rate = fire_rate,
                                             .level = &level_,
                                             .seed = random_.next(),
                                             .game = kind == Kind::kThin ? nullptr : &game_,
                                             .world = &game_.world},
                                  tally_, now_);
    peers_.back() = [this, &bot](Bytes bytes) { bot.handle_datagram(kServer, bytes, now_); };
  }
}

template <typename Link, typename... Arguments>
Driven<Link>& VirtualGame::connect(std::list<Driven<Link>>& list, const Identity& identity,
                                   Arguments... more) {
  const Address address = add_peer({});
  Driven<Link>& driven = list.emplace_back(Driven<Link>{
      Link(token_for(write_identity(identity)), uplink_of(address), now_, more...), address});
  peers_.back() = [this, &driven](Bytes bytes) {
    driven.bytes_received += bytes.size();
    ++driven.datagrams_received;
    const auto messages = driven.client.handle_datagram(kServer, bytes, now_);
    driven.heard.insert(driven.heard.end(), messages.begin(), messages.end());
  };
  await_playing(driven.client);
  return driven;
}

void VirtualGame::await_playing(const RoomClient& client) {
  const Instant deadline = now_ + std::chrono::seconds{20};
  while (!(client.is_playing() && client.view_time()) && !client.has_ended() && now_ < deadline)
    run_frame();
}

Puppet& VirtualGame::join(const Identity& identity, const Game* own_game) {
  return connect(puppets_, identity, own_game);
}

// A process remembers its hosts' sessions by name, so each game has names of its own.
Identity VirtualGame::host_identity(std::size_t number) const {
  return {.player = to_base64(key_) + std::to_string(number), .role = Role::kHost};
}

PuppetHost& VirtualGame::join_as_host(std::optional<std::size_t> number) {
  return connect(hosts_, host_identity(number.value_or(hosts_.size())));
}

void VirtualGame::reconnect_in_place(PuppetHost& host, std::size_t number) {
  host.client =
      HostClient(token_for(write_identity(host_identity(number))), uplink_of(host.address), now_);
  await_playing(host.client);
}

void VirtualGame::run_for(Duration time) {
  for (const Instant end = now_ + time; now_ < end;) run_frame();
}

void VirtualGame::settle() {
  is_fighting_ = false;
  while (!std::ranges::all_of(bots_, [&](const Bot& bot) { return bot.is_done(now_); }))
    run_frame();
  for (Bot& bot : bots_) bot.finish(now_);
}

void VirtualGame::set_faults(const LinkFaults& faults) {
  uplink_.set_faults(faults);
  downlink_.set_faults(faults);
}

void VirtualGame::run_tick() {
  const auto allocations = [this] { return allocations_so_far() - link_allocations_; };
  std::erase_if(rooms_, [&](const std::shared_ptr<RoomRunner>& room) {
    std::size_t before = allocations();
    // The task comes last in the inbox, so decoding the clients' messages is not counted.
    std::ignore = room->post([&](Room& /*room*/) { before = allocations(); });
    const bool is_open = room->tick(now_);
    room->report({});
    tick_allocations_ += allocations() - before;
    return !is_open;
  });
  const std::size_t before = allocations();
  gateway_.tick(now_, unix_time());
  tick_allocations_ += allocations() - before;
}

void VirtualGame::Stall::take(const Address& peer, Bytes bytes, Instant now,
                              const DatagramSink& sink) {
  if (now >= until) return sink(peer, bytes);
  datagrams.emplace_back(peer, std::vector(bytes.begin(), bytes.end()));
}

void VirtualGame::Stall::release(Instant now, const DatagramSink& sink) {
  if (now < until) return;
  for (const auto& [peer, bytes] : std::exchange(datagrams, {})) sink(peer, bytes);
}

bool VirtualGame::is_stalled(const Address& peer) const {
  const auto stall = stalls_.find(peer.port);
  return stall != stalls_.end() && now_ < stall->second.until;
}

void VirtualGame::run_server() {
  const DatagramSink handle = [&](const Address& from, Bytes bytes) {
    gateway_.handle_datagram({from}, bytes, now_);
  };
  const DatagramSink arrive = [&](const Address& from, Bytes bytes) {
    server_stall_.take(from, bytes, now_, handle);
  };
  server_stall_.release(now_, handle);
  for (auto& [port, held] : held_uplinks_) held.release(now_, arrive);
  uplink_.deliver(now_, [&](const Address& from, Bytes bytes) {
    held_uplinks_[from.port].take(from, bytes, now_, arrive);
  });
  if (now_ < server_stall_.until) return;
  for (int due = schedule_.take_due(now_); due > 0; --due) run_tick();
}

void VirtualGame::run_frame() {
  now_ += frame_;
  const DatagramSink receive = [&](const Address& to, Bytes bytes) { peers_.at(to.port)(bytes); };
  for (auto& [port, stall] : stalls_) {
    stall.datagrams.resize(std::min(stall.datagrams.size(), kSocketDatagrams));
    stall.release(now_, receive);
  }
  for (const auto& script : scripts_) script();
  for (Bot& bot : bots_) bot.update(now_, is_fighting_);
  for (Puppet& puppet : puppets_) {
    if (is_stalled(puppet.address)) continue;
    puppet.client.update(now_);
    puppet.news.insert(puppet.news.end(), puppet.client.news().begin(), puppet.client.news().end());
  }
  for (PuppetHost& host : hosts_) {
    if (!is_stalled(host.address)) host.client.update(now_);
  }
  run_server();
  downlink_.deliver(now_, [&](const Address& to, Bytes bytes) {
    stalls_[to.port].take(to, bytes, now_, receive);
  });
}

}  // namespace truearc
