#include <numeric>

#include <benchmark/benchmark.h>

#include "sim/flight/integrate.hpp"
#include "sim/world/bvh_sweeper.hpp"
#include "tests/bench/battle.hpp"
#include "tests/bench/studies.hpp"

namespace truearc {
namespace {

constexpr std::uint32_t kRows = 1024;

/// The moves of one tick for one kind of projectile, and what they hit.
struct Moves {
  std::array<std::vector<double>, 6> columns;
  std::vector<std::uint32_t> rows;
  std::vector<std::pair<Ray, TriangleId>> hits;
  double radius = 0;

  [[nodiscard]] SweepBatch batch(std::size_t first) const {
    const auto& c = columns;
    const std::size_t count = std::min<std::size_t>(kRows, rows.size() - first);
    return {.from = {c[0].data(), c[1].data(), c[2].data()},
            .to = {c[3].data(), c[4].data(), c[5].data()},
            .rows = std::span(rows).subspan(first, count),
            .radius = radius,
            .groups_begin = rows[first],
            .groups_end = rows[first + count - 1] + 1};
  }
};

/// Notes the moves that a match sweeps: those of points, then those of spheres.
class Recorder final : public Sweeper {
 public:
  explicit Recorder(const World& world) : sweeper_(world) {}

  void sweep(const SweepBatch& batch, std::vector<RowCrossing>& hits) override {
    const std::size_t earlier = hits.size();
    sweeper_.sweep(batch, hits);
    if (tape == nullptr) return;
    Moves& moves = (*tape)[batch.radius > 0 ? 1 : 0];
    moves.radius = batch.radius;
    for (const std::uint32_t row : batch.rows) {
      const Ray ray = batch.ray(row);
      for (int axis = 0; axis < 3; ++axis) {
        moves.columns[axis].push_back(ray.origin[axis]);
        moves.columns[3 + axis].push_back(ray.at(1)[axis]);
      }
      moves.rows.push_back(static_cast<std::uint32_t>(moves.rows.size()));
    }
    for (const auto& [row, crossing, normal] : std::span(hits).subspan(earlier)) {
      moves.hits.emplace_back(batch.ray(row), crossing.triangle);
    }
  }

  std::optional<Crossing> next_crossing(const Ray& ray, const Crossing& after, double reach,
                                        double radius, LayerMask layer) override {
    return sweeper_.next_crossing(ray, after, reach, radius, layer);
  }
  void find_near(const Vec3& point, double radius, LayerMask layer,
                 std::vector<TriangleId>& found) override {
    sweeper_.find_near(point, radius, layer, found);
  }

  std::array<Moves, 2>* tape = nullptr;

 private:
  BvhSweeper sweeper_;
};

std::array<Moves, 2> record_tick(const Workload& workload) {
  auto owned = std::make_unique<Recorder>(workload.game.world);
  Recorder& recorder = *owned;
  Battle battle(workload, workload.live, std::move(owned));
  std::array<Moves, 2> tape;
  recorder.tape = &tape;
  battle.tick();
  for (Moves& moves : tape) {
    for (auto& column : moves.columns) column.resize(column.size() + SweepBatch::kRowGroup);
  }
  return tape;
}

void count_items(benchmark::State& state, std::size_t items) {
  state.counters["each"] =
      benchmark::Counter(static_cast<double>(items), benchmark::Counter::kIsIterationInvariantRate |
                                                         benchmark::Counter::kInvert);
}

/// One step of a chunk of projectiles. They start again before they have slowed much.
void integrate(benchmark::State& state, const Workload* workload, std::size_t weapon_index) {
  const Weapon& weapon = workload->game.rules.weapons[weapon_index];
  const Forces forces = forces_on(weapon, workload->game.rules.air);
  std::vector<std::uint32_t> found(kRows);
  SegmentBuffer segments(false);
  StepSums sums;
  double now = kInfinity;
  while (state.KeepRunning()) {
    if (now > 2) {
      state.PauseTiming();
      segments.shrink_to(0);
      for (const Launch& launch : std::span(workload->launches[weapon_index]).first(kRows)) {
        segments.add(launch_motion(weapon, launch), 0, weapon.usual_lifetime());
      }
      now = 0.5 / kStepsPerSecond;
      state.ResumeTiming();
    }
    ensure(start_next_segments(segments, {0, kRows}, forces, now, found, sums).size() == kRows,
           "every row steps");
    now += 1 / kStepsPerSecond;
  }
  count_items(state, kRows);
}

/// Every cull and the deciding tests, over one tick's moves.
void sweep(benchmark::State& state, const World* world, const Moves* moves) {
  BvhSweeper sweeper(*world);
  std::vector<RowCrossing> hits;
  while (state.KeepRunning()) {
    for (std::size_t first = 0; first < moves->rows.size(); first += kRows) {
      hits.clear();
      sweeper.sweep(moves->batch(first), hits);
    }
  }
  count_items(state, moves->rows.size());
}

/// The deciding test alone, on the triangles that were hit.
void decide(benchmark::State& state, const World* world, const Moves* moves) {
  while (state.KeepRunning()) {
    for (const auto& [ray, triangle] : moves->hits) {
      benchmark::DoNotOptimize(world->sweep(ray, moves->radius, kBulletLayer, triangle));
    }
  }
  count_items(state, moves->hits.size());
}

template <typename... Arguments>
void add_case(const std::string& name, Arguments... arguments) {
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns the case.
  benchmark::RegisterBenchmark(name.c_str(), arguments...)
      ->Unit(benchmark::kMicrosecond)
      ->MinTime(0.01)
      ->Repetitions(40)
      ->ComputeStatistics("min",
                          [](const std::vector<double>& all) { return std::ranges::min(all); })
      ->ReportAggregatesOnly();
}

}  // namespace

void study_kernels(const Workload* indoor, const std::string& filter, const StudyOptions& options) {
  const Workload outdoor = outdoor_workload();
  const Workload towns = towns_workload();
  const std::array<std::pair<std::string, const Workload*>, 3> workloads{
      {{"outdoor", &outdoor}, {"towns", &towns}, {"indoor", indoor}}};
  const std::array<std::string, 2> kinds{"/rounds", "/spheres"};
  std::array<std::array<Moves, 2>, 3> tapes;

  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    add_case("integrate" + kinds[kind], integrate, &outdoor, kind);
  }
  for (std::size_t i = 0; i < workloads.size() && workloads[i].second != nullptr; ++i) {
    const auto& [name, workload] = workloads[i];
    tapes[i] = record_tick(*workload);
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
      add_case("sweep/" + name + kinds[kind], sweep, &workload->game.world, &tapes[i][kind]);
      add_case("decide/" + name + kinds[kind], decide, &workload->game.world, &tapes[i][kind]);
    }
  }
  std::string program = "truearc-bench";
  std::string format = options.is_json ? "--benchmark_format=json" : "--benchmark_format=console";
  std::array arguments{program.data(), format.data()};
  int count = arguments.size();
  benchmark::Initialize(&count, arguments.data());
  const std::size_t cases = benchmark::RunSpecifiedBenchmarks(filter);
  benchmark::ClearRegisteredBenchmarks();
  if (cases == 0) throw std::invalid_argument("no kernel's name matches --filter");
}

}  // namespace truearc
