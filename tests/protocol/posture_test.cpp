#include "protocol/messages/posture.hpp"

#include <utility>

#include "client-sim/client/host_client.hpp"
#include "protocol/messages/body_info.hpp"
#include "protocol/messages/codec.hpp"
#include "protocol/transport/channel.hpp"
#include "protocol/transport/netcode_server.hpp"
#include "sim/match/quantised_pose.hpp"
#include "sim/math/random.hpp"
#include "tests/support/testing.hpp"

namespace truearc::posture_test {
namespace {

constexpr ClipId kWalk{0};
constexpr ClipId kRun{1};
constexpr ClipId kCrouch{2};
constexpr Launch kAim{WeaponId{3}, {1, 2, 3}, {0, 1, 2}, {3, 4, 5}, 0.25, 1.5, TargetId{6}};

std::vector<std::byte> bytes_of(std::initializer_list<int> values) {
  std::vector<std::byte> bytes;
  for (const int value : values) bytes.push_back(static_cast<std::byte>(value));
  return bytes;
}

/// One of two postures between which every number changes as far as it can.
Posture extreme_posture(bool is_high) {
  const double sign = is_high ? 1 : -1;
  const ClipId clip{static_cast<std::uint16_t>(is_high ? UINT16_MAX - 1 : 0)};
  const double phase = is_high ? kMaxPhase : 0;
  Posture posture{{clip, phase, clip, phase, is_high ? 1.0 : 0.0},
                  179 * sign,
                  179 * sign,
                  Vec3{1, 1, 1} * (kMaxCameraOffset * sign)};
  posture.animation.joints.fill(static_cast<float>(179 * sign));
  return rounded(posture);
}

/// A posture with any number of joints in use, and so of any packed size.
Posture random_posture(Random& random) {
  if (random.chance(0.3))
    return random.chance(0.3) ? Posture{} : extreme_posture(random.chance(0.5));
  Posture posture{{id_at<ClipId>(random.below(kMaxClips)), random.between(0, 9)}};
  for (float& angle : std::span(posture.animation.joints).first(random.below(kMaxJoints + 1)))
    angle = static_cast<float>(random.between(-180, 180));
  return rounded(posture);
}

TEST(PackedPostures, AreTheBytesOfTheManualsExample) {
  PosturePacker packer;
  ASSERT_TRUE(packer.add({{.clip = kWalk, .phase = 0.5, .joints = {-45}}}));
  ASSERT_TRUE(packer.add({{.clip = kWalk, .phase = 0.46875, .joints = {-45}}}));
  ASSERT_TRUE(packer.add({{.clip = kWalk, .phase = 0.46875, .joints = {-45}}}));
  EXPECT_TRUE(std::ranges::equal(packer.bytes(),
                                 bytes_of({0x03, 0x00, 0x80, 0x02, 0x01, 0xff, 0x07, 0x02, 0x02,  //
                                           0x01, 0x00, 0x0f})));
}

TEST(PackedPostures, RoundEachNumberToItsUnit) {
  const Posture exact{{kRun, 0.3, kCrouch, 1.7, 0.4, {10.01F, 350}}, -20.2, 7.7, {0.1, 1.6, -0.2}};
  const Posture sent = rounded(exact);
  EXPECT_EQ(sent.animation.phase, 76 / 256.0);
  EXPECT_EQ(sent.animation.to_phase, 435 / 256.0);
  EXPECT_EQ(sent.animation.blend, 102 / 256.0);
  EXPECT_EQ(sent.animation.joints[0], degrees_of(114));
  EXPECT_EQ(sent.animation.joints[1], degrees_of(-114));
  EXPECT_EQ(sent.pitch, degrees_of(-230));
  EXPECT_EQ(sent.roll, degrees_of(88));
  EXPECT_EQ(sent.camera, (Vec3{102, 1638, -205} / 1024));
  EXPECT_EQ(rounded(sent), sent);
}

TEST(PackedPostures, OneThatIsOutOfRangeGoesAsTheRestPose) {
  const double nan = std::nan("");
  for (const Posture& posture :
       {Posture{{.phase = nan}}, Posture{{.to_phase = 2 * kMaxPhase}}, Posture{{.blend = 1.5}},
        Posture{{.joints = {0, std::nanf("")}}}, Posture{.pitch = kInfinity}, Posture{.roll = nan},
        Posture{.camera = {0, 1e30, 0}}}) {
    EXPECT_FALSE(is_in_range(posture));
    EXPECT_EQ(rounded(posture), Posture{});
  }
}

TEST(PackedPostures, MalformedOnesAreRefused) {
  for (const auto& bytes : {
           bytes_of({1}),                                         // No index.
           bytes_of({1, 0, 0x80}),                                // Half a varint.
           bytes_of({2, 0, 2}),                                   // One number of two.
           bytes_of({1, 44, 2}),                                  // No such number.
           bytes_of({1, 255, 2}),                                 // Nor such.
           bytes_of({1, 0, 0x80, 0x80, 0x80, 0x80, 0x80, 0x01}),  // A varint of six bytes.
           bytes_of({1, 41, 0x82, 0x80, 0x7d}),                   // A camera just too far off.
       }) {
    PostureReader reader(bytes);
    reader.next();
    EXPECT_FALSE(reader.ok()) << bytes.size();
  }
}

TEST(PackedPostures, TheLargestSumsStillGiveAPostureInRange) {
  for (int index = 0; index < static_cast<int>(kPostureNumbers); ++index) {
    for (const int low_byte : {0xfe, 0xff}) {
      std::vector<std::byte> bytes{std::byte{190}};
      const auto largest = bytes_of({index, low_byte, 0xff, 0xff, 0xff, 0x7f});
      for (int copy = 0; copy < 190; ++copy)
        bytes.insert(bytes.end(), largest.begin(), largest.end());
      PostureReader reader(bytes);
      EXPECT_TRUE(is_in_range(reader.next())) << index;
      EXPECT_TRUE(reader.ok());
    }
  }
}

/// Checks that a message fits, that its newest two postures arrive, and that each older one
/// either arrives or is the one that follows it.
template <typename Message>
void expect_to_arrive(const Message& sent) {
  Encoder encoder;
  const Bytes bytes = encoder.encode(sent);
  ASSERT_LE(bytes.size(), kMaxMessageBytes);
  const Message read = std::get<Message>(decode_client_message(bytes).value());
  Message expected = sent;
  auto& poses = expected.poses;
  std::size_t kept = poses.size() - 2;
  while (kept > 0 && read.poses.at(kept - 1).posture == poses[kept - 1].posture) --kept;
  for (std::size_t older = 0; older < kept; ++older) poses[older].posture = poses[kept].posture;
  ASSERT_TRUE(read == expected);
}

TEST(PackedPostures, AFullInputAndAFullFireFitADatagramWithAnyPostures) {
  Random random(1);
  for (int trial = 0; trial < 1000 && !HasFailure(); ++trial) {
    const auto posture_at = [&](std::size_t index) {
      return trial == 0 ? extreme_posture(index % 2 == 0) : random_posture(random);
    };
    Input input{1s, 2, 30, {}, kAim, RequestId{4}, 2s};
    // A yaw of 0 is left out of its table, which then needs another layout and other padding.
    for (std::size_t index = 0; index < kMaxPosesPerInput; ++index)
      input.poses.push_back({{1, 2, 3}, random.chance(0.4) ? 0.0 : 9.0, 5ms, posture_at(index)});
    expect_to_arrive(input);

    Fire fire{RequestId{5}, kAim, 3s, 2s, TargetId{2}, 7};
    for (std::size_t index = 0; index < kMaxPosesPerShot; ++index)
      fire.poses.push_back({{1, 2, 3}, 45, 9s, posture_at(index)});
    expect_to_arrive(fire);
  }
}

/// A real host's client, and a server that only collects the moves that it sends.
class HostMoves : public testing::Test {
 protected:
  static constexpr Address kServer = Address::loopback(1);

