#pragma once

#include <deque>
#include <memory>
#include <set>

#include "protocol/messages/messages.hpp"
#include "protocol/transport/netcode.hpp"
#include "sim/flight/preview.hpp"

namespace truearc {

class PlayerLink;
class RoomLink;

/// Estimates the room's clock from the echoes in snapshots.
///
/// An echo places the room's time within half a round trip, so the quickest recent one is trusted.
class ClockSync {
 public:
  void add(Instant room_time, const Echo& echo, Instant now);

  /// Nothing until the first echo.
  [[nodiscard]] std::optional<Instant> room_time(Instant now) const;
  [[nodiscard]] std::optional<Duration> round_trip() const;
  /// How far the room's clock has surely fallen behind in all, as it does when the server stalls.
  [[nodiscard]] Duration slip() const { return slip_; }

 private:
  struct Sample {
    Instant taken_at;
    Duration round_trip;
    Duration offset;  ///< The room's clock less ours.
  };

  /// Each is slower and newer than the one before, so the first is the quickest.
  std::deque<Sample> samples_;
  Instant latest_time_ = Instant::min();
  Duration slip_{};
};

/// A target as it is to be drawn.
struct SeenTarget {
  TargetId id;
  Team team;
  Vec3 eye;  ///< Where its body's origin is. That of the player's body is its eye.
  double yaw;
  Quaternion rotation = kNoRotation;  ///< All of it, in the world's frame, as are the two above.
  BodyId body = kPlayerBody;
  TargetId vehicle = kNobody;
  Animation animation;
};

/// What a simulating client has to show of a shot. Each projectile has one launch and at most one
/// ending, and each shot closes with one `kSettled` or `kWithdrawn`.
struct ShotNews {
  enum class Kind : std::uint8_t {
    kEvent,       ///< To be shown now. A hit here is a prediction; the ruling comes in `Events`.
    kCorrection,  ///< The pellet's true ending, which is not the one that was shown.
    kSettled,     ///< Every pellet has ended, and no correction will follow.
    kWithdrawn,   ///< It was refused, or was past repair. Take it off the screen.
  };

  Kind kind;
  /// For a closing, only its tag. `tag.shot` is the client's own number, which never changes.
  Event event;
  std::optional<RequestId> request;  ///< Of a shot that this client fired.
  std::optional<ShotId> shot;        ///< The room's id, once it is known.
  /// Of `kSettled`: every event was told, and the checksum vouched for every bit of them.
  bool is_foreseen = false;
};

struct PredictionCounts {
  std::uint64_t shots_settled = 0;
  /// Flights that went wrong over a target or a change in the world, as some must.
  std::uint64_t mispredictions = 0;
  /// Flights that went wrong with no such cause. Any at all is a fault in determinism.
  std::uint64_t checksum_mismatches = 0;
};

/// What became of a game message that was to be sent.
enum class SendResult : std::uint8_t {
  kQueued,
  kNotConnected,
  kTooLarge,
  kBadAddress,  ///< A player may send only to the hosts.
  kFull,        ///< Too many wait, here or for a player that it is for. Try again later.
};

/// A weapon's rounds, as a host has granted them.
struct Ammo {
  std::uint32_t rounds = kUnlimitedRounds;  ///< Less the shots that it has fired since.
  Instant ready_at{};                       ///< On the room's clock.
};

/// What a player's and a host's side of a connection have in common. It is handed its datagrams and
/// its time, so it fits into any game loop. `now` is any steady clock.
class RoomClient {
 public:
  virtual ~RoomClient();

  /// Returns the messages that the datagram delivered, valid until the next call. Reliable ones
  /// come exactly once and in order.
  std::span<const ServerMessage> handle_datagram(const Address& from, Bytes datagram, Instant now);
  /// Sends what is queued, acknowledges what has come, and tells the server.
  void disconnect(Instant now);

  /// Queues a game message, which leaves with the next update. `to` is kToHosts, or from a host
  /// also kToAll, a player's id, or kToFirstTeam plus a team. Others' messages come as
  /// `GameMessages`.
  [[nodiscard]] SendResult send_message(std::uint32_t to, Bytes message, bool is_reliable);

  /// Connected, welcomed and with its clock set.
  [[nodiscard]] bool is_playing() const;
  [[nodiscard]] bool has_ended() const;
  /// Where the connection stands or why it ended, in words.
  [[nodiscard]] std::string_view status() const;
  [[nodiscard]] std::optional<Dismissal> dismissal() const;

  /// Its team, body, speed limit, state and round are kept up to date.
  [[nodiscard]] const std::optional<Welcome>& welcome() const;
  /// By WeaponId, MaterialId and PartId.
  [[nodiscard]] const std::vector<WeaponInfo>& weapons() const;
  [[nodiscard]] const std::vector<MaterialInfo>& materials() const;
  [[nodiscard]] const std::vector<PartInfo>& parts() const;
  /// The names in each body, by BodyId.
  [[nodiscard]] const std::vector<BodyInfo>& bodies() const;
  /// Objects that are broken or switched off.
  [[nodiscard]] const std::set<ObjectId>& absent_objects() const;

