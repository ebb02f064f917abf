// The packed form of bulletins.
#include "protocol/messages/packed_bulletin.hpp"

#include "protocol/messages/rounding.hpp"
#include "sim/math/random.hpp"
#include "tests/support/testing.hpp"

namespace truearc::packed_bulletin_test {
namespace {

/// Packs the records as one message, and gives what the far end makes of it.
struct Connection {
  std::optional<ServerMessage> pass(const std::vector<BulletinRecord>& records) {
    for (const BulletinRecord& record : records) packer.add(record);
    bytes += packer.bytes();
    return decoder.decode(packer.take());
  }

  BulletinPacker packer;
  ServerMessageDecoder decoder;
  std::size_t bytes = 0;
};

TEST(PackedBulletin, KeepsEveryBitFromMessageToMessage) {
  Random random(1);
  const auto any_id = [&] {
    return static_cast<std::uint32_t>(random.next() >> (random.chance(0.5) ? 32U : 61U));
  };
  const auto any_vector = [&] {
    return random.heading(-90, 90) * std::ldexp(1.0, static_cast<int>(random.below(40)) - 20);
  };
  Connection connection;
  for (int message = 0; message < 2000; ++message) {
    Shot shot{ShotId{any_id()}, TargetId{any_id()},
              rounded(Launch{id_at<WeaponId>(random.below(3)), any_vector(), any_vector(),
                             random.chance(0.5) ? any_vector() : Vec3{},
                             random.chance(0.5) ? 1 : random.unit(),
                             random.chance(0.5) ? 0 : random.unit()}),
              Instant{static_cast<std::int64_t>(random.next()) >> (4 + random.below(50))},
              any_id()};
    if (random.chance(0.3)) shot.spread = random.chance(0.5) ? 0.0F : 2.5F;
    connection.packer.add(shot);
    EXPECT_LE(connection.packer.bytes(), 1 + BulletinPacker::kMaxRecordBytes);
    const Bulletin expected{
        {shot, Ended{ShotId{any_id()}, any_id()},
         Event{.tag = {.shot = shot.id}, .kind = EventKind::kStop, .motion = {1, any_vector()}}}};
    ASSERT_EQ(connection.pass({expected.records[1], expected.records[2]}),
              std::optional<ServerMessage>(expected));
  }
}

TEST(PackedBulletin, ARunningPlayersShotAndItsEndTakeAboutThirtyTwoBytes) {
  constexpr std::uint32_t kPlayers = 64;
  constexpr std::uint32_t kShots = 6400;
  constexpr std::uint32_t kShotsInMessage = 20;
  Random random(2);
  Connection connection;
  std::vector<BulletinRecord> records;
  for (std::uint32_t id = 0; id < kShots; ++id) {
    // Each runs on at 5 m/s, fires ten times a second, and holds its aim within a degree or so.
    const double time = id / (10.0 * kPlayers);
    const double place = id % kPlayers;
    const Vec3 velocity{3, 0, 4};
    const Vec3 aim = normalized(Vec3{2, -0.4, 1 + place} + random.heading(-90, 90) * 0.02);
    records.emplace_back(
        Shot{ShotId{id}, TargetId{id % kPlayers},
             rounded(Launch{{}, Vec3{20 + place, 1.6, 30} + velocity * time, aim, velocity}),
             from_seconds(time + random.between(0, 0.05))});
    records.emplace_back(Ended{ShotId{id - 5}, id});
    if (records.size() == 2 * kShotsInMessage) {
      ASSERT_TRUE(connection.pass(std::exchange(records, {})));
    }
  }
  EXPECT_LE(connection.bytes / kShots, 32);
}

TEST(PackedBulletin, OneThatIsCutShortOrOutOfRangeIsRefused) {
  const Shot shot{.launch = {.direction = {1, 0, 0}}, .seed = 7};
  BulletinPacker packer;
  packer.add(shot);
  const Bytes whole = packer.take();
  EXPECT_TRUE(ServerMessageDecoder().decode(whole));
  for (std::size_t size = 1; size < whole.size(); ++size)
    EXPECT_FALSE(ServerMessageDecoder().decode(whole.first(size))) << size;
  for (const Shot& bad : {Shot{.launch = {.from = {kInfinity, 0, 0}}}, Shot{.launch = {.power = 2}},
                          Shot{.spread = 181.0F}})
    EXPECT_FALSE(Connection().pass({bad}));
}

}  // namespace
}  // namespace truearc::packed_bulletin_test
