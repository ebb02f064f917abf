#include "tests/support/virtual_game.hpp"

#include <algorithm>

#include "sim/math/hash.hpp"
#include "tests/support/allocation_count.hpp"

namespace truearc {
namespace {

constexpr UnixSeconds kStarted = 1'800'000'000;

}  // namespace

VirtualGame::VirtualGame(Game game, const LinkFaults& faults, std::uint64_t seed, Hosting hosting)
    : game_(std::move(game)),
      random_(seed),
      uplink_(faults, random_.next()),
      downlink_(faults, random_.next()),
      gateway_(
          game_, {key_, kServer, kStarted}, std::move(hosting),
          [this](const Route& to, Bytes bytes) { send(downlink_, down_cuts_, to.peer, bytes); }, {},
          [this] { return random_.next(); }),
      schedule_(game_.server.tick_rate, now_),
      level_(game_.world) {}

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
    Bot& bot = bots_.emplace_back(
        token, uplink_of(address),
        BotOptions{fire_rate, &level_, random_.next(), kind == Kind::kThin ? nullptr : &game_},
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
  const Link& client = driven.client;
  const Instant deadline = now_ + std::chrono::seconds{20};
  while (!(client.is_playing() && client.view_time()) && !client.has_ended() && now_ < deadline)
    run_frame();
  return driven;
}

Puppet& VirtualGame::join(const Identity& identity, const Game* own_game) {
  return connect(puppets_, identity, own_game);
}

PuppetHost& VirtualGame::join_as_host() {
  return connect(hosts_, {.player = "host" + std::to_string(hosts_.size()), .role = Role::kHost});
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
  const std::size_t before = allocations_so_far() - link_allocations_;
  gateway_.tick(now_, unix_time());
  tick_allocations_ += allocations_so_far() - link_allocations_ - before;
}

void VirtualGame::run_frame() {
  now_ += frame_;
  for (const auto& script : scripts_) script();
  for (Bot& bot : bots_) bot.update(now_, is_fighting_);
  for (Puppet& puppet : puppets_) {
    puppet.client.update(now_);
    puppet.news.insert(puppet.news.end(), puppet.client.news().begin(), puppet.client.news().end());
  }
  for (PuppetHost& host : hosts_) host.client.update(now_);
  uplink_.deliver(
      now_, [&](const Address& from, Bytes bytes) { gateway_.handle_datagram(from, bytes, now_); });
  for (int due = schedule_.take_due(now_); due > 0; --due) run_tick();
  downlink_.deliver(now_, [&](const Address& to, Bytes bytes) { peers_.at(to.port)(bytes); });
}

}  // namespace truearc
