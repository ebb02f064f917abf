#include "server/replication/snapshot_builder.hpp"

namespace truearc {
namespace {

// A player's own events are reliable, so a sky full of its own rounds need not crowd out the rest.
constexpr std::size_t kFirstOwnStates = 2;
constexpr std::size_t kMoreOwnStates = 10;
// Shares of the distance. An event is told only once, so it ranks above a state.
constexpr double kEventWeight = 0.1;
constexpr double kFavouredWeight = 0.1;

}  // namespace

void SnapshotBuilder::begin_empty(Instant time) {
  snapshot_.time = time;
  next_.reset();
}

void SnapshotBuilder::begin(Instant time, const InterestIndex& interest,
                            const Recipient& recipient) {
  snapshot_.time = time;
  interest_ = &interest;
  recipient_ = recipient;
  events_reached_ = 0;
  own_ = interest.states_by(recipient.id);
  own_left_ = own_.size();
  own_start_ = random_.below(own_.size() + 1);
  enter(Phase::kFirstOwn);
  advance();
}

bool SnapshotBuilder::fill(ByteBudget budget) {
  snapshot_.echo.reset();
  snapshot_.states.clear();
  snapshot_.sightings.clear();
  for (std::size_t used = 0; next_; advance()) {
    const auto [sighting, state] = *next_;
    used += state != nullptr ? Snapshot::kStateBytes : Snapshot::kSightingBytes;
    const bool is_urgent = phase_ <= Phase::kLaunches;
    if (static_cast<double>(used) > (is_urgent ? budget.urgent : budget.other)) return false;
    if (used > budget.space) return true;
    if (state != nullptr) {
      snapshot_.states.push_back(*state);
    } else {
      snapshot_.sightings.push_back(sighting->event);
      if (sighting->withheld_from.has(recipient_.slot)) hide_target(snapshot_.sightings.back());
      ++events_reached_;
    }
  }
  return false;
}

void SnapshotBuilder::advance() {
  while (phase_ != Phase::kDone) {
    next_ = phase_ == Phase::kFirstOwn || phase_ == Phase::kMoreOwn ? next_own() : next_near();
    if (next_) return;
    enter(id_at<Phase>(raw(phase_) + 1U));
  }
}

void SnapshotBuilder::enter(Phase phase) {
  phase_ = phase;
  own_quota_ = phase == Phase::kFirstOwn ? kFirstOwnStates : kMoreOwnStates;
  walk_.start(recipient_.eye, recipient_.radius);
  const InterestIndex::Trees& trees = interest_->trees();
  if (recipient_.is_simulating) {
    if (phase == Phase::kLaunches) walk_.add(trees.guided_states);
  } else if (phase == Phase::kLaunches) {
    walk_.add(trees.launches);
  } else if (phase == Phase::kRest) {
    walk_.add(trees.events, kEventWeight);
    walk_.add(trees.favoured_states, kFavouredWeight);
    walk_.add(trees.states);
  }
}

std::optional<InterestIndex::Item> SnapshotBuilder::next_own() {
  while (own_left_ > 0 && own_quota_ > 0) {
    const InterestIndex::Item item =
        interest_->item(own_[(own_start_ + --own_left_) % own_.size()]);
    if (item.tag().shooter != recipient_.id ||
        (recipient_.is_simulating && !interest_->shot_of(item).is_guided) || is_secret(item))
      continue;
    --own_quota_;
    return item;
  }
  return std::nullopt;
}

// Damage by it or to it comes reliably, and so do its own shots' flights unless they are left out.
// The states of its own shots have phases to themselves.
bool SnapshotBuilder::is_told_otherwise(const InterestIndex::Item& item) const {
  const bool is_own = item.tag().shooter == recipient_.id;
  if (item.state != nullptr) return is_own;
  const TargetId victim = item.sighting->event.damage.target;
  return is_own ? victim != kNobody || item.sighting->shot->tells_shooter_of(item.tag())
                : victim == recipient_.id;
}

// An explosion can be seen and heard from far around, so it is sent, but without what set it off.
bool SnapshotBuilder::is_secret(const InterestIndex::Item& item) const {
  if (item.state != nullptr) return interest_->is_withheld(*item.state, recipient_.slot);
  const InterestIndex::Sighting& sighting = *item.sighting;
  return sighting.withheld_from.has(recipient_.slot) && sighting.event.kind != EventKind::kDetonate;
}

std::optional<InterestIndex::Item> SnapshotBuilder::next_near() {
  while (const auto number = walk_.next()) {
    const InterestIndex::Item item = interest_->item(*number);
    if (!is_told_otherwise(item) && !is_secret(item)) return item;
    if (item.state == nullptr) ++events_reached_;
  }
  if (phase_ != Phase::kRest) return std::nullopt;
  own_quota_ = 1;  // Budget that is left goes to the last of its own.
  return next_own();
}

std::size_t SnapshotBuilder::unseen_events() const {
  if (!next_ || recipient_.is_simulating) return 0;
  const std::size_t near =
      interest_->trees().launches.count_within(recipient_.eye, recipient_.radius) +
      interest_->trees().events.count_within(recipient_.eye, recipient_.radius);
  return near - std::min(near, events_reached_);
}

}  // namespace truearc
