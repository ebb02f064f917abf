#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <vector>

#include "sim/flight/forces.hpp"
#include "sim/flight/integrate.hpp"
#include "sim/flight/penetration_state.hpp"
#include "sim/flight/segment_buffer.hpp"
#include "sim/math/huge_pages.hpp"
#include "sim/math/slab.hpp"

namespace truearc {

/// A hit on something breakable, put off until every pool has advanced. Whether that thing is still
/// there depends on every earlier shot, so these are resolved one at a time, by time and then by
/// id.
struct DeferredHit {
  double time;
  ShotId shot;
  std::uint16_t pellet;
  std::uint32_t row;

  friend auto operator<=>(const DeferredHit&, const DeferredHit&) = default;
};

/// The live projectiles of one weapon. They share every constant, so the kernels load none.
///
/// Between ticks, each projectile's segment spans the present, and it has been swept. A contact
/// that the sweep found waits until its time has come, so nothing is decided before it happens.
class Pool {
 public:
  /// `takes_children` is whether some weapon bursts into this one.
  Pool(const Weapon& weapon, bool takes_children, CollisionScene& scene, Reports& reports);

  [[nodiscard]] std::size_t size() const { return segments_.size(); }
  void add(const ProjectileRecord& record, const Motion& start, double launch_time, double end_age);
  // The next six are about the projectile that was added last.
  /// It must come first, and only if `extends_records`.
  void extend_last(const Lineage& lineage);
  /// Gives it what its motor, guidance and tether go by.
  void set_last_propulsion(const Vec3& anchor, const Vec3& heading, const Vec3& inherited,
                           TargetId lock);
  void set_last_drift(const Vec3& drift);
  /// Has it carry on from a later event.
  void resume_last(const Event& event, EventLog& events);
  /// Begins its penetration, if it penetrates and starts in a medium.
  void start_last_in_medium(EventLog& events);
  /// Has it wedged before any sweep, if it starts buried in the level.
  void check_last_for_burial(EventLog& events);
  /// Whether its projectiles need `set_last_propulsion` and `set_last_drift`.
  [[nodiscard]] bool remembers_launches() const { return remembers_launches_; }
  [[nodiscard]] bool extends_records() const { return extends_records_; }
  /// Between ticks: ends every projectile where it is, with `expire`.
  void expire_all(EventLog& events);
  // Between ticks. Neither reports an ending.
  void drop(const Tag& tag);
  void clear();

  // A tick is `advance`, any calls of `advance_added`, every deferred hit of every pool, and then
  // `finish_tick`.
  void advance(double now, EventLog& events);
  /// Brings the projectiles that were added since either call up to the same time.
  void advance_added(EventLog& events);
  /// Frees the rows of those that have ended. It must come before any more are added in mid-tick.
  void prepare_to_add() {
    if (deferred_.empty()) erase_ended();
  }
  [[nodiscard]] const DeferredHit* next_deferred() const {
    return deferred_.empty() ? nullptr : &deferred_.front();
  }
  void resolve_deferred();
  /// Lets go of whatever was resting on an object that has changed. The changes are of one time.
  void wake(std::span<const ObjectChange> changes);
  void finish_tick();

  /// Appends every projectile's state at the end of the last tick.
  void sample(std::vector<ProjectileState>& states) const;

  // For the ledger, as of each projectile's segment end, or its last event in matter.
  [[nodiscard]] Vec3 momentum() const;
  /// What forces have added since the last call.
  [[nodiscard]] Vec3 take_force_impulse();

  // Between ticks.
  void save(StateWriter& out) const;
  /// Fills an empty pool. Its pending hits go to `reports`, which is to replace the pool's own.
  void restore(StateReader& in, WeaponId weapon, const Rules& rules, double now, Reports& reports,
               const SavedLevel& saved);

 private:
  /// Slots come and go at the end, so the one this far from it is fetched early.
  static constexpr std::size_t kSlotsAhead = 8;
  /// The event age of a row whose hit is deferred: never due, yet not free to step on.
  static constexpr double kDeferredAge = DBL_MAX;

  /// What a row is about to meet, or the matter that it is in. Few rows have one at any time.
  struct Encounter {
    std::optional<Crossing> face;              ///< That its segment runs into.
    std::optional<StruckFace> struck;          ///< Of that face, if it is known.
    std::optional<BodyTouch> touch;            ///< Of a mover or a target, before that.
    std::optional<std::uint32_t> penetration;  ///< Its place in `penetrations_`.
    bool is_fuse_triggered = false;            ///< By a target, before all of those.
  };
  /// What a row needs only when something happens to it. It is packed tight, since it and the
  /// row's 144 bytes of `SegmentBuffer` are all the memory that a projectile in free flight takes.
  struct Slot {
    static constexpr std::uint32_t kNoEncounter = UINT32_MAX;

