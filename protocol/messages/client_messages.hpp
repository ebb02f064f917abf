// What a player or a host sends, as plain structs. protocol/schemas says what each field means.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "sim/flight/event.hpp"
#include "sim/match/game.hpp"
#include "sim/match/target_state.hpp"

namespace truearc {

/// Times on the wire lie within this of zero, about 73 years, so their sums cannot overflow.
inline constexpr Duration kMaxWireTime{std::int64_t{1} << 61};
inline constexpr std::size_t kMaxPosesPerInput = 16;
inline constexpr std::size_t kMaxPosesPerShot = 8;
inline constexpr std::size_t kMaxMovesPerMessage = 56;
/// Ids from here on are a host's to choose. The room numbers players from 1.
inline constexpr TargetId kFirstHostTarget{std::uint32_t{1} << 31U};

enum class RequestId : std::uint32_t {};

/// All of a pose but its place and its yaw.
struct Posture {
  Animation animation;
  double pitch = 0;  ///< Degrees about the body's x axis, after the yaw.
  double roll = 0;   ///< Degrees about its z axis, after that.
  /// Of a player whose eye is on a bone: where its camera is in the body's frame, if that is
  /// steadier than the bone. Zero leaves it to the bone.
  Vec3 camera;

  friend bool operator==(const Posture&, const Posture&) = default;
};

struct Pose {
  Vec3 eye;
  double yaw = 0;
  Duration age{};
  Posture posture;

  friend bool operator==(const Pose&, const Pose&) = default;
};

struct Input {
  Instant clock{};
  std::uint32_t epoch = 0;
  std::uint32_t last_pose = 0;
  std::vector<Pose> poses;
  std::optional<Launch> aim;
  RequestId last_request{};
  std::optional<Instant> view_time;

  friend bool operator==(const Input&, const Input&) = default;
};

struct TimedPose {
  Vec3 eye;
  double yaw = 0;
  Instant clock{};
  Posture posture;

  friend bool operator==(const TimedPose&, const TimedPose&) = default;
};

struct Fire {
  RequestId request{};
  Launch launch;
  Instant fire_time{};
  std::optional<Instant> view_time;
  TargetId shooter = kNobody;
  std::optional<std::uint32_t> epoch;
  std::vector<TimedPose> poses;
  std::optional<std::uint32_t> round;
  bool follows_commands = false;

  friend bool operator==(const Fire&, const Fire&) = default;
};

struct PullPin {
  RequestId request{};
  WeaponId weapon{};

  friend bool operator==(const PullPin&, const PullPin&) = default;
};

struct Hello {
  std::optional<Fingerprint> simulates;  ///< Nothing from a thin client.
  bool is_packed = false;
  bool wants_launch_times = false;
  bool wants_packed_shots = false;

  friend bool operator==(const Hello&, const Hello&) = default;
};

struct RepairRequest {
  ShotId shot{};

  friend bool operator==(const RepairRequest&, const RepairRequest&) = default;
};

struct TargetMove {
  TargetId target{};
  Vec3 eye;  ///< Where its body's origin is. That of the player's body is its eye.
  double yaw = 0;
  Posture posture;

  friend bool operator==(const TargetMove&, const TargetMove&) = default;
};

struct TargetMoves {
  Instant time{};
  std::vector<TargetMove> moves;

  friend bool operator==(const TargetMoves&, const TargetMoves&) = default;
};

struct PlaceTarget {
  RequestId request{};
  TargetMove place;
  Team team = kNoTeam;
  std::optional<BodyId> body;
  Seat seat;

  friend bool operator==(const PlaceTarget&, const PlaceTarget&) = default;
};

struct RemoveTarget {
  RequestId request{};
  TargetId target{};

  friend bool operator==(const RemoveTarget&, const RemoveTarget&) = default;
};

struct EquipTarget {
  RequestId request{};
  TargetId target{};
  std::optional<Team> team;
  std::optional<std::vector<WeaponId>> weapons;
  std::optional<BodyId> body;
  std::optional<double> max_speed;  ///< 0 gives it its body's limit again.

  friend bool operator==(const EquipTarget&, const EquipTarget&) = default;
};

struct SwitchObject {
  RequestId request{};
  ObjectId object{};
  bool is_present = false;

  friend bool operator==(const SwitchObject&, const SwitchObject&) = default;
};

struct AnimateTarget {
  RequestId request{};
  TargetId target{};
  std::optional<Animation> animation;

  friend bool operator==(const AnimateTarget&, const AnimateTarget&) = default;
};

inline constexpr std::size_t kMaxObjectMovesPerMessage = 14;

struct MoveObjects {
  RequestId request{};
  Instant time{};
  std::vector<ObjectMove> moves;  ///< Their poses' own times do not count.

