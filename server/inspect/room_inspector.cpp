#include "server/inspect/room_inspector.hpp"

#include <utility>

namespace truearc {
namespace {

constexpr std::size_t kMaxRecentEvents = 4000;
constexpr std::size_t kMaxRecentRefusals = 4;

class TapWriter final : public TickObserver {
 public:
  explicit TapWriter(std::shared_ptr<RoomTap> tap) : tap_(std::move(tap)) {}

  void observe(const TickRecord& record, const Match& match,
               std::span<const Event> events) override {
    RoomTap& tap = *tap_;
    tap.match = &match;
    if (tap.is_watched && match.now() > tap.watched_until) forget();
    if (!tap.is_watched) return tap.history.note_names(record);
    tap.history.observe(record, match, events);
    auto& recent = tap.recent;
    for (const Event& event : events) recent.push_back({match.tick(), event});
    while (recent.size() > kMaxRecentEvents) recent.pop_front();
    tap.refusals.insert(tap.refusals.end(), record.refusals.begin(), record.refusals.end());
    while (tap.refusals.size() > kMaxRecentRefusals) tap.refusals.pop_front();
  }

 private:
  void forget() {
    tap_->is_watched = false;
    tap_->history.reset();
    tap_->recent.clear();
    tap_->refusals.clear();
  }

  std::shared_ptr<RoomTap> tap_;
};

}  // namespace

std::unique_ptr<TickObserver> RoomInspector::attach(const std::string& room) {
  const auto tap = std::make_shared<RoomTap>();
  tap->serial = ++last_serial_;
  taps_[room] = tap;
  return std::make_unique<TapWriter>(tap);
}

bool RoomInspector::Access::send(const WatchedRoom& room,
                                 std::function<void(const RoomTap&, Room&)> look) const {
  const auto found = taps.find(room.name);
  if (found == taps.end()) return false;
  RoomRunner& runner = *gateway.rooms().open_rooms().at(room.name).runner;
  if (runner.game() != room.game) return false;
  const auto task = [tap = found->second, look = std::move(look)](Room& open) {
    tap->is_watched = true;
    tap->watched_until = (tap->match ? tap->match->now() : Instant{}) + kWatchTime;
    look(*tap, open);
  };
  if (!runner.post(task)) {
    throw Unavailable("that room is not ticking");
  }
  return true;
}

}  // namespace truearc