    explicit Slot(const ProjectileRecord& start) : record(start) {}

    [[no_unique_address]] ProjectileRecord record;
    std::uint32_t encounter = kNoEncounter;
    double swept_age = 0;  ///< Targets have been swept at least up to here.
  };
  static_assert(sizeof(Slot) <= 48);

  // pool.cpp: the batched phases.
  void advance_chunks(std::uint32_t first_row, bool resumes_target_sweeps);
  bool advance_once(RowRange rows);
  void advance_group_of(std::uint32_t row);
  bool resolve_due_events(RowRange rows);
  bool start_and_sweep_segments(RowRange rows);
  std::span<const std::uint32_t> start_instant_segments(RowRange rows);
  void prepare_steps(RowRange rows);
  void add_spin_drift(std::span<const std::uint32_t> rows);
  void guide(std::uint32_t row, const Motion& motion);
  std::span<const std::uint32_t> bend_to_surfaces(RowRange range,
                                                  std::span<const std::uint32_t> rows,
                                                  StepSums& sums);
  bool bend(std::uint32_t row, StepSums& sums);
  void sweep_nearby(std::uint32_t row, const PathSegment& segment);
  void sweep_world(RowRange range, std::span<const std::uint32_t> rows);
  void await_crossing(std::uint32_t row, const Crossing& crossing,
                      const std::optional<StruckFace>& struck = {});
  void resume_target_sweeps(RowRange rows);
  template <typename Visitor>
  void for_each_near_target(RowRange range, std::span<const std::uint32_t> rows, Visitor visit);
  void sweep_targets(std::uint32_t row);
  bool watch_targets(std::uint32_t row, double from_age);
  void wake_near_obstacles(double since);
  void erase_ended();

  // pool_events.cpp: one projectile's event.
  bool resolve(std::uint32_t row, bool is_released);
  [[nodiscard]] bool may_stop_plainly() const;
  void take_hits();
  bool stop_plainly(std::uint32_t row, const Crossing& face, const StruckFace& struck);
  bool resolve_due(std::uint32_t row);
  Outcome finish_segment(std::uint32_t row);
  std::size_t find_next_face(std::uint32_t row, const Crossing& face);
  /// `met` is the hit's Crossing or BodyTouch.
  template <typename Met>
  Outcome resolve_on_segment(std::uint32_t row, const SweepHit& hit, const Met& met);
  void apply(std::uint32_t row, const Outcome& outcome);
  void await_penetration(std::uint32_t row);
  void schedule(std::uint32_t row);
  void rest(std::uint32_t row);
  void remove(std::uint32_t row);
  void retire(std::uint32_t row);
  void release(std::uint32_t row);
  Outcome end_at(std::uint32_t row, double age, EventKind kind);
  [[nodiscard]] bool must_defer(const Encounter& encounter) const;
  [[nodiscard]] double unordered_due_age(std::uint32_t row) const;
  [[nodiscard]] double due_age(std::uint32_t row);
  [[nodiscard]] DeferredHit deferred_hit_of(std::uint32_t row);
  void begin_penetration(std::uint32_t row, const PenetrationState& penetration);

  // pool_orders.cpp
  struct OrderedEnding {
    double age;
    EventKind kind;
  };
  void take_orders(std::uint32_t first_row);
  void rewind(std::uint32_t row, double age);
  void extend_trail(std::uint32_t row);
  void keep_goals();
  [[nodiscard]] const Order* order_to_end(std::uint32_t row);
  [[nodiscard]] std::optional<OrderedEnding> ordered_ending(std::uint32_t row);

  // pool_sticking.cpp
  void carry_stuck();
  void carry(std::uint32_t row);
  void let_fall(std::uint32_t row, const Motion& motion);
  void wake_stuck(std::span<const ObjectChange> changes);
  [[nodiscard]] bool is_stuck(std::uint32_t row) const {
    return weapon_.sticks() && extensions_[row].attachment;
  }

  /// Replaces a row's segment. The change of its velocity counts as a force's.
  void force_segment(std::uint32_t row, const PathSegment& segment) {
    forced_change_ = forced_change_ + (segment.to.velocity - segments_.segment(row).to.velocity);
    segments_.set_segment(row, segment);
  }

