#include "protocol/messages/packed_events.hpp"

#include <bit>

#include "protocol/messages/varint.hpp"
#include "protocol/messages/wire.hpp"

namespace truearc {
namespace {

using Ids = EventContext::Ids;
using Numbers = EventContext::Numbers;

/// Where a double comes from. Each has two bits of the event's codes.
enum class Source : std::uint8_t { kLastOfKind, kLastEvent, kFiveBytes, kEightBytes };

// A double that was rounded to float, or is a round number, has these bits clear.
constexpr unsigned kShortDoubleShift = 24;
constexpr std::size_t kShortDoubleBytes = 5;

// This bit of an event's first byte says that a new launch time follows.
constexpr unsigned kHasLaunchTime = 0x80;
constexpr unsigned kMaxTimeBytes = 9;
// The last id holds the small fields, with those that change most often lowest.
constexpr unsigned kReasonShift = 1;
constexpr unsigned kPartCountShift = 9;
constexpr unsigned kPartShift = 14;
constexpr unsigned kPartCountMask = 31;

Ids ids_of(const Event& event) {
  const Contact contact = event.contact.value_or(Contact{});
  const auto part_count = static_cast<std::uint32_t>(event.damage.parts.ids().size());
  return {raw(event.tag.shot),
          raw(event.tag.shooter),
          raw(event.tag.weapon),
          event.tag.pellet,
          raw(contact.collider.is_target() ? contact.collider.target : event.damage.target),
          raw(contact.collider.object),
          raw(contact.material),
          (event.contact ? 1U : 0U) | std::uint32_t{raw(event.reason)} << kReasonShift |
              part_count << kPartCountShift | std::uint32_t{raw(contact.sub_shape)} << kPartShift};
}

/// An event's doubles, in the order of the wire.
struct Doubles {
  Motion motion;
  Vec3 impulse;
  Vec3 normal;
  double energy;
  double distance;
  double exposure;
};

Numbers numbers_of(const Event& event) {
  return std::bit_cast<Numbers>(
      Doubles{event.motion, event.impulse, event.contact.value_or(Contact{}).normal,
              event.damage.energy, event.damage.distance, event.damage.exposure});
}

void write_ids(ByteWriter& writer, const Ids& ids, const Ids& last) {
  unsigned changed = 0;
  for (std::size_t i = 0; i < ids.size(); ++i) changed |= (ids[i] != last[i] ? 1U : 0U) << i;
  writer.number(static_cast<std::uint8_t>(changed));
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (ids[i] != last[i]) write_varint(writer, zigzag(lead(ids[i], last[i])));
  }
}

void read_ids(ByteReader& reader, Ids& ids, FieldChecker& check) {
  const unsigned changed = reader.number<std::uint8_t>();
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const std::uint64_t code = (changed >> i & 1U) != 0 ? read_varint(reader) : 0;
    check.require(code <= UINT32_MAX);
    ids[i] += static_cast<std::uint32_t>(unzigzag(code));
  }
}

void write_numbers(ByteWriter& writer, const Numbers& numbers, const Numbers& last,
                   const Numbers& last_of_kind) {
  const std::span<std::byte> place_of_codes = writer.claim(sizeof(std::uint32_t));
  std::uint32_t codes = 0;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const std::uint64_t bits = numbers[i];
    if (bits == last_of_kind[i]) continue;
    Source source = Source::kLastEvent;
    if (bits != last[i] && bits % (1U << kShortDoubleShift) == 0) {
      source = Source::kFiveBytes;
      writer.number(bits >> kShortDoubleShift, kShortDoubleBytes);
    } else if (bits != last[i]) {
      source = Source::kEightBytes;
      writer.number(bits);
    }
    codes |= std::uint32_t{raw(source)} << (2 * i);
  }
  ByteWriter(place_of_codes).number(codes);
}

/// `numbers` holds the last event's, and is given this one's.
void read_numbers(ByteReader& reader, Numbers& numbers, const Numbers& last_of_kind) {
  const auto codes = reader.number<std::uint32_t>();
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    switch (static_cast<Source>(codes >> (2 * i) & 3U)) {
      case Source::kLastOfKind: numbers[i] = last_of_kind[i]; break;
      case Source::kLastEvent: break;
      case Source::kFiveBytes:
        numbers[i] = reader.number<std::uint64_t>(kShortDoubleBytes) << kShortDoubleShift;
        break;
      case Source::kEightBytes: numbers[i] = reader.number<std::uint64_t>(); break;
    }
  }
}

