// What the server sends, as plain structs. protocol/schemas says what each field means.
#pragma once

#include <string>
#include <string_view>

#include "protocol/messages/client_messages.hpp"

namespace truearc {

/// Why a shot was not flown, or a host's command not obeyed. On the wire, 0 is for none.
enum class Refusal : std::uint8_t {
  kBadLaunch = 1,
  kWeaponNotHeld,
  kBadTime,
  kTooSoon,
  kBadEye,
  kBadVelocity,
  kRoomFull,
  kBadViewTime,
  kNotHost,
  kBadTarget,
  kUnknownObject,
  kOverloaded,
  kBadCook,
  kBadLock,
  kTeleported,
  kHostBehind,
  kClientBehind,
  kBadBody,
  kBadSeat,
  kDead,
  kFrozen,
  kNoAmmo,
  kReloading,
  kRoundOver,
  kBadShot,
  kBadOrder,
  /// No server sends this. A host's client gives it for a command that never reached its room.
  kNotApplied = 255,
};
inline constexpr Refusal kLastRefusal = Refusal::kBadOrder;
enum class PoseFault : std::uint8_t { kTooFast, kThroughWall, kFrozen };
inline constexpr PoseFault kLastPoseFault = PoseFault::kFrozen;
/// Why the server let a player go.
enum class Dismissal : std::uint8_t {
  kShuttingDown,
  kReplaced,
  kTooSlow,
  kBadIdentity,
  kNoRoom,
  kVersionDiffers,
  kRulesDiffer,
  kLevelDiffers,
  kRoomClosed,
  kTooManyMessages,
};
inline constexpr Dismissal kLastDismissal = Dismissal::kTooManyMessages;

// A later server may send values that are not listed above. Those are named "unknown".
std::string_view name_of(Refusal refusal);
std::string_view name_of(PoseFault fault);
std::string_view name_of(TargetState state);
std::string_view name_of(Dismissal dismissal);
std::string_view describe(Dismissal dismissal);
/// The first difference that keeps a client from simulating the server's game.
std::optional<Dismissal> difference_between(const Fingerprint& a, const Fingerprint& b);

/// The least time from a shot to its player's next, for a weapon of `rate` rounds a minute.
inline Duration cycle_time(double rate) { return from_seconds(60 / rate); }

/// Together these fill one datagram at most.
inline constexpr std::size_t kMaxArcMarks = 10;
inline constexpr std::size_t kMaxArcPoints = 28;

/// What firing `launch` would do. To draw it, join its points and marks in order of age.
struct Arc {
  Instant time{};
  Launch launch;
  double interval = 0;  ///< Point i has age i × interval.
  std::vector<Vec3> points;
  EventLog marks;  ///< The first events, each with only its kind, reason, motion and material.
  bool is_cut_short = false;
  std::uint32_t event_count = 0;
  std::uint64_t digest = 0;
  Instant good_until{};  ///< On the clock of the player's Inputs.
  std::uint32_t epoch = 0;

  friend bool operator==(const Arc&, const Arc&) = default;
};

/// A target at the latest keyframe. Unless a frame says otherwise, it takes the same delta to the
/// next.
struct Track {
  TargetId target = kNobody;
  Team team = kNoTeam;
  QuantisedPose place{};
  QuantisedPose delta{};

  void advance();
  friend bool operator==(const Track&, const Track&) = default;
};

/// What happens to one of a client's tracks, before all advance to the frame's keyframe.
struct TrackChange {
  enum class Kind : std::uint8_t {
    kSwerve,    ///< `track.delta` is added to its delta.
    kSet,       ///< It is now `track`.
    kTeleport,  ///< The same, and its target is never anywhere between the two keyframes.
    kClear,
  };

  std::uint16_t slot = 0;
  Kind kind{};
  Track track;

  friend bool operator==(const TrackChange&, const TrackChange&) = default;
};

/// Reliable, in the express lane. Keyframe n is for the room's time n / keyframe_rate.
struct PoseFrame {
  static constexpr std::size_t kBaseBytes = 8;

  std::int64_t keyframe = 0;
  bool is_last = true;               ///< A crowded frame takes several messages.
  std::vector<TrackChange> changes;  ///< In order of slot.

  friend bool operator==(const PoseFrame&, const PoseFrame&) = default;
};

/// One number of a posture or of a mover's pose. At each keyframe it takes its delta.
struct DeltaNumber {
  std::uint8_t index = 0;
  std::int64_t value = 0;
  std::int64_t delta = 0;
  std::int64_t period = 0;  ///< Unless this is 0, the value stays from 0 to just under it.

  friend bool operator==(const DeltaNumber&, const DeltaNumber&) = default;
};

/// What happens to the numbers in one slot, before all advance to the next keyframe.
struct DeltaChange {
  enum class Kind : std::uint8_t {
    kSwerve,    ///< Each delta is added to that number's.
    kSet,       ///< The slot has just these numbers, and the rest are 0.
    kTeleport,  ///< The same, for a mover that is never anywhere between the two keyframes.
  };

