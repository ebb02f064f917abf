// The part of a saved state that holds projectiles. It stores what a flight is, not how a pool lays
// it out, and whatever can be worked out again is.

#include <utility>

#include "sim/flight/flights.hpp"
#include "sim/math/state_io.hpp"

namespace truearc {

auto fields_of(MaybeConst<Motion> auto& m) { return std::tie(m.age, m.position, m.velocity); }
auto fields_of(MaybeConst<Contact> auto& c) {
  return std::tie(c.normal, c.object, c.material, c.part, c.target);
}
auto fields_of(MaybeConst<Crossing> auto& c) {
  return std::tie(c.fraction, c.rank, c.triangle, c.is_front);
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
  return is_within(contact.normal, 2) && raw(contact.part) < kMaxParts &&
         (contact.is_target() || raw(contact.object) < world.mesh().objects.size()) &&
         (contact.material == kNoMaterial || raw(contact.material) < world.materials().size());
}

bool is_face(TriangleId id, const World& world) { return raw(id) < world.mesh().faces.size(); }

void save_victims(StateWriter& out, VictimList list, VictimLists& victims) {
  victims.for_each(list, [&](const Victim& victim) {
    const Event& hit = victim.hit;
    out(true, hit.motion, *hit.contact, hit.harm.energy);
    out.list(hit.harm.parts.ids());
    out(victim.parts_met, victim.is_reported, victim.is_ignored);
  });
  out(false);
}

void restore_victims(StateReader& in, Career& career, Stage& stage) {
  while (in.next<bool>()) {
    Victim victim{{career.tag, EventKind::kHit}};
    Event& hit = victim.hit;
    Contact& contact = hit.contact.emplace();
    in(hit.motion, contact, hit.harm.energy);
    for (std::size_t left = in.count(PartList::kCapacity); left > 0; --left) {
      hit.harm.parts.add(in.next<PartId>());
    }
    in(victim.parts_met, victim.is_reported, victim.is_ignored);
    hit.harm.target = contact.target;
    StateReader::require(contact.is_target() && is_sound(contact, stage.world) &&
                             stage.victims.find(career.victims, contact.target) == nullptr,
                         "a hit is out of range");
    stage.victims.add(career.victims, victim);
  }
}

void save_career(StateWriter& out, const Career& c, Stage& stage) {
  out(c.tag.shot, c.tag.shooter, c.tag.pellet, c.team, c.lock, c.ignored_object, c.contact_step,
      c.contacts_in_step, c.path, c.lag.seconds, c.lag.until);
  out(c.has_left_shooter, c.is_near_surface, c.is_resting, c.has_lit_fuse);
  save_victims(out, c.victims, stage.victims);
}

Career restored_career(StateReader& in, WeaponId weapon, Stage& stage) {
  Career c{.tag = {.weapon = weapon}};
  in(c.tag.shot, c.tag.shooter, c.tag.pellet, c.team, c.lock, c.ignored_object, c.contact_step,
     c.contacts_in_step, c.path, c.lag.seconds, c.lag.until);
  StateReader::require(is_tame(c.lag.seconds), "a projectile's lag is out of range");
  c.has_left_shooter = in.next<bool>();
  c.is_near_surface = in.next<bool>();
  c.is_resting = in.next<bool>();
  c.has_lit_fuse = in.next<bool>();
  restore_victims(in, c, stage);
  return c;
}

}  // namespace

template <typename Self>
auto Passage::saved_fields(Self& passage) {
  auto& p = passage;
  return std::tie(p.ray_.origin, p.ray_.delta, p.arrival_velocity_, p.reported_velocity_,
                  p.here_.fraction, p.here_.speed, p.here_.age, p.next_.fraction, p.next_.speed,
                  p.next_.age, p.due_, p.contact_, p.next_face_, p.last_face_);
}

void Passage::save(StateWriter& out) const {
  std::apply(out, saved_fields(*this));
  out.count(solid_count_);
  for (const Solid& solid : std::span(solids_).first(solid_count_)) {
    out(solid.source, solid.depth, solid.exit);
  }
}

// One that lasts from one tick to the next is past its first surface, and is in some solid.
Passage Passage::restored(StateReader& in, const Weapon& weapon, const World& world) {
  Passage passage({}, std::nullopt);
  std::apply(in, saved_fields(passage));
  passage.solid_count_ = in.count(kMaxOverlappingSolids);
  for (Solid& solid : passage.solids()) in(solid.source, solid.depth, solid.exit);
  passage.is_first_ = false;
  passage.ray_length_ = length(passage.ray_.delta);
  passage.arrival_speed_ = length(passage.arrival_velocity_);
  StateReader::require(weapon.on_hit == OnHit::kPenetrate && passage.is_sound_in(world, weapon),
                       "a projectile's way through matter is out of range");
  passage.resistance_.emplace(weapon, world.material(passage.solids_[0].source.material));
  return passage;
}