  friend bool operator==(const MoveObjects&, const MoveObjects&) = default;
};

struct SetState {
  RequestId request{};
  TargetId target{};
  TargetState state{};

  friend bool operator==(const SetState&, const SetState&) = default;
};

struct SetJoinState {
  RequestId request{};
  TargetState state{};

  friend bool operator==(const SetJoinState&, const SetJoinState&) = default;
};

inline constexpr std::uint32_t kUnlimitedRounds = UINT32_MAX;

struct SetAmmo {
  RequestId request{};
  TargetId target{};
  WeaponId weapon{};
  std::uint32_t rounds = 0;
  Instant ready_at{};

  friend bool operator==(const SetAmmo&, const SetAmmo&) = default;
};

struct SetSpread {
  RequestId request{};
  TargetId target{};
  WeaponId weapon{};
  std::optional<float> spread;  ///< Without one, the weapon's own.

  friend bool operator==(const SetSpread&, const SetSpread&) = default;
};

/// In m/s, for a speed limit and for each axis of a push.
inline constexpr double kMaxPlayerSpeed = 1e4;
inline constexpr double kLeastSpeedLimit = 0.01;
inline constexpr Duration kMaxPushDuration = std::chrono::minutes{1};

struct PushTarget {
  RequestId request{};
  TargetId target{};
  Vec3 velocity;
  Duration duration{};

  friend bool operator==(const PushTarget&, const PushTarget&) = default;
};

struct ResetRoom {
  RequestId request{};

  friend bool operator==(const ResetRoom&, const ResetRoom&) = default;
};

/// In place of layers, it has a ray stopped by what is opaque.
inline constexpr LayerMask kOpaqueFaces = 0;

struct CastRay {
  RequestId request{};
  Vec3 from;
  Vec3 to;
  std::optional<Instant> time;
  LayerMask layers = kBulletLayer;
  TargetId ignored = kNobody;
  bool is_sight = false;
  TargetId target = kNobody;

  friend bool operator==(const CastRay&, const CastRay&) = default;
};

/// In a player's order, the shot of its latest Fire, which need not have had its verdict.
inline constexpr ShotId kLatestShot{0};

struct OrderShot {
  RequestId request{};
  ShotId shot{};
  OrderKind kind{};
  std::optional<Instant> time;
  Vec3 at;

  friend bool operator==(const OrderShot&, const OrderShot&) = default;
};

// ---- Both ways

inline constexpr std::size_t kMaxCheckpointBytes = 64U << 10U;
inline constexpr std::size_t kCheckpointPieceBytes = 1024;

/// A place in what a host is told: the next event, and the next reliable game message.
struct Serials {
  std::uint32_t event = 0;
  std::uint32_t message = 0;

  friend bool operator==(const Serials&, const Serials&) = default;
};

/// What a host needs to carry on in a new process: its game's own state, and how much of what the
/// room has told it that state reflects.
struct Checkpoint {
  Serials serials;
  std::vector<std::byte> bytes;
};

struct CheckpointPiece {
  RequestId request{};
  Serials serials;
  std::uint32_t size = 0;
  std::uint32_t offset = 0;
  std::vector<std::byte> bytes;

  friend bool operator==(const CheckpointPiece&, const CheckpointPiece&) = default;
};

inline constexpr std::size_t kMaxGameMessageBytes = 1024;

// Whom a game message is for, besides one player by its id.
inline constexpr std::uint32_t kToHosts = 0xfffffffe;
inline constexpr std::uint32_t kToAll = 0xfffffffd;        ///< Every player and spectator.
inline constexpr std::uint32_t kToFirstTeam = 0xfffe0000;  ///< Add a team's number to it.

/// Whether a message that is sent `to` somebody is for a certain player.
inline bool is_addressed(std::uint32_t to, TargetId player, Team team) {
  return to == kToAll || to == raw(player) || to == kToFirstTeam + raw(team);
}

/// Bytes of the game's own, which TrueArc only carries.
struct GameMessage {
  std::uint32_t peer = 0;  ///< On its way to the server, whom it is for. From there, who sent it.
  std::vector<std::byte> bytes;

  friend bool operator==(const GameMessage&, const GameMessage&) = default;
};

struct GameMessages {
  bool is_reliable = false;
  std::uint32_t serial = 0;  ///< How many reliable ones came before these.
  std::vector<GameMessage> messages;

  friend bool operator==(const GameMessages&, const GameMessages&) = default;
};

using ClientMessage =
    std::variant<Input, Fire, Hello, RepairRequest, TargetMoves, PlaceTarget, RemoveTarget,
                 EquipTarget, SwitchObject, PullPin, AnimateTarget, MoveObjects, SetState,
                 SetJoinState, SetAmmo, SetSpread, PushTarget, ResetRoom, CastRay, CheckpointPiece,
                 GameMessages, OrderShot>;

}  // namespace truearc
