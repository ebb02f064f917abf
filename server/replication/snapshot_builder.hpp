#pragma once

#include "server/replication/interest_index.hpp"

namespace truearc {

struct Recipient {
  TargetId id = kNobody;
  Vec3 eye;
  double radius = 0;
  bool is_simulating = false;  ///< It needs only what it cannot fly itself.
  std::size_t slot = 0;        ///< Its bit in a `ViewerMask`.
};

/// Bytes that a snapshot's items may take.
struct ByteBudget {
  std::size_t space;  ///< In this payload.
  double urgent;      ///< Of the budget.
  double other;       ///< Of the budget, less a reserve for the next snapshot's urgent items.
};

/// Fills one player's snapshots by priority. First come a few of its own projectiles, and the
/// launch of each shot that comes near; these are urgent. Then come more of its own, and last other
/// events and states, nearest first.
class SnapshotBuilder {
 public:
  /// The index must last until the final `fill`.
  void begin(Instant time, const InterestIndex& interest, const Recipient& recipient);
  /// For snapshots that carry only the clock.
  void begin_empty(Instant time);

  /// Makes a snapshot of the next items. Returns true if it was only the payload that ran out.
  bool fill(ByteBudget budget);
  [[nodiscard]] Snapshot& snapshot() { return snapshot_; }

  /// Events within the radius that `fill` never got to.
  [[nodiscard]] std::size_t unseen_events() const;

 private:
  enum class Phase : std::uint8_t { kFirstOwn, kLaunches, kMoreOwn, kRest, kDone };

  void advance();
  void enter(Phase phase);
  std::optional<InterestIndex::Item> next_own();
  std::optional<InterestIndex::Item> next_near();
  [[nodiscard]] bool is_secret(const InterestIndex::Item& item) const;
  [[nodiscard]] bool is_told_otherwise(const InterestIndex::Item& item) const;

  const InterestIndex* interest_ = nullptr;
  Recipient recipient_;
  Phase phase_ = Phase::kDone;
  std::optional<InterestIndex::Item> next_;
  NearestFirst walk_;
  Snapshot snapshot_;
  std::size_t events_reached_ = 0;

  std::span<const std::uint32_t> own_;
  std::size_t own_left_ = 0;  ///< Not yet looked at.
  std::size_t own_quota_ = 0;
  Random random_{1};
  std::size_t own_start_ = 0;
};

}  // namespace truearc
