#include <chrono>
#include <numeric>

#include <fmt/core.h>

#include "sim/flight/preview.hpp"
#include "tests/bench/embree_scene.hpp"
#include "tests/bench/run.hpp"
#include "tests/bench/studies.hpp"
#include "tests/support/scalar_step.hpp"

namespace truearc {
namespace {

constexpr std::size_t kBatch = 256;
constexpr std::size_t kBatches = 32;
constexpr int kRoundsPerRepeat = 3;

/// What a game would write by itself: a scalar step, then one ray. It keeps the points that a
/// preview has, but makes no events. Returns whether the flight ended in a hit.
bool step_through(const EmbreeScene& scene, const Weapon& weapon, const Forces& forces,
                  const Launch& launch, std::vector<Motion>& points) {
  const PreviewOptions options;
  points.clear();
  for (Motion motion = launch_motion(weapon, launch); motion.age < weapon.usual_lifetime();) {
    const PathSegment segment = next_segment(forces, launch, motion, weapon.usual_lifetime());
    const std::optional<double> hit = scene.cast(segment.ray());
    motion = segment.at(hit.value_or(1));
    while (points.size() < options.points) {
      const double age = static_cast<double>(points.size()) * options.interval;
      if (age > motion.age) break;
      points.push_back(segment.at_age(age));
    }
    if (hit) return true;
  }
  return false;
}

class PreviewRace {
 public:
  explicit PreviewRace(const Workload& workload)
      : rules_(workload.game.rules),
        launches_(workload.launches[0]),
        previewer_(rules_, workload.game.world),
        embree_(workload.game.world.mesh(), false) {}

  void run_round() {
    hits = time_batches(previewer_, batches);
    bare_hits = 0;
    const Weapon& weapon = rules_.weapons[0];
    const Forces forces = forces_on(weapon, rules_.air);
    keep_quickest(bare_batches, [&](std::size_t i) {
      for (std::size_t j = 0; j < kBatch; ++j) {
        bare_hits += step_through(embree_, weapon, forces, batch(i)[j], points_[j]) ? 1 : 0;
      }
    });
    keep_quickest(singles, [&](std::size_t i) { previewer_.preview(launches_[i], {}); });
  }

  // Each one's quickest time, in microseconds.
  std::vector<double> batches = std::vector(kBatches, kInfinity);
  std::vector<double> bare_batches = batches;
  std::vector<double> singles = std::vector(kBatches * kBatch, kInfinity);
  std::uint64_t hits = 0;
  std::uint64_t bare_hits = 0;

 private:
  template <typename Work>
  static void keep_quickest(std::vector<double>& times, Work work) {
    for (std::size_t i = 0; i < times.size(); ++i) {
      // The wall clock, since reading the thread's own takes a good part of a single preview.
      const auto start = std::chrono::steady_clock::now();
      work(i);
      times[i] = std::min(times[i], 1e6 * to_seconds(std::chrono::steady_clock::now() - start));
    }
  }

  /// Returns the number of hits.
  std::uint64_t time_batches(Previewer& previewer, std::vector<double>& times) const {
    std::uint64_t stops = 0;
    keep_quickest(times, [&](std::size_t i) {
      for (const Preview& preview : previewer.preview(batch(i), {})) {
        stops += preview.events.back().kind == EventKind::kStop ? 1 : 0;
      }
    });
    return stops;
  }

  [[nodiscard]] std::span<const Launch> batch(std::size_t index) const {
    return launches_.subspan(index * kBatch, kBatch);
  }

  const Rules& rules_;
  std::span<const Launch> launches_;
  Previewer previewer_;
  EmbreeScene embree_;
  std::array<std::vector<Motion>, kBatch> points_;
};

double mean_of(const std::vector<double>& values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

}  // namespace

bool study_previews(const Workload& workload, const StudyOptions& options) {
  PreviewRace contest(workload);
  for (int round = 0; round < kRoundsPerRepeat * options.repeats; ++round) contest.run_round();
  std::vector<double>& singles = contest.singles;
  std::ranges::sort(singles);
  const double ours = mean_of(contest.batches);
  const double theirs = mean_of(contest.bare_batches);
  fmt::print(
      fmt::runtime(
          options.is_json
              ? R"({{"study":"previews","batch_us":{},"bare_loop_us":{},"single_us":{},"single_p99_us":{}}})"
                "\n"
              : "256 previews {:.0f} us, a bare loop {:.0f} us; one alone {:.1f} us, 99th "
                "percentile {:.1f} us\n"),
      ours, theirs, singles[singles.size() / 2], singles[singles.size() * 99 / 100]);
  return do_agree(contest.hits, contest.bare_hits);
}

}  // namespace truearc
