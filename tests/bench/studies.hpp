#pragma once

#include <string>
#include <string_view>

#include "tests/bench/workload.hpp"

/// What the benchmark can measure. Each prints its lines, and those with a peer return whether it
/// agreed on how much was hit.
namespace truearc {

struct StudyOptions {
  std::optional<std::size_t> live;  ///< Overrides the workload's.
  int repeats = 3;
  bool has_embree = true;
  bool has_bullet = true;
  bool is_json = false;
};

bool study_workload(std::string_view name, const Workload& workload, const StudyOptions& options);
/// Cost and memory on `outdoor`, from 1,000 live projectiles to a million.
void study_live_counts(const StudyOptions& options);
/// Cost, memory and build time on `outdoor`, from 100,000 triangles to 4 million.
bool study_triangle_counts(const StudyOptions& options);
/// What animation and movers at rest add to a match of 64 players.
void study_bodies(const StudyOptions& options);
/// Batches of the workload's rounds, and single ones, beside Embree ray by ray.
bool study_previews(const Workload& workload, const StudyOptions& options);
/// Google Benchmark's cases for the kernels. `filter` is a regular expression for their names.
void study_kernels(const Workload* indoor, const std::string& filter, const StudyOptions& options);

}  // namespace truearc
