#include "protocol/messages/arc.hpp"
#include "protocol/messages/bundle.hpp"
#include "protocol/messages/codec.hpp"
#include "protocol/messages/identity.hpp"
#include "protocol/messages/packed_events.hpp"
#include "protocol/messages/pose_frame.hpp"
#include "protocol/messages/rounding.hpp"
#include "protocol/transport/channel.hpp"
#include "protocol/udp/address_text.hpp"
#include "sim/math/random.hpp"
#include "tests/support/firing_range.hpp"
#include "tests/support/testing.hpp"

namespace truearc::messages_test {
namespace {

constexpr Vec3 kExact{0.1, -1e-300, 1e5 / 3};
constexpr Vec3 kFloats{0.5, -2, 1e5};
constexpr Launch kLaunch{WeaponId{3}, kFloats, {0, 1, 2}, {3, 4, 5}, 0.25, 1.5, TargetId{6}};
constexpr Tag kTag{ShotId{7}, TargetId{8}, WeaponId{9}, 10};
constexpr Animation kAnimation{ClipId{3}, 0.5, ClipId{1023}, 1000.25, 0.75, {45, 0, -90}};
constexpr Posture kPosture{kAnimation, -22.5, 135, {0.125, 1.5, -0.25}};
constexpr ObjectMove kObjectMove{ObjectId{7}, {{}, kExact, {0.5, -1, 2, 4}, -kExact, true}};

constexpr RayHit kRayHit{kExact, {kFloats, {ObjectId{5}, TargetId{4}}, PartId{2}, MaterialId{6}}};
constexpr Serials kSerials{UINT32_MAX, 9};

CheckpointPiece largest_piece() {
  return {RequestId{1}, kSerials, kMaxCheckpointBytes, kMaxCheckpointBytes - kCheckpointPieceBytes,
          std::vector(kCheckpointPieceBytes, std::byte{7})};
}

GameMessages largest_batch() {
  return {true, UINT32_MAX, {{kToHosts, std::vector(kMaxGameMessageBytes, std::byte{7})}, {1, {}}}};
}

/// One of each, as large as it may be.
std::vector<ServerMessage> server_messages() {
  Event event{kTag,
              EventKind::kHit,
              StopReason::kLimit,
              {0.1, kExact, kExact},
              kExact,
              Contact{kExact, {ObjectId{5}, TargetId{4}}, PartId{2}, MaterialId{6}},
              {TargetId{4}, {}, 0.1, 0.2, 0.3}};
  for (std::size_t part = 0; part < kMaxParts; ++part) event.damage.parts.add(id_at<PartId>(part));
  const Event mark{.kind = EventKind::kDeflect,
                   .motion = {0.3, kExact, kExact},
                   .contact = Contact{.material = MaterialId{2}}};
  Launch unguided = kLaunch;
  unguided.lock = kNobody;
  const Event fix{
      .tag = {.shot = ShotId{7}, .pellet = 3},
      .kind = EventKind::kStop,
      .reason = StopReason::kEmbedded,
      .motion = event.motion,
      .contact = Contact{kFloats, {ObjectId{5}, TargetId{4}}, PartId{2}, MaterialId{6}}};
  using Kind = TrackChange::Kind;
  const Track track{
      kFirstHostTarget, Team{65535}, quantise({1e6, -1e6, 0}, 180), {2048000000, -1, 0, 2047}};
  return {
      WeaponInfo{std::string(64, 'w'), 650, 0.5, 3, true, 9, 1.5, 4, true, true, UINT16_MAX,
                 kMaxDrawTime, true, true, true, true, 10, kMaxProximity},
      MaterialInfo{"brick"},
      PartInfo{"head"},
      WorldChange{2s, true, std::vector(kMaxObjectsPerMessage, ObjectId{3})},
      Welcome{TargetId{4}, 1, 60, kFloats, 12, 60, 1, UINT64_MAX, 30, Team{9}, true, BodyId{511},
              TargetState::kSpectator, UINT32_MAX, 7s, 32000},
      BodyInfo{BodyId{511},
               "tank",
               {"hull", ""},
               {"turret"},
               {"gun"},
               {"idle", "recoil"},
               {0, 0.1},
               true},
      BodyInfo{kPlayerBody, "rigid", {"ball"}},
      Verdict{RequestId{1}, std::nullopt, ShotId{2}, 3s, 77},
      Verdict{RequestId{1}, Refusal::kRoomFull},
      Verdict{RequestId{1}, Refusal::kBadCook},
      Verdict{RequestId{1}, Refusal::kBadBody},
      Verdict{RequestId{1}, Refusal::kBadSeat},
      Verdict{RequestId{1}, Refusal::kDead},
      Verdict{RequestId{1}, Refusal::kFrozen},
      Verdict{RequestId{1}, Refusal::kNoAmmo},
      Verdict{RequestId{1}, Refusal::kReloading},
      Verdict{RequestId{1}, Refusal::kRoundOver},
      Verdict{RequestId{1}, Refusal::kBadOrder},
      WeaponUserData{WeaponId{3}, "{\"é\":"},
      Verdict{.request = RequestId{1}, .hit = kRayHit},
      Resume{std::string(129, 'h'), 5,
             std::vector(kMaxVerdictsPerResume, Verdict{RequestId{1}, Refusal::kHostBehind,
                                                        ShotId{2}, 3s, 77, false, kRayHit}),
             kSerials},
      Events{12, EventLog(kMaxEventsPerMessage, event)},
      Events{12, EventLog(kMaxEventsPerMessage, event), {0s, -2ns, 1h, kMaxWireTime}},
      PlayerState{TargetState::kDead, 2s},
      WeaponState{},
      WeaponState{TargetId{4}, WeaponId{255}, 0, 3s, 2s, 0.0F},
      WeaponState{.rounds = 30, .spread = kMaxSpread},
      Push{{kMaxPlayerSpeed, -kMaxPlayerSpeed, 0.5}, kMaxPushDuration, 2s},
      NewRound{UINT32_MAX, 2s},
      TargetStatus{},
      TargetStatus{kFirstHostTarget, false, TargetState::kFrozen, Team{65535}, BodyId{511}, 0.1,
                   std::vector(kMaxWeapons, WeaponId{2})},
      KeptCheckpointPiece{largest_piece()},
      largest_batch(),
      Correction{2, kFloats, PoseFault::kFrozen},
      Goodbye{Dismissal::kTooManyMessages},
      Bulletin{{Shot{.launch = unguided, .spread = 0.0F}, Shot{.launch = unguided, .spread = 2.5F},
                Verdict{RequestId{4}, Refusal::kRoundOver}}},
      Correction{2, kFloats, PoseFault::kThroughWall, true},
      Correction{3, kFloats, {}, true, kFirstHostTarget},
      Snapshot{1s, std::nullopt},
      Snapshot{
          1s,
          Echo{-2s, 0s},
          {{kTag, {0, kFloats, kFloats}}},
          {{kTag, EventKind::kExit, {}, {0, kFloats}, {}, Contact{kFloats, {}, {}, MaterialId{1}}},
           {kTag, EventKind::kStop, {}, {0, kFloats}, {}, Contact{kFloats, {}, {}, kNoMaterial}},
           {kTag, EventKind::kLaunch, {}, {0, kFloats, kFloats}}}},
      Arc{5s, kLaunch, 0.05, std::vector(kMaxArcPoints, kFloats), std::vector(kMaxArcMarks, mark),
          true, 99, UINT64_MAX, 6s, 7},
      Goodbye{Dismissal::kLevelDiffers},
      Loadout{Team{3}, std::vector(kMaxWeapons, WeaponId{2}), BodyId{5}, 0.1},
      Presence{TargetId{4}, std::string(64, 'p'), Team{2}, true, TargetState::kDead},
      Bulletin{{Shot{ShotId{1}, TargetId{2}, unguided, -(1h + 1ns), 77},
                Verdict{RequestId{3}, std::nullopt, ShotId{4}, 5h, 6, true},
                Verdict{RequestId{4}, Refusal::kBadLock}, fix, Ended{ShotId{1}, UINT32_MAX}}},
      PoseFrame{123456789,
                false,
                {{0, Kind::kSwerve, {.delta = {-8, 7, 0, 1}}},
                 {1, Kind::kSwerve, {.delta = {8, 0, 0, 0}}},
                 {40, Kind::kSet, track},
                 {41, Kind::kTeleport, track},
                 {511, Kind::kClear}}},
      DeltaFrame{DeltaFrame::Subject::kPostures,
                 {{0, DeltaChange::Kind::kSwerve, 2},
                  {27, DeltaChange::Kind::kSwerve, 1},
                  {511, DeltaChange::Kind::kSet, 0}},
                 {{0, 0, -2}, {1, 0, 22}, {40, 0, -4095}}},
      DeltaFrame{DeltaFrame::Subject::kMovers,
                 {{28, DeltaChange::Kind::kSet, 1}, {4095, DeltaChange::Kind::kTeleport, 2}},
                 {{1, 65535, -32768, 65536}, {0, -1024000000, 2048000000}, {9, UINT32_MAX}}}};
}

std::vector<ClientMessage> client_messages() {
  return {
      Input{1s, 2, 30, std::vector(kMaxPosesPerInput, Pose{kFloats, -90, 5ms}), kLaunch,
            RequestId{4}},
      Input{},
      Input{.last_pose = 4,
            .poses = {{kFloats, 0, 3ms},
                      {kFloats, 0, 2ms, kPosture},
                      {kFloats, 0, 1ms, kPosture},
                      {kFloats, 0, 0ms, {kAnimation}}},
            .view_time = 0s},
      Fire{.launch = kLaunch, .poses = {{kFloats, 0, 1s, kPosture}, {kFloats, 0, 2s}}},
      TargetMoves{1s, {{TargetId{1}, kFloats, 0, kPosture}, {TargetId{2}}}},
      PlaceTarget{
          {}, {TargetId{2}, kFloats, 45, kPosture}, kNoTeam, kPlayerBody, {TargetId{0}, BoneId{0}}},
      PlaceTarget{.body = BodyId{UINT16_MAX}, .seat = {kFirstHostTarget}},
      EquipTarget{.body = BodyId{4}},
      AnimateTarget{RequestId{1}, TargetId{2}, kAnimation},
      AnimateTarget{RequestId{1}, TargetId{2}, Animation{}},
      AnimateTarget{RequestId{1}, TargetId{2}},
      MoveObjects{RequestId{1}, 1h, std::vector(kMaxObjectMovesPerMessage, kObjectMove)},
      MoveObjects{},
      Fire{RequestId{5}, kLaunch, -3s},
      Fire{RequestId{5}, kLaunch, 3s, 0s, TargetId{2}, 0,
           std::vector(kMaxPosesPerShot, TimedPose{kFloats, 45, 9s}), INT32_MAX},
      Fire{.launch = kLaunch, .round = 0},
      PullPin{RequestId{6}, WeaponId{2}},
      OrderShot{RequestId{7}, ShotId{9}, OrderKind::kSteer, Instant{5}, {1, 0.1, -3}},
      OrderShot{RequestId{8}, ShotId{9}, OrderKind::kCancel},
      Hello{},
      Hello{Fingerprint{1, 2, 3}, true},
      RepairRequest{ShotId{4}},
      TargetMoves{1s, std::vector(kMaxMovesPerMessage, TargetMove{TargetId{1}, kFloats, 45})},
      PlaceTarget{RequestId{1}, {TargetId{2}, kFloats, 45}, Team{3}},
      RemoveTarget{RequestId{1}, TargetId{2}},
      EquipTarget{RequestId{1}, TargetId{2}},
      EquipTarget{{}, {}, Team{0}, std::vector(kMaxWeapons, WeaponId{1})},
      SwitchObject{RequestId{1}, ObjectId{2}, true},
      Hello{.is_packed = true, .wants_launch_times = true},
      Hello{Fingerprint{1, 2, 3}, false, true},
      EquipTarget{.max_speed = 0},
      EquipTarget{.max_speed = kLeastSpeedLimit},
      EquipTarget{.max_speed = kMaxPlayerSpeed},
      SetState{RequestId{1}, TargetId{2}, TargetState::kDead},
      SetJoinState{RequestId{1}, TargetState::kFrozen},
      SetAmmo{RequestId{1}, TargetId{2}, WeaponId{3}, kUnlimitedRounds, kMaxWireTime},
      SetAmmo{},
      SetSpread{RequestId{1}, TargetId{2}, WeaponId{3}, kMaxSpread},
      SetSpread{.spread = 0.0F},
      SetSpread{},
      PushTarget{
          RequestId{1}, TargetId{2}, {kMaxPlayerSpeed, -kMaxPlayerSpeed, 0.5}, kMaxPushDuration},
      PushTarget{},
      ResetRoom{RequestId{1}},
      CastRay{RequestId{1}, kExact, -kExact, 0s, kOpaqueFaces, TargetId{2}, true, TargetId{3}},
      CastRay{},
      largest_piece(),
      CheckpointPiece{},
      largest_batch(),
      GameMessages{}};
}

template <typename Message>
std::vector<std::byte> encoded(const Message& message) {
  Encoder encoder;
  const Bytes bytes = std::visit([&](const auto& body) { return encoder.encode(body); }, message);
  return {bytes.begin(), bytes.end()};
}

TEST(Codec, EveryMessageFitsADatagramAndComesBackTheSame) {
  for (const ServerMessage& message : server_messages()) {
    EXPECT_LE(encoded(message).size(), kMaxMessageBytes) << message.index();
    EXPECT_TRUE(decode_server_message(encoded(message)) == message) << message.index();
  }
  for (const ClientMessage& message : client_messages()) {
    EXPECT_LE(encoded(message).size(), kMaxMessageBytes) << message.index();
    EXPECT_TRUE(decode_client_message(encoded(message)) == message) << message.index();
  }
}

TEST(Codec, ASnapshotIsNoLargerThanItsEstimate) {
  Encoder encoder;
  for (std::size_t states = 0; states < 15; ++states) {
    for (std::size_t sightings = 0; sightings < 15; ++sightings) {
      const Snapshot snapshot{1s, Echo{2s, 3s}, std::vector<ProjectileState>(states),
                              std::vector<Event>(sightings)};
      ASSERT_LE(encoder.encode(snapshot).size(), Snapshot::kBaseBytes +
                                                     states * Snapshot::kStateBytes +
                                                     sightings * Snapshot::kSightingBytes);
    }
  }
}

TEST(Codec, AFullPoseFrameFitsItsMessage) {
  const Track track{kFirstHostTarget, Team{1}, quantise({1e6, -1e6, 9}, 90), {1, 2, 3, 4}};
  TrackChange change{0, TrackChange::Kind::kSet, track};
  const PackedChange packed(change);
  PoseFrameWriter writer(7);
  PoseFrame expected{7, true};
  for (; writer.has_space_for(packed); ++change.slot) {
    writer.add(change.slot, packed);
    expected.changes.push_back(change);
  }
  const Bytes message = writer.finish(true);
  EXPECT_LE(message.size(), kMaxMessageBytes);
  EXPECT_GT(message.size() + packed.max_bytes(), kMaxMessageBytes);
  EXPECT_TRUE(decode_server_message(message) == ServerMessage{expected});
}

TEST(Codec, ALaunchArrivesRoundedToFloat) {
  const Launch launch{{}, {0.1, 0.2, 0.3}, {0.4, 0.5, 0.6}, {0.7, 0.8, 0.9}, 0.7};
  const auto message = decode_client_message(Encoder().encode(Fire{.launch = launch}));
  EXPECT_EQ(std::get<Fire>(message.value()).launch, rounded(launch));
  EXPECT_NE(rounded(launch).from, launch.from);
  EXPECT_EQ(check_launch({.weapons = {{.min_power = 0.7}}}, rounded(launch)), std::nullopt);
}

TEST(Codec, RefusesValuesThatTheVerifierLetsThrough) {
  const Vec3 nan{0, std::nan(""), 0};
  Encoder encoder;
  for (const Input& input :
       {Input{.last_pose = 1, .poses = {{nan}}}, Input{.last_pose = 1, .poses = {{{2e6, 0, 0}}}},
        Input{.last_pose = 0, .poses = {{}}},
        Input{.last_pose = 99, .poses = std::vector<Pose>(17)}, Input{.clock = Instant::min()}}) {
    EXPECT_FALSE(decode_client_message(encoder.encode(input)));
  }
  EXPECT_FALSE(decode_server_message(encoder.encode(Snapshot{.states = {{{}, {0, nan}}}})));
  EXPECT_FALSE(decode_server_message(encoder.encode(WeaponInfo{"jammed", 0})));
  EXPECT_FALSE(decode_client_message(encoder.encode(WeaponUserData{})));
  EXPECT_FALSE(decode_client_message({}));
}

TEST(Codec, RefusesMovesAndBodiesThatAreOutOfRange) {
  const double nan = std::nan("");
  Encoder encoder;
  for (const ObjectPose& pose :
       {ObjectPose{.offset = {0, nan, 0}}, ObjectPose{.offset = {2e6, 0, 0}},
        ObjectPose{.rotation = {0, 0, 0, 0}}, ObjectPose{.rotation = {0, 0, 0, nan}},
        ObjectPose{.rotation = {kInfinity, 0, 0, 1}}, ObjectPose{.pivot = {0, 0, -2e6}}}) {
    EXPECT_FALSE(decode_client_message(encoder.encode(MoveObjects{.moves = {{{}, pose}}})));
  }
  const std::vector too_many(kMaxObjectMovesPerMessage + 1, kObjectMove);
  EXPECT_FALSE(decode_client_message(encoder.encode(MoveObjects{.moves = too_many})));
  EXPECT_FALSE(decode_client_message(encoder.encode(MoveObjects{.time = Instant::max()})));
  EXPECT_FALSE(decode_client_message(encoder.encode(Input{.view_time = Instant::min()})));
  for (const BodyInfo& body :
       {BodyInfo{id_at<BodyId>(kMaxBodies)}, BodyInfo{.clips = {"run"}},
        BodyInfo{.clip_lengths = {1}}, BodyInfo{.clips = {"run"}, .clip_lengths = {-1}},
        BodyInfo{.clips = {"run"}, .clip_lengths = {nan}}}) {
    EXPECT_FALSE(decode_server_message(encoder.encode(body)));
  }
}

TEST(Codec, RefusesRoundCommandsThatAreOutOfRange) {
  const double nan = std::nan("");
  const std::vector<std::byte> two_bytes(2);
  const std::vector<ClientMessage> commands{
      SetState{.state = TargetState::kSpectator},
      SetState{.state = TargetState{99}},
      SetJoinState{.state = TargetState::kSpectator},
      SetAmmo{.ready_at = kMaxWireTime + 1ns},
      SetSpread{.spread = -0.5F},
      SetSpread{.spread = 180.5F},
      SetSpread{.spread = std::nanf("")},
      EquipTarget{.max_speed = -2},
      EquipTarget{.max_speed = kLeastSpeedLimit / 2},
      EquipTarget{.max_speed = kMaxPlayerSpeed + 1},
      EquipTarget{.max_speed = nan},
      PushTarget{.velocity = {0, nan, 0}},
      PushTarget{.velocity = {0, 0, -kMaxPlayerSpeed - 1}},
      PushTarget{.duration = -1ns},
      PushTarget{.duration = kMaxPushDuration + 1ns},
      CastRay{.from = {nan, 0, 0}},
      CastRay{.to = {0, 2e6, 0}},
      CastRay{.time = Instant::min()},
      Fire{.round = UINT32_MAX - 1},
      CheckpointPiece{.size = kMaxCheckpointBytes + 1},
      CheckpointPiece{.size = 1, .bytes = two_bytes},
      CheckpointPiece{.size = 2, .offset = UINT32_MAX, .bytes = two_bytes},
      GameMessages{.messages = {{1, std::vector<std::byte>(kMaxGameMessageBytes + 1)}}}};
  for (std::size_t index = 0; index < commands.size(); ++index) {
    EXPECT_FALSE(decode_client_message(encoded(commands[index]))) << index;
  }
}

TEST(Codec, RefusesNewsOfARoundThatIsOutOfRange) {
  const double nan = std::nan("");
  const Instant never = kMaxWireTime + 1ns;
  const std::vector<ServerMessage> news{
      WeaponInfo{.rate = 1, .draw_time = -1},
      WeaponInfo{.rate = 1, .draw_time = kMaxDrawTime + 1},
      Welcome{.tick_rate = 1, .keyframe_rate = 1, .round_began = never},
      Verdict{.hit = RayHit{{nan, 0, 0}}},
      Verdict{.hit = RayHit{{}, {{0, kInfinity, 0}}}},
      Events{0, {{}}, {never}},
      Loadout{.max_speed = -1},
      PlayerState{.time = never},
      WeaponState{.ready_at = never},
      WeaponState{.granted_at = -never},
      WeaponState{.spread = 181.0F},
      Push{.velocity = {nan, 0, 0}},
      Push{.duration = -1ns},
      Push{.time = never},
      NewRound{.time = never},
      TargetStatus{.max_speed = nan},
      TargetStatus{.weapons = std::vector<WeaponId>(kMaxWeapons + 1)},
      KeptCheckpointPiece{{.size = 1, .offset = 2}},
      Bulletin{{Shot{.spread = 181.0F}}}};
  for (std::size_t index = 0; index < news.size(); ++index) {
    EXPECT_FALSE(decode_server_message(encoded(news[index]))) << index;
  }
}

TEST(Codec, RefusesAnEventWhoseTimeIsPastTheClocksEnd) {
  const Event ancient{.motion = {.age = 1e10}};
  EventPacker packer;
  packer.begin(0);
  packer.add(ancient, 1s);
  EXPECT_FALSE(decode_server_message(packer.bytes()));
  EXPECT_FALSE(decode_server_message(Encoder().encode(Events{0, {ancient}, {1s}})));
}

TEST(Codec, ABatchOfGameMessagesHasItsDocumentedBytesAndIsRefusedIfCutShort) {
  const GameMessages batch{true, 5, {{kToHosts, {std::byte{'h'}, std::byte{'i'}}}}};
  const std::vector<std::byte> bytes = encoded(ClientMessage{batch});
  const std::array<std::uint8_t, 14> expected{21,   1,    5,    0, 0, 0,   0xfe,
                                              0xff, 0xff, 0xff, 2, 0, 'h', 'i'};
  EXPECT_TRUE(std::ranges::equal(bytes, std::as_bytes(std::span(expected))));
  for (std::size_t size = 1; size < bytes.size(); ++size) {
    const bool is_empty_batch = size == 6;
    EXPECT_EQ(decode_client_message(Bytes(bytes).first(size)).has_value(), is_empty_batch) << size;
  }
}

TEST(Codec, AnUnknownEnumValueCostsOneField) {
  const Event known{kTag, EventKind::kStop};
  const Event unknown{kTag, EventKind{99}, StopReason{98}, {1, kExact, kExact}};
  for (const ServerMessage& message : std::vector<ServerMessage>{
           Events{3, {known, unknown, known}}, Verdict{RequestId{1}, Refusal{99}},
           PlayerState{TargetState{99}}, TargetStatus{.state = TargetState{99}},
           Presence{.state = TargetState{99}}, Goodbye{Dismissal{99}},
           Correction{2, kFloats, PoseFault{99}}, Snapshot{.sightings = {{kTag, EventKind{99}}}},
           Arc{.marks = {{.kind = EventKind{99}}}},
           Bulletin{{Verdict{RequestId{1}, Refusal{99}}, Event{.kind = EventKind{99}}}}}) {
    EXPECT_TRUE(decode_server_message(encoded(message)) == message) << message.index();
  }
  for (const std::string_view name :
       {name_of(EventKind{99}), name_of(StopReason{99}), name_of(Refusal{99}),
        name_of(Dismissal{99}), name_of(PoseFault{99}), name_of(TargetState{99})}) {
    EXPECT_EQ(name, "unknown");
  }
  EXPECT_FALSE(describe(Dismissal{99}).empty());
}

/// The largest event, and others that share some of its fields.
EventLog varied_events() {
  const std::vector<ServerMessage> messages = server_messages();
  const auto is_events = [](const auto& message) {
    return std::holds_alternative<Events>(message);
  };
  const Event hit = std::get<Events>(*std::ranges::find_if(messages, is_events)).events.front();
  return {
      hit,
      {{ShotId{UINT32_MAX}, kNobody}, EventKind::kLaunch, {}, {0, kFloats, -kExact}, {-0.0, 0, 0}},
      {kTag, EventKind::kStop, StopReason::kBlocked, hit.motion, kExact,
       Contact{kFloats, {ObjectId{9}}, {}, kNoMaterial}},
      {.tag = kTag,
       .kind = EventKind::kBlast,
       .motion = hit.motion,
       .damage = {TargetId{3}, {}, 0, 0.7, 1}},
      {kTag, EventKind{99}},
      hit};
}

std::vector<std::byte> packed(const EventLog& events) {
  EventPacker packer;
  packer.begin(12);
  for (const Event& event : events) packer.add(event);
  return {packer.bytes().begin(), packer.bytes().end()};
}

TEST(Codec, PackedEventsKeepEveryBitAndARepeatCostsAFewBytes) {
  const EventLog events = varied_events();
  const Events read = std::get<Events>(decode_server_message(packed(events)).value());
  EXPECT_TRUE(read == (Events{12, events}));
  EXPECT_EQ(digest_of(read.events), digest_of(events));
  EXPECT_LE(packed({events[0]}).size(), 5 + EventPacker::kMaxEventBytes);
  EXPECT_EQ(packed({events[3], events[3]}).size(), packed({events[3]}).size() + 6);
}

TEST(Codec, PackedEventsHaveALaunchTimeOnlyWhereItChanges) {
  const Events sent{12, varied_events(), {0s, 0s, -1ns, kMaxWireTime, kMaxWireTime, 0s}};
  EventPacker packer;
  packer.begin(sent.serial);
  for (std::size_t i = 0; i < sent.events.size(); ++i)
    packer.add(sent.events[i], sent.launch_times[i]);
  const Events read = std::get<Events>(decode_server_message(packer.bytes()).value());
  EXPECT_TRUE(read == sent);
  EXPECT_EQ(read.time_of(0), 100ms);
  EXPECT_EQ(packer.bytes().size(), packed(sent.events).size() + 1 + 1 + 9 + 9);
}

TEST(Codec, RefusesPackedEventsOfWhichOnlySomeHaveLaunchTimes) {
  EventPacker packer;
  packer.begin(0);
  packer.add({});
  packer.add({}, 1s);
  EXPECT_FALSE(decode_server_message(packer.bytes()));
}

TEST(Codec, ThePackedEventWithTheMostChangesKeepsToItsBound) {
  Event event = varied_events().front();
  const Vec3 inexact{0.1, 0.2, 0.3};
  event.tag = {ShotId{INT32_MAX}, TargetId{INT32_MAX}, WeaponId{UINT16_MAX}, UINT16_MAX};
  event.motion = {0.1, inexact, inexact};
  event.impulse = inexact;
  event.contact = {inexact, {ObjectId{INT32_MAX}, TargetId{INT32_MAX}}, PartId{255}, kNoMaterial};
  EventPacker packer;
  packer.begin(0);
  const std::size_t head = packer.bytes().size();
  packer.add(event, 1s);
  EXPECT_LE(packer.bytes().size() - head, EventPacker::kMaxEventBytes);
}

TEST(Codec, ABundleGivesItsMessagesBackInOrder) {
  Bundle bundle;
  std::vector<ClientMessage> sent;
  const auto read = [](Bytes bytes) {
    std::vector<ClientMessage> messages;
    const auto add = [&](Bytes one) { messages.push_back(decode_client_message(one).value()); };
    return unbundle(bytes, add) ? messages : std::vector<ClientMessage>{};
  };
  for (std::uint32_t request = 1; request <= 3; ++request) {
    bundle.add(encoded(sent.emplace_back(RemoveTarget{RequestId{request}})));
    EXPECT_TRUE(read(bundle.bytes()) == sent);
  }
  EXPECT_TRUE(read(bundle.bytes().first(bundle.bytes().size() - 1)).empty());
}

TEST(Codec, DamagedMessagesAreReadOrRefused) {
  std::vector<std::vector<std::byte>> seeds{packed(varied_events())};
  for (const auto& message : server_messages()) seeds.push_back(encoded(message));
  for (const auto& message : client_messages()) seeds.push_back(encoded(message));
  Random random(1);
  int refused = 0;
  constexpr int kTries = 100000;
  for (int i = 0; i < kTries; ++i) {
    std::vector<std::byte> bytes = seeds[i % seeds.size()];
    for (int change = 0; change <= i % 3; ++change) {
      const std::size_t place = random.below(std::min<std::size_t>(bytes.size(), 160));
      bytes[place] =
          static_cast<std::byte>(random.chance(0.5) ? random.below(12) * 4 : random.next());
    }
    refused += decode_server_message(bytes) || decode_client_message(bytes) ? 0 : 1;
  }
  EXPECT_GT(refused, kTries / 4);
  EXPECT_LT(refused, kTries);
}

/// A shot through `walls` thin walls, each of which gives two events.
struct WallShot {
  explicit WallShot(int walls) {
    FiringRange range;
    for (int i = 1; i <= walls; ++i) range.add_slab(30.0 * i, 30.0 * i + 0.001, range.wood);
    const Game game = range.game();
    preview = Previewer(game.rules, game.world).preview(FiringRange::along_x(), {0.01, SIZE_MAX});
    arc = make_arc(FiringRange::along_x(), preview, 0.01, {});
  }
  Preview preview;
  Arc arc;
};

TEST(Arc, IsThinnedEvenlyOverTheWholeFlight) {
  const auto [preview, arc] = WallShot(2);
  EXPECT_FALSE(arc.is_cut_short);
  EXPECT_EQ(arc.marks.size(), 6);
  ASSERT_EQ(arc.points.size(), 26);
  EXPECT_DOUBLE_EQ(arc.interval, 0.08);
  EXPECT_EQ(arc.points.back(), rounded(preview.points[200].position));
}

TEST(Arc, WithTooManyEventsIsFlaggedButStillCoversThemAll) {
  auto [preview, arc] = WallShot(9);
  EXPECT_TRUE(arc.is_cut_short);
  EXPECT_LT(arc.points.back().x, 150.001);
  EXPECT_TRUE(is_flight_of(arc, preview.events));
  double& last = preview.events.back().motion.velocity.x;
  last = std::nextafter(last, 0);
  EXPECT_FALSE(is_flight_of(arc, preview.events));
  EXPECT_FALSE(is_flight_of(arc, std::span(preview.events).first(12)));
}

TEST(Identity, ComesBackFromAToken) {
  using Names = std::vector<std::string>;
  for (const Identity& identity :
       {Identity{"ann"}, Identity{.player = "eve", .role = Role::kSpectator},
        Identity{"bo", "lobby", 65535, Names{}, Role::kHost},
        Identity{std::string(64, 'p'), "r", 2, Names{"9mm", "762"}}}) {
    EXPECT_EQ(read_identity(write_identity(identity)), identity);
  }
  EXPECT_FALSE(read_identity({}));
  UserData unknown_role = write_identity({"ann"});
  unknown_role[1] = std::byte{3};
  EXPECT_FALSE(read_identity(unknown_role));
  EXPECT_TRUE(check_identity({""}));
  EXPECT_TRUE(check_identity({std::string(65, 'p')}));
  EXPECT_TRUE(check_identity({"ann", "r", 0, Names(30, "longname")}));
}

TEST(AddressText, ReadsBothFamiliesAndNormalisesMappedOnes) {
  for (const char* text : {"10.0.0.1:7777", "[2001:db8::1]:65535", "[::]:0"}) {
    EXPECT_EQ(to_string(parse_address(text).value()), text);
  }
  EXPECT_EQ(parse_address("[::ffff:127.0.0.1]:5"), Address::loopback(5));
  EXPECT_EQ(parse_address("localhost:5"), Address::loopback(5));
  for (const char* text : {"", "7777", ":7777", "1.2.3.4", "1.2.3.4:", "1.2.3.4:65536", "1.2.3:4",
                           "1.2.3.4:-1", "::1:5", "[1.2.3.4]:5", "example.com:5"}) {
    EXPECT_EQ(parse_address(text), std::nullopt) << text;
  }
}

}  // namespace
}  // namespace truearc::messages_test
