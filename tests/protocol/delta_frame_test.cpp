#include "protocol/messages/delta_frame.hpp"

#include <map>

#include "protocol/messages/codec.hpp"
#include "sim/math/random.hpp"
#include "tests/support/property.hpp"

namespace truearc::delta_frame_test {
namespace {

using Message = std::vector<std::byte>;
using Subject = DeltaFrame::Subject;
using ChangeKind = DeltaChange::Kind;

Message message_of(std::initializer_list<int> values) {
  Message bytes;
  for (const int value : values) bytes.push_back(static_cast<std::byte>(value));
  return bytes;
}

/// A client's tracks, which it has only from messages.
struct Follower {
  void hear(Bytes message) {
    const auto frame = std::get<DeltaFrame>(decode_server_message(message).value());
    std::span<const DeltaNumber> numbers = frame.numbers;
    for (const auto& [slot, kind, count] : frame.changes) {
      tracks[slot].apply(kind, numbers.first(count));
      numbers = numbers.subspan(count);
    }
  }
  void advance() {
    for (auto& [slot, track] : tracks) track.advance();
  }

  std::map<std::size_t, DeltaTrack> tracks;
  bool is_new = true;
};

/// A server's track, and the numbers that it is made to follow.
struct Source {
  /// Its numbers keep their pace, swerve, leap, take other periods, or all go back to 0.
  void step(Random& random) {
    const bool jumps = random.chance(0.05);
    if (random.chance(0.05)) values = paces = periods = {};
    const std::size_t changes = random.chance(0.3) ? 60 : random.below(3);
    for (std::size_t done = 0; done < changes; ++done)
      change(random, random.below(changes > 2 ? kPostureNumbers : 3));
    for (std::size_t index = 0; index < kPostureNumbers; ++index)
      values[index] = std::clamp<std::int64_t>(values[index] + paces[index], -kLargest, kLargest);
    track.follow(values, periods, jumps);
  }

  void change(Random& random, std::size_t index) {
    const auto within = [&](std::int64_t most) {
      return static_cast<std::int64_t>(random.below(2 * most + 1)) - most;
    };
    constexpr std::array<std::int64_t, 6> kPeriods{0, 1, 2, 171, 4096, 256'000'001};
    if (random.chance(0.7)) {
      paces[index] += within(random.chance(0.5) ? 3 : 30);
    } else if (random.chance(0.8)) {
      values[index] = within(2 * kLargest);
    } else {
      periods[index] = kPeriods[random.below(kPeriods.size())];
    }
  }

  [[nodiscard]] PostureNumbers wrapped_values() const {
    PostureNumbers wrapped = values;
    for (std::size_t index = 0; index < kPostureNumbers; ++index) {
      if (const std::int64_t period = periods[index]; period != 0)
        wrapped[index] = (values[index] % period + period) % period;
    }
    return wrapped;
  }

