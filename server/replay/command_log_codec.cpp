#include "server/replay/blocks.hpp"

namespace truearc {
namespace {

using flatbuffers::FlatBufferBuilder;
using recorded::loaded;
using recorded::read_list;
using recorded::require;
using recorded::stored;
using recorded::write_list;

// About 73 years, so that sums of times cannot overflow.
constexpr std::int64_t kMaxTime = std::int64_t{1} << 61;

Instant time_of(std::int64_t nanoseconds) {
  require(nanoseconds >= -kMaxTime && nanoseconds <= kMaxTime, "time");
  return Instant{nanoseconds};
}

recorded::KeyedTarget store_target(const TargetKeyframe& target) {
  const auto number = [&](std::size_t i) { return static_cast<std::int32_t>(target.place[i]); };
  return {raw(target.id),
          number(0),
          number(1),
          number(2),
          static_cast<std::int16_t>(target.place[3]),
          static_cast<std::uint16_t>(target.team),
          target.is_teleport,
          target.has_left};
}

TargetKeyframe read_target(const recorded::KeyedTarget* t) {
  return {TargetId{t->target()},
          Team{t->team()},
          {t->x(), t->y(), t->z(), t->yaw()},
          t->teleport(),
          t->left()};
}

auto write_posture_list(FlatBufferBuilder& builder, std::span<const TargetKeyframe> targets) {
  std::vector<std::uint32_t> list;
  for (std::uint32_t index = 0; index < targets.size(); ++index) {
    if (targets[index].posture == QuantisedPosture{}) continue;
    const PostureNumbers numbers = numbers_of(targets[index].posture);
    auto count = static_cast<std::uint32_t>(numbers.size());
    while (numbers[count - 1] == 0) --count;
    list.insert(list.end(), {index, count});
    for (const std::int64_t number : std::span(numbers).first(count))
      list.push_back(static_cast<std::uint32_t>(number));
  }
  return builder.CreateVector(list);
}

void read_posture_list(const flatbuffers::Vector<std::uint32_t>* list,
                       std::span<TargetKeyframe> targets) {
  for (std::uint32_t at = 0; list != nullptr && at < list->size();) {
    require(list->size() - at >= 2, "posture");
    const std::uint32_t index = list->Get(at++);
    const std::uint32_t count = list->Get(at++);
    require(index < targets.size() &&
                count <= std::min<std::size_t>(kPostureNumbers, list->size() - at),
            "posture");
    PostureNumbers numbers{};
    for (std::int64_t& number : std::span(numbers).first(count)) number = list->Get(at++);
    targets[index].posture = posture_of(numbers);
  }
}

recorded::Move store_move(const MoveRecord& record) {
  const auto& [time, offset, rotation, pivot, is_teleport] = record.move.pose;
  return {record.tick,
          time.count(),
          stored(offset),
          stored({rotation[0], rotation[1], rotation[2]}),
          rotation[3],
          stored(pivot),
          raw(record.move.object),
          is_teleport};
}

MoveRecord read_move(const recorded::Move* m) {
  const auto [x, y, z] = loaded(m->rotation());
  return {m->tick(),
          {ObjectId{m->object()},
           {time_of(m->time()),
            loaded(m->offset()),
            {x, y, z, m->w()},
            loaded(m->pivot()),
            m->teleport()}}};
}

auto write_shot(FlatBufferBuilder& builder, const FiredShot& fired) {
  const auto& [tick, shot, claims] = fired;
  const Launch& launch = shot.launch;
  const recorded::Vec3 eye = stored(launch.from);
  const recorded::Vec3 direction = stored(launch.direction);
  const recorded::Vec3 velocity = stored(launch.shooter_velocity);
  return recorded::CreateShot(
      builder, tick, raw(shot.id), raw(shot.shooter), raw(launch.weapon), &eye, &direction,
      &velocity, launch.power, launch.cook, raw(launch.lock), shot.time.count(), shot.seed,
      raw(shot.team), shot.lag.count(), raw(claims.source), claims.fire_time.count(),
      claims.view_time.count(), claims.round_trip.count(), claims.rewind_limit.count(),
      claims.eye_offset, shot.spread.value_or(-1));
}

FiredShot read_shot(const recorded::Shot* s) {
  require(s->source() <= raw(ShotSource::kViewer), "shot");
  const Launch launch{WeaponId{s->weapon()},
                      loaded(*s->eye()),
                      loaded(*s->direction()),
                      loaded(*s->shooter_velocity()),
                      s->power(),
                      s->cook(),
                      TargetId{s->lock()}};
  return {
      s->tick(),
      {ShotId{s->id()}, TargetId{s->shooter()}, launch, time_of(s->time()), s->seed(),
       Team{s->team()}, time_of(s->lag()),
       s->spread() < 0 ? std::nullopt : std::optional(s->spread())},
      {ShotSource{s->source()}, time_of(s->claimed_fire_time()), time_of(s->claimed_view_time()),
       time_of(s->round_trip()), time_of(s->rewind_limit()), s->eye_offset()}};
}

auto write_hit(FlatBufferBuilder& builder, const TickEvent& hit) {
  const auto& [tag, kind, reason, motion, impulse, contact, damage] = hit.event;
  const std::span parts = damage.parts.ids();
  const recorded::Vec3 position = stored(motion.position);
  const recorded::Vec3 velocity = stored(motion.velocity);
  const recorded::Vec3 normal = stored(contact.value_or(Contact{}).normal);
  return recorded::CreateHit(
      builder, hit.tick, raw(tag.shot), raw(tag.shooter), raw(tag.weapon), tag.pellet,
      kind == EventKind::kBlast, raw(damage.target), motion.age, &position, &velocity,
      contact ? &normal : nullptr,
      builder.CreateVectorScalarCast<std::uint8_t>(parts.data(), parts.size()), damage.energy,
      damage.distance, damage.exposure);
}

TickEvent read_hit(const recorded::Hit* h) {
  Event event{
      .tag = {ShotId{h->shot()}, TargetId{h->shooter()}, WeaponId{h->weapon()}, h->pellet()},
      .kind = h->blast() ? EventKind::kBlast : EventKind::kHit,
      .motion = {h->age(), loaded(*h->position()), loaded(*h->velocity())},
      .damage = {TargetId{h->target()}, {}, h->energy(), h->distance(), h->exposure()}};
  std::vector<PartId> parts;
  read_list(h->parts(), parts, [](std::uint8_t part) { return PartId{part}; });
  require(event.damage.target != kNobody && h->age() >= 0 && h->age() <= kMaxLifetime &&
              h->blast() == parts.empty() && (h->blast() || h->normal() != nullptr),
          "hit");
  for (const PartId part : parts) event.damage.parts.add(part);
  if (!h->blast())
    event.contact = {loaded(*h->normal()), {.target = event.damage.target}, parts[0], kNoMaterial};
  return {h->tick(), event};
}

}  // namespace

void write_log(BlockWriter& file, const CommandLog& log) {
  FlatBufferBuilder builder;
  builder.ForceDefaults(true);  // Or a negative zero would come back as a plain one.
  const auto hashes = builder.CreateVector(log.hashes);
  const auto keyframes = write_list(builder, log.keyframes, [](const BatchRecord& keyframe) {
    return recorded::Key(keyframe.tick, keyframe.time.count(),
                         static_cast<std::uint32_t>(keyframe.count));
  });
  const auto targets = write_list(builder, log.targets, store_target);
  const auto shots = write_list(builder, log.shots,
                                [&](const FiredShot& shot) { return write_shot(builder, shot); });
  const auto refusals = write_list(builder, log.refusals, [](const RefusedShot& shot) {
    return recorded::RefusedShot(shot.tick, raw(shot.shooter), shot.reason);
  });
  const auto switches = write_list(builder, log.switches, [](const ObjectSwitch& change) {
    return recorded::Switch(change.tick, raw(change.object), change.is_present);
  });
  const auto names = write_list(builder, log.names, [&](const NameRecord& name) {
    return recorded::CreateName(builder, raw(name.target), builder.CreateString(name.name));
  });
  const auto hits =
      write_list(builder, log.hits, [&](const TickEvent& hit) { return write_hit(builder, hit); });
  const auto moves = write_list(builder, log.moves, store_move);
  const auto postures = write_posture_list(builder, log.targets);
  const auto states = write_list(builder, log.states, [](const StateRecord& record) {
    return recorded::State(record.tick, raw(record.change.target), raw(record.change.state));
  });
  const auto resets = write_list(builder, log.resets, [](const ResetRecord& reset) {
    return recorded::Reset(reset.tick, static_cast<std::uint32_t>(reset.shots));
  });
  const auto orders = write_list(builder, log.orders, [](const OrderRecord& record) {
    const auto& [shot, kind, time, at] = record.order;
    return recorded::Order(record.tick, time.count(), stored(at), raw(shot), raw(kind));
  });
  recorded::write_block(file, builder,
                        recorded::CreateChapter(builder, log.first_tick, hashes, keyframes, targets,
                                                shots, refusals, switches, names, log.is_last, hits,
                                                moves, postures, states, resets, orders));
}

std::optional<CommandLog> read_log(std::span<const std::byte> block) {
  const recorded::Chapter* body = recorded::verified(block).body_as_Chapter();
  if (body == nullptr) return std::nullopt;
  CommandLog log{.first_tick = body->first_tick(), .is_last = body->last()};
  read_list(body->hashes(), log.hashes, [](std::uint64_t hash) { return hash; });
  read_list(body->keys(), log.keyframes, [](const auto* k) {
    return BatchRecord{k->tick(), time_of(k->time()), k->count()};
  });
  read_list(body->targets(), log.targets, read_target);
  read_list(body->shots(), log.shots, read_shot);
  read_list(body->refusals(), log.refusals, [](const auto* r) {
    return RefusedShot{r->tick(), TargetId{r->shooter()}, r->reason()};
  });
  read_list(body->switches(), log.switches, [](const auto* s) {
    return ObjectSwitch{ObjectId{s->object()}, s->present(), s->tick()};
  });
  read_list(body->names(), log.names, [](const auto* n) {
    return NameRecord{TargetId{n->target()}, n->name()->str()};
  });
  read_list(body->hits(), log.hits, read_hit);

  read_list(body->moves(), log.moves, read_move);
  read_list(body->states(), log.states, [](const auto* s) {
    require(s->state() <= raw(TargetState::kSpectator), "state");
    return StateRecord{s->tick(), {TargetId{s->target()}, TargetState{s->state()}}};
  });
  read_list(body->resets(), log.resets, [](const auto* r) {
    return ResetRecord{r->tick(), r->shots()};
  });
  read_list(body->orders(), log.orders, [](const auto* o) {
    return OrderRecord{
        o->tick(), {ShotId{o->shot()}, OrderKind{o->kind()}, time_of(o->time()), loaded(o->at())}};
  });
  read_posture_list(body->postures(), log.targets);
  std::size_t poses = 0;
  for (const BatchRecord& keyframe : log.keyframes) poses += keyframe.count;
  require(poses == log.targets.size(), "key");
  return log;
}

}  // namespace truearc
