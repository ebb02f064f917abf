#pragma once

#include <optional>

#include "protocol/messages/identity.hpp"
#include "server/room/input_queue.hpp"
#include "server/room/origin_check.hpp"
#include "server/room/peer.hpp"
#include "sim/flight/preview.hpp"

namespace truearc {

/// Work a second that a player's arcs may take: one for each step of flight, and ten for each
/// event.
inline constexpr double kArcWorkRate = 8000;
/// Orders a second that a player may give its shots, and at once. That steers one in every frame.
inline constexpr double kPlayerOrderRate = 250;
/// A player's new shots are refused while its budget is this far behind with what it must be told.
inline constexpr Duration kMaxTimeBehind = std::chrono::seconds{10};

/// Payloads a second that a player may send: 300, or two for each shot of the game's fastest weapon
/// and 100 more.
double payload_rate_for(const Rules& rules);

/// The weapons that an identity holds, or nothing if it names one that the game lacks.
std::optional<WeaponSet> weapons_of(const Identity& identity, const Rules& rules);

/// A player's connection. It takes nothing that the client says on trust.
class Player final : public Peer {
 public:
  Player(TrackedTarget& tracked, PayloadSink sink, RoomServices& room, Instant now);

  /// Tells the client what a host has done to its target. Then takes the poses, and rules on the
  /// shots, that need wait no longer.
  void catch_up(Instant now);
  /// Rules on the shots that still wait, and ends its replication.
  void leave(Instant now);

  /// The launch to preview, if the player is aiming and its next arc is due and affordable.
  [[nodiscard]] const Launch* wanted_arc(Instant now);
  /// Gives the arc its `good_until` and `epoch`, and sends it.
  void send_arc(Arc& arc, const Preview& preview, Instant now);

  [[nodiscard]] TrackedTarget& tracked() const { return tracked_; }
  [[nodiscard]] std::size_t slot() const { return subscriber_.slot; }
  /// Where it looks from. Without a body, that is wherever it says.
  [[nodiscard]] Vec3 viewpoint() const { return camera_ ? *camera_ : tracked_.eye(); }
  /// For the latest keyframe. Call it once for each.
  [[nodiscard]] FogOfWar::Viewer as_viewer();
  // The steps of fetching what a payload will use. Each reads what the one before has fetched.
  void prefetch() const { truearc::prefetch(*this); }
  void prefetch_links() const {
    truearc::prefetch(tracked_);
    truearc::prefetch(subscriber_);
    outbox().channel().prefetch();
    inputs_.prefetch();
  }
  void prefetch_path() const { tracked_.prefetch_path(); }

 private:
  struct Aim {
    Launch launch;
    Instant clock;  ///< These two are its Input's.
    std::uint32_t epoch;
    Instant arrived_at;
    std::optional<Instant> view_time;
  };
  /// A shot that has passed every check but those on where it starts. The poses that vouch for it
  /// may be still to come: the player's own next frame, or a host's.
  struct WaitingShot {
    Fire fire;
    LinkTiming link;
    OriginCheck::Window window;
    Instant fired_at;    ///< As believed, on the room's clock.
    Instant arrived_at;  ///< On the room's clock, so that a stall does not use its wait up.
    bool is_late;        ///< A dropout has held it up.
    std::vector<OrderShot> orders;  ///< Given to it as the latest shot. They wait with it.
  };

  void handle(const ClientMessage& message, Instant now) override;
  void finish_payload(Instant now) override { catch_up(now); }
  void handle_input(const Input& input, Instant now);
  void handle_hello(const Hello& hello);
  void handle_pin(const PullPin& pull, Instant now);
  void handle_fire(const Fire& fire, Instant now);
  void handle_order(const OrderShot& order, Instant now);
  /// `shot` is the one that the order names, or null if there is none.
  void answer_order(const OrderShot& order, ShotRecord* shot);
  [[nodiscard]] std::optional<Refusal> give_order(const OrderShot& order, ShotRecord* shot);
  void repair(ShotId id);

  void send_host_changes(Instant now);
  void send_teleport();
  /// Starts the clock of pushes and lower speed limits once the client has heard of them.
  void time_speed_limits(Instant now);
  void take_poses(Instant now, Instant before = Instant::min());
  void take_pose(const TimedPose& pose, std::uint32_t epoch, Instant now);

  [[nodiscard]] LinkTiming link_timing(Instant now) const;
  [[nodiscard]] std::optional<Refusal> check_weapon(const Launch& launch) const;
  /// What hosts may forbid a shot for. It can change while the shot waits.
  [[nodiscard]] std::optional<Refusal> check_host_limits(const WaitingShot& shot) const;
  [[nodiscard]] std::optional<Refusal> check_on_arrival(const WaitingShot& shot);
  [[nodiscard]] bool has_lock_in_sight(const Fire& fire, Duration furthest_back) const;
  void rule_on_shots(Instant now, bool may_wait);
  void launch(const WaitingShot& waiting, double eye_offset, Instant now);
  void refuse_shot(const WaitingShot& shot, Refusal refusal);

  TrackedTarget& tracked_;
  Subscriber& subscriber_;
  std::uint32_t round_sent_;
  /// The channel's mark for the last push or speed limit, and when that was sent.
  std::pair<std::uint32_t, Instant> speed_news_{};
  std::optional<Vec3> camera_;  ///< Of a player without a body, once it has moved.

  InputQueue inputs_;
  std::uint32_t epoch_ = 0;
  std::uint32_t teleport_epoch_ = 0;  ///< The one that its last teleport began.
  std::uint32_t input_epoch_ = 0;     ///< That of its latest Input.
  Instant pose_clock_ = Instant::min();

  /// The room's time that it had on show less its own clock, and that clock, at its latest Input.
  std::optional<std::pair<Duration, Instant>> view_;
  bool has_been_viewer_ = false;

  OriginCheck origins_;
  CookTimer cook_timer_;
  Fifo<WaitingShot> shots_;
  RequestId latest_fire_{};
  std::optional<ShotId> latest_shot_;  ///< Once that Fire has been accepted.
  TokenBucket orders_;

  std::optional<Aim> aim_;
  TokenBucket arc_work_;
  bool is_arc_deferred_ = false;
};

}  // namespace truearc