  static constexpr std::int64_t kLargest = UINT32_MAX;
  PostureNumbers values{};
  PostureNumbers paces{};
  PostureNumbers periods{};
  DeltaTrack track;
};

/// Sends a follower one keyframe, and returns how many messages that took.
std::size_t send_keyframe(const std::map<std::size_t, Source>& sources, Follower& follower) {
  std::size_t messages = 0;
  const DeltaFrameWriter::Sink sink = [&](Bytes message) {
    RC_ASSERT(message.size() <= kMaxMessageBytes);
    follower.hear(message);
    ++messages;
  };
  DeltaFrameWriter writer(Subject::kMovers, sink);
  for (const auto& [slot, source] : sources)
    writer.add(slot, follower.is_new ? source.track.introduction() : source.track.change());
  writer.finish();
  follower.advance();
  follower.is_new = false;
  return messages;
}

TEST(DeltaTrack, AClientHasTheServersNumbersAtEveryKeyframeWheneverItJoined) {
  std::size_t most_messages = 0;
  expect_always([&](std::uint64_t seed) {
    Random random(seed);
    std::map<std::size_t, Source> sources;
    for (std::size_t slot = random.below(3); slot < kMaxMovers && sources.size() < 24;
         slot += 1 + random.below(random.chance(0.7) ? 30 : 600))
      sources[slot];
    std::vector<Follower> followers(1);
    for (int keyframe = 0; keyframe < 40; ++keyframe) {
      for (auto& [slot, source] : sources) source.step(random);
      if (random.chance(0.05)) followers.emplace_back();
      // As when a slot passes to another target, a follower may hold the numbers of another track.
      if (Follower& last = followers.back(); random.chance(0.1)) {
        last.tracks[sources.begin()->first] = last.tracks[sources.rbegin()->first];
        last.is_new = true;
      }
      for (Follower& follower : followers) {
        most_messages = std::max(most_messages, send_keyframe(sources, follower));
        for (const auto& [slot, source] : sources) {
          RC_ASSERT(source.track.values<PostureNumbers>() == source.wrapped_values());
          RC_ASSERT(follower.tracks[slot].values<PostureNumbers>() == source.wrapped_values());
        }
      }
    }
  });
  EXPECT_GE(most_messages, 3);
}

TEST(DeltaTrack, ASteadyClipCostsNothingEvenAsItStartsOverAndAGlanceCostsAByte) {
  const std::vector<Clip> clips{{"run", {}, 0.7}, {"walk", {}, 1.25}};
  QuantisedPosture posture{.clip = ClipId{0}};
  DeltaTrack track;
  const auto step = [&] {
    const PostureNumbers periods = periods_of(posture, clips);
    posture.phase = static_cast<std::int32_t>((posture.phase + 8) % periods[0]);
    track.follow(numbers_of(posture), periods, false);
    EXPECT_EQ(posture_of(track.values<PostureNumbers>()), posture);
    return track.change().size();
  };
  for (const ClipId clip : {ClipId{0}, ClipId{1}}) {
    posture.clip = clip;
    EXPECT_GT(step(), 1);
    EXPECT_EQ(step(), 4);  // The phase's pace.
    for (int keyframe = 0; keyframe < 100; ++keyframe) EXPECT_EQ(step(), 0);
  }
  posture.joints[0] = -22;
  EXPECT_EQ(step(), 1);
}

TEST(DeltaTrack, TheLargestChangesNeverOverflow) {
  constexpr std::int64_t kLargest = std::int64_t{1} << 34;
  for (const std::int64_t period : {std::int64_t{0}, std::int64_t{1}, 2 * kLargest - 1}) {
    for (const std::int64_t step : {kLargest - 1, -kLargest}) {
      Follower follower;
      Encoder encoder;
      for (int keyframe = 0; keyframe < 1000; ++keyframe) {
        const ChangeKind kind = keyframe == 0 ? ChangeKind::kSet : ChangeKind::kSwerve;
        DeltaFrame frame{Subject::kMovers, {{0, kind, kPostureNumbers}}};
        for (std::uint8_t index = 0; index < kPostureNumbers; ++index)
          frame.numbers.push_back({index, step, step, period});
        follower.hear(encoder.encode(frame));
        follower.advance();
        const DeltaTrack& track = follower.tracks[0];
        ASSERT_LE(std::abs(track.values<PostureNumbers>()[0]), 2 * kLargest);
        ASSERT_TRUE(is_valid(move_of(track.values<MoverNumbers>(), {}, false).pose));
        ASSERT_TRUE(
            is_valid(keyframe_at({}, posture_of(track.values<PostureNumbers>()), {}, false)));
      }
    }
  }
}

TEST(DeltaFrames, AreTheBytesOfTheManualsExample) {
  const DeltaFrame expected{Subject::kPostures,
                            {{0, ChangeKind::kSwerve, 2}, {3, ChangeKind::kSet, 2}},
                            {{0, 0, 1}, {1, 0, -3}, {0, 64, 8, 257}, {2, 1}}};
  const Message bytes = message_of(
      {0x0f, 0x9a, 0xe2, 0xfd, 0x02, 0x00, 0x10, 0x80, 0x01, 0x81, 0x02, 0x02, 0x00, 0x02, 0x00});
  EXPECT_TRUE(decode_server_message(bytes) == ServerMessage{expected});
  EXPECT_TRUE(std::ranges::equal(Encoder().encode(expected), bytes));
}

TEST(DeltaFrames, AMessageIsFilledToItsLastByte) {
  const Message nudge = message_of({113});
  for (const std::size_t first_slot : {0, 26, 27, 127, 128}) {
    std::vector<Message> messages;
    const DeltaFrameWriter::Sink sink = [&](Bytes bytes) {
      messages.emplace_back(bytes.begin(), bytes.end());
    };
    DeltaFrameWriter writer(Subject::kMovers, sink);
    for (std::size_t slot = first_slot; slot < kMaxMovers; ++slot) writer.add(slot, nudge);
    writer.finish();
    ASSERT_EQ(messages.size(), 4);
    EXPECT_EQ(messages[0].size(), kMaxMessageBytes);
    std::size_t next_slot = first_slot;
    for (const Message& message : messages) {
      const auto frame = std::get<DeltaFrame>(decode_server_message(message).value());
      for (const DeltaChange& change : frame.changes) ASSERT_EQ(change.slot, next_slot++);
      EXPECT_TRUE(std::ranges::equal(Encoder().encode(frame), message));
    }
    EXPECT_EQ(next_slot, kMaxMovers);
  }
}

TEST(DeltaFrames, ASwerveOfNothingDoesNotSpoilTheShortForm) {
  const DeltaFrame frame{Subject::kMovers, {{0, ChangeKind::kSwerve, 2}}, {{1, 0, 1}, {5, 0, 0}}};
  EXPECT_TRUE(std::ranges::equal(Encoder().encode(frame), message_of({17, 113})));
}

TEST(DeltaFrames, MalformedOnesAreRefused) {
  Message too_long(kMaxMessageBytes + 1, std::byte{113});
  too_long[0] = std::byte{17};
  const std::map<std::string, Message> cases{
      {"no change", message_of({15})},
      {"only a skip", message_of({15, 225})},
      {"a skip with no count", message_of({15, 0, 251})},
      {"a skip of six bytes", message_of({17, 251, 0x80, 0x80, 0x80, 0x80, 0x80, 0, 0})},
      {"the largest skip", message_of({17, 251, 0xff, 0xff, 0xff, 0xff, 0x7f, 0})},
      {"posture slot 512", message_of({15, 251, 0x80, 0x04, 0})},
      {"mover slot 4096", message_of({17, 251, 0x80, 0x20, 0})},
      {"an unknown kind", message_of({15, 255, 0})},
      {"no count", message_of({15, 252})},
      {"too few numbers", message_of({15, 252, 2, 0, 2})},
      {"number 41", message_of({15, 252, 1, 41, 2})},
      {"a number twice", message_of({15, 252, 2, 3, 2, 3, 2})},
      {"numbers out of order", message_of({15, 252, 2, 3, 2, 1, 2})},
      {"no period", message_of({15, 253, 1, 0, 2, 2})},
      {"a period of six bytes", message_of({15, 253, 1, 0, 2, 2, 0xff, 0xff, 0xff, 0xff, 0xff, 1})},
      {"too long", too_long}};
  for (const auto& [fault, message] : cases) EXPECT_FALSE(decode_server_message(message)) << fault;
  EXPECT_TRUE(decode_server_message(message_of({15, 251, 0xff, 0x03, 0})));
  EXPECT_TRUE(decode_server_message(message_of({17, 251, 0xff, 0x1f, 0})));
}

TEST(MoverNumbers, HaveTheManualsOrderAndUnits) {
  const ObjectMove move{ObjectId{6},
                        {{}, {1, 2, 3}, rotation_of(EulerAngles{90, 45, -22.5}), {4, 5, 6}}};
  EXPECT_EQ(quantise(move),
            (MoverNumbers{2048, 16384, 1024, 3072, 8192, -4096, 4096, 5120, 6144, 7}));
}

TEST(MoverNumbers, KeepAPoseToAMillimetreAndAHundredthOfADegree) {
  Random random(1);
  const Vec3 far{kMaxCoordinate, kMaxCoordinate, kMaxCoordinate};
  for (int trial = 0; trial < 1000; ++trial) {
    const auto [x, y, z] = random.between({-1, -1, -1}, {1, 1, 1});
    const ObjectPose pose{5s, random.between(-far, far),
                          normalized(Quaternion{x, y, z, random.between(-1, 1)}),
                          random.between(-far, far), true};
    const auto [object, read] = move_of(quantise(ObjectMove{ObjectId{9}, pose}), 5s, true);
    ASSERT_EQ(std::tie(object, read.time, read.is_teleport),
              std::tuple(ObjectId{9}, pose.time, true));
    ASSERT_TRUE(is_near(read.offset, pose.offset, 0.001));
    ASSERT_TRUE(is_near(read.pivot, pose.pivot, 0.001));
    ASSERT_LT(length(turn_between(read.rotation, pose.rotation)), math::radians(0.01));
  }
}

}  // namespace
}  // namespace truearc::delta_frame_test