  std::uint16_t slot = 0;
  Kind kind{};
  std::uint8_t count = 0;  ///< It has this many of the frame's next numbers.

  friend bool operator==(const DeltaChange&, const DeltaChange&) = default;
};

/// Reliable, in the express lane, ahead of its keyframe's PoseFrame. It is sent only when something
/// changes pace.
struct DeltaFrame {
  enum class Subject : std::uint8_t {
    kPostures,  ///< The slots are those of the client's tracks.
    kMovers,
  };

  Subject subject{};
  std::vector<DeltaChange> changes;  ///< In order of slot.
  std::vector<DeltaNumber> numbers;

  friend bool operator==(const DeltaFrame&, const DeltaFrame&) = default;
};

struct RayHit {
  Vec3 position;
  Contact contact;

  friend bool operator==(const RayHit&, const RayHit&) = default;
};

struct Verdict {
  RequestId request{};
  std::optional<Refusal> refusal;
  ShotId shot{};
  Instant launch_time{};
  std::uint64_t seed = 0;
  bool is_damage_only = false;  ///< Only a bulletin can say so.
  std::optional<RayHit> hit;    ///< Of a CastRay. A bulletin cannot say it.

  friend bool operator==(const Verdict&, const Verdict&) = default;
};

struct Ended {
  ShotId shot{};
  std::uint32_t checksum = 0;

  friend bool operator==(const Ended&, const Ended&) = default;
};

/// - A `Shot` is sent as Launched, without its lock, team and lag.
/// - A `Verdict` is sent as Accepted or Refused. A record has 32 bits for a seed.
/// - An `Event` is sent as a Fix, without its shooter, weapon, impulse and damage, and with its
///   normal rounded.
using BulletinRecord = std::variant<Shot, Verdict, Ended, Event>;

/// The bytes that a record takes.
inline std::size_t record_size(const Shot& shot) { return shot.spread ? 72 : 68; }
inline std::size_t record_size(const Verdict& verdict) { return verdict.refusal ? 8 : 24; }
inline std::size_t record_size(const Ended& /*ended*/) { return 12; }
inline std::size_t record_size(const Event& /*fix*/) { return 88; }

struct Bulletin {
  std::vector<BulletinRecord> records;  ///< At least one.

  friend bool operator==(const Bulletin&, const Bulletin&) = default;
};

/// Adds an event to its pellet's digest, which starts at 0. Damage is no part of a flight.
inline void add_to_digest(std::uint64_t& digest, const Event& event) {
  if (!event.has_damage()) digest = digest_of({&event, 1}, digest);
}

/// Whether one of a shot's projectiles counts in its checksum, and is repaired. Mere fragments only
/// have to look right, and one repair of theirs would cost as much as hundreds of shots.
inline bool is_checked(const Rules& rules, WeaponId fired, WeaponId own) {
  return own == fired || rules.weapon(own).has_any_fuse() || rules.weapon(own).burst_count > 0;
}

struct WeaponInfo {
  std::string name;
  double rate = 0;
  double min_power = 1;
  double lifetime = 0;
  bool is_held = false;
  std::uint16_t pellets = 1;
  double spread = 0;
  double fuse = 0;
  bool homes = false;
  bool is_cookable = false;
  std::uint16_t cooldown_group = 0;
  double draw_time = 0;
  bool is_instant = false;
  bool has_remote_detonation = false;
  bool is_steerable = false;
  bool is_cancellable = false;
  double lock_cone = kMaxSpread;
  double proximity = 0;
  std::string user;  ///< It is sent apart, as WeaponUserData.

  friend bool operator==(const WeaponInfo&, const WeaponInfo&) = default;
};

struct WeaponUserData {
  static constexpr std::size_t kMaxBytes = 1024;

  WeaponId weapon{};
  std::string text;

  friend bool operator==(const WeaponUserData&, const WeaponUserData&) = default;
};

struct MaterialInfo {
  std::string name;

  friend bool operator==(const MaterialInfo&, const MaterialInfo&) = default;
};

struct PartInfo {
  std::string name;

  friend bool operator==(const PartInfo&, const PartInfo&) = default;
};

struct BodyInfo {
  BodyId body{};
  std::string name;
  std::vector<std::string> parts;
  std::vector<std::string> bones;
  std::vector<std::string> joints;
  std::vector<std::string> clips;
  std::vector<double> clip_lengths;
  bool is_obstacle = false;
  Vec3 eye;

  friend bool operator==(const BodyInfo&, const BodyInfo&) = default;
};

inline constexpr std::size_t kMaxObjectsPerMessage = 256;

struct WorldChange {
  Instant time{};
  bool is_present = false;
  std::vector<ObjectId> objects;

