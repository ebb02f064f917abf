#include "protocol/transport/time_histogram.hpp"

#include <algorithm>
#include <numeric>

namespace truearc {
namespace {

constexpr auto kBounds = [] {
  constexpr std::int64_t kShortest = 1'000'000 / 32;
  constexpr std::int64_t kSteps = TimeHistogram::kBucketsPerOctave;
  std::array<Duration, TimeHistogram::kBuckets> bounds{};
  for (std::int64_t i = 0; i < std::ssize(bounds); ++i) {
    bounds[i] = Duration{(kShortest << (i / kSteps)) * (kSteps + i % kSteps) / kSteps};
  }
  return bounds;
}();

}  // namespace

Duration TimeHistogram::bound_of(std::size_t bucket) { return kBounds.at(bucket); }

void TimeHistogram::add(Duration time, std::uint64_t count) {
  counts_[std::lower_bound(kBounds.begin(), kBounds.end() - 1, time) - kBounds.begin()] += count;
  sum_ += to_seconds(time) * static_cast<double>(count);
}

TimeHistogram& TimeHistogram::operator+=(const TimeHistogram& other) {
  for (std::size_t i = 0; i < kBuckets; ++i) counts_[i] += other.counts_[i];
  sum_ += other.sum_;
  return *this;
}

TimeHistogram& TimeHistogram::operator-=(const TimeHistogram& earlier) {
  for (std::size_t i = 0; i < kBuckets; ++i) counts_[i] -= std::min(counts_[i], earlier.counts_[i]);
  sum_ -= earlier.sum_;
  return *this;
}

std::uint64_t TimeHistogram::count() const {
  return std::accumulate(counts_.begin(), counts_.end(), std::uint64_t{0});
}

Duration TimeHistogram::percentile(double share) const {
  const double wanted = share * static_cast<double>(count());
  std::uint64_t within = 0;
  for (std::size_t i = 0; i < kBuckets; ++i) {
    within += counts_[i];
    if (within > 0 && static_cast<double>(within) >= wanted) return kBounds[i];
  }
  return {};
}

}  // namespace truearc