  HostMoves() {
    for (int round = 0; round < 2; ++round) {
      host.update({});
      for (const auto& reply : std::exchange(replies, {})) host.handle_datagram(kServer, reply, {});
    }
  }

  void receive(Bytes datagram) {
    const auto arrival = server.handle_datagram({kServer}, datagram, {});
    const auto* received = std::get_if<NetcodeServer::Received>(&arrival);
    if (received == nullptr) return;
    EXPECT_TRUE(channel.handle_payload(received->payload, {}, [this](Bytes bytes) {
      EXPECT_LE(bytes.size(), kMaxMessageBytes);
      const ClientMessage message = decode_client_message(bytes).value();
      if (const auto* moves = std::get_if<TargetMoves>(&message)) messages.push_back(*moves);
    }));
  }

  /// Sends a move for each of 200 targets, and checks that each arrives whole.
  void expect_all_to_arrive(const std::function<Posture(std::size_t)>& posture_at) {
    std::vector<TargetMove> sent;
    for (std::size_t index = 0; index < 200; ++index)
      sent.push_back({id_at<TargetId>(index), {1, 2, 3}, 45, posture_at(index)});
    messages.clear();
    ASSERT_TRUE(host.move(1s, sent, {}));
    std::vector<TargetMove> read;
    for (const TargetMoves& message : messages)
      read.insert(read.end(), message.moves.begin(), message.moves.end());
    std::ranges::sort(read, {}, &TargetMove::target);
    EXPECT_TRUE(read == sent);
  }

