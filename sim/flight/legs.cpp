#include "sim/flight/legs.hpp"

#include <algorithm>
#include <array>

namespace truearc {

void Legs::add(const Motion& start, double launch_time) {
  if (size_ == stride_) grow();
  column(kLaunchTime)[size_] = launch_time;
  restart(size_++, start);
}

void Legs::restart(std::uint32_t row, const Motion& start) {
  const auto& [age, position, velocity] = start;
  const std::array values{age,        position.x, position.y, position.z,
                          velocity.x, velocity.y, velocity.z};
  for (std::size_t i = 0; i < values.size(); ++i) column(kTo + i)[row] = values[i];
  await_event(row, kInfinity);
}

void Legs::retire(std::uint32_t row) {
  column(kTo)[row] = kInfinity;
  await_event(row, kInfinity);
}

void Legs::remove(std::uint32_t row) {
  const std::uint32_t last = --size_;
  for (std::size_t i = 0; i < kColumns; ++i) column(i)[row] = column(i)[last];
  retire(last);
}

void Legs::grow() {
  // An odd count of cache lines in a column puts each column in a cache set of its own.
  const std::size_t groups = (stride_ / kRowGroup * 3 / 2 + 2) | 1U;
  Legs grown;
  grown.stride_ = groups * kRowGroup;
  grown.size_ = size_;
  grown.cells_.reset(new (kCacheLine) double[kColumns * grown.stride_]());
  for (std::size_t i = 0; i < kColumns && size_ > 0; ++i) {
    std::copy_n(column(i), size_, grown.column(i));
  }
  for (std::uint32_t row = size_; row < grown.stride_; ++row) grown.retire(row);
  *this = std::move(grown);
}

}  // namespace truearc
