#include "client-sim/bots/bot_slot.hpp"

#include <utility>

#include "protocol/messages/identity.hpp"
#include "protocol/udp/endpoint.hpp"
#include "sim/text/input_error.hpp"

namespace truearc {
namespace {

// Between connections, so that the last has ended and a server that is down is not hammered.
constexpr Duration kPause = std::chrono::milliseconds{250};
// When players come and go, a room takes new ones for this many stays, and then empties.
constexpr double kStaysPerRoom = 2;

/// A socket on the same side of the machine as the server, on a port of the system's choice.
Address local_address_for(const Address& server) {
  Address local = server.is_loopback() ? server : Address{.is_v6 = server.is_v6};
  local.port = 0;
  return local;
}

bool has_any(const LinkFaults& faults) {
  return faults.loss + faults.duplication + faults.corruption > 0 ||
         faults.latency + faults.jitter > Duration{};
}

}  // namespace

BotSlot::BotSlot(SwarmServices& swarm, std::size_t index, std::uint64_t seed, Instant first_join)
    : swarm_(swarm),
      index_(index),
      random_(seed),
      has_faults_(has_any(swarm.options.faults)),
      uplink_(swarm.options.faults, random_.next()),
      downlink_(swarm.options.faults, random_.next()),
      socket_(swarm.loop, endpoint_of(local_address_for(swarm.server))),
      joins_at_(first_join) {
  // It holds a burst that comes during a round. The system may grant less.
  constexpr int kReceiveBufferBytes = 4 << 20;
  std::error_code optional;
  socket_.set_option(asio::socket_base::receive_buffer_size(kReceiveBufferBytes), optional);
  socket_.non_blocking(true);
  await_datagram();
}

void BotSlot::update(Instant now, bool is_fighting, bool may_join) {
  if (!bot_ && may_join) join(now);
  deliver(now, Instant::min());
  if (bot_ && now >= next_frame_) {
    next_frame_ = std::max(next_frame_ + from_seconds(1 / swarm_.options.frame_rate), now);
    play(now, is_fighting, may_join);
  }
  deliver(Instant::min(), now);
}

void BotSlot::join(Instant now) {
  if (now < joins_at_) return;
  if (!token_.valid()) {
    token_ = swarm_.ask(
        [player = fmt::format("{}-{}-{}", swarm_.name, index_, generation_),
         room = room(now)](const Backend& backend) { return backend.fetch_token(player, room); });
  }
  if (token_.wait_for(Duration{}) != std::future_status::ready) return;
  try {
    start_bot(token_.get(), now);
  } catch (const InputError& error) {
    trouble_ = error.what();
    joins_at_ = swarm_.options.rejoins ? now + kPause : Instant::max();
  }
}

std::string BotSlot::room(Instant now) const {
  const SwarmOptions& options = swarm_.options;
  const std::size_t number = index_ % options.rooms;
  if (options.stay == 0) {
    return number == 0 ? std::string(kDefaultRoom) : fmt::format("room-{}", number);
  }
  const double lead = static_cast<double>(number) / static_cast<double>(options.rooms);
  const double era = to_seconds(now) / (kStaysPerRoom * options.stay) + lead;
  return fmt::format("room-{}-{:.0f}", number, era);
}

void BotSlot::start_bot(const ConnectToken& token, Instant now) {
  const SwarmOptions& options = swarm_.options;
  bot_.emplace(token, std::bind_front(&BotSlot::send, this),
               BotOptions{options.fire_rate, swarm_.level, random_.next(), options.game,
                          options.mix, /*draws=*/false, options.level, options.animates},
               swarm_.tally, now);
  has_played_ = false;
  started_at_ = now;
  next_frame_ = now + from_seconds(random_.unit() / options.frame_rate);
  if (options.stay > 0) leaves_at_ = now + from_seconds(options.stay * random_.between(0.5, 1.5));
}

void BotSlot::play(Instant now, bool is_fighting, bool may_join) {
  bot_->update(now, is_fighting && now < leaves_at_);
  if (is_playing() && !std::exchange(has_played_, true))
    swarm_.tally.join_times.add(now - started_at_);
  if (!may_join) return;
  if (bot_->client().has_ended() && swarm_.options.rejoins) {
    swarm_.tally.connections_lost += has_played_ ? 1 : 0;
    bot_->abandon();
    end_bot(now, trouble());
  } else if (is_playing() && now >= leaves_at_ && bot_->is_done(now)) {
    bot_->finish(now);
    ++generation_;
    end_bot(now, std::nullopt);
  }
}

void BotSlot::end_bot(Instant now, std::optional<std::string> trouble) {
  trouble_ = std::move(trouble);
  bot_.reset();
  joins_at_ = now + kPause;
}

void BotSlot::finish(Instant now) {
  if (bot_) bot_->finish(now);
  deliver(Instant::min(), Instant::max());
}

bool BotSlot::has_given_up() const {
  return bot_ ? bot_->client().has_ended() && !swarm_.options.rejoins : joins_at_ == Instant::max();
}

bool BotSlot::is_done(Instant now) const {
  if (!bot_) return true;
  if (has_played_) return bot_->is_done(now);
  return bot_->client().has_ended() || now > started_at_ + kJoinTimeout;
}

std::optional<std::string> BotSlot::trouble() const {
  if (!bot_) return trouble_;
  return is_playing() ? std::nullopt : std::optional(std::string(bot_->client().status()));
}

void BotSlot::send(const Address& to, Bytes datagram) {
  swarm_.tally.bytes_sent += datagram.size();
  if (has_faults_) return uplink_.send(to, datagram, swarm_.now());
  transmit(to, datagram);
}

void BotSlot::transmit(const Address& to, Bytes datagram) {
  std::error_code lost;
  socket_.send_to(asio::buffer(datagram.data(), datagram.size()), endpoint_of(to), 0, lost);
}

// NOLINTBEGIN(misc-no-recursion): the handler runs later, from the loop.
void BotSlot::await_datagram() {
  socket_.async_receive_from(asio::buffer(buffer_), sender_,
                             [this](std::error_code error, std::size_t size) {
                               if (error == asio::error::operation_aborted) return;
                               if (!error)
                                 receive(address_of(sender_), std::span(buffer_).first(size));
                               await_datagram();
                             });
}
// NOLINTEND(misc-no-recursion)

void BotSlot::receive(const Address& from, Bytes datagram) {
  swarm_.tally.bytes_received += datagram.size();
  ++swarm_.tally.datagrams_received;
  const Instant now = swarm_.now();
  if (has_faults_) {
    downlink_.send(from, datagram, now);
    deliver(now, Instant::min());
  } else if (bot_) {
    bot_->handle_datagram(from, datagram, now);
  }
}

void BotSlot::deliver(Instant down_by, Instant up_by) {
  if (!has_faults_) return;
  downlink_.deliver(down_by, [&](const Address& from, Bytes bytes) {
    if (bot_) bot_->handle_datagram(from, bytes, down_by);
  });
  uplink_.deliver(up_by, [&](const Address& to, Bytes bytes) { transmit(to, bytes); });
}

}  // namespace truearc