  /// The room's time that is on show, as of the last update. It runs smoothly, a little behind.
  [[nodiscard]] std::optional<Instant> view_time() const;
  /// The targets nearby at that time, a player's own body among them.
  [[nodiscard]] std::vector<SeenTarget> targets() const;

  /// The movers that have been moved, as they are at that time.
  [[nodiscard]] std::vector<ObjectMove> movers() const;
  [[nodiscard]] const ClockSync& clock() const;
  /// Datagrams and messages that it could not read.
  [[nodiscard]] std::uint64_t drops() const;

 protected:
  explicit RoomClient(std::unique_ptr<RoomLink> link);
  RoomClient(RoomClient&& other) noexcept;
  RoomClient& operator=(RoomClient&& other) noexcept;

  [[nodiscard]] RoomLink& link() const { return *link_; }

 private:
  std::unique_ptr<RoomLink> link_;
};

/// A player's side of one connection.
///
/// Without a game it is thin: it needs no level, and is streamed states and arcs. With the server's
/// game it is simulating: it flies shots and previews itself, with no round trip.
class Client final : public RoomClient {
 public:
  /// The game must outlive it.
  Client(ConnectToken token, DatagramSink sink, Instant now, const Game* game = nullptr);

  /// Moves the view on, and sends what is due. Call it every frame, and draw after it.
  void update(Instant now);

  /// Says where the player's eye is and which way its body faces, in degrees from -z. Call it every
  /// frame. After a Correction, carry on from `eye()`.
  void move_to(const Vec3& eye, double yaw = 0);
  /// Says how its body is tilted and animated, until it says otherwise. Returns false, and keeps
  /// the last posture, if a number is out of range or its body lacks a clip.
  bool set_posture(const Posture& posture);
  /// Where it last said that it was. While it is seated, where it is on show, which is where its
  /// shots must start. `move_to` then counts only for its yaw, which is in the seat's frame.
  [[nodiscard]] Vec3 eye() const;
  /// What a host has seated it in, or kNobody.
  [[nodiscard]] TargetId vehicle() const;
  /// Of a simulating client: where each of a target's parts is on show, from its shape's frame to
  /// the world's. These are the very poses that its shots meet. Empty for a target that is not on
  /// show.
  [[nodiscard]] std::vector<Transform> part_poses(TargetId target) const;

  /// While there is an aim, the server sends its arcs.
  void set_aim(const std::optional<Launch>& aim);
  /// The latest of them, while there is an aim. One that is too old to be fired, from a place that
  /// the player has left, is dropped.
  [[nodiscard]] const std::optional<Arc>& arc() const;
  /// What firing a launch would do, valid until the next call. Null for a thin client, and for a
  /// launch that fails `check_launch`.
  const Preview* preview(const Launch& launch, const PreviewOptions& options = {});

  /// Starts to burn the fuse of a cookable weapon. A Verdict will answer it.
  std::optional<RequestId> pull_pin(WeaponId weapon, Instant now);
  /// Seconds since the pin was pulled, for the `cook` of the next launch of that weapon. It is 0
  /// once that has been fired.
  [[nodiscard]] double cook(Instant now) const;

  /// Whether it is playing, and could fire any of its weapons now.
  [[nodiscard]] bool can_fire(Instant now) const;
  /// Why the server would refuse a shot of that weapon now, as far as this client has been told. It
  /// must be playing.
  [[nodiscard]] std::optional<Refusal> check_fire(WeaponId weapon, Instant now) const;
  [[nodiscard]] Ammo ammo(WeaponId weapon) const;
  /// In degrees: what a host has set for it, or else the weapon's own. The weapon must exist.
  [[nodiscard]] double spread(WeaponId weapon) const;
  /// Sends a shot at once, at the targets that are on show, unless the weapon is unknown or cannot
  /// fire now. A Verdict will answer it. It must start at this frame's eye, or be the launch of
  /// `arc()`, which gives exactly the flight that the arc shows.
  ///
  /// A weapon that cycled during the last frame fires as of that moment, so a held trigger keeps
  /// the weapon's rate at any frame rate. Call it until it fails if a frame can hold several shots.
  std::optional<RequestId> fire(const Launch& launch, Instant now);

  /// Has one of its own shots detonate, steer to `at` or be cancelled, where that shot is on show.
  /// `shot` is the room's id, or kLatestShot. A Verdict will answer it. Returns nothing unless it
  /// is playing and `at` is in range.
  std::optional<RequestId> order(ShotId shot, OrderKind kind, const Vec3& at, Instant now);

  /// The projectiles to draw at the view time, valid until the next call.
  std::span<const ProjectileState> projectiles();
  /// For a thin client that draws nothing, such as a bot, and so need not pay for smoothing. It
  /// will have no projectiles, and its targets will be at their newest places.
  void stop_drawing();
  /// Of a simulating client: what the last `update` found to show.
  [[nodiscard]] std::span<const ShotNews> news() const;
  [[nodiscard]] PredictionCounts prediction_counts() const;
  [[nodiscard]] bool is_simulating() const;

 private:
  [[nodiscard]] PlayerLink& player() const;
};

}  // namespace truearc
