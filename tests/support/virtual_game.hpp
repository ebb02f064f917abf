#pragma once

#include <functional>
#include <list>
#include <string>
#include <vector>

#include "client-sim/bots/bot.hpp"
#include "protocol/transport/bad_link.hpp"
#include "server/room/gateway.hpp"
#include "server/room/tick_schedule.hpp"

namespace truearc {

/// A client that a test drives by hand, and everything that it has been told.
struct Puppet {
  Client client;
  Address address;
  std::vector<ServerMessage> heard;
  std::size_t bytes_received = 0;

  template <typename Message>
  [[nodiscard]] std::vector<Message> all() const {
    std::vector<Message> found;
    for (const ServerMessage& message : heard) {
      if (const auto* wanted = std::get_if<Message>(&message)) found.push_back(*wanted);
    }
    return found;
  }
};

/// The real server and real clients on a virtual clock, joined by a link as bad as the test likes.
class VirtualGame {
 public:
  static constexpr Address kServer = Address::loopback(7777);

  explicit VirtualGame(Game game, const LinkFaults& faults = {}, std::uint64_t seed = 1);

  void add_bots(int count, double fire_rate = 5);
  /// Connects a puppet, and runs until it is playing or has been turned away.
  Puppet& join(const Identity& identity);

  void run_for(Duration time);
  /// Stops the bots' firing, and runs until each is done.
  void settle();
  void set_faults(const LinkFaults& faults);
  void set_downlink_faults(const LinkFaults& faults) { downlink_.set_faults(faults); }

  /// A token that the server will take now.
  [[nodiscard]] ConnectToken token_for(const UserData& user_data) const;
  /// Adds a peer at a new address. It is given each datagram that reaches it.
  Address add_peer(std::function<void(Bytes)> receive);
  DatagramSink uplink_of(const Address& peer);

  [[nodiscard]] Instant now() const { return now_; }
  [[nodiscard]] const Game& game() const { return game_; }
  [[nodiscard]] Gateway& server() { return gateway_; }
  [[nodiscard]] const Tally& tally() const { return tally_; }
  [[nodiscard]] const std::list<Bot>& bots() const { return bots_; }

 private:
  void run_frame();
  [[nodiscard]] UnixSeconds unix_time() const;

  Game game_;
  Key key_ = random_key();
  Instant now_{};
  Random random_;
  BadLink uplink_;
  BadLink downlink_;
  Gateway gateway_;
  TickSchedule schedule_;
  std::vector<std::function<void(Bytes)>> peers_;  ///< By port.

  BvhSweeper level_;
  Tally tally_;
  std::list<Bot> bots_;
  std::list<Puppet> puppets_;
  bool is_fighting_ = true;
};

}  // namespace truearc