  /// Blank for a row that has none.
  [[nodiscard]] const Encounter& encounter_of(std::uint32_t row) const {
    static constexpr Encounter kBlank;
    return slots_[row].encounter == Slot::kNoEncounter ? kBlank
                                                       : encounters_[slots_[row].encounter];
  }
  /// The reference lasts until another row's is opened.
  Encounter& open_encounter(std::uint32_t row) {
    if (slots_[row].encounter == Slot::kNoEncounter) slots_[row].encounter = encounters_.add({});
    return encounters_[slots_[row].encounter];
  }
  void close_encounter(Slot& slot);
  [[nodiscard]] bool is_in_matter(std::uint32_t row) const {
    return encounter_of(row).penetration.has_value();
  }
  /// The row must be in matter.
  [[nodiscard]] PenetrationState& penetration_of(std::uint32_t row) {
    return penetrations_[encounter_of(row).penetration.value()];
  }

  // saved_projectiles.cpp
  void restore_row(StateReader& in, WeaponId weapon, const Rules& rules, Reports& reports,
                   const SavedLevel& saved);
  void restore_crossing(StateReader& in, std::uint32_t row, const SavedLevel& saved);

  [[nodiscard]] Projectile projectile_at(std::uint32_t row) {
    return {slots_[row].record,
            extends_records_ ? &extensions_[row] : nullptr,
            weapon_,
            segments_.launch_time(row),
            segments_.end_age(row),
            segments_.path(row),
            segments_.lock(row),
            scene_,
            reports_,
            *events_,
            forced_change_};
  }
  [[nodiscard]] SweepBatch batch_of(RowRange range, std::span<const std::uint32_t> rows) const;
  [[nodiscard]] Motion motion_now(std::uint32_t row) const;
  [[nodiscard]] double age_now(std::uint32_t row) const {
    return now_ - segments_.launch_time(row);
  }

  const Weapon& weapon_;
  Forces forces_;
  bool remembers_launches_;
  bool extends_records_;
  bool keeps_trails_;
  double target_reach_;  ///< Of its proximity fuse or its near misses.
  CollisionScene& scene_;
  Reports& reports_;
  double now_ = 0;                   ///< For instant shots, it is later than any of them can last.
  double swept_until_ = -kInfinity;  ///< The end of the last tick, if it had targets or movers.
  EventLog* events_ = nullptr;

  SegmentBuffer segments_;
  std::vector<Slot> slots_;
  std::vector<RecordExtension> extensions_;  ///< By row, if it `extends_records`.
  /// By row: it has not been seen to leave its shooter, so it is swept however far from targets.
  std::vector<std::uint8_t> is_leaving_;
  Slab<Encounter> encounters_;
  Slab<PenetrationState> penetrations_;
  std::vector<DeferredHit> deferred_;  ///< A heap, with the earliest first.
  /// Rows that are still to be erased. That waits for the deferred hits, so their rows stay valid.
  std::vector<std::uint32_t> ended_;
  bool has_pending_hits_ = false;
  bool has_ordered_rows_ = false;    ///< In this tick.
  bool is_catching_up_ = false;      ///< Some row does so in this tick.
  std::uint32_t advanced_rows_ = 0;  ///< Those that follow have been added since.
  Vec3 forced_change_;               ///< Of velocity, summed.
  /// Of the advanced rows, taken while they were in the cache, if it still holds.
  std::optional<Vec3> summed_velocity_;

  std::vector<std::uint32_t> found_rows_;
  std::vector<std::uint32_t> sliding_rows_;
  std::vector<std::uint32_t> unswept_rows_;
  std::vector<RowCrossing> hits_;
  std::vector<Neighbour> neighbours_;
};

inline void Pool::add(const ProjectileRecord& record, const Motion& start, double launch_time,
                      double end_age) {
  segments_.add(start, launch_time, end_age);
  if (slots_.size() == slots_.capacity()) reallocate(slots_, 2 * slots_.size() + kSlotsAhead);
  if (slots_.size() + kSlotsAhead < slots_.capacity()) {
    prefetch(slots_.data()[slots_.size() + kSlotsAhead]);
  }
  slots_.emplace_back(record);
  is_leaving_.push_back(record.tag.shooter != kNobody && !record.has_left_shooter ? 1 : 0);
  is_catching_up_ |= weapon_.rewind == Rewind::kCatchUp && record.lag.count() > 0;
}

}  // namespace truearc
