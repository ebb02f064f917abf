#include "server/replication/interest_index.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "protocol/transport/reliable.hpp"

namespace truearc {
namespace {

// One state in so many is favoured.
constexpr std::uint64_t kFavouredOdds = 8;

}  // namespace

InterestIndex::Sighting* InterestIndex::find(std::uint32_t sighting) {
  return sighting - first_sighting_ < log_.size() ? &log_[sighting - first_sighting_] : nullptr;
}

void InterestIndex::add(const Event& event, ShotRecord& shot, const ViewerMask& withheld_from) {
  const auto& [age, position, velocity] = event.motion;
  const bool is_launch = event.kind == EventKind::kLaunch;
  Vec3 from = position;
  if (event.is_on_path()) {
    const std::uint32_t last =
        std::exchange(shot.pellets[event.tag.pellet].last_sighting, next_sighting());
    if (Sighting* before = is_launch ? nullptr : find(last)) {
      from = before->event.motion.position;
      if (std::exchange(before->is_open, false)) before->to = position;
    } else {
      const Vec3 arrival = velocity + event.impulse / rules_.weapon(event.tag.weapon).mass;
      from = position - arrival * std::min(age, interval_);
    }
  }
  log_.push({event, &shot, withheld_from, from, position, is_launch,
             event.is_ending() && shot.flying == 0});
}

void InterestIndex::forget_before(std::uint32_t sighting) {
  for (; lead(sighting, first_sighting_) > 0; ++first_sighting_, log_.pop()) {
    if (log_.front().is_last) shots_.note_ended(log_.front().event.tag.shot);
  }
}

void InterestIndex::add_to(ProximityTree& tree, std::uint32_t number) const {
  const auto [sighting, state] = item(number);
  if (state != nullptr) {
    const auto& [age, position, velocity] = state->motion;
    tree.add(position - velocity * std::min(age, interval_), position, number);
  } else if (sighting->is_open) {
    const double age =
        to_seconds(time_ - sighting->shot->launched.time) - sighting->event.motion.age;
    tree.add(sighting->from, sighting->from + sighting->event.motion.velocity * age, number);
  } else {
    tree.add(sighting->from, sighting->to, number);
  }
}

void InterestIndex::arrange(const Match& match, std::uint32_t since,
                            const WithheldFrom& withheld_from) {
  time_ = match.now();
  sightings_ = log_.items().subspan(std::max(lead(since, first_sighting_), 0));
  match.sample(states_);
  for (ProximityTree* tree : {&trees_.launches, &trees_.events, &trees_.favoured_states,
                              &trees_.states, &trees_.guided_states})
    tree->clear();

  std::uint32_t number = 0;
  for (; number < sightings_.size(); ++number) {
    const Event& event = sightings_[number].event;
    const bool is_first = event.kind == EventKind::kLaunch && event.tag.pellet == 0;
    add_to(is_first ? trees_.launches : trees_.events, number);
  }
  const std::uint64_t favoured = random_.below(kFavouredOdds);
  carried_.clear();
  for (const ProjectileState& state : states_) {
    const Tag& tag = state.tag;
    if (const TargetId carrier = carrier_of(tag); carrier != kNobody)
      carried_.emplace_back(&state, withheld_from(carrier));
    add_to(number % kFavouredOdds == favoured ? trees_.favoured_states : trees_.states, number);
    if (rules_.weapon(tag.weapon).homing > 0 && shots_.at(tag.shot).is_guided)
      add_to(trees_.guided_states, number);
    ++number;
  }
  sort_by_shooter();
}

TargetId InterestIndex::carrier_of(const Tag& tag) const {
  if (!rules_.weapon(tag.weapon).sticks()) return kNobody;
  const auto& latest = shots_.at(tag.shot).latest;
  if (latest.empty() || !latest[tag.pellet]) return kNobody;
  return latest[tag.pellet].value().contact.value_or(Contact{}).collider.target;
}

bool InterestIndex::is_withheld(const ProjectileState& state, std::size_t slot) const {
  const auto found =
      std::ranges::lower_bound(carried_, &state, {}, [](const auto& entry) { return entry.first; });
  return found != carried_.end() && found->first == &state && found->second.has(slot);
}

// A counting sort, which leaves out the shots of hosts' own targets.
void InterestIndex::sort_by_shooter() {
  bucket_starts_.fill(0);
  for (const auto& [tag, motion] : states_) {
    if (tag.shooter < kFirstHostTarget) ++bucket_starts_[raw(tag.shooter) % kShooterBuckets + 2];
  }
  std::partial_sum(bucket_starts_.begin(), bucket_starts_.end(), bucket_starts_.begin());
  by_shooter_.resize(bucket_starts_.back());
  for (std::size_t index = 0; index < states_.size() && !by_shooter_.empty(); ++index) {
    const TargetId shooter = states_[index].tag.shooter;
    if (shooter < kFirstHostTarget)
      by_shooter_[bucket_starts_[raw(shooter) % kShooterBuckets + 1]++] =
          static_cast<std::uint32_t>(sightings_.size() + index);
  }
}

std::span<const std::uint32_t> InterestIndex::states_by(TargetId shooter) const {
  const std::size_t bucket = raw(shooter) % kShooterBuckets;
  return {by_shooter_.begin() + bucket_starts_[bucket],
          by_shooter_.begin() + bucket_starts_[bucket + 1]};
}

}  // namespace truearc
