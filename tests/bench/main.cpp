#include <cstdio>
#include <exception>

#include <CLI/CLI.hpp>

#include "sim/load/input_error.hpp"
#include "tests/bench/embree_sweeper.hpp"
#include "tests/bench/run.hpp"

namespace truearc {
namespace {

struct Flags {
  std::vector<std::string> workloads;
  std::string mesh;
  std::string eyes;
  RunOptions run;
  bool is_json = false;
};

Workload make_workload(const std::string& name, const Flags& flags) {
  if (name == "indoor") return indoor_workload(flags.mesh, flags.eyes);
  return name == "towns" ? towns_workload() : outdoor_workload();
}

/// Returns whether the two agree on how much was hit.
bool compare(const std::string& name, const Flags& flags) {
  fmt::print(stderr, "timing {}...\n", name);
  const Workload workload = make_workload(name, flags);
  const auto [ours, peer] = race(workload, EmbreeScene(workload.game.world), flags.run);
  const double ns = ours.nanoseconds;
  const double peer_ns = peer.nanoseconds;
  if (flags.is_json) {
    fmt::print(R"({{"workload":"{}","ns":{},"peer":"embree","peer_ns":{},"ratio":{},)"
               R"("hits":{},"peer_hits":{}}})"
               "\n",
               name, ns, peer_ns, peer_ns / ns, ours.hits, peer.hits);
  } else {
    fmt::print(
        "{:8} {:6.1f} ns a projectile-tick, Embree {:6.1f} ns, ratio {:.2f} "
        "({} and {} hits)\n",
        name, ns, peer_ns, peer_ns / ns, ours.hits, peer.hits);
  }
  const auto [fewer, more] = std::minmax({ours.hits, peer.hits});
  if ((more - fewer) * 100 <= more) return true;
  fmt::print(stderr, "{}: the hit counts differ by more than 1%\n", name);
  return false;
}

int run(int argc, char** argv) {
  CLI::App app("Times the match beside Embree, on one thread.", "truearc-bench");
  Flags flags;
  app.add_option("WORKLOAD", flags.workloads, "Without any, all that can run")
      ->check(CLI::IsMember({"outdoor", "towns", "indoor"}));
  CLI::Option* mesh = app.add_option("--mesh", flags.mesh, "The level for indoor");
  mesh->needs(app.add_option("--eyes", flags.eyes, "Its shooters, as JSON points")->needs(mesh));
  app.add_option("--live", flags.run.live, "Projectiles in flight")
      ->check(CLI::Range(5, 10'000'000))
      ->capture_default_str();
  app.add_option("--repeats", flags.run.repeats, "Runs of each side")
      ->check(CLI::Range(1, 100))
      ->capture_default_str();
  app.add_flag("--json", flags.is_json, "Print JSON, for programs");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (flags.workloads.empty()) {
    flags.workloads = {"outdoor", "towns"};
    if (!flags.mesh.empty()) flags.workloads.emplace_back("indoor");
  }
  if (flags.mesh.empty() && std::ranges::count(flags.workloads, "indoor") > 0) {
    throw InputError("indoor needs --mesh and --eyes");
  }
  bool do_all_agree = true;
  for (const std::string& name : flags.workloads) do_all_agree &= compare(name, flags);
  return do_all_agree ? 0 : 1;
}

}  // namespace
}  // namespace truearc

int main(int argc, char** argv) {
  try {
    return truearc::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "truearc-bench: %s\n", error.what());
    return 2;
  }
}
