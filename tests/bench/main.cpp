#include <cstdio>
#include <exception>

#include <CLI/CLI.hpp>
#include <hwy/targets.h>

#include "sim/text/input_error.hpp"
#include "tests/bench/studies.hpp"

namespace truearc {
namespace {

struct Flags {
  std::vector<std::string> studies;
  std::string mesh;
  std::string eyes;
  std::string peers = "all";
  std::string filter = ".";
  bool is_avx2 = false;
  StudyOptions options;
};

/// Returns whether the peers agree on how much was hit.
bool study(const std::string& name, const Flags& flags) {
  fmt::print(stderr, "timing {}...\n", name);
  const StudyOptions& options = flags.options;
  const auto indoor = [&] { return indoor_workload(flags.mesh, flags.eyes); };
  if (name == "outdoor") return study_workload(name, outdoor_workload(), options);
  if (name == "towns") return study_workload(name, towns_workload(), options);
  if (name == "indoor") return study_workload(name, indoor(), options);
  if (name == "match") return study_workload(name, match_workload(), options);
  if (name == "previews") return study_previews(indoor(), options);
  if (name == "triangles") return study_triangle_counts(options);
  if (name == "live") {
    study_live_counts(options);
  } else if (name == "bodies") {
    study_bodies(options);
  } else {
    const auto level = flags.mesh.empty() ? std::nullopt : std::optional(indoor());
    study_kernels(level ? &*level : nullptr, flags.filter, options);
  }
  return true;
}

void add_flags(CLI::App& app, Flags& flags) {
  app.add_option("WORKLOAD", flags.studies,
                 "Without any, those of the first four that can run. The rest are studies")
      ->check(CLI::IsMember({"outdoor", "towns", "indoor", "match", "live", "triangles", "bodies",
                             "previews", "kernels"}));
  CLI::Option* mesh = app.add_option("--mesh", flags.mesh, "The level for indoor and previews");
  mesh->needs(app.add_option("--eyes", flags.eyes, "Its shooters, as JSON points")->needs(mesh));
  app.add_option("--live", flags.options.live, "Projectiles in flight, if not the workload's own")
      ->check(CLI::Range(5, 10'000'000));
  app.add_option("--repeats", flags.options.repeats, "Runs of each side")
      ->check(CLI::Range(1, 100))
      ->capture_default_str();
  app.add_option("--peers", flags.peers, "Who runs beside the four workloads")
      ->check(CLI::IsMember({"all", "embree", "bullet", "none"}))
      ->capture_default_str();
  app.add_option("--filter", flags.filter, "A regular expression for the names of kernels");
  app.add_flag("--avx2", flags.is_avx2, "Limit our dispatch to AVX2");
  app.add_flag("--json", flags.options.is_json, "Print JSON, for programs");
}

int run(int argc, char** argv) {
  CLI::App app("Times the match beside Embree and Bullet, on one thread.", "truearc-bench");
  Flags flags;
  add_flags(app, flags);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  flags.options.has_embree = flags.peers == "all" || flags.peers == "embree";
  flags.options.has_bullet = flags.peers == "all" || flags.peers == "bullet";
  if (flags.is_avx2) hwy::DisableTargets(HWY_AVX2 - 1);  // Wider targets have lower bits.
  if (flags.studies.empty()) {
    flags.studies = {"outdoor", "towns", "indoor", "match"};
    if (flags.mesh.empty()) std::erase(flags.studies, "indoor");
  }
  for (const std::string& name : flags.studies) {
    if (flags.mesh.empty() && (name == "indoor" || name == "previews")) {
      throw InputError("{} needs --mesh and --eyes", name);
    }
  }
  fmt::print(stderr, "dispatching to {}\n",
             hwy::TargetName(hwy::SupportedAndGeneratedTargets().front()));
  bool do_all_agree = true;
  for (const std::string& name : flags.studies) {
    do_all_agree &= study(name, flags);
    std::fflush(stdout);
  }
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