bool Passage::is_sound_in(const World& world, const Weapon& weapon) {
  const auto is_on_the_way = [&](const Waypoint& point) {
    return point.speed >= 0 && is_sound(motion_at(point), weapon.lifetime) && is_tame(point.speed);
  };
  const auto is_solid = [&](const Solid& solid) {
    return is_sound(solid.source, world) && solid.depth > 0 && solid.depth < INT16_MAX &&
           world.material(solid.source.material).strength;
  };
  return !is_in_air() && std::ranges::all_of(solids(), is_solid) && ray_length_ > 0 &&
         is_tame(ray_length_) && is_on_the_way(here_) && is_on_the_way(next_) &&
         is_within(reported_velocity_, kLargest) && is_sound(contact_, world) &&
         due_ <= Due::kEndOfTime && (due_ != Due::kFace || is_face(next_face_.triangle, world));
}

void Pool::save(StateWriter& out) const {
  out(swept_until_, has_victims_);
  out.count(size());
  for (std::uint32_t row = 0; row < legs_.size(); ++row) {
    const Record& record = records_[row];
    const auto [from, to] = legs_.leg(row);
    save_career(out, record.career, stage_);
    out(legs_.launch_time(row), legs_.end_age(row), from, to, record.swept_age);
    if (forces_.is_powered()) out(legs_.vector(Legs::kAnchor, row));
    out(record.has_crossing());
    if (record.has_crossing()) out(record.face, record.fraction, record.is_front);
    out(record.is_in_matter());
    if (record.is_in_matter()) passages_[record.passage].save(out);
  }
}

void Pool::restore(StateReader& in, WeaponId weapon, double now, Stage& stage) {
  now_ = now;
  in(swept_until_, has_victims_);
  for (std::size_t left = in.count(); left > 0; --left) {
    restore_row(in, restored_career(in, weapon, stage));
  }
}

void Pool::restore_row(StateReader& in, const Career& career) {
  double launch_time = 0;
  double end_age = 0;
  double swept_age = 0;
  Leg leg;
  in(launch_time, end_age, leg.from, leg.to, swept_age);
  const Vec3 anchor = forces_.is_powered() ? in.next<Vec3>() : Vec3{};
  StateReader::require(is_tame(launch_time) && end_age <= weapon_.lifetime &&
                           is_sound(leg.from, leg.to.age) && is_sound(leg.to, end_age) &&
                           is_within(anchor, kMaxCoordinate),
                       "a projectile's flight is out of range");
  const std::uint32_t row = legs_.size();
  add(career, {.position = anchor}, launch_time, end_age);
  legs_.set_leg(row, leg);
  Record& record = records_[row];
  record.swept_age = swept_age;
  if (in.next<bool>()) {
    in(record.face, record.fraction, record.is_front);
    StateReader::require(
        is_face(record.face, stage_.world) && record.fraction >= 0 && is_tame(record.fraction),
        "a projectile's next contact is out of range");
  }
  if (in.next<bool>()) record.passage = begin_passage(Passage::restored(in, weapon_, stage_.world));
  schedule(row);
}

void Flights::save(StateWriter& out) const {
  out(stage_->limits_reached);
  stage_->targets.save(out);
  stage_->objects.save(out);
  for (const Pool& pool : pools_) pool.save(out);
}

void Flights::restore(StateReader& in, double now, std::size_t most) {
  const World& world = stage_->world;
  Stage stage{world, *sweeper_};
  in(stage.limits_reached);
  stage.targets.restore(in, world.materials().size());
  stage.objects.reserve(world.breakable_count());
  stage.objects.restore(in, world.mesh().objects.size());
  std::vector<Pool> pools;
  pools.reserve(pools_.size());
  std::size_t live = 0;
  for (const Weapon& weapon : rules_.weapons) {
    const auto id = id_at<WeaponId>(pools.size());
    pools.emplace_back(weapon, rules_.air, *stage_).restore(in, id, now, stage);
    live += pools.back().size();
  }
  in.finish();
  StateReader::require(live <= most, "it has more projectiles than this match allows");

  pools_.swap(pools);
  stage_->targets = std::move(stage.targets);
  stage_->objects = std::move(stage.objects);
  stage_->victims = std::move(stage.victims);
  stage_->limits_reached = stage.limits_reached;
}

}  // namespace truearc
