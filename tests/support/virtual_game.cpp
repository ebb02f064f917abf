#include "tests/support/virtual_game.hpp"

#include <algorithm>

namespace truearc {
namespace {

constexpr UnixSeconds kStarted = 1'800'000'000;
constexpr Duration kFrame = std::chrono::milliseconds{2};

}  // namespace

VirtualGame::VirtualGame(Game game, const LinkFaults& faults, std::uint64_t seed)
    : game_(std::move(game)),
      random_(seed),
      uplink_(faults, random_.next()),
      downlink_(faults, random_.next()),
      gateway_(game_, {key_, kServer, kStarted},
               [this](const Address& to, Bytes bytes) { downlink_.send(to, bytes, now_); }),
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
  return [this, peer](const Address& /*to*/, Bytes bytes) { uplink_.send(peer, bytes, now_); };
}

void VirtualGame::add_bots(int count, double fire_rate) {
  for (int added = 0; added < count; ++added) {
    const Address address = add_peer({});
    const ConnectToken token = token_for(write_identity({"bot" + std::to_string(address.port)}));
    Bot& bot = bots_.emplace_back(token, uplink_of(address),
                                  BotOptions{fire_rate, &level_, random_.next()}, tally_, now_);
    peers_.back() = [this, &bot](Bytes bytes) { bot.handle_datagram(kServer, bytes, now_); };
  }
}

Puppet& VirtualGame::join(const Identity& identity) {
  const Address address = add_peer({});
  Puppet& puppet = puppets_.emplace_back(
      Puppet{Client(token_for(write_identity(identity)), uplink_of(address), now_), address});
  peers_.back() = [this, &puppet](Bytes bytes) {
    puppet.bytes_received += bytes.size();
    const auto messages = puppet.client.handle_datagram(kServer, bytes, now_);
    puppet.heard.insert(puppet.heard.end(), messages.begin(), messages.end());
  };
  const Instant deadline = now_ + std::chrono::seconds{20};
  while (!puppet.client.is_playing() && !puppet.client.has_ended() && now_ < deadline) run_frame();
  return puppet;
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

void VirtualGame::run_frame() {
  now_ += kFrame;
  for (Bot& bot : bots_) bot.update(now_, is_fighting_);
  for (Puppet& puppet : puppets_) puppet.client.update(now_);
  uplink_.deliver(
      now_, [&](const Address& from, Bytes bytes) { gateway_.handle_datagram(from, bytes, now_); });
  for (int due = schedule_.take_due(now_); due > 0; --due) gateway_.tick(now_, unix_time());
  downlink_.deliver(now_, [&](const Address& to, Bytes bytes) { peers_.at(to.port)(bytes); });
}

}  // namespace truearc
