#include <client_generated.h>

#include "protocol/messages/wire.hpp"

namespace truearc {
namespace {

template <typename Body>
flatbuffers::Offset<wire::ClientMessage> wrap(flatbuffers::FlatBufferBuilder& builder,
                                              flatbuffers::Offset<Body> body) {
  return wire::CreateClientMessage(builder, wire::ClientBodyTraits<Body>::enum_value, body.Union());
}

Input read(const wire::Input& wire, FieldChecker& check) {
  Input input{check.time(wire.clock()), wire.epoch(), wire.last_pose()};
  if (wire.poses() != nullptr) {
    for (const wire::Pose* pose : *wire.poses()) {
      input.poses.push_back(
          {check.vector(*pose->eye(), kMaxCoordinate), check.number(pose->yaw(), -360, 360)});
    }
  }
  check.require(input.poses.size() <= std::min<std::size_t>(kMaxPosesPerInput, input.last_pose));
  if (wire.aim() != nullptr) input.aim = from_wire(*wire.aim());
  return input;
}

Fire read(const wire::Fire& wire, FieldChecker& check) {
  return {RequestId{wire.request()}, from_wire(*wire.launch()), check.time(wire.fire_time())};
}

}  // namespace

Bytes Encoder::encode(const Input& input) {
  Builder& builder = builder_->fresh();
  std::vector<flatbuffers::Offset<wire::Pose>> poses;
  for (const Pose& pose : input.poses) {
    const wire::Vec3f eye = to_floats(pose.eye);
    poses.push_back(wire::CreatePose(builder, &eye, static_cast<float>(pose.yaw)));
  }
  const auto aim = input.aim ? write_launch(builder, *input.aim) : 0;
  const auto body = wire::CreateInputDirect(builder, input.clock.count(), input.epoch,
                                            input.last_pose, &poses, aim);
  return builder.finish(wrap(builder, body));
}

Bytes Encoder::encode(const Fire& fire) {
  Builder& builder = builder_->fresh();
  const auto launch = write_launch(builder, fire.launch);
  const auto body = wire::CreateFire(builder, raw(fire.request), launch, fire.fire_time.count());
  return builder.finish(wrap(builder, body));
}

std::optional<ClientMessage> decode_client_message(Bytes bytes) {
  const Verified<wire::ClientMessage> verified(bytes);
  const wire::ClientMessage* root = verified.root();
  if (root == nullptr) return std::nullopt;
  FieldChecker check;
  if (const auto* input = root->body_as_Input()) {
    return check.result<ClientMessage>(read(*input, check));
  }
  if (const auto* fire = root->body_as_Fire()) {
    return check.result<ClientMessage>(read(*fire, check));
  }
  return std::nullopt;
}

}  // namespace truearc
