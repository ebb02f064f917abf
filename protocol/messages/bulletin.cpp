#include <cstring>

#include <bulletin_generated.h>

#include "protocol/messages/wire.hpp"

namespace truearc {
namespace {

using wire::RecordKind;

wire::Time to_wire(Instant time) {
  return {static_cast<std::uint32_t>(time.count()), static_cast<std::int32_t>(time.count() >> 32)};
}

Instant read(const wire::Time& wire, FieldChecker& check) {
  return check.time(std::int64_t{wire.high()} * (std::int64_t{1} << 32) + wire.low());
}

wire::Launched to_wire(const Shot& record) {
  const Launch& launch = record.launch;
  return {record.spread ? RecordKind::LaunchedWithSpread : RecordKind::Launched,
          raw(launch.weapon),
          raw(record.id),
          raw(record.shooter),
          static_cast<std::uint32_t>(record.seed),
          to_wire(record.time),
          to_floats(launch.from),
          to_floats(launch.direction),
          to_floats(launch.shooter_velocity),
          static_cast<float>(launch.power),
          static_cast<float>(launch.cook)};
}

Shot read(const wire::Launched& wire, FieldChecker& check) {
  return {ShotId{wire.shot()},
          TargetId{wire.shooter()},
          {WeaponId{wire.weapon()}, check.vector(wire.eye()), check.vector(wire.direction()),
           check.vector(wire.shooter_velocity()), check.number(wire.power(), 0, 1),
           check.number(wire.cook(), 0, DBL_MAX)},
          read(wire.time(), check),
          wire.seed()};
}

Shot read(const wire::LaunchedWithSpread& wire, FieldChecker& check) {
  Shot shot = read(wire.shot(), check);
  shot.spread = check.spread(wire.spread());
  return shot;
}

wire::Accepted to_accepted(const Verdict& verdict) {
  return {RecordKind::Accepted,
          verdict.is_damage_only,
          raw(verdict.request),
          raw(verdict.shot),
          static_cast<std::uint32_t>(verdict.seed),
          to_wire(verdict.launch_time)};
}

Verdict read(const wire::Accepted& wire, FieldChecker& check) {
  return {RequestId{wire.request()}, std::nullopt, ShotId{wire.shot()},
          read(wire.time(), check),  wire.seed(),  wire.damage_only()};
}

wire::Refused to_refused(const Verdict& verdict) {
  return {RecordKind::Refused, static_cast<wire::Refusal>(verdict.refusal.value()),
          raw(verdict.request)};
}

Verdict read(const wire::Refused& wire, FieldChecker& /*check*/) {
  return {RequestId{wire.request()}, from_wire<Refusal>(wire.cause())};
}

wire::Ended to_wire(const Ended& record) {
  return {RecordKind::Ended, raw(record.shot), record.checksum};
}

Ended read(const wire::Ended& wire, FieldChecker& /*check*/) {
  return {ShotId{wire.shot()}, wire.checksum()};
}

wire::Fix to_wire(const Event& event) {
  const Contact contact = event.contact.value_or(Contact{});
  return {RecordKind::Fix,
          static_cast<wire::EventKind>(event.kind),
          static_cast<wire::StopReason>(event.reason),
          raw(contact.sub_shape),
          raw(event.tag.shot),
          event.motion.age,
          to_doubles(event.motion.position),
          to_doubles(event.motion.velocity),
          to_floats(contact.normal),
          raw(contact.collider.object),
          raw(contact.collider.target),
          raw(contact.material),
          event.tag.pellet};
}

Event read(const wire::Fix& wire, FieldChecker& check) {
  Event event{.tag = {.shot = ShotId{wire.shot()}, .pellet = wire.pellet()},
              .kind = from_wire<EventKind>(wire.kind()),
              .reason = from_wire<StopReason>(wire.reason()),
              .motion = {check.number(wire.age(), 0, DBL_MAX), check.vector(wire.position()),
                         check.vector(wire.velocity())}};
  if (const Vec3 normal = check.vector(wire.normal()); normal != Vec3{}) {
    event.contact = {normal,
                     {ObjectId{wire.object()}, TargetId{wire.target()}},
                     PartId{wire.part()},
                     MaterialId{wire.material()}};
  }
  return event;
}

template <typename Wire>
BulletinRecord take(ByteReader& reader, FieldChecker& check) {
  Wire wire;
  const Bytes bytes = reader.bytes(sizeof wire);
  if (reader.ok()) std::memcpy(&wire, bytes.data(), sizeof wire);
  return read(wire, check);
}

}  // namespace

void write_record(ByteWriter& writer, const BulletinRecord& record) {
  const auto write = [&](const auto& ours, const auto& wire) {
    ensure(sizeof wire == record_size(ours), "a record has its stated size");
    writer.bytes(std::as_bytes(std::span(&wire, 1)));
  };
  const Overloaded write_each{
      [&](const Verdict& verdict) {
        verdict.refusal ? write(verdict, to_refused(verdict))
                        : write(verdict, to_accepted(verdict));
      },
      [&](const Shot& shot) {
        shot.spread ? write(shot, wire::LaunchedWithSpread(to_wire(shot), *shot.spread))
                    : write(shot, to_wire(shot));
      },
      [&](const auto& other) { write(other, to_wire(other)); }};
  std::visit(write_each, record);
}

std::optional<BulletinRecord> read_record(ByteReader& reader, FieldChecker& check) {
  switch (static_cast<RecordKind>(reader.rest().front())) {
    case RecordKind::Launched: return take<wire::Launched>(reader, check);
    case RecordKind::Accepted: return take<wire::Accepted>(reader, check);
    case RecordKind::Ended: return take<wire::Ended>(reader, check);
    case RecordKind::Fix: return take<wire::Fix>(reader, check);
    case RecordKind::Refused: return take<wire::Refused>(reader, check);
    case RecordKind::LaunchedWithSpread: return take<wire::LaunchedWithSpread>(reader, check);
    default: return std::nullopt;
  }
}

Bytes Encoder::encode(const Bulletin& bulletin) {
  ByteWriter writer(builder_->packed);
  for (const BulletinRecord& record : bulletin.records) write_record(writer, record);
  return writer.written();
}

std::optional<Bulletin> decode_bulletin(Bytes bytes) {
  if (bytes.size() > kMaxPayloadBytes) return std::nullopt;
  Bulletin bulletin;
  FieldChecker check;
  for (ByteReader reader(bytes); !reader.rest().empty();) {
    const std::optional<BulletinRecord> record = read_record(reader, check);
    // The size of an unknown record is unknown too, so the message ends for us here.
    if (!record) break;
    if (!reader.ok()) return std::nullopt;
    bulletin.records.push_back(*record);
  }
  return bulletin.records.empty() ? std::nullopt : check.result(std::move(bulletin));
}

}  // namespace truearc
