#pragma once

#include <functional>
#include <list>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "client-sim/bots/bot.hpp"
#include "client-sim/client/host_client.hpp"
#include "protocol/transport/bad_link.hpp"
#include "server/hosting/gateway.hpp"
#include "server/hosting/tick_schedule.hpp"

namespace truearc {

/// A client that a test drives by hand, and everything that it has been told.
template <typename Link>
struct Driven {
  Link client;
  Address address;
  std::vector<ServerMessage> heard;
  std::vector<ShotNews> news;
  std::size_t bytes_received = 0;
  std::size_t datagrams_received = 0;

  template <typename Message>
  [[nodiscard]] std::vector<Message> all() const {
    std::vector<Message> found;
    for (const ServerMessage& message : heard) {
      if (const auto* wanted = std::get_if<Message>(&message)) found.push_back(*wanted);
    }
    return found;
  }

  /// Those of all its `Events`.
  [[nodiscard]] EventLog events() const {
    EventLog log;
    for (const Events& some : all<Events>())
      log.insert(log.end(), some.events.begin(), some.events.end());
    return log;
  }
};
using Puppet = Driven<Client>;
using PuppetHost = Driven<HostClient>;

enum class Kind : std::uint8_t { kThin, kSimulating };

/// The real server and real clients on a virtual clock, joined by a link as bad as the test likes.
/// Its seed decides all but the keys, which change nothing that it shows.
class VirtualGame {
 public:
  static constexpr Address kServer = Address::loopback(7777);

  explicit VirtualGame(ServerGame game, const LinkFaults& faults = {}, std::uint64_t seed = 1,
                       Hosting hosting = {}, std::shared_ptr<VisibilityCache> visibility = {});
  explicit VirtualGame(Game game, const LinkFaults& faults = {}, std::uint64_t seed = 1)
      : VirtualGame(ServerGame(std::move(game)), faults, seed) {}

  void add_bots(int count, double fire_rate = 5, Kind kind = Kind::kThin);
  /// Connects a puppet, and runs until it is playing or has been turned away. With a game of its
  /// own, it is simulating.
  Puppet& join(const Identity& identity, const Game* own_game = nullptr);
  /// A host that has the number of an earlier one comes under that one's name.
  PuppetHost& join_as_host(std::optional<std::size_t> number = {});
  /// Gives a puppet that has ended a new client at the same address.
  void reconnect_in_place(PuppetHost& host, std::size_t number);

  void run_for(Duration time);
  /// Called at the start of each frame.
  void each_frame(std::function<void()> script) { scripts_.push_back(std::move(script)); }
  void set_frame(Duration frame) { frame_ = frame; }
  /// Stops the bots' firing, and runs until each is done.
  void settle();
  /// Stops the server, and lets its rooms close.
  void shut_down();
  void set_faults(const LinkFaults& faults);
  /// Loses everything from, or to, the peer that was added as number `peer`.
  void cut(std::uint16_t peer, bool is_up_cut, bool is_down_cut);
  /// The peer does nothing for a while, and then reads the first datagrams that came meanwhile.
  void stall(std::uint16_t peer, Duration time) { stalls_[peer].until = now_ + time; }
  /// The same for the server, which loses none.
  void stall_server(Duration time) { server_stall_.until = now_ + time; }
  /// The link holds everything from the peer back for a while, and then delivers it all.
  void hold_uplink(std::uint16_t peer, Duration time) { held_uplinks_[peer].until = now_ + time; }

  /// A token that the server will take now.
  [[nodiscard]] ConnectToken token_for(const UserData& user_data) const;
  /// Adds a peer at a new address. It is given each datagram that reaches it.
  Address add_peer(std::function<void(Bytes)> receive);
  DatagramSink uplink_of(const Address& peer);

  [[nodiscard]] Instant now() const { return now_; }
  [[nodiscard]] const ServerGame& game() const { return game_; }
  [[nodiscard]] std::shared_ptr<const Game> shared_game() const { return {version_, &game_}; }
  [[nodiscard]] GameCatalog& games() { return games_; }
  [[nodiscard]] const Key& key() const { return key_; }
  [[nodiscard]] Gateway& server() { return gateway_; }
  [[nodiscard]] const Tally& tally() const { return tally_; }
  [[nodiscard]] const std::list<Bot>& bots() const { return bots_; }
  /// Those that the server has made in its ticks.
  [[nodiscard]] std::size_t tick_allocations() const { return tick_allocations_; }
  /// Of when each datagram was sent, for whom, and its size.
  [[nodiscard]] std::uint64_t traffic_digest() const { return traffic_digest_; }

 private:
  struct Stall {
    Instant until{};
    std::vector<std::pair<Address, std::vector<std::byte>>> datagrams;

    /// Passes a datagram on, or keeps it.
    void take(const Address& peer, Bytes bytes, Instant now, const DatagramSink& sink);
    void release(Instant now, const DatagramSink& sink);
  };

  [[nodiscard]] Identity host_identity(std::size_t number) const;
  [[nodiscard]] bool is_stalled(const Address& peer) const;
  void await_playing(const RoomClient& client);
  /// Unless the test has a runner of its own, each room ticks with the gateway.
  Hosting with_scheduler(Hosting hosting);
  void run_server();
  template <typename Link, typename... Arguments>
  Driven<Link>& connect(std::list<Driven<Link>>& list, const Identity& identity, Arguments... more);
  void send(BadLink& link, const std::set<std::uint16_t>& cuts, const Address& peer, Bytes bytes);
  void run_frame();
  void run_tick();
  [[nodiscard]] UnixSeconds unix_time() const;

  SharedGame version_;
  const ServerGame& game_ = version_->game;
  GameCatalog games_{{version_}};
  Key key_ = random_key();
  Instant now_{};
  Duration frame_ = std::chrono::milliseconds{2};
  Random random_;
  BadLink uplink_;
  BadLink downlink_;
  std::set<std::uint16_t> up_cuts_;
  std::set<std::uint16_t> down_cuts_;
  std::map<std::uint16_t, Stall> stalls_;
  std::map<std::uint16_t, Stall> held_uplinks_;
  Stall server_stall_;
  std::uint64_t traffic_digest_ = 0;
  std::size_t tick_allocations_ = 0;
  std::size_t link_allocations_ = 0;
  Gateway gateway_;
  std::vector<std::shared_ptr<RoomRunner>> rooms_;
  TickSchedule schedule_;
  std::vector<std::function<void(Bytes)>> peers_;  ///< By port.

  BvhSweeper level_;
  Tally tally_;
  std::list<Bot> bots_;
  std::list<Puppet> puppets_;
  std::list<PuppetHost> hosts_;
  std::vector<std::function<void()>> scripts_;
  bool is_fighting_ = true;
};

/// Keeps every event that a room rules.
class EventTap final : public TickObserver {
 public:
  explicit EventTap(EventLog& events) : events_(events) {}
  void observe(const TickRecord& /*commands*/, const Match& /*match*/,
               std::span<const Event> events) override {
    events_.insert(events_.end(), events.begin(), events.end());
  }

 private:
  EventLog& events_;
};

}  // namespace truearc
