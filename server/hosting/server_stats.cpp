#include "server/hosting/server_stats.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "server/hosting/usage.hpp"
#include "sim/text/json.hpp"

namespace truearc {
namespace {

using nlohmann::ordered_json;

template <typename Kind, typename Counts>
ordered_json by_name(const Counts& counts, Kind first) {
  ordered_json json;
  for (std::size_t index = raw(first); index < counts.size(); ++index) {
    json[std::string(name_of(id_at<Kind>(index)))] = counts[index];
  }
  return json;
}

/// Pairs of a bound in nanoseconds and a count, without the empty buckets.
ordered_json buckets_of(const TimeHistogram& times) {
  ordered_json buckets = ordered_json::array();
  for (std::size_t index = 0; index < TimeHistogram::kBuckets; ++index) {
    if (times.count_in(index) == 0) continue;
    buckets.push_back({TimeHistogram::bound_of(index).count(), times.count_in(index)});
  }
  return buckets;
}

}  // namespace

void ServerStats::post(const Figures& figures) {
  const std::scoped_lock lock(mutex_);
  figures_ = figures;
  ++ticks_;
}

void ServerStats::note_tick(Duration tick_time) {
  const std::scoped_lock lock(mutex_);
  if (tick_times_.size() < kTickWindow) tick_times_.emplace_back();
  tick_times_[room_ticks_++ % kTickWindow] = tick_time;
}

ServerStats::Figures ServerStats::figures() const {
  const std::scoped_lock lock(mutex_);
  return figures_;
}

std::string ServerStats::to_json() const {
  std::unique_lock lock(mutex_);
  const Figures figures = figures_;
  const std::uint64_t ticks = ticks_;
  TimeHistogram times;
  for (const Duration time : tick_times_) times.add(time);
  lock.unlock();

  const auto milliseconds_at = [&](double share) {
    return to_seconds(times.percentile(share)) * 1000;
  };
  const ServerCounters& counters = figures.counters;
  const Usage usage = process_usage();
  return json_text({
      {"rooms", figures.population.rooms},
      {"players", figures.population.players},
      {"hosts", figures.population.hosts},
      {"projectiles", figures.population.projectiles},
      {"ticks", ticks},
      {"ticks_skipped", figures.ticks_skipped},
      {"tick_p50_ms", milliseconds_at(0.5)},
      {"tick_p99_ms", milliseconds_at(0.99)},
      {"tick_max_ms", milliseconds_at(1)},
      {"shots_accepted", counters.shots_accepted},
      {"shots_refused", by_name(counters.refusals, Refusal::kBadLaunch)},
      {"rewinds_capped", counters.rewinds_capped},
      {"hits", counters.hits},
      {"limits_reached", counters.limits_reached},
      {"ledger_imbalances", counters.ledger_imbalances},
      {"poses_refused", by_name(counters.pose_faults, PoseFault::kTooFast)},
      {"aims_refused", counters.aims_refused},
      {"arcs_sent", counters.arcs_sent},
      {"arcs_deferred", counters.arcs_deferred},
      {"launches_deferred", counters.launches_deferred},
      {"repairs_sent", counters.repairs_sent},
      {"moves_late", counters.moves_late},
      {"moves_refused", counters.moves_refused},
      {"players_taken_over", counters.players_taken_over},
      {"dismissals", by_name(counters.dismissals, Dismissal::kShuttingDown)},
      {"states_sent", counters.states_sent},
      {"sightings_sent", counters.sightings_sent},
      {"sightings_dropped", counters.sightings_dropped},
      {"enemy_poses", counters.enemy_poses},
      {"enemy_poses_withheld", counters.enemy_poses_withheld},
      {"enemy_poses_untested", counters.enemy_poses_untested},
      {"bytes_sent", counters.bytes_sent},
      {"bytes_received", counters.bytes_received},
      {"send_errors", figures.send_errors},
      {"drops", by_name(counters.drops, Drop::kBadSize)},
      {"started", figures.started},
      {"draining", figures.is_draining},
      {"load", figures.population.load},
      {"rooms_shedding", figures.population.rooms_shedding},
      {"cpu_seconds", usage.cpu_seconds},
      {"resident_bytes", usage.resident_bytes},
      {"tick_overruns", counters.tick_overruns},
      {"tick_times_ns", buckets_of(counters.tick_times)},
  });
}

}  // namespace truearc
