#include "protocol/messages/packed_bulletin.hpp"

#include <bit>

#include "protocol/messages/varint.hpp"
#include "protocol/messages/wire.hpp"

namespace truearc {
namespace {

// The lowest two bits of a record.
enum class Form : std::uint8_t { kLaunch, kEnded, kPlain };
constexpr unsigned kFormBits = 2;

// The rest of a launch's three bytes of head.
constexpr std::size_t kLaunchHeadBytes = 3;
constexpr std::uint32_t kIsNextShot = 1U << 2U;
constexpr std::uint32_t kHasSettings = 1U << 3U;
constexpr std::uint32_t kHasSeed = 1U << 4U;
constexpr unsigned kFirstSizeBit = 6;
// The bytes of a float's difference, by its two bits of the head.
constexpr std::array<std::size_t, 4> kDifferenceBytes{0, 2, 3, 4};
constexpr unsigned kTimeBytes = 9;

std::uint32_t bits_of(double value) {
  return std::bit_cast<std::uint32_t>(static_cast<float>(value));
}

BulletinContext::Launch bits_of(const Shot& shot) {
  const auto& [weapon, from, direction, velocity, power, cook, lock] = shot.launch;
  BulletinContext::Launch bits{.settings = {raw(weapon), bits_of(power), bits_of(cook),
                                            shot.spread ? bits_of(*shot.spread) + 1 : 0}};
  std::size_t next = 0;
  for (const Vec3& vector : {from, direction, velocity}) {
    for (int axis = 0; axis < 3; ++axis) bits.vectors[next++] = bits_of(vector[axis]);
  }
  return bits;
}

void set_launch(Shot& shot, const BulletinContext::Launch& bits, FieldChecker& check) {
  const auto vector_at = [&](std::size_t first) {
    const auto number = [&](std::size_t axis) {
      return std::bit_cast<float>(bits.vectors[first + axis]);
    };
    return check.vector(wire::Vec3f(number(0), number(1), number(2)));
  };
  const auto [weapon, power, cook, spread] = bits.settings;
  check.require(weapon <= UINT16_MAX);
  shot.launch = {static_cast<WeaponId>(weapon),
                 vector_at(0),
                 vector_at(3),
                 vector_at(6),
                 check.number(std::bit_cast<float>(power), 0, 1),
                 check.number(std::bit_cast<float>(cook), 0, DBL_MAX)};
  if (spread != 0) shot.spread = check.spread(std::bit_cast<float>(spread - 1));
}

std::uint32_t read_word(ByteReader& reader, FieldChecker& check) {
  const std::uint64_t value = read_varint(reader);
  check.require(value <= UINT32_MAX);
  return static_cast<std::uint32_t>(value);
}

void write_launch(ByteWriter& writer, const Shot& shot, BulletinContext& context) {
  const BulletinContext::Launch bits = bits_of(shot);
  const BulletinContext::Launch last =
      std::exchange(context.by_shooter[static_cast<std::uint8_t>(shot.shooter)], bits);
  const std::int32_t step = lead(raw(shot.id), std::exchange(context.shot, raw(shot.id)));
  const auto time = static_cast<std::uint64_t>(shot.time.count());
  const auto seed = static_cast<std::uint32_t>(shot.seed);
  std::uint32_t head = (step == 1 ? kIsNextShot : 0) |
                       (bits.settings != last.settings ? kHasSettings : 0) |
                       (seed != 0 ? kHasSeed : 0);

  ByteWriter head_writer(writer.claim(kLaunchHeadBytes));
  if (step != 1) write_varint(writer, zigzag(step));
  write_varint(writer, raw(shot.shooter));
  write_varint(writer, zigzag(static_cast<std::int64_t>(time - std::exchange(context.time, time))));
  if (bits.settings != last.settings) {
    for (const std::uint32_t setting : bits.settings) write_varint(writer, setting);
  }
  if (seed != 0) writer.number(seed);
  for (std::size_t index = 0; index < bits.vectors.size(); ++index) {
    const std::uint64_t difference = zigzag(lead(bits.vectors[index], last.vectors[index]));
    std::uint32_t size = 0;
    while (difference >> (8 * kDifferenceBytes[size]) != 0) ++size;
    writer.number(difference, kDifferenceBytes[size]);
    head |= size << (kFirstSizeBit + 2 * index);
  }
  head_writer.number(head, kLaunchHeadBytes);
}

Shot read_launch(ByteReader& reader, BulletinContext& context, FieldChecker& check) {
  const auto head = reader.number<std::uint32_t>(kLaunchHeadBytes);
  context.shot += (head & kIsNextShot) != 0
                      ? 1
                      : static_cast<std::uint32_t>(unzigzag(read_word(reader, check)));
  Shot shot{ShotId{context.shot}, TargetId{read_word(reader, check)}};
  context.time += unzigzag(read_varint(reader, kTimeBytes));
  shot.time = check.time(static_cast<std::int64_t>(context.time));
  BulletinContext::Launch& bits = context.by_shooter[static_cast<std::uint8_t>(shot.shooter)];
  if ((head & kHasSettings) != 0) {
    for (std::uint32_t& setting : bits.settings) setting = read_word(reader, check);
  }
  if ((head & kHasSeed) != 0) shot.seed = reader.number<std::uint32_t>();
  for (std::size_t index = 0; index < bits.vectors.size(); ++index) {
    const std::size_t size = kDifferenceBytes[head >> (kFirstSizeBit + 2 * index) & 3U];
    bits.vectors[index] += static_cast<std::uint32_t>(unzigzag(reader.number<std::uint32_t>(size)));
  }
  set_launch(shot, bits, check);
  return shot;
}

std::optional<BulletinRecord> read_packed_record(ByteReader& reader, BulletinContext& context,
                                                 FieldChecker& check) {
  switch (static_cast<Form>(std::to_integer<unsigned>(reader.rest().front()) % (1U << kFormBits))) {
    case Form::kLaunch: return read_launch(reader, context, check);
    case Form::kEnded: {
      const auto step = static_cast<std::uint32_t>(unzigzag(read_varint(reader) >> kFormBits));
      return Ended{ShotId{context.shot + step}, reader.number<std::uint32_t>()};
    }
    case Form::kPlain:
      reader.bytes(1);
      if (!reader.rest().empty()) return read_record(reader, check);
  }
  return std::nullopt;
}

}  // namespace

void BulletinPacker::add(const BulletinRecord& record) {
  ByteWriter writer{std::span(bytes_).subspan(size_)};
  if (size_ == 0) writer.bytes({&kPackedBulletinMark, 1});
  if (const auto* shot = std::get_if<Shot>(&record)) {
    write_launch(writer, *shot, context_);
  } else if (const auto* ended = std::get_if<Ended>(&record)) {
    write_varint(writer,
                 zigzag(lead(raw(ended->shot), context_.shot)) << kFormBits | raw(Form::kEnded));
    writer.number(ended->checksum);
  } else {
    writer.number(raw(Form::kPlain));
    write_record(writer, record);
  }
  size_ += writer.written().size();
}

std::optional<ServerMessage> ServerMessageDecoder::decode(Bytes bytes) {
  if (bytes.empty() || bytes.front() != kPackedBulletinMark) return decode_server_message(bytes);
  Bulletin bulletin;
  FieldChecker check;
  for (ByteReader reader(bytes.subspan(1)); !reader.rest().empty();) {
    const std::optional<BulletinRecord> record = read_packed_record(reader, context_, check);
    if (!record || !reader.ok()) return std::nullopt;
    bulletin.records.push_back(*record);
  }
  check.require(!bulletin.records.empty() && bytes.size() <= kMaxPayloadBytes);
  return check.result(std::move(bulletin));
}

}  // namespace truearc
