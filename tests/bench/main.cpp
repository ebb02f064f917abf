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
  // By indoor level.
  std::vector<std::filesystem::path> meshes;
  std::vector<std::filesystem::path> eyes;
  std::vector<double> scales;
  std::string filter = ".";
  StudyOptions options;
};

/// Returns whether the peer agrees on how much was hit.
bool study(const std::string& name, const Flags& flags) {
  fmt::print(stderr, "timing {}...\n", name);
  const StudyOptions& options = flags.options;
  const auto indoor = [&](std::size_t level = 0) {
    return indoor_workload(flags.meshes[level], flags.eyes[level],
                           flags.scales.empty() ? 1 : flags.scales[level]);
  };
  if (name == "outdoor") return study_contest(name, outdoor_workload(), options);
  if (name == "towns") return study_contest(name, towns_workload(), options);
  if (name == "previews") return study_previews(indoor(), options);
  if (name == "triangles") return study_triangle_counts(options);
  bool does_peer_agree = true;
  if (name == "indoor") {
    for (std::size_t level = 0; level < flags.meshes.size(); ++level)
      does_peer_agree &= study_contest(flags.meshes[level].stem().string(), indoor(level), options);
  } else if (name == "match") {
    study_match(options);
  } else if (name == "live") {
    study_live_counts(options);
  } else if (name == "bodies") {
    study_bodies(options);
  } else {
    const auto level = flags.meshes.empty() ? std::nullopt : std::optional(indoor());
    study_kernels(level ? &*level : nullptr, flags.filter, options);
  }
  return does_peer_agree;
}

void add_flags(CLI::App& app, Flags& flags) {
  app.add_option("WORKLOAD", flags.studies,
                 "Without any, those of the first three that can run. The rest are studies")
      ->check(CLI::IsMember({"outdoor", "towns", "indoor", "match", "live", "triangles", "bodies",
                             "previews", "kernels"}));
  app.add_option("--mesh", flags.meshes, "A level for indoor. The first is also for previews")
      ->allow_extra_args(false);
  app.add_option("--eyes", flags.eyes, "Each level's shooters, as JSON points")
      ->allow_extra_args(false);
  app.add_option("--scale", flags.scales, "Each level's scale, if any has one")
      ->allow_extra_args(false)
      ->check(CLI::PositiveNumber);
  app.add_option("--live", flags.options.live, "Projectiles in flight, if not the workload's own")
      ->check(CLI::Range(1000, 10'000'000));
  app.add_option("--repeats", flags.options.repeats, "Runs of each side")
      ->check(CLI::Range(1, 100))
      ->capture_default_str();
  app.add_option("--filter", flags.filter, "A regular expression for the names of kernels");
  app.add_flag("--avx2", flags.options.is_avx2, "Limit both libraries to AVX2");
  app.add_flag("--json", flags.options.is_json, "Print JSON, for programs");
}

int run(int argc, char** argv) {
  CLI::App app("Times TrueArc beside a plain loop on Embree, on one thread.", "truearc-bench");
  Flags flags;
  add_flags(app, flags);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (flags.eyes.size() != flags.meshes.size() ||
      (!flags.scales.empty() && flags.scales.size() != flags.meshes.size()))
    throw InputError("each --mesh needs its --eyes, and its --scale if any has one");
  if (flags.options.is_avx2) hwy::DisableTargets(HWY_AVX2 - 1);  // Wider targets have lower bits.
  if (flags.studies.empty()) {
    flags.studies = {"outdoor", "towns", "indoor"};
    if (flags.meshes.empty()) std::erase(flags.studies, "indoor");
  }
  for (const std::string& name : flags.studies) {
    if (flags.meshes.empty() && (name == "indoor" || name == "previews")) {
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
