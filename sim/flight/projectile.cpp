#include "sim/flight/projectile.hpp"

#include <algorithm>
#include <utility>

#include "sim/flight/contact.hpp"

namespace truearc {
namespace {

void count_for_step(ProjectileRecord& record, double age) {
  const auto step = static_cast<std::uint32_t>(step_number(age));
  if (step == record.contact_step) return;
  record.contact_step = step & ProjectileRecord::kLastStep;
  record.faces_in_step = 0;
  record.contacts_in_step = 0;
}

}  // namespace

PendingHit* PendingHitLists::find(PendingHitList list, TargetId target) {
  for (; list != PendingHitList::kEmpty; list = links_[raw(list)].next) {
    if (PendingHit& pending_hit = links_[raw(list)].pending_hit;
        pending_hit.hit.damage.target == target)
      return &pending_hit;
  }
  return nullptr;
}

PendingHit& PendingHitLists::add(PendingHitList& list, const PendingHit& pending_hit) {
  if (unused_ == PendingHitList::kEmpty) {
    unused_ = id_at<PendingHitList>(links_.size());
    links_.emplace_back();
  }
  Link& link = links_[raw(unused_)];
  end_of(list) = std::exchange(unused_, link.next);
  link = {pending_hit};
  return link.pending_hit;
}

void PendingHitLists::clear(PendingHitList& list) {
  end_of(list) = unused_;
  unused_ = std::exchange(list, PendingHitList::kEmpty);
}

PendingHitList& PendingHitLists::end_of(PendingHitList& list) {
  PendingHitList* end = &list;
  while (*end != PendingHitList::kEmpty) end = &links_[raw(*end)].next;
  return *end;
}

bool Projectile::spend_faces(std::size_t faces, double age) const {
  count_for_step(record, elapsed(age));
  const std::size_t total = record.faces_in_step + faces;
  record.faces_in_step = std::min(total, kMaxFacesPerStep) & ProjectileRecord::kMostFaces;
  return total <= kMaxFacesPerStep;
}

bool Projectile::spend_contact(double age) const {
  count_for_step(record, elapsed(age));
  const int limit = weapon.on_hit == OnHit::kBounce ? kMaxBouncesPerStep : kMaxContactsPerStep;
  if (++record.contacts_in_step <= limit) return true;
  ++reports.limits_reached;
  return false;
}

void Projectile::ignore(const Collider& collider) const {
  if (collider.is_target()) {
    find_pending_hit(collider.target)->is_ignored = true;
  } else {
    record.ignored_object = collider.object;
  }
}

Ruling Projectile::rule_on(const Motion& arrival, const Contact& contact, Ruling ruling) const {
  return reports.callback ? reports.callback({record.tag, reported(arrival), contact, ruling})
                          : ruling;
}

std::optional<double> Projectile::shatter(const Contact& contact, const Motion& arrival) const {
  if (!can_break(*this, contact, arrival)) return std::nullopt;
  break_off({contact.collider.object, contact.material}, arrival.age);
  const double left = energy_at(length(arrival.velocity)) - *material_of(contact).breaks_at;
  return std::sqrt(2 * std::max(left, 0.0) / weapon.mass);
}

void Projectile::break_off(const Surface& surface, double age) const {
  const double time = launch_time + elapsed(age);
  const auto take_away = [&](ObjectId object) {
    if (!scene.state.is_present(object, time, raw(record.tag.shot))) return;
    scene.state.change({object, false, time}, raw(record.tag.shot));
  };
  if (scene.world.material(surface.material).breaks == Breaks::kObject) {
    scene.world.objects().for_each_in(surface.object, take_away);
  } else {
    take_away(surface.object);
  }
}

void Projectile::strike(const Contact& contact, const Motion& arrival, double further) const {
  if (!contact.collider.is_target()) return;
  const std::uint64_t bit = std::uint64_t{1} << raw(contact.sub_shape);
  PendingHit fresh{{record.tag,
                    EventKind::kHit,
                    StopReason::kNone,
                    reported(arrival),
                    {},
                    contact,
                    {.target = contact.collider.target, .distance = path + further}}};
  const Target* target =
      record.team == kNoTeam ? nullptr : scene.state.targets.find(contact.collider.target);
  fresh.is_reported = scene.meets_only_obstacles || (target != nullptr && is_friendly(*target));
  PendingHit* pending_hit = find_pending_hit(contact.collider.target);
  if (pending_hit == nullptr) {
    pending_hit = &reports.pending_hits.add(record.pending_hits, fresh);
  } else {
    const bool enters_again = weapon.on_hit != OnHit::kBounce &&
                              (pending_hit->parts_met & ~pending_hit->parts_touched & bit) != 0;
    if (pending_hit->has_left || pending_hit->is_reported || enters_again) {
      if (!pending_hit->is_reported) events.push_back(pending_hit->hit);
      const std::uint64_t touched = pending_hit->parts_touched;
      *pending_hit = fresh;
      pending_hit->parts_touched = touched;
    }
  }
  if ((pending_hit->parts_met & bit) == 0) pending_hit->hit.damage.parts.add(contact.sub_shape);
  pending_hit->parts_met |= bit;
  pending_hit->parts_touched |= bit;
}

void Projectile::add_damage(const Contact& contact, double energy) const {
  if (PendingHit* pending_hit = find_pending_hit(contact.collider.target))
    pending_hit->hit.damage.energy += energy;
}

void Projectile::report(EventKind kind, const Motion& motion, const Vec3& before,
                        const std::optional<Contact>& contact) const {
  const Vec3 impulse = (before - motion.velocity) * weapon.mass;
  append_event(events, record.tag, kind, reported(motion), impulse).contact = contact;
}

void Projectile::stop(StopReason reason, const Motion& motion, const Vec3& before,
                      const Contact& contact, const Vec3& other_velocity) const {
  if (contact.collider.is_target())
    add_damage(contact, energy_at(length(motion.velocity - other_velocity)));
  // The rest of its momentum goes along with what it has met.
  const Vec3 handed_over = before - other_velocity;
  unreported_change = unreported_change - other_velocity;
  Event& event =
      append_event(events, record.tag, EventKind::kStop, {elapsed(motion.age), motion.position, {}},
                   handed_over * weapon.mass);
  event.reason = reason;
  event.contact.emplace(contact);
}

void Projectile::run_out(const Motion& motion, const Vec3& before) const {
  report(timed_ending(), motion, before, std::nullopt);
}

}  // namespace truearc
