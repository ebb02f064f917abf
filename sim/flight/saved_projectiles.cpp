// The part of a saved state that holds projectiles. It stores what a flight is, not how a pool lays
// it out, and whatever can be worked out again is.

#include <utility>

#include "sim/flight/projectile_system.hpp"
#include "sim/math/state_io.hpp"

namespace truearc {

auto fields_of(MaybeConst<Motion> auto& m) { return std::tie(m.age, m.position, m.velocity); }
auto fields_of(MaybeConst<Contact> auto& c) {
  return std::tie(c.normal, c.collider.object, c.material, c.sub_shape, c.collider.target);
}
auto fields_of(MaybeConst<Crossing> auto& c) {
  return std::tie(c.fraction, c.rank, c.triangle, c.is_front);
}
auto fields_of(MaybeConst<Ray> auto& r) { return std::tie(r.origin, r.delta); }
auto fields_of(MaybeConst<Waypoint> auto& w) { return std::tie(w.fraction, w.speed, w.age); }
auto fields_of(MaybeConst<Course> auto& c) {
  return std::tie(c.ray, c.ray_length, c.start_velocity, c.start_speed, c.start_age, c.end_age,
                  c.drift, c.gravity, c.here);
}
auto fields_of(MaybeConst<ShapeId> auto& s) { return std::tie(s.target, s.part, s.is_mover); }
auto fields_of(MaybeConst<BodyTouch> auto& t) {
  return std::tie(t.place, t.shape, t.face, t.is_front);
}
auto fields_of(MaybeConst<Attachment> auto& a) {
  return std::tie(a.shape, a.contact, a.position, a.age);
}
auto fields_of(MaybeConst<Lineage> auto& l) { return std::tie(l.fired, l.seed, l.birth_age); }
auto fields_of(MaybeConst<Order> auto& o) { return std::tie(o.shot, o.kind, o.time, o.at); }
auto fields_of(MaybeConst<Solid> auto& s) {
  return std::tie(s.source, s.shell, s.is_two_sided, s.shape, s.depth);
}

namespace {

// No flight comes near this, and no square of it overflows.
constexpr double kLargest = 1e30;

bool is_tame(double number) { return std::abs(number) <= kLargest; }

bool is_sound(const Motion& motion, double end_age) {
  return motion.age >= 0 && motion.age <= end_age && is_within(motion.position, kLargest) &&
         is_within(motion.velocity, kLargest);
}

bool is_sound(const Contact& contact, const World& world) {
  return is_within(contact.normal, 2) && raw(contact.sub_shape) < kMaxParts &&
         (contact.collider.is_target() || raw(contact.collider.object) < world.objects().size()) &&
         (contact.material == kNoMaterial || raw(contact.material) < world.materials().size());
}

bool is_face(TriangleId id, const World& world) { return raw(id) < world.mesh().faces.size(); }

/// Any target may have gone, but a mover never does.
bool is_due_face(const BodyTouch& touch, const World& world) {
  if (!touch.shape.is_mover) return true;
  const auto mover =
      std::ranges::find(world.movers(), ObjectId{raw(touch.shape.target)}, &Mover::id);
  return mover != world.movers().end() && raw(touch.shape.part) == 0 &&
         raw(touch.face) < mover->shape->mesh().faces.size();
}

void save_pending_hits(StateWriter& out, PendingHitList list, PendingHitLists& pending_hits) {
  pending_hits.for_each(list, [&](const PendingHit& pending_hit) {
    const Event& hit = pending_hit.hit;
    out(true, hit.motion, *hit.contact, hit.damage.energy);
    out.list(hit.damage.parts.ids());
    out(pending_hit.parts_met, pending_hit.is_reported, pending_hit.is_ignored,
        pending_hit.parts_touched, pending_hit.has_left, hit.damage.distance);
  });
  out(false);
}

void restore_pending_hits(StateReader& in, ProjectileRecord& record, const World& world,
                          Reports& reports, const SavedLevel& saved) {
  while (in.next<bool>()) {
    PendingHit pending_hit{{record.tag, EventKind::kHit}};
    Event& hit = pending_hit.hit;
    Contact& contact = hit.contact.emplace();
    in(hit.motion, contact, hit.damage.energy);
    for (std::size_t left = in.count(PartList::kCapacity); left > 0; --left) {
      hit.damage.parts.add(in.next<PartId>());
    }
    in(pending_hit.parts_met, pending_hit.is_reported, pending_hit.is_ignored);
    pending_hit.parts_touched = pending_hit.parts_met;
    if (saved.format > 1) in(pending_hit.parts_touched, pending_hit.has_left, hit.damage.distance);
    hit.damage.target = contact.collider.target;
    StateReader::require(
        contact.collider.is_target() && is_sound(contact, world) &&
            reports.pending_hits.find(record.pending_hits, contact.collider.target) == nullptr,
        "a hit is out of range");
    reports.pending_hits.add(record.pending_hits, pending_hit);
  }
}

void save_record(StateWriter& out, const ProjectileRecord& c, TargetId lock, double path,
                 Reports& reports) {
  const auto ignored = c.ignored_object == ProjectileRecord::kNoObject
                           ? std::nullopt
                           : std::optional(c.ignored_object);
  const double lag_ends_at = c.has_caught_up ? 0 : kInfinity;
  out(c.tag.shot, c.tag.shooter, c.tag.pellet, c.team, lock, ignored, std::uint32_t{c.contact_step},
      c.contacts_in_step, path, to_seconds(c.lag), lag_ends_at);
  out(c.has_left_shooter, c.is_near_surface, c.is_resting, c.has_lit_fuse, c.has_deflected,
      c.may_overlap, c.is_disturbed, std::uint32_t{c.faces_in_step});
  save_pending_hits(out, c.pending_hits, reports.pending_hits);
}

ProjectileRecord restored_record(StateReader& in, WeaponId weapon, TargetId& lock, double& path,
                                 const World& world, Reports& reports, const SavedLevel& saved) {
  ProjectileRecord c{.tag = {.weapon = weapon}};
  std::optional<ObjectId> ignored;
  in(c.tag.shot, c.tag.shooter, c.tag.pellet, c.team, lock, ignored);
  c.contact_step = in.next<std::uint32_t>() & ProjectileRecord::kLastStep;
  in(c.contacts_in_step, path);
  const auto lag = in.next<double>();
  StateReader::require(lag >= 0 && lag <= to_seconds(kHistory),
                       "a projectile's lag is out of range");
  c.lag = from_seconds(lag);
  c.has_caught_up = in.next<double>() < kInfinity;
  c.has_left_shooter = in.next<bool>();
  c.is_near_surface = in.next<bool>();
  c.is_resting = in.next<bool>();
  c.has_lit_fuse = in.next<bool>();
  c.has_deflected = saved.format > 1 ? in.next<bool>() : c.is_near_surface;
  c.may_overlap = saved.format == 1 || in.next<bool>();
  c.is_disturbed = saved.format > 1 && in.next<bool>();
  if (saved.format > 1) c.faces_in_step = in.next<std::uint32_t>() & ProjectileRecord::kMostFaces;
  if (ignored) c.ignored_object = saved.object(*ignored).value_or(ProjectileRecord::kNoObject);
  restore_pending_hits(in, c, world, reports, saved);
  return c;
}

void save_extension(StateWriter& out, const RecordExtension& extension, Reports& reports) {
  out(extension.lineage, extension.goal, extension.attachment, extension.trail);
  reports.pending_hits.for_each(extension.near_misses, [&](const PendingHit& miss) {
    out(true, miss.hit.motion, miss.hit.damage.target, miss.hit.damage.distance, miss.is_reported);
  });
  out(false);
}

bool has_lineage(const Tag& tag, const Lineage& lineage, const Rules& rules) {
  return raw(lineage.fired) < rules.weapons.size() &&
         tag.pellet < projectiles_of(rules, lineage.fired) &&
         kinship_of(rules, lineage.fired, tag.pellet).weapon == tag.weapon;
}

RecordExtension restored_extension(StateReader& in, const Tag& tag, const Motion& start,
                                   const Rules& rules, const World& world, Reports& reports) {
  RecordExtension extension;
  auto& [lineage, goal, attachment, near_misses, trail] = extension;
  in(lineage, goal, attachment, trail);
  const auto is_behind = [&](const Motion& motion) { return is_sound(motion, start.age); };
  StateReader::require(has_lineage(tag, lineage, rules) && is_behind({lineage.birth_age}) &&
                           is_within(goal.value_or(Vec3{}), kMaxCoordinate) &&
                           std::ranges::all_of(trail, is_behind) &&
                           std::ranges::is_sorted(trail, {}, &Motion::age),
                       "a projectile's past is out of range");
  StateReader::require(
      !attachment || (rules.weapon(tag.weapon).sticks() && is_sound(attachment->contact, world) &&
                      is_behind({attachment->age, attachment->position}) &&
                      attachment->contact.collider.is_target() ==
                          (!attachment->shape.is_level() && !attachment->shape.is_mover)),
      "what a projectile has stuck to is out of range");
  while (in.next<bool>()) {
    PendingHit miss{{tag, EventKind::kNearMiss}};
    Damage& damage = miss.hit.damage;
    in(miss.hit.motion, damage.target, damage.distance, miss.is_reported);
    StateReader::require(is_sound(miss.hit.motion, kMaxLifetime) && damage.target != kNobody &&
                             reports.pending_hits.find(near_misses, damage.target) == nullptr,
                         "a near miss is out of range");
    reports.pending_hits.add(near_misses, miss);
  }
  return extension;
}

}  // namespace

template <typename Self>
auto PenetrationState::saved_fields(Self& penetration) {
  auto& p = penetration;
  return std::tie(p.course_, p.reported_velocity_, p.next_, p.due_, p.contact_, p.line_,
                  p.next_on_line_, p.last_face_, p.clear_fraction_, p.touch_, p.crossed_.latest);
}

void PenetrationState::save(StateWriter& out) const {
  std::apply(out, saved_fields(*this));
  out.list(due_faces());
  out.list(solids_.all());
}

// One that lasts from one tick to the next is past its first surface, and is in some solid.
PenetrationState PenetrationState::restored(StateReader& in, const Weapon& weapon,
                                            const World& world, const SavedLevel& saved) {
  PenetrationState penetration;
  if (saved.format == 1) {
    penetration.read_format_1(in, saved);
  } else {
    std::apply(in, saved_fields(penetration));
    for (std::size_t left = in.count(CoincidentFaces::kCapacity); left > 0; --left) {
      penetration.faces_.add(in.next<Crossing>());
    }
    for (std::size_t left = in.count(kMaxOverlappingSolids); left > 0; --left) {
      penetration.solids_.enter(in.next<Solid>());
    }
  }
  StateReader::require(weapon.on_hit == OnHit::kPenetrate && penetration.is_sound_in(world),
                       "a projectile's way through matter is out of range");
  penetration.course_.resistance.emplace(
      weapon, world.material(penetration.solids_.governing().source.material));
  return penetration;
}

// Format 1 kept to one line, and knew no shells. What it had found ahead is dropped, and the next
// tick looks again from the last event.
void PenetrationState::read_format_1(StateReader& in, const SavedLevel& saved) {
  Vec3 arrival_velocity;
  Waypoint here;
  Crossing next_face;
  in(line_, arrival_velocity, reported_velocity_, here, next_, due_, contact_, next_face,
     last_face_);
  course_ = Course::along(line_, here.fraction, {here.age, {}, arrival_velocity});
  next_ = course_.here = here;
  due_ = Due::kEndOfCourse;
  contact_ = {};
  clear_fraction_ = here.fraction + clearance_along(line_, normalized(line_.delta));
  if (saved.has_other_triangles) last_face_.triangle = TriangleId{UINT32_MAX};
  for (std::size_t left = in.count(kMaxOverlappingSolids); left > 0; --left) {
    Solid solid;
    double exit = 0;
    in(solid.source, solid.depth, exit);
    solid.shape = {solid.source.collider.target, solid.source.sub_shape};
    if (solid.shape.is_level()) {
      solid.source.collider.object =
          saved.object(solid.source.collider.object).value_or(ObjectId{});
    }
    solids_.enter(solid);
  }
}

bool PenetrationState::is_sound_in(const World& world) const {
  const auto is_on_the_way = [&](const Waypoint& point) {
    return point.speed >= 0 && is_tame(point.speed) && is_tame(point.fraction) &&
           is_sound(course_.motion_at(point), kMaxLifetime);
  };
  const auto is_solid = [&](const Solid& solid) {
    return is_sound(solid.source, world) && solid.depth > 0 && solid.depth < INT16_MAX &&
           world.material(solid.source.material).strength;
  };
  const auto is_on_line = [&](const Crossing& face) {
    return is_face(face.triangle, world) && is_tame(face.fraction);
  };
  const bool has_line = is_within(line_.origin, kLargest) && is_within(line_.delta, kLargest) &&
                        is_tame(next_on_line_) && is_tame(clear_fraction_) &&
                        is_tame(last_face_.fraction);
  const bool has_course =
      course_.ray_length > 0 && is_tame(course_.ray_length) && is_within(course_.drift, kLargest) &&
      course_.end_age >= course_.here.age && is_on_the_way(course_.here) && is_on_the_way(next_);
  return has_line && has_course && !solids_.empty() &&
         std::ranges::all_of(solids_.all(), is_solid) && is_within(reported_velocity_, kLargest) &&
         is_sound(contact_, world) && due_ <= Due::kEndOfChord && is_due_face(touch_, world) &&
         (due_ != Due::kFaces || !faces_.all().empty()) &&
         std::ranges::all_of(faces_.all(), is_on_line);
}

void Pool::save(StateWriter& out) const {
  out(swept_until_, has_pending_hits_);
  out.count(size());
  for (std::uint32_t row = 0; row < segments_.size(); ++row) {
    const Slot& slot = slots_[row];
    const auto [from, to] = segments_.segment(row);
    save_record(out, slot.record, segments_.lock(row), segments_.at(SegmentBuffer::kPath, row),
                reports_);
    out(segments_.launch_time(row), segments_.end_age(row), from, to, slot.swept_age);
    if (extends_records_) save_extension(out, extensions_[row], reports_);
    if (forces_.is_powered()) {
      out(segments_.vector(SegmentBuffer::kAnchor, row),
          segments_.vector(SegmentBuffer::kHeading, row),
          segments_.vector(SegmentBuffer::kInherited, row));
    }
    if (weapon_.twist != 0) out(segments_.vector(SegmentBuffer::kDrift, row));
    const auto& [face, struck, touch, penetration, is_triggered] = encounter_of(row);
    out(face.has_value());
    if (face) out(face->triangle, face->fraction, face->is_front);
    out(penetration.has_value());
    if (penetration) penetrations_[*penetration].save(out);
  }
}

void Pool::restore(StateReader& in, WeaponId weapon, const Rules& rules, double now,
                   Reports& reports, const SavedLevel& saved) {
  now_ = now;
  in(swept_until_, has_pending_hits_);
  const std::size_t count = in.count();
  StateReader::require(count == 0 || !weapon_.is_instant, "an instant shot is still in flight");
  while (size() < count) restore_row(in, weapon, rules, reports, saved);
}

void Pool::restore_row(StateReader& in, WeaponId weapon, const Rules& rules, Reports& reports,
                       const SavedLevel& saved) {
  TargetId lock = kNobody;
  double path = 0;
  const ProjectileRecord record =
      restored_record(in, weapon, lock, path, scene_.world, reports, saved);
  double launch_time = 0;
  double end_age = 0;
  double swept_age = 0;
  PathSegment segment;
  in(launch_time, end_age, segment.from, segment.to, swept_age);
  StateReader::require(is_tame(launch_time) && end_age <= kMaxLifetime && path >= 0 &&
                           is_tame(path) && is_sound(segment.from, segment.to.age) &&
                           is_sound(segment.to, end_age),
                       "a projectile's flight is out of range");
  const std::uint32_t row = segments_.size();
  add(record, segment.from, launch_time, end_age);
  segments_.set_segment(row, segment);
  segments_.path(row) = path;
  if (extends_records_) {
    extensions_.push_back(saved.format == 1 ? RecordExtension{{weapon}}
                                            : restored_extension(in, record.tag, segment.from,
                                                                 rules, scene_.world, reports));
  }
  if (forces_.is_powered()) {
    const auto anchor = in.next<Vec3>();
    // In format 1 a motor pushed along the velocity.
    const Vec3 heading = saved.format > 1 ? in.next<Vec3>() : normalized(segment.to.velocity);
    const Vec3 inherited = saved.format > 1 ? in.next<Vec3>() : Vec3{};
    StateReader::require(is_within(anchor, kMaxCoordinate) && is_within(heading, 2) &&
                             is_within(inherited, kLargest),
                         "a projectile's launch is out of range");
    set_last_propulsion(anchor, heading, inherited, lock);
  }
  if (weapon_.twist != 0) {
    const auto drift = in.next<Vec3>();
    StateReader::require(is_within(drift, 10), "a projectile's drift is out of range");
    set_last_drift(drift);
  }
  slots_[row].swept_age = swept_age;
  if (in.next<bool>()) restore_crossing(in, row, saved);
  if (in.next<bool>()) {
    begin_penetration(row, PenetrationState::restored(in, weapon_, scene_.world, saved));
    await_penetration(row);
  }
  schedule(row);
}

void Pool::restore_crossing(StateReader& in, std::uint32_t row, const SavedLevel& saved) {
  Crossing face;
  in(face.triangle, face.fraction, face.is_front);
  const PathSegment segment = segments_.segment(row);
  const double radius = weapon_.collision_radius();
  if (saved.has_other_triangles) {
    const auto found = scene_.sweeper.first_crossing(segment.from.position, segment.to.position,
                                                     radius, weapon_.layer);
    if (found) open_encounter(row).face = found;
    return;
  }
  StateReader::require(
      is_face(face.triangle, scene_.world) && face.fraction >= 0 && is_tame(face.fraction),
      "a projectile's next contact is out of range");
  face.rank = radius == 0 ? point_rank(segment.ray(), face.fraction, face.is_front) : face.fraction;
  open_encounter(row).face = face;
}

void ProjectileSystem::save(StateWriter& out, std::span<const Body> bodies) const {
  out(reports_->limits_reached, scene_->orders.waiting());
  scene_->state.targets.save(out, bodies);
  scene_->state.movers.save(out, {});
  scene_->state.save(out);
  for (const Pool& pool : pools_) pool.save(out);
}

void ProjectileSystem::restore(StateReader& in, double now, std::size_t most,
                               const SavedLevel& saved, std::span<const Body> bodies) {
  const World& world = scene_->world;
  WorldState state(world);
  Reports reports;
  in(reports.limits_reached);
  Orders orders;
  for (std::size_t left = saved.format > 1 ? in.count() : 0; left > 0; --left) {
    const auto order = in.next<Order>();
    StateReader::require(is_valid(order), "an order is out of range");
    orders.add(order);
  }
  state.targets.restore(in, bodies, world.materials().size(), saved.format);
  if (saved.format > 1) state.movers.restore(in, {}, 0, saved.format);
  StateReader::require(state.movers.all().size() == world.movers().size(),
                       "a mover is not the level's");
  state.restore(in, world, saved);
  std::vector<Pool> pools = make_pools();
  std::size_t live = 0;
  for (std::size_t index = 0; index < pools.size(); ++index) {
    const auto weapon = id_at<WeaponId>(index);
    pools[index].restore(in, weapon, rules_, now, reports, saved);
    live += pools[index].size() * (1 + descendants_of(rules_, weapon));
  }
  in.finish();
  StateReader::require(live <= most, "it has more projectiles than this match allows");

  pools_.swap(pools);
  scene_->state = std::move(state);
  scene_->orders = std::move(orders);
  reports_->pending_hits = std::move(reports.pending_hits);
  reports_->limits_reached = reports.limits_reached;
}

}  // namespace truearc
