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

void SnapshotBuilder::begin(const InterestIndex& interest, const Recipient& recipient) {
  interest_ = &interest;
  recipient_ = recipient;
  events_reached_ = 0;
  own_ = interest.states_of(recipient.id);
  own_left_ = own_.size();
  own_start_ = random_.below(own_.size() + 1);
  enter(Phase::kFirstOwn);
  advance();
}

bool SnapshotBuilder::fill(ByteBudget budget) {
  snapshot_.time = interest_->time();
  snapshot_.echo.reset();
  snapshot_.states.clear();
  snapshot_.sightings.clear();
  for (std::size_t used = 0; next_ != nullptr; advance()) {
    used += next_->is_state ? Snapshot::kStateBytes : Snapshot::kSightingBytes;
    const bool is_urgent = phase_ <= Phase::kLaunches;
    if (static_cast<double>(used) > (is_urgent ? budget.urgent : budget.other)) return false;
    if (used > budget.space) return true;
    if (next_->is_state) {
      snapshot_.states.push_back(interest_->state(*next_));
    } else {
      snapshot_.sightings.push_back(interest_->event(*next_));
      if (interest_->is_withheld(*next_, recipient_.slot)) hide_target(snapshot_.sightings.back());
      ++events_reached_;
    }
  }
  return false;
}

void SnapshotBuilder::advance() {
  while (phase_ != Phase::kDone) {
    next_ = phase_ == Phase::kFirstOwn || phase_ == Phase::kMoreOwn ? next_own() : next_near();
    if (next_ != nullptr) return;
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

const InterestIndex::Item* SnapshotBuilder::next_own() {
  while (own_left_ > 0 && own_quota_ > 0) {
    const InterestIndex::Item& item =
        interest_->items()[own_[(own_start_ + --own_left_) % own_.size()].item];
    if (recipient_.is_simulating && !item.shot->is_guided) continue;
    --own_quota_;
    return &item;
  }
  return nullptr;
}

// Damage by it or to it comes reliably, and so do its own shots' flights unless they are left out.
// The states of its own shots have phases to themselves.
bool SnapshotBuilder::is_told_otherwise(const InterestIndex::Item& item) const {
  if (item.tag.shooter != recipient_.id) return item.victim == recipient_.id;
  return item.is_state || item.victim != kNobody || item.shot->damage_only.none();
}

// An explosion can be seen and heard from far around, so it is sent, but without what set it off.
bool SnapshotBuilder::is_secret(const InterestIndex::Item& item) const {
  return interest_->is_withheld(item, recipient_.slot) &&
         interest_->event(item).kind != EventKind::kDetonate;
}

const InterestIndex::Item* SnapshotBuilder::next_near() {
  while (const auto index = walk_.next()) {
    const InterestIndex::Item& item = interest_->items()[*index];
    if (!is_told_otherwise(item) && !is_secret(item)) return &item;
    if (!item.is_state) ++events_reached_;
  }
  if (phase_ != Phase::kRest) return nullptr;
  own_quota_ = 1;  // Budget that is left goes to the last of its own.
  return next_own();
}

std::size_t SnapshotBuilder::unseen_events() const {
  if (next_ == nullptr || recipient_.is_simulating) return 0;
  const std::size_t near =
      interest_->trees().launches.count_within(recipient_.eye, recipient_.radius) +
      interest_->trees().events.count_within(recipient_.eye, recipient_.radius);
  return near - std::min(near, events_reached_);
}

}  // namespace truearc