  friend bool operator==(const WorldChange&, const WorldChange&) = default;
};

struct Welcome {
  TargetId player{};
  std::uint32_t simulation_version = 0;
  int tick_rate = 0;
  Vec3 spawn;
  double max_speed = 0;
  double max_fall_speed = 0;
  std::uint64_t rules_hash = 0;
  std::uint64_t level_hash = 0;
  int keyframe_rate = 0;
  Team team = kNoTeam;
  bool has_host_poses = false;
  BodyId body = kPlayerBody;
  TargetState state = TargetState::kAlive;
  std::uint32_t round = 0;
  Instant round_began{};
  std::uint32_t message_rate = 0;

  [[nodiscard]] Fingerprint fingerprint() const {
    return {simulation_version, rules_hash, level_hash};
  }
  friend bool operator==(const Welcome&, const Welcome&) = default;
};

/// As many as always fit one message, unless they are packed.
inline constexpr std::size_t kMaxEventsPerMessage = 4;

struct Events {
  std::uint32_t serial = 0;
  EventLog events;
  std::vector<Instant> launch_times;  ///< Of each event's shot. Empty if they were not asked for.

  /// When one of the events happened, on the room's clock.
  [[nodiscard]] Instant time_of(std::size_t index) const {
    return launch_times.at(index) + from_seconds(events[index].motion.age);
  }

  friend bool operator==(const Events&, const Events&) = default;
};

struct Correction {
  std::uint32_t epoch = 0;
  Vec3 eye;
  PoseFault fault{};
  bool is_teleport = false;
  TargetId vehicle = kNobody;

  friend bool operator==(const Correction&, const Correction&) = default;
};

struct Echo {
  Instant clock{};
  Duration age{};

  friend bool operator==(const Echo&, const Echo&) = default;
};

struct Snapshot {
  /// Upper bounds, for filling a payload without encoding twice.
  static constexpr std::size_t kBaseBytes = 104;
  static constexpr std::size_t kStateBytes = 36;
  static constexpr std::size_t kSightingBytes = 40;

  Instant time{};
  std::optional<Echo> echo;
  std::vector<ProjectileState> states;  ///< The wire has no ages for these.
  /// The wire has only the tag, kind and position of each, and its velocity or else its contact's
  /// normal and material.
  EventLog sightings;

  friend bool operator==(const Snapshot&, const Snapshot&) = default;
};

struct Goodbye {
  Dismissal reason{};

  friend bool operator==(const Goodbye&, const Goodbye&) = default;
};

struct Loadout {
  Team team = kNoTeam;
  std::vector<WeaponId> weapons;
  BodyId body = kPlayerBody;
  double max_speed = 0;

  friend bool operator==(const Loadout&, const Loadout&) = default;
};

struct Presence {
  TargetId player{};
  std::string name;
  Team team = kNoTeam;
  bool is_present = false;
  TargetState state{};

  friend bool operator==(const Presence&, const Presence&) = default;
};

inline constexpr std::size_t kMaxVerdictsPerResume = 7;

struct Resume {
  std::string name;
  std::uint64_t session = 0;
  std::vector<Verdict> verdicts;
  Serials serials;

  friend bool operator==(const Resume&, const Resume&) = default;
};

struct PlayerState {
  TargetState state{};
  Instant time{};

  friend bool operator==(const PlayerState&, const PlayerState&) = default;
};

struct WeaponState {
  TargetId target{};
  WeaponId weapon{};
  std::uint32_t rounds = kUnlimitedRounds;
  Instant ready_at{};
  Instant granted_at{};
  std::optional<float> spread;

  friend bool operator==(const WeaponState&, const WeaponState&) = default;
};

struct Push {
  Vec3 velocity;
  Duration duration{};
  Instant time{};

  friend bool operator==(const Push&, const Push&) = default;
};

struct NewRound {
  std::uint32_t round = 0;
  Instant time{};

  friend bool operator==(const NewRound&, const NewRound&) = default;
};

struct TargetStatus {
  TargetId target{};
  bool is_present = true;
  TargetState state{};
  Team team = kNoTeam;
  BodyId body = kPlayerBody;
  double max_speed = 0;
  std::vector<WeaponId> weapons;

  friend bool operator==(const TargetStatus&, const TargetStatus&) = default;
};

/// A piece of a checkpoint, on its way back to its host.
struct KeptCheckpointPiece {
  CheckpointPiece piece;

  friend bool operator==(const KeptCheckpointPiece&, const KeptCheckpointPiece&) = default;
};

using ServerMessage =
    std::variant<WeaponInfo, MaterialInfo, Welcome, Verdict, Events, Correction, Snapshot, Arc,
                 Goodbye, PartInfo, WorldChange, Loadout, Presence, Bulletin, PoseFrame, Resume,
                 BodyInfo, DeltaFrame, PlayerState, WeaponState, Push, NewRound, TargetStatus,
                 KeptCheckpointPiece, GameMessages, WeaponUserData>;

}  // namespace truearc
