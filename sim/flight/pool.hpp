#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/flight/forces.hpp"
#include "sim/flight/integrate.hpp"
#include "sim/flight/legs.hpp"
#include "sim/flight/passage.hpp"

namespace truearc {

struct ProjectileState {
  Tag tag;
  Motion motion;

  friend bool operator==(const ProjectileState&, const ProjectileState&) = default;
};

/// The live projectiles of one weapon. They share every constant, so the kernels load none.
///
/// Between calls, each projectile's leg spans the present, and it has been swept. A contact that
/// the sweep found waits until its time has come, so nothing is decided before it happens.
class Pool {
 public:
  Pool(const Weapon& weapon, const Air& air, const World& world, Sweeper& sweeper);

  [[nodiscard]] std::size_t size() const { return legs_.size(); }
  [[nodiscard]] std::uint64_t stopped_at_limit() const { return stopped_at_limit_; }
  void add(const Tag& tag, const Motion& start, double launch_time);
  void advance(double now, EventLog& events);
  /// Appends every projectile's state at `now`, the time of the last `advance`.
  void sample(double now, std::vector<ProjectileState>& states) const;
  void clear();

 private:
  /// What a row needs only when something happens to it.
  struct Record {
    Tag tag;
    ContactBudget budget;
    std::optional<std::uint32_t> passage;  ///< Its place in `passages_`, while in matter.
    std::optional<Crossing> crossing;      ///< What its leg runs into.
  };

  [[nodiscard]] RowRange chunk_at(std::uint32_t begin) const;
  void resolve_due_events(std::uint32_t begin, double now, EventLog& events);
  /// Returns whether there were any.
  bool start_and_sweep_legs(std::uint32_t begin, double now);
  void sweep(std::span<const std::uint32_t> rows);
  void resolve(std::uint32_t row, double now, EventLog& events);
  Outcome finish_leg(std::uint32_t row, const Projectile& projectile);
  std::uint32_t begin_passage(const Passage& passage);

  const Weapon& weapon_;
  Forces forces_;
  const World& world_;
  Sweeper& sweeper_;

  Legs legs_;
  std::vector<Record> records_;
  std::vector<Passage> passages_;
  std::vector<std::uint32_t> free_passages_;
  std::uint64_t stopped_at_limit_ = 0;

  std::vector<std::uint32_t> found_rows_;
  std::vector<SweepHit> hits_;
};

}  // namespace truearc
