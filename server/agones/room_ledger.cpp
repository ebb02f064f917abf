#include "server/agones/room_ledger.hpp"

#include <algorithm>
#include <utility>

namespace truearc {
namespace {

// Far more than a server holds. It bounds what a counter set by hand could make us remember.
constexpr std::int64_t kMaxNewAllocations = 65536;

}  // namespace

std::int64_t RoomLedger::wanted_count(const Reading& reading, Instant now) {
  const std::int64_t allocated = reading.counter - std::exchange(counter_, reading.counter);
  const std::uint64_t opened =
      reading.rooms_opened - std::exchange(rooms_opened_, reading.rooms_opened);
  allocations_.insert(allocations_.end(),
                      std::clamp<std::int64_t>(allocated, 0, kMaxNewAllocations), now + patience_);
  rooms_.insert(rooms_.end(), opened, now + kAllocationDelay);
  for (; !allocations_.empty() && !rooms_.empty(); rooms_.pop_front()) allocations_.pop_front();

  const auto is_over = [now](Instant end) { return end <= now; };
  std::erase_if(allocations_, is_over);
  std::erase_if(rooms_, is_over);
  const std::size_t counted = reading.rooms_open - std::min(rooms_.size(), reading.rooms_open);
  return static_cast<std::int64_t>(counted + allocations_.size());
}

}  // namespace truearc
