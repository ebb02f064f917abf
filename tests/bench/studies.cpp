#include "tests/bench/studies.hpp"

#include <fstream>

#include <fmt/core.h>
#include <malloc.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "tests/bench/api_loop.hpp"
#include "tests/bench/battle.hpp"
#include "tests/bench/embree_loop.hpp"

namespace truearc {
namespace {

double resident_bytes() {
  malloc_trim(0);
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;  // The second figure.
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

Side battle_of(const Workload& workload, std::size_t live) {
  return {[&workload, live] { return std::make_unique<Battle>(workload, live); }, live};
}

struct Contest {
  Score ours;
  Score peer;
};

Contest hold_contest(const Workload& workload, const StudyOptions& options) {
  const Rounds rounds(workload, options.live.value_or(workload.live));
  const EmbreeScene scene(rounds.mesh, options.is_avx2);
  const std::vector<Score> scores =
      race(std::array{api_loop(rounds), embree_loop(rounds, scene)}, options.repeats);
  return {scores[0], scores[1]};
}

double bytes_per_projectile(const Workload& workload, std::size_t live) {
  const double before = resident_bytes();
  Battle battle(workload, live);
  battle.drop_events();
  return (resident_bytes() - before) / static_cast<double>(live);
}

struct BuildCosts {
  double megabytes = 0;
  double seconds = kInfinity;
  double embree_seconds = kInfinity;
};

BuildCosts build_costs(const Mesh& mesh, int repeats) {
  BuildCosts costs;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const double before = resident_bytes();
    std::optional<World> world;
    const double seconds = seconds_for([&] { world.emplace(mesh, std::vector{Material{}}); });
    costs.seconds = std::min(costs.seconds, seconds);
    costs.megabytes = std::max(costs.megabytes, (resident_bytes() - before) / 1e6);
    std::optional<EmbreeScene> scene;
    costs.embree_seconds =
        std::min(costs.embree_seconds, seconds_for([&] { scene.emplace(mesh, false); }));
  }
  return costs;
}

}  // namespace

bool study_contest(std::string_view name, const Workload& workload, const StudyOptions& options) {
  const auto [ours, peer] = hold_contest(workload, options);
  const double ratio = peer.nanoseconds / ours.nanoseconds;
  if (options.is_json) {
    const nlohmann::ordered_json line{{"workload", name},
                                      {"ns", ours.nanoseconds},
                                      {"peer", EmbreeScene::name()},
                                      {"peer_ns", peer.nanoseconds},
                                      {"ratio", ratio},
                                      {"hits", ours.hits},
                                      {"peer_hits", peer.hits},
                                      {"worst_tick_ms", ours.worst_tick_ms}};
    fmt::print("{}\n", line.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  } else {
    fmt::print(
        "{:8} {:6.1f} ns a round and tick, a loop on {} {:6.1f} ns, ratio {:5.2f} ({} and {} "
        "hits), worst tick {:.2f} ms\n",
        name, ours.nanoseconds, EmbreeScene::name(), peer.nanoseconds, ratio, ours.hits, peer.hits,
        ours.worst_tick_ms);
  }
  if (do_agree(ours.hits, peer.hits)) return true;
  fmt::print(stderr, "{}: the hit counts differ by more than 1%\n", name);
  return false;
}

void study_match(const StudyOptions& options) {
  const Workload workload = match_workload();
  const Score score = race(std::array{battle_of(workload, options.live.value_or(workload.live))},
                           options.repeats)[0];
  fmt::print(
      fmt::runtime(options.is_json ? "{{\"study\":\"match\",\"ns\":{},\"worst_tick_ms\":{}}}\n"
                                   : "match {:6.1f} ns a projectile-tick, worst tick {:.2f} ms\n"),
      score.nanoseconds, score.worst_tick_ms);
}

void study_live_counts(const StudyOptions& options) {
  const Workload workload = outdoor_workload();
  std::vector<Side> sides;
  for (std::size_t live = 1000; live <= 1'000'000; live *= 10)
    sides.push_back(battle_of(workload, live));
  const std::vector<Score> scores = race(sides, options.repeats);
  for (std::size_t i = 0; i < sides.size(); ++i) {
    fmt::print(fmt::runtime(options.is_json
                                ? R"({{"study":"live","live":{},"ns":{},"worst_tick_ms":{},)"
                                  R"("bytes_each":{}}})"
                                  "\n"
                                : "{:9} live {:6.1f} ns a projectile-tick, worst tick {:6.2f} ms, "
                                  "{:.0f} bytes each\n"),
               sides[i].live, scores[i].nanoseconds, scores[i].worst_tick_ms,
               bytes_per_projectile(workload, sides[i].live));
  }
}

void study_bodies(const StudyOptions& options) {
  const std::array workloads{bodies_workload({}), bodies_workload({.is_animated = true}),
                             bodies_workload({.has_movers = true})};
  constexpr std::array kNames{"rigid", "animated", "movers"};
  std::vector<Side> sides;
  sides.reserve(workloads.size());
  for (const Workload& workload : workloads)
    sides.push_back(battle_of(workload, options.live.value_or(workload.live)));
  const std::vector<Score> scores = race(sides, options.repeats);
  for (std::size_t i = 0; i < sides.size(); ++i) {
    fmt::print(
        fmt::runtime(options.is_json ? R"({{"study":"bodies","cast":"{}","ns":{},"ratio":{}}})"
                                       "\n"
                                     : "{:8} {:6.1f} ns a projectile-tick, {:.3f} of rigid\n"),
        kNames[i], scores[i].nanoseconds, scores[i].nanoseconds / scores[0].nanoseconds);
  }
}

bool study_triangle_counts(const StudyOptions& options) {
  bool do_all_agree = true;
  for (const OutdoorDetail& detail : {OutdoorDetail{200, 5}, {360, 16}, {640, 50}, {1280, 200}}) {
    const Workload workload = outdoor_workload(detail);
    const Mesh& mesh = workload.game.world.mesh();
    const BuildCosts costs = build_costs(mesh, options.repeats);
    const Contest contest = hold_contest(workload, options);
    fmt::print(
        fmt::runtime(options.is_json
                         ? R"({{"study":"triangles","triangles":{},"ns":{},"peer_ns":{},)"
                           R"("megabytes":{},"build_seconds":{},"peer_build_seconds":{}}})"
                           "\n"
                         : "{:9} triangles {:6.1f} ns a round and tick, the loop {:6.1f} ns; "
                           "{:.1f} MB, built in {:.2f} s, embree {:.2f} s\n"),
        mesh.faces.size(), contest.ours.nanoseconds, contest.peer.nanoseconds, costs.megabytes,
        costs.seconds, costs.embree_seconds);
    do_all_agree &= do_agree(contest.ours.hits, contest.peer.hits);
  }
  return do_all_agree;
}

}  // namespace truearc
