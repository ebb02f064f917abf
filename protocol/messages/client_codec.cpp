#include <client_generated.h>

#include "protocol/messages/posture.hpp"
#include "protocol/messages/wire.hpp"
#include "protocol/transport/channel.hpp"

namespace truearc {
namespace {

template <typename Body>
flatbuffers::Offset<wire::ClientMessage> envelop(flatbuffers::FlatBufferBuilder& builder,
                                                 flatbuffers::Offset<Body> body) {
  return wire::CreateClientMessage(builder, wire::ClientBodyTraits<Body>::enum_value, body.Union());
}

using PackedPostures = flatbuffers::Vector<std::uint8_t>;

/// Gives each of some poses its posture.
template <typename Poses>
void read_postures(const PackedPostures* packed, Poses&& poses, FieldChecker& check) {
  if (packed == nullptr) return;
  PostureReader reader(std::as_bytes(std::span(packed->data(), packed->size())));
  for (auto pose = poses.rbegin(); pose != poses.rend(); ++pose) pose->posture = reader.next();
  check.require(reader.ok());
}

/// If they do not all fit in `space` bytes, the oldest are left out, and take the posture that
/// follows them.
template <typename Poses>
flatbuffers::Offset<PackedPostures> write_postures(flatbuffers::FlatBufferBuilder& builder,
                                                   const Poses& poses, bool is_optional = true,
                                                   std::size_t space = PosturePacker::kMaxBytes) {
  const auto is_at_rest = [](const auto& pose) { return pose.posture == Posture{}; };
  if (is_optional && std::ranges::all_of(poses, is_at_rest)) return 0;
  PosturePacker packer(space);
  for (auto pose = poses.rbegin(); pose != poses.rend() && packer.add(pose->posture);) ++pose;
  const Bytes bytes = packer.bytes();
  return builder.CreateVector(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
}

std::optional<BodyId> read_body_id(std::int32_t body, FieldChecker& check) {
  check.require(body >= -1 && body <= UINT16_MAX);
  return body < 0 ? std::nullopt : std::optional(static_cast<BodyId>(body));
}

std::int32_t to_wire(const std::optional<BodyId>& body) { return body ? raw(*body) : -1; }

Input read(const wire::Input& wire, FieldChecker& check) {
  Input input{check.time(wire.clock()), wire.epoch(), wire.last_pose()};
  if (wire.poses() != nullptr) {
    input.poses.reserve(std::min<std::size_t>(wire.poses()->size(), kMaxPosesPerInput));
    for (const wire::Pose* pose : *wire.poses()) {
      check.require(pose->age() >= 0);
      input.poses.push_back({check.vector(*pose->eye(), kMaxCoordinate),
                             check.number(pose->yaw(), -360, 360), check.time(pose->age())});
    }
  }
  check.require(input.poses.size() <= std::min<std::size_t>(kMaxPosesPerInput, input.last_pose));
  if (wire.aim() != nullptr) input.aim = from_wire(*wire.aim());
  input.last_request = RequestId{wire.last_request()};
  input.view_time = check.optional_time(wire.view_time());
  read_postures(wire.postures(), input.poses, check);
  return input;
}

Fire read(const wire::Fire& wire, FieldChecker& check) {
  Fire fire{RequestId{wire.request()}, from_wire(*wire.launch()), check.time(wire.fire_time()),
            check.optional_time(wire.view_time()), TargetId{wire.shooter()}};
  check.require(wire.epoch() >= -1 && wire.epoch() <= UINT32_MAX);
  if (wire.epoch() >= 0) fire.epoch = static_cast<std::uint32_t>(wire.epoch());
  check.require(wire.round() >= -1);
  if (wire.round() >= 0) fire.round = wire.round();
  fire.follows_commands = wire.follows_commands();
  if (wire.poses() == nullptr || !check.alignment(*wire.poses())) return fire;
  check.require(wire.poses()->size() <= kMaxPosesPerShot);
  for (const wire::TimedPose* pose : *wire.poses()) {
    fire.poses.push_back({check.vector(pose->eye(), kMaxCoordinate),
                          check.number(pose->yaw(), -360, 360), check.time(pose->clock())});
  }
  read_postures(wire.postures(), fire.poses, check);
  return fire;
}

Hello read(const wire::Hello& wire) {
  if (!wire.simulating())
    return {std::nullopt, wire.packed(), wire.launch_times(), wire.packed_shots()};
  return {Fingerprint{wire.simulation_version(), wire.rules_hash(), wire.level_hash()},
          wire.packed(), wire.launch_times(), wire.packed_shots()};
}

TargetMove move_of(std::uint32_t target, const wire::Vec3f& eye, float yaw, FieldChecker& check) {
  return {TargetId{target}, check.vector(eye, kMaxCoordinate), check.number(yaw, -360, 360)};
}

TargetMoves read(const wire::TargetMoves& wire, FieldChecker& check) {
  TargetMoves moves{check.time(wire.time())};
  check.require(wire.moves()->size() <= kMaxMovesPerMessage);
  for (const wire::TargetMove* move : *wire.moves()) {
    moves.moves.push_back(move_of(move->target(), move->eye(), move->yaw(), check));
  }
  read_postures(wire.postures(), moves.moves, check);
  return moves;
}

PlaceTarget read(const wire::PlaceTarget& wire, FieldChecker& check) {
  PlaceTarget command{RequestId{wire.request()},
                      move_of(wire.target(), *wire.eye(), wire.yaw(), check),
                      Team{wire.team()},
                      read_body_id(wire.body(), check),
                      {TargetId{wire.vehicle()}, BoneId{wire.bone()}}};
  read_postures(wire.postures(), std::span(&command.place, 1), check);
  return command;
}

AnimateTarget read(const wire::AnimateTarget& wire, FieldChecker& check) {
  std::array<Pose, 1> pose;
  read_postures(wire.postures(), pose, check);
  return {RequestId{wire.request()}, TargetId{wire.target()},
          wire.postures() == nullptr ? std::nullopt : std::optional(pose[0].posture.animation)};
}

MoveObjects read(const wire::MoveObjects& wire, FieldChecker& check) {
  MoveObjects command{RequestId{wire.request()}, check.time(wire.time())};
  if (!check.alignment(*wire.moves())) return command;
  for (const wire::ObjectMove* move : *wire.moves()) {
    const auto [x, y, z] = from_wire(move->axis());
    const ObjectPose pose{{},
                          from_wire(move->offset()),
                          {x, y, z, move->w()},
                          from_wire(move->pivot()),
                          move->teleport()};
    check.require(is_valid(pose));
    command.moves.push_back({ObjectId{move->object()}, pose});
  }
  check.require(command.moves.size() <= kMaxObjectMovesPerMessage);
  return command;
}

EquipTarget read(const wire::EquipTarget& wire, FieldChecker& check) {
  EquipTarget command{RequestId{wire.request()}, TargetId{wire.target()}};
  check.require(wire.team() >= -1 && wire.team() <= UINT16_MAX);
  if (wire.team() >= 0) command.team = static_cast<Team>(wire.team());
  if (wire.weapons() != nullptr) command.weapons = check.weapons(*wire.weapons());
  command.body = read_body_id(wire.body(), check);
  if (wire.max_speed() != -1)
    command.max_speed = check.number(wire.max_speed(), 0, kMaxPlayerSpeed);
  check.require(command.max_speed.value_or(0) == 0 || *command.max_speed >= kLeastSpeedLimit);
  return command;
}

TargetState read_state(wire::TargetState state, FieldChecker& check) {
  check.require(state < wire::TargetState::Spectator);
  return from_wire<TargetState>(state);
}

PushTarget read(const wire::PushTarget& wire, FieldChecker& check) {
  const Duration duration{wire.duration()};
  check.require(duration >= Duration{} && duration <= kMaxPushDuration);
  return {RequestId{wire.request()}, TargetId{wire.target()},
          check.vector(*wire.velocity(), kMaxPlayerSpeed), duration};
}

OrderShot read(const wire::OrderShot& wire, FieldChecker& check) {
  const bool steers = wire.kind() == wire::OrderKind::Steer;
  check.require(wire.kind() <= wire::OrderKind::MAX && (!steers || wire.at() != nullptr));
  return {RequestId{wire.request()}, ShotId{wire.shot()}, from_wire<OrderKind>(wire.kind()),
          wire.time() == -1 ? std::nullopt : std::optional(check.time(wire.time())),
          steers && wire.at() != nullptr ? check.vector(*wire.at(), kMaxCoordinate) : Vec3{}};
}

CastRay read(const wire::CastRay& wire, FieldChecker& check) {
  return {RequestId{wire.request()},
          check.vector(*wire.from(), kMaxCoordinate),
          check.vector(*wire.to(), kMaxCoordinate),
          check.optional_time(wire.time()),
          wire.layers(),
          TargetId{wire.ignored()},
          wire.sight(),
          TargetId{wire.target()}};
}

/// Reads the commands by which a host runs a round.
ClientMessage read_round_command(const wire::ClientMessage& root, FieldChecker& check) {
  if (const auto* body = root.body_as_PushTarget()) return read(*body, check);
  if (const auto* body = root.body_as_CastRay()) return read(*body, check);
  if (const auto* body = root.body_as_CheckpointPiece()) return check.piece(*body);
  if (const auto* body = root.body_as_ResetRoom()) return ResetRoom{RequestId{body->request()}};
  if (const auto* body = root.body_as_SetState()) {
    return SetState{RequestId{body->request()}, TargetId{body->target()},
                    read_state(body->state(), check)};
  }
  if (const auto* body = root.body_as_SetJoinState()) {
    return SetJoinState{RequestId{body->request()}, read_state(body->state(), check)};
  }
  if (const auto* body = root.body_as_SetAmmo()) {
    return SetAmmo{RequestId{body->request()}, TargetId{body->target()}, WeaponId{body->weapon()},
                   body->rounds(), check.time(body->ready_at())};
  }
  if (const auto* body = root.body_as_SetSpread()) {
    return SetSpread{RequestId{body->request()}, TargetId{body->target()}, WeaponId{body->weapon()},
                     check.spread(body->spread())};
  }
  check.require(false);
  return {};
}

ClientMessage read(const wire::ClientMessage& root, FieldChecker& check) {
  if (const auto* body = root.body_as_Input()) return read(*body, check);
  if (const auto* body = root.body_as_Fire()) return read(*body, check);
  if (const auto* body = root.body_as_Hello()) return read(*body);
  if (const auto* body = root.body_as_RepairRequest()) return RepairRequest{ShotId{body->shot()}};
  if (const auto* body = root.body_as_TargetMoves()) return read(*body, check);
  if (const auto* body = root.body_as_EquipTarget()) return read(*body, check);
  if (const auto* body = root.body_as_PlaceTarget()) return read(*body, check);
  if (const auto* body = root.body_as_AnimateTarget()) return read(*body, check);
  if (const auto* body = root.body_as_MoveObjects()) return read(*body, check);
  if (const auto* body = root.body_as_RemoveTarget()) {
    return RemoveTarget{RequestId{body->request()}, TargetId{body->target()}};
  }
  if (const auto* body = root.body_as_SwitchObject()) {
    return SwitchObject{RequestId{body->request()}, ObjectId{body->object()}, body->present()};
  }
  if (const auto* body = root.body_as_OrderShot()) return read(*body, check);
  if (const auto* body = root.body_as_PullPin()) {
    return PullPin{RequestId{body->request()}, WeaponId{body->weapon()}};
  }
  return read_round_command(root, check);
}

std::int64_t to_wire(const std::optional<Instant>& time) { return time ? time->count() : -1; }

}  // namespace

Bytes Encoder::encode(const Input& input) {
  Builder& builder = builder_->fresh();
  std::vector<flatbuffers::Offset<wire::Pose>> poses;
  poses.reserve(input.poses.size());
  for (const Pose& pose : input.poses) {
    const wire::Vec3f eye = to_floats(pose.eye);
    poses.push_back(
        wire::CreatePose(builder, &eye, static_cast<float>(pose.yaw), pose.age.count()));
  }
  const auto aim = input.aim ? write_launch(builder, *input.aim) : 0;
  const auto list = builder.CreateVector(poses);
  // The most that the postures' length, the Input's table, its envelope and their padding take.
  constexpr std::size_t kClosingBytes = 120;
  const std::size_t taken = std::min(builder.GetSize() + kClosingBytes, kMaxMessageBytes);
  const auto postures = write_postures(builder, input.poses, true, kMaxMessageBytes - taken);
  const auto body =
      wire::CreateInput(builder, input.clock.count(), input.epoch, input.last_pose, list, aim,
                        raw(input.last_request), postures, to_wire(input.view_time));
  return builder.finish(envelop(builder, body));
}

Bytes Encoder::encode(const Fire& fire) {
  Builder& builder = builder_->fresh();
  std::vector<wire::TimedPose> poses;
  poses.reserve(fire.poses.size());
  for (const auto& [eye, yaw, clock, posture] : fire.poses) {
    poses.emplace_back(to_floats(eye), static_cast<float>(yaw), clock.count());
  }
  const auto launch = write_launch(builder, fire.launch);
  const auto list = poses.empty() ? 0 : builder.CreateVectorOfStructs(poses);
  const auto postures = write_postures(builder, fire.poses);
  const auto body = wire::CreateFire(
      builder, raw(fire.request), launch, fire.fire_time.count(), to_wire(fire.view_time),
      raw(fire.shooter), fire.epoch ? std::int64_t{*fire.epoch} : -1, list, postures,
      fire.round ? static_cast<std::int32_t>(*fire.round) : -1, fire.follows_commands);
  return builder.finish(envelop(builder, body));
}

Bytes Encoder::encode(const Hello& hello) {
  Builder& builder = builder_->fresh();
  const auto [version, rules, level] = hello.simulates.value_or(Fingerprint{});
  const auto body =
      wire::CreateHello(builder, hello.simulates.has_value(), version, rules, level, 0,
                        hello.is_packed, hello.wants_launch_times, hello.wants_packed_shots);
  return builder.finish(envelop(builder, body));
}

Bytes Encoder::encode(const RepairRequest& request) {
  Builder& builder = builder_->fresh();
  return builder.finish(envelop(builder, wire::CreateRepairRequest(builder, raw(request.shot))));
}

Bytes Encoder::encode(const TargetMoves& moves) {
  Builder& builder = builder_->fresh();
  std::vector<wire::TargetMove> structs;
  structs.reserve(moves.moves.size());
  for (const auto& [target, eye, yaw, posture] : moves.moves) {
    structs.emplace_back(raw(target), to_floats(eye), static_cast<float>(yaw));
  }
  const auto list = builder.CreateVectorOfStructs(structs);
  const auto body = wire::CreateTargetMoves(builder, moves.time.count(), list,
                                            write_postures(builder, moves.moves));
  return builder.finish(envelop(builder, body));
}

Bytes Encoder::encode(const PlaceTarget& command) {
  Builder& builder = builder_->fresh();
  const wire::Vec3f eye = to_floats(command.place.eye);
  const auto body = wire::CreatePlaceTarget(
      builder, raw(command.request), raw(command.place.target), &eye,
      static_cast<float>(command.place.yaw), static_cast<std::uint16_t>(command.team),
      write_postures(builder, std::span(&command.place, 1)), to_wire(command.body),
      raw(command.seat.vehicle), raw(command.seat.bone));
  return builder.finish(envelop(builder, body));
}

Bytes Encoder::encode(const RemoveTarget& command) {
  Builder& builder = builder_->fresh();
  const auto body = wire::CreateRemoveTarget(builder, raw(command.request), raw(command.target));
  return builder.finish(envelop(builder, body));
}

Bytes Encoder::encode(const EquipTarget& command) {
  Builder& builder = builder_->fresh();
  const auto weapons = command.weapons ? write_weapons(builder, *command.weapons) : 0;
  const auto body =
      wire::CreateEquipTarget(builder, raw(command.request), raw(command.target),
                              command.team ? static_cast<std::int32_t>(*command.team) : -1, weapons,
                              to_wire(command.body), command.max_speed.value_or(-1));
  return builder.finish(envelop(builder, body));
}

Bytes Encoder::encode(const SwitchObject& command) {
  Builder& builder = builder_->fresh();
  const auto body = wire::CreateSwitchObject(builder, raw(command.request), raw(command.object),
                                             command.is_present);
  return builder.finish(envelop(builder, body));
}

Bytes Encoder::encode(const PullPin& pull) {
  Builder& builder = builder_->fresh();
  const auto body = wire::CreatePullPin(builder, raw(pull.request), raw(pull.weapon));
  return builder.finish(envelop(builder, body));
}

Bytes Encoder::encode(const OrderShot& order) {
  static_assert(raw(wire::OrderKind::MAX) == raw(OrderKind::kCancel));
  Builder& builder = builder_->fresh();
  const wire::Vec3d at = to_doubles(order.at);
  const auto body = wire::CreateOrderShot(
      builder, raw(order.request), raw(order.shot), static_cast<wire::OrderKind>(order.kind),
      to_wire(order.time), order.kind == OrderKind::kSteer ? &at : nullptr);
  return builder.finish(envelop(builder, body));
}

Bytes Encoder::encode(const AnimateTarget& command) {
  Builder& builder = builder_->fresh();
  const auto postures =
      command.animation
          ? write_postures(builder, std::array{Pose{.posture = {*command.animation}}}, false)
          : 0;
  return builder.finish(envelop(builder, wire::CreateAnimateTarget(builder, raw(command.request),
                                                                   raw(command.target), postures)));
}

Bytes Encoder::encode(const MoveObjects& command) {
  Builder& builder = builder_->fresh();
  std::vector<wire::ObjectMove> moves;
  moves.reserve(command.moves.size());
  for (const auto& [object, pose] : command.moves) {
    const auto [x, y, z, w] = pose.rotation;
    moves.emplace_back(raw(object), pose.is_teleport, to_doubles(pose.offset), to_floats({x, y, z}),
                       static_cast<float>(w), to_doubles(pose.pivot));
  }
  return builder.finish(envelop(
      builder,
      wire::CreateMoveObjectsDirect(builder, raw(command.request), command.time.count(), &moves)));
}

Bytes Encoder::encode(const SetState& command) {
  Builder& builder = builder_->fresh();
  const auto body = wire::CreateSetState(builder, raw(command.request), raw(command.target),
                                         static_cast<wire::TargetState>(command.state));
  return builder.finish(envelop(builder, body));
}

Bytes Encoder::encode(const SetJoinState& command) {
  Builder& builder = builder_->fresh();
  const auto body = wire::CreateSetJoinState(builder, raw(command.request),
                                             static_cast<wire::TargetState>(command.state));
  return builder.finish(envelop(builder, body));
}

Bytes Encoder::encode(const SetAmmo& command) {
  Builder& builder = builder_->fresh();
  const auto body =
      wire::CreateSetAmmo(builder, raw(command.request), raw(command.target), raw(command.weapon),
                          command.rounds, command.ready_at.count());
  return builder.finish(envelop(builder, body));
}

Bytes Encoder::encode(const SetSpread& command) {
  Builder& builder = builder_->fresh();
  const auto body = wire::CreateSetSpread(builder, raw(command.request), raw(command.target),
                                          raw(command.weapon), command.spread.value_or(-1));
  return builder.finish(envelop(builder, body));
}

Bytes Encoder::encode(const PushTarget& command) {
  Builder& builder = builder_->fresh();
  const wire::Vec3f velocity = to_floats(command.velocity);
  const auto body = wire::CreatePushTarget(builder, raw(command.request), raw(command.target),
                                           &velocity, command.duration.count());
  return builder.finish(envelop(builder, body));
}

Bytes Encoder::encode(const ResetRoom& command) {
  Builder& builder = builder_->fresh();
  return builder.finish(envelop(builder, wire::CreateResetRoom(builder, raw(command.request))));
}

Bytes Encoder::encode(const CastRay& command) {
  Builder& builder = builder_->fresh();
  const wire::Vec3d from = to_doubles(command.from);
  const wire::Vec3d to = to_doubles(command.to);
  const auto body = wire::CreateCastRay(builder, raw(command.request), &from, &to,
                                        to_wire(command.time), command.layers, raw(command.ignored),
                                        command.is_sight, raw(command.target));
  return builder.finish(envelop(builder, body));
}

Bytes Encoder::encode(const CheckpointPiece& piece) {
  Builder& builder = builder_->fresh();
  return builder.finish(envelop(builder, write_piece(builder, piece)));
}

std::optional<ClientMessage> decode_client_message(Bytes bytes) {
  if (!bytes.empty() && bytes.front() == kGameMessagesMark) return decode_game_messages(bytes);
  const Verified<wire::ClientMessage> verified(bytes);
  const wire::ClientMessage* root = verified.root();
  if (root == nullptr) return std::nullopt;
  FieldChecker check;
  return check.result(read(*root, check));
}

}  // namespace truearc
