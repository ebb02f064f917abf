#include "tests/bench/studies.hpp"

#include <fstream>

#include <fmt/core.h>
#include <malloc.h>
#include <unistd.h>

#include "tests/bench/bullet_sweeper.hpp"
#include "tests/bench/embree_sweeper.hpp"
#include "tests/bench/run.hpp"

namespace truearc {
namespace {

double resident_bytes() {
  malloc_trim(0);
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;  // The second figure.
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

struct Contest {
  Score ours;
  std::uint64_t first_hits;  ///< Our count when we too stop at the first.
  std::vector<Score> peers;  ///< Each at its quickest setting.
};

Contest hold_contest(const Workload& workload, const std::vector<Peer>& peers,
                     const StudyOptions& options) {
  const std::size_t live = options.live.value_or(workload.live);
  std::vector<Side> sides{{&workload, live}};
  if (workload.first_hit_game && !peers.empty()) sides.push_back({&workload, live, nullptr, true});
  std::size_t next = sides.size();
  for (const Peer& peer : peers) {
    for (const SweeperMaker& setting : peer.settings) sides.push_back({&workload, live, setting});
  }
  const std::vector<Score> scores = race(sides, options.repeats);
  Contest contest{scores[0], scores[next - 1].hits};
  for (const Peer& peer : peers) {
    const auto own = std::span(scores).subspan(next, peer.settings.size());
    contest.peers.push_back(std::ranges::min(own, {}, &Score::nanoseconds));
    next += own.size();
  }
  return contest;
}

bool report(std::string_view name, const Score& ours, std::uint64_t hits, std::string_view peer,
            const Score& theirs, const StudyOptions& options) {
  fmt::print(fmt::runtime(options.is_json
                              ? R"({{"workload":"{}","ns":{},"peer":"{}","peer_ns":{},"ratio":{},)"
                                R"("hits":{},"peer_hits":{},"worst_tick_ms":{}}})"
                                "\n"
                              : "{:8} {:6.1f} ns a projectile-tick, {} {:6.1f} ns, ratio {:5.2f} "
                                "({} and {} hits), worst tick {:.2f} ms\n"),
             name, ours.nanoseconds, peer, theirs.nanoseconds,
             theirs.nanoseconds / ours.nanoseconds, hits, theirs.hits, ours.worst_tick_ms);
  if (do_agree(hits, theirs.hits)) return true;
  fmt::print(stderr, "{}: {}'s hit count differs by more than 1%\n", name, peer);
  return false;
}

double bytes_per_projectile(const Side& side) {
  const double before = resident_bytes();
  Battle battle(side);
  battle.drop_events();
  return (resident_bytes() - before) / static_cast<double>(side.live);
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
        std::min(costs.embree_seconds, seconds_for([&] { scene.emplace(*world); }));
  }
  return costs;
}

}  // namespace

bool study_workload(std::string_view name, const Workload& workload, const StudyOptions& options) {
  std::optional<EmbreeScene> embree;
  std::vector<Peer> peers;
  if (options.has_embree) peers.push_back(embree.emplace(workload.game.world).peer());
  if (options.has_bullet) peers.push_back(bullet_peer(workload.game.world));
  const Contest contest = hold_contest(workload, peers, options);
  if (peers.empty()) {
    fmt::print(fmt::runtime(options.is_json ? "{{\"workload\":\"{}\",\"ns\":{}}}\n"
                                            : "{:8} {:6.1f} ns a projectile-tick\n"),
               name, contest.ours.nanoseconds);
  }
  bool do_all_agree = true;
  for (std::size_t i = 0; i < peers.size(); ++i) {
    do_all_agree &=
        report(name, contest.ours, contest.first_hits, peers[i].name, contest.peers[i], options);
  }
  return do_all_agree;
}

void study_live_counts(const StudyOptions& options) {
  const Workload workload = outdoor_workload();
  std::vector<Side> sides;
  for (std::size_t live = 1000; live <= 1'000'000; live *= 10) sides.push_back({&workload, live});
  const std::vector<Score> scores = race(sides, options.repeats);
  for (std::size_t i = 0; i < sides.size(); ++i) {
    fmt::print(fmt::runtime(options.is_json
                                ? R"({{"study":"live","live":{},"ns":{},"worst_tick_ms":{},)"
                                  R"("bytes_each":{}}})"
                                  "\n"
                                : "{:9} live {:6.1f} ns a projectile-tick, worst tick {:6.2f} ms, "
                                  "{:.0f} bytes each\n"),
               sides[i].live, scores[i].nanoseconds, scores[i].worst_tick_ms,
               bytes_per_projectile(sides[i]));
  }
}

void study_bodies(const StudyOptions& options) {
  const std::array workloads{bodies_workload({}), bodies_workload({.is_animated = true}),
                             bodies_workload({.has_movers = true})};
  constexpr std::array kNames{"rigid", "animated", "movers"};
  std::vector<Side> sides;
  sides.reserve(workloads.size());
  for (const Workload& workload : workloads)
    sides.push_back({&workload, options.live.value_or(workload.live)});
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
    const EmbreeScene embree(workload.game.world);
    const Contest contest = hold_contest(workload, {embree.peer()}, options);
    fmt::print(fmt::runtime(options.is_json
                                ? R"({{"study":"triangles","triangles":{},"ns":{},"peer_ns":{},)"
                                  R"("megabytes":{},"build_seconds":{},"peer_build_seconds":{}}})"
                                  "\n"
                                : "{:9} triangles {:6.1f} ns a projectile-tick, embree {:6.1f} ns; "
                                  "{:.1f} MB, built in {:.2f} s, embree {:.2f} s\n"),
               mesh.faces.size(), contest.ours.nanoseconds, contest.peers[0].nanoseconds,
               costs.megabytes, costs.seconds, costs.embree_seconds);
    do_all_agree &= do_agree(contest.first_hits, contest.peers[0].hits);
  }
  return do_all_agree;
}

}  // namespace truearc