  std::vector<std::vector<std::byte>> replies;
  std::vector<TargetMoves> messages;
  NetcodeServer server{{{}, kServer, 0, 1}, [this](const Route& /*to*/, Bytes bytes) {
                         replies.emplace_back(bytes.begin(), bytes.end());
                       }};
  Channel channel{Resend::kAfterRoundTrip};
  HostClient host{seal_token({1, {.servers = {kServer}}}, {}, 1, 31),
                  [this](const Address& /*to*/, Bytes bytes) { receive(bytes); },
                  {}};
};

TEST_F(HostMoves, AtRestFillTheirMessages) {
  expect_all_to_arrive([](std::size_t /*index*/) { return Posture{}; });
  EXPECT_EQ(messages.size(), 4);
}

TEST_F(HostMoves, AreSplitSoThatEveryPostureArrives) {
  expect_all_to_arrive([](std::size_t index) { return extreme_posture(index % 2 == 0); });
  EXPECT_EQ(messages.size(), 67);
  expect_all_to_arrive([](std::size_t index) {
    return Posture{{kRun, static_cast<double>(index % 7) / 8}};
  });
  expect_all_to_arrive(
      [](std::size_t index) { return index % 55 == 0 ? extreme_posture(true) : Posture{}; });
  Random random(2);
  for (int trial = 0; trial < 20; ++trial)
    expect_all_to_arrive([&](std::size_t /*index*/) { return random_posture(random); });
}

/// A body at every limit, whose names are `name_bytes` long.
Body largest_body(std::size_t name_bytes) {
  std::size_t count = 0;
  const auto next_name = [&] {
    std::string name = std::to_string(count++);
    name.resize(std::max(name.size(), name_bytes), 'n');
    return name;
  };
  Body body{.name = std::string(kMaxBodyNameBytes, 'b'), .is_obstacle = true};
  std::vector<Bone> bones(kMaxBones);
  std::vector<Joint> joints(kMaxJoints);
  std::vector<Clip> clips(kMaxClips);
  body.parts.resize(kMaxParts);
  for (Part& part : body.parts) part.name = next_name();
  for (Bone& bone : bones) bone.name = next_name();
  for (Joint& joint : joints) joint.name = next_name();
  for (Clip& clip : clips) clip = {next_name(), {}, static_cast<double>(count) / 3};
  body.skeleton = std::make_shared<Skeleton>(bones, joints, clips);
  return body;
}

TEST(BodyNames, FitTheirDatagramsAndAddUpToTheBody) {
  Encoder encoder;
  for (const std::size_t name_bytes : {1, 4, 5, 6, 7, 8, 64, 112, 240, 252, 255}) {
    const Body body = largest_body(name_bytes);
    std::vector<BodyInfo> known(1);
    for (const BodyInfo& message : describe_body(BodyId{1}, body)) {
      const Bytes bytes = encoder.encode(message);
      ASSERT_LE(bytes.size(), kMaxMessageBytes) << name_bytes;
      add_body_info(known, std::get<BodyInfo>(decode_server_message(bytes).value()));
    }
    const BodyInfo& info = known.at(1);
    EXPECT_EQ(info.name, body.name);
    EXPECT_TRUE(info.is_obstacle);
    EXPECT_TRUE(std::ranges::equal(info.parts, body.parts, {}, {}, &Part::name));
    EXPECT_TRUE(std::ranges::equal(info.bones, body.bones(), {}, {}, &Bone::name));
    EXPECT_TRUE(std::ranges::equal(info.joints, body.joints(), {}, {}, &Joint::name));
    EXPECT_TRUE(std::ranges::equal(info.clips, body.clips(), {}, {}, &Clip::name));
    EXPECT_TRUE(std::ranges::equal(info.clip_lengths, body.clips(), {}, {}, &Clip::length));
  }
}

TEST(BodyNames, AClientKeepsNoMoreThanABodyCanHave) {
  std::vector<BodyInfo> known;
  add_body_info(known, {BodyId{1}, "out of turn"});
  EXPECT_TRUE(known.empty());
  for (std::size_t count = 0; count < 2 * kMaxClips; ++count)
    add_body_info(known, {kPlayerBody, "player", {"p"}, {"b"}, {"j"}, {"c"}, {1}});
  const BodyInfo& body = known.at(0);
  EXPECT_EQ((std::array{body.parts.size(), body.bones.size(), body.joints.size(), body.clips.size(),
                        body.clip_lengths.size()}),
            (std::array{kMaxParts, kMaxBones, kMaxJoints, kMaxClips, kMaxClips}));
}

/// Every clip lasts 2 s.
Animation between(const Animation& from, const Animation& to, double share) {
  return animation_between(from, to, share, [](ClipId clip) { return clip == kRestPose ? 0 : 2; });
}

TEST(AnimationBetween, MovesPhasesBlendAndJointsSteadily) {
  const Animation from{kWalk, 0.25, kRun, 1, 0, {10, -20}};
  const Animation to{kWalk, 0.75, kRun, 0.5, 1, {30, -60}};
  EXPECT_EQ(between(from, to, 0), from);
  EXPECT_EQ(between(from, to, 0.25), (Animation{kWalk, 0.375, kRun, 0.875, 0.25, {15, -30}}));
  EXPECT_EQ(between(from, to, 1), to);
}

TEST(AnimationBetween, GoesTheShortWayRoundALoopAndAJoint) {
  const Animation end{.clip = kRun, .phase = 1.75, .joints = {170}};
  const Animation start{.clip = kRun, .phase = 0.25, .joints = {-170}};
  EXPECT_EQ(between(end, start, 0.25), (Animation{.clip = kRun, .phase = 1.875, .joints = {175}}));
  EXPECT_EQ(between(end, start, 0.75).phase, 0.125);
  EXPECT_EQ(between(start, end, 0.75).phase, 1.875);
}

TEST(AnimationBetween, FadesFromOneClipToAnother) {
  for (const double share : {0.25, 0.5, 0.75}) {
    const Animation fade = between({kWalk, 0.5}, {kRun, 1.5}, share);
    EXPECT_DOUBLE_EQ(weight_of(fade, kRun), share);
    EXPECT_DOUBLE_EQ(weight_of(fade, kWalk), 1 - share);
    EXPECT_EQ(phase_in(fade, kWalk), 0.5);
    EXPECT_EQ(phase_in(fade, kRun), 1.5);
  }
  EXPECT_DOUBLE_EQ(weight_of(between({}, {kCrouch}, 0.25), kRestPose), 0.75);
}

TEST(AnimationBetween, AFadeThatEndsAsAPlainClipHasNoJump) {
  const Animation middle = between({kWalk, 0.5, kRun, 1, 0.75}, {kRun, 1.5}, 0.5);
  EXPECT_DOUBLE_EQ(weight_of(middle, kRun), 0.875);
  EXPECT_EQ(phase_in(middle, kRun), 1.25);
  EXPECT_EQ(phase_in(middle, kWalk), 0.5);
}

TEST(AnimationBetween, OfThreeClipsKeepsTheHeaviestTwo) {
  const Animation middle = between({kWalk, 0, kRun, 0, 0.75}, {kCrouch}, 0.5);
  EXPECT_DOUBLE_EQ(weight_of(middle, kCrouch), 0.5 / 0.875);
  EXPECT_DOUBLE_EQ(weight_of(middle, kRun), 0.375 / 0.875);
}

TEST(AnimationBetween, IsAlwaysInRange) {
  Random random(3);
  const auto any_animation = [&] {
    const auto clip = [&] { return static_cast<ClipId>(random.below(4) - 1); };
    return Animation{clip(), random.between(0, 2), clip(), random.between(0, 2),
                     std::clamp(random.between(-1, 2), 0.0, 1.0)};
  };
  for (int trial = 0; trial < 5000; ++trial) {
    const Animation from = any_animation();
    const Animation to = any_animation();
    const Animation middle = between(from, to, std::min(random.between(0, 1.2), 1.0));
    ASSERT_TRUE(is_in_range(Posture{middle})) << trial;
    ASSERT_TRUE(middle.phase >= 0 && middle.phase <= 2) << trial;
    ASSERT_TRUE(middle.to_phase >= 0 && middle.to_phase <= 2) << trial;
  }
}

TEST(EulerAngles, TurnByYawThenPitchThenRoll) {
  const auto frame_of = [](const EulerAngles& angles) {
    return Transform::from_parts({}, rotation_of(angles));
  };
  EXPECT_TRUE(is_near(frame_of({90, 0, 0}).vector({0, 0, -1}), {-1, 0, 0}, 1e-12));
  EXPECT_TRUE(is_near(frame_of({0, 90, 0}).vector({0, 0, -1}), {0, 1, 0}, 1e-12));
  EXPECT_TRUE(is_near(frame_of({0, 0, 90}).vector({1, 0, 0}), {0, 1, 0}, 1e-12));
  const Transform chained =
      frame_of({50, 0, 0}).after(frame_of({0, 30, 0})).after(frame_of({0, 0, 70}));
  EXPECT_TRUE(is_near(frame_of({50, 30, 70}).vector({1, 2, 3}), chained.vector({1, 2, 3}), 1e-12));
}

TEST(EulerAngles, ComeBackFromTheirRotationAtAnyLengthAndSign) {
  Random random(4);
  for (int trial = 0; trial < 2000; ++trial) {
    const EulerAngles angles{random.between(-179, 179), random.between(-89, 89),
                             random.between(-179, 179)};
    Quaternion rotation = rotation_of(angles);
    for (double& number : rotation) number *= trial % 2 == 0 ? 1000 : -0.001;
    const auto [yaw, pitch, roll] = euler_angles_of(rotation);
    ASSERT_TRUE(is_near({yaw, pitch, roll}, {angles.yaw, angles.pitch, angles.roll}, 1e-9));
  }
}

TEST(EulerAngles, GiveTheSameRotationStraightUpAndUpsideDown) {
  Random random(5);
  for (const double pitch : {90.0, -90.0, 90 - 1e-8, 90 - 1e-6, 1e-4 - 90, 120.0, 180.0}) {
    for (int trial = 0; trial < 100; ++trial) {
      const Quaternion rotation =
          rotation_of(EulerAngles{random.between(-180, 180), pitch, random.between(-180, 180)});
      const Quaternion again = rotation_of(euler_angles_of(rotation));
      ASSERT_LT(length(turn_between(rotation, again)), 1e-6) << pitch;
    }
  }
}

}  // namespace
}  // namespace truearc::posture_test
