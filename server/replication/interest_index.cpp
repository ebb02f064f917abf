#include "server/replication/interest_index.hpp"

#include <algorithm>
#include <utility>

namespace truearc {
namespace {

constexpr double kFavouredShare = 0.125;

}  // namespace

void InterestIndex::add(const Event& event, ShotRecord& shot, const ViewerMask& withheld_from) {
  const auto index = static_cast<std::uint32_t>(events_.size());
  events_.push_back(event);
  withheld_from_.push_back(withheld_from);
  add({event.tag, false, !withheld_from.empty(), index, event.damage.target, &shot},
      event.motion.position);
}

void InterestIndex::clear() {
  events_.clear();
  withheld_from_.clear();
  items_.clear();
}

void InterestIndex::add(Item item, const Vec3& position) {
  item.from = item.to = position;
  // A hit is reported after the fact, and is no step along the path.
  if (item.victim == kNobody) {
    ShotRecord::Pellet& pellet = item.shot->pellets[item.tag.pellet];
    item.from = std::exchange(pellet.position, position);
    // No path leads to a launch, so it takes the stretch that leads from it.
    if (const auto launch = std::exchange(pellet.open_launch, {})) items_[*launch].to = position;
    if (!item.is_state && event(item).kind == EventKind::kLaunch) {
      pellet.open_launch = static_cast<std::uint32_t>(items_.size());
    }
  }
  items_.push_back(item);
}

void InterestIndex::arrange(const Match& match, ShotRegistry& shots) {
  match.sample(states_);
  for (std::uint32_t index = 0; index < states_.size(); ++index) {
    const auto& [tag, motion] = states_[index];
    add({tag, true, false, index, kNobody, &shots.at(tag.shot)}, motion.position);
  }

  const std::array all{&trees_.launches, &trees_.events, &trees_.favoured_states, &trees_.states,
                       &trees_.guided_states};
  time_ = match.now();
  owned_.clear();
  for (ProximityTree* tree : all) tree->clear();
  for (std::uint32_t index = 0; index < items_.size(); ++index) {
    const Item& item = items_[index];
    tree_for(item).add(item.from, item.to, index);
    if (!item.is_state) continue;
    owned_.push_back({item.tag.shooter, index});
    if (item.shot->is_guided) trees_.guided_states.add(item.from, item.to, index);
  }
  std::ranges::sort(owned_);
  for (ProximityTree* tree : all) tree->build();
}

ProximityTree& InterestIndex::tree_for(const Item& item) {
  if (item.is_state) return random_.chance(kFavouredShare) ? trees_.favoured_states : trees_.states;
  const bool is_first = event(item).kind == EventKind::kLaunch && item.tag.pellet == 0;
  return is_first ? trees_.launches : trees_.events;
}

std::span<const InterestIndex::Owned> InterestIndex::states_of(TargetId shooter) const {
  return {std::ranges::lower_bound(owned_, shooter, {}, &Owned::shooter),
          std::ranges::upper_bound(owned_, shooter, {}, &Owned::shooter)};
}

}  // namespace truearc
