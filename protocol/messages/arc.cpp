#include "protocol/messages/arc.hpp"

#include <algorithm>

#include "protocol/messages/rounding.hpp"

namespace truearc {
namespace {

Event mark_of(const Event& event) {
  Event mark{.kind = event.kind, .reason = event.reason, .motion = event.motion};
  if (event.material() != kNoMaterial) mark.contact = {.material = event.material()};
  return mark;
}

/// Replaces `marks` with those of a flight's first events that are on its path. Returns the first
/// such event that there is no space for, or null.
const Event* mark_path(std::span<const Event> events, EventLog& marks) {
  marks.clear();
  for (const Event& event : events) {
    if (event.is_blast_break()) continue;
    if (marks.size() == kMaxArcMarks) return &event;
    marks.push_back(mark_of(event));
  }
  return nullptr;
}

}  // namespace

Arc make_arc(const Launch& launch, const Preview& preview, double interval, Instant time) {
  Arc arc;
  make_arc(launch, preview, interval, time, arc);
  return arc;
}

void make_arc(const Launch& launch, const Preview& preview, double interval, Instant time,
              Arc& arc) {
  const std::span events = preview.events;
  arc.time = time;
  arc.launch = launch;
  const Event* unmarked = mark_path(events, arc.marks);
  arc.is_cut_short = !preview.is_complete() || unmarked != nullptr;
  arc.event_count = static_cast<std::uint32_t>(events.size());
  arc.digest = digest_of(events);
  arc.points.clear();

  // Points past a contact that has no mark would be drawn straight through it.
  const double last_age = unmarked != nullptr ? unmarked->motion.age : kInfinity;
  const auto count = static_cast<std::size_t>(
      std::ranges::upper_bound(preview.points, last_age, {}, &Motion::age) -
      preview.points.begin());
  const std::size_t stride = std::max<std::size_t>((count + kMaxArcPoints - 1) / kMaxArcPoints, 1);
  arc.interval = interval * static_cast<double>(stride);
  for (std::size_t i = 0; i < count; i += stride) {
    arc.points.push_back(rounded(preview.points[i].position));
  }
}

bool is_flight_of(const Arc& arc, std::span<const Event> flight) {
  if (flight.size() < arc.event_count) return false;
  EventLog marks;
  mark_path(flight.first(arc.event_count), marks);
  return marks == arc.marks && digest_of(flight.first(arc.event_count)) == arc.digest;
}

}  // namespace truearc
