#pragma once

#include "server/visibility/sight_sweep.hpp"
#include "server/visibility/viewer_mask.hpp"
#include "server/visibility/visibility_cache.hpp"
#include "sim/math/prefetch.hpp"

namespace truearc::visibility {

/// A room's work in a second, and what it may save up. The reserve is only for finding where
/// players are, and for pairs that are new or have jumped.
struct WorkBudget {
  Work rate = 12'000'000;
  Work savings = 10'000'000;
  Work reserve = 60'000'000;
};

/// Which of one room's viewers may see each of its subjects. Doubt counts as sight.
class SightTable {
 public:
  struct Viewer {
    Vec3 eye;
    Travel travel;  ///< Before what it is sent now is on its screen.
    bool has_jumped = false;
  };

  /// A body that may be hidden. Its owner sets the first three members before each `update`.
  class Subject {
   public:
    Bounds bounds;       ///< Around its hitboxes, since the last update.
    ViewerMask viewers;  ///< Those that it is to be hidden from.
    bool has_jumped = true;

    /// Those of `viewers` that cannot see it.
    [[nodiscard]] ViewerMask hidden_from() const { return viewers & hidden_; }
    /// Those of `viewers` that there was no budget to test it for.
    [[nodiscard]] ViewerMask in_doubt_for() const { return viewers - tested_; }

    /// Whether the last update's tests may not speak for where it was before that.
    [[nodiscard]] bool has_new_source() const { return has_new_source_; }

   private:
    friend class SightTable;

    ViewerMask tested_;
    ViewerMask hidden_;
    ViewerMask outdated_;  ///< Of the tested: those that saw it before one of the two moved on.
    bool has_new_source_ = true;
    Bounds located_;  ///< The last `bounds` that its source was found to serve for.
    // Its source's boxes, which are read for each update.
    IntBox points_;
    IntBox clear_;
    SweptSource swept_;  ///< Its source, with sets for the level as it starts.
    SweptSource own_;    ///< Sets of that source for the room as it is.
    /// The room's differences that the sets of `swept_` reach. They still serve for a viewer that
    /// has none of these between it and the source.
    std::vector<IntBox> differences_;

    /// A set that can answer for a reach, if it has one.
    [[nodiscard]] const VisibleSet* set_for(const Reach& reach) const;
  };

  /// All three must outlive it.
  SightTable(const World& world, Sweeper& sweeper, VisibilityCache& cache,
             const WorkBudget& budget = {});

  /// Changes to these count from the next `update`.
  [[nodiscard]] Occluders& occluders() { return occluders_; }
  /// Call it before each `update`, for each viewer that a subject has.
  void set_viewer(std::size_t slot, const Viewer& viewer);
  /// A subject that has been left out of an update must come back as one that has jumped.
  void update(std::span<Subject* const> subjects, Instant now);
  /// All its work so far.
  [[nodiscard]] Work work() const { return grid_.work(); }
  /// Starts to fetch what `set_viewer` will use.
  void prefetch_viewers() const { prefetch_items(viewers_); }

 private:
  struct ViewerState {
    Viewer now;
    Vec3 stride;  ///< Since the last update.
    /// The reach is that of `travel` from `centre`.
    Vec3 centre;
    std::optional<Travel> travel;
    Reach reach;
  };
  /// A subject that some viewers need a sweep for.
  struct Doubt {
    bool can_wait;
    double distance;  ///< To the nearest of those viewers.
    std::size_t viewer;
    std::size_t subject;

    friend auto operator<=>(const Doubt&, const Doubt&) = default;
  };

  void take_changes(std::span<Subject* const> subjects);
  /// Returns whether the reach has changed.
  bool update_reach(std::size_t slot);
  void update_source(Subject& subject);
  void find_source(Subject& subject, const BodyBox& body);
  void find_own_source(Subject& subject, const BodyBox& body);
  /// `moved` has the viewers whose reach has changed.
  void drop_outdated_tests(Subject& subject, const ViewerMask& moved, bool is_its_turn) const;
  void test(Subject& subject);
  [[nodiscard]] std::optional<Doubt> doubt_of(const Subject& subject, std::size_t index) const;
  void resolve_doubts(std::span<Subject* const> subjects, double pairs);
  /// Returns false if the budget ran out.
  bool resolve(Subject& subject, std::size_t slot);

  VisibilityCache& cache_;
  WorkBudget budget_;
  Occluders occluders_;
  CellGrid grid_{cache_, occluders_};
  CellFlood flood_{grid_};
  SightSweep sweep_{grid_};
  SourceTable own_sources_;  ///< For sets that depend on faces which only this room has.
  std::size_t updates_ = 0;
  Instant updated_at_{};
  Instant next_sweep_at_{};  ///< Of those that can wait.
  Work work_allowed_;        ///< What `work` may rise to, with the reserve.

  std::vector<ViewerState> viewers_;
  ViewerMask located_;  ///< The viewers whose reach is known.
  ViewerMask jumped_;
  std::vector<CellId> core_cells_;  ///< Of the subject in hand, or empty if they are not known.
  std::vector<Doubt> doubts_;
};

}  // namespace truearc::visibility