Event read_event(ByteReader& reader, EventContext& context, FieldChecker& check) {
  const unsigned head = reader.number<std::uint8_t>();
  const auto kind = static_cast<EventKind>(head % kHasLaunchTime);
  if (head >= kHasLaunchTime) {
    const auto last = static_cast<std::uint64_t>(context.launch_time.value_or(Instant{}).count());
    const auto step = static_cast<std::uint64_t>(unzigzag(read_varint(reader, kMaxTimeBytes)));
    context.launch_time = check.time(static_cast<std::int64_t>(last + step));
  }
  read_ids(reader, context.ids, check);
  const auto [shot, shooter, weapon, pellet, target, object, material, small] = context.ids;
  const Bytes parts = reader.bytes(small >> kPartCountShift & kPartCountMask);
  Numbers& last_of_kind = context.last_of(kind);
  read_numbers(reader, context.numbers, last_of_kind);
  last_of_kind = context.numbers;

  for (const std::uint64_t bits : context.numbers) {
    check.require(std::isfinite(std::bit_cast<double>(bits)));
  }
  const auto doubles = std::bit_cast<Doubles>(context.numbers);
  check.require(doubles.motion.age >= 0);
  Event event{{ShotId{shot}, TargetId{shooter}, static_cast<WeaponId>(weapon),
               static_cast<std::uint16_t>(pellet)},
              kind,
              static_cast<StopReason>(small >> kReasonShift & UINT8_MAX),
              doubles.motion,
              doubles.impulse};
  if (small % 2 == 1) {
    event.contact = {doubles.normal,
                     {ObjectId{object}, TargetId{target}},
                     static_cast<PartId>(small >> kPartShift & UINT8_MAX),
                     static_cast<MaterialId>(material)};
  }
  if (!event.has_damage()) return event;
  event.damage = {TargetId{target},
                  {},
                  doubles.energy,
                  check.number(doubles.distance, 0, DBL_MAX),
                  check.number(doubles.exposure, 0, 1)};
  for (const std::byte part : parts) event.damage.parts.add(static_cast<PartId>(part));
  return event;
}

}  // namespace

Numbers& EventContext::last_of(EventKind kind) {
  const std::size_t index = raw(kind) % kKinds;
  if ((kinds_seen >> index & 1U) == 0) numbers_by_kind[index] = {};
  kinds_seen |= 1U << index;
  return numbers_by_kind[index];
}

void EventPacker::begin(std::uint32_t serial) {
  context_.ids = {};
  context_.numbers = {};
  context_.launch_time.reset();
  context_.kinds_seen = 0;
  ByteWriter writer(bytes_);
  writer.number(std::to_integer<std::uint8_t>(kPackedEventsMark));
  writer.number(serial);
  size_ = writer.written().size();
}

void EventPacker::add(const Event& event, std::optional<Instant> launch_time) {
  ByteWriter writer{std::span(bytes_).subspan(size_)};
  const Ids ids = ids_of(event);
  const Numbers numbers = numbers_of(event);
  Numbers& last_of_kind = context_.last_of(event.kind);
  const Instant last_time = context_.launch_time.value_or(Instant{});
  const bool is_new_time =
      launch_time && launch_time != std::exchange(context_.launch_time, launch_time);
  writer.number(static_cast<std::uint8_t>(raw(event.kind) | (is_new_time ? kHasLaunchTime : 0)));
  if (is_new_time) write_varint(writer, zigzag((*launch_time - last_time).count()));
  write_ids(writer, ids, context_.ids);
  writer.bytes(std::as_bytes(event.damage.parts.ids()));
  write_numbers(writer, numbers, context_.numbers, last_of_kind);
  context_.ids = ids;
  context_.numbers = last_of_kind = numbers;
  size_ += writer.written().size();
}

std::optional<Events> decode_packed_events(Bytes bytes) {
  if (bytes.size() > kMaxPayloadBytes) return std::nullopt;
  ByteReader reader(bytes.subspan(1));
  Events events{reader.number<std::uint32_t>()};
  EventContext context;
  FieldChecker check;
  while (reader.ok() && !reader.rest().empty()) {
    events.events.push_back(read_event(reader, context, check));
    if (context.launch_time) events.launch_times.push_back(*context.launch_time);
  }
  check.require(reader.ok() &&
                (!context.launch_time || events.launch_times.size() == events.events.size()));
  check.event_times(events);
  return check.result(std::move(events));
}

}  // namespace truearc
