#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tests/bench/workload.hpp"

/// What the benchmark can measure. Each prints its lines, and those with a peer return whether it
/// agreed on how much was hit.
namespace truearc {

struct StudyOptions {
  std::optional<std::size_t> live;  ///< Overrides the workload's.
  int repeats = 2;
  bool is_avx2 = false;
  bool is_json = false;
};

/// The workload's rounds through the C API, beside a studio's own loop.
bool study_contest(std::string_view name, const Workload& workload, const StudyOptions& options);
/// Penetration, bounces and targets, which have no peer.
void study_match(const StudyOptions& options);
/// Cost and memory on `outdoor`, from 1,000 live projectiles to a million.
void study_live_counts(const StudyOptions& options);
/// Cost, memory and build time on `outdoor`, from 100,000 triangles to 4 million.
bool study_triangle_counts(const StudyOptions& options);
/// What animation and movers at rest add to a match of 64 players.
void study_bodies(const StudyOptions& options);
/// Batches of the workload's rounds, and single ones, beside a bare loop on Embree.
bool study_previews(const Workload& workload, const StudyOptions& options);
/// Google Benchmark's cases for the kernels. `filter` is a regular expression for their names.
void study_kernels(const Workload* indoor, const std::string& filter, const StudyOptions& options);

}  // namespace truearc
