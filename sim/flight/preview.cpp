#include "sim/flight/preview.hpp"

#include "sim/math/ensure.hpp"

namespace truearc {

std::span<const Preview> Previewer::preview(std::span<const Launch> launches,
                                            const PreviewOptions& options) {
  ensure(options.interval > 0 && options.horizon >= 0, "a preview looks forward");
  previews_.resize(std::max(previews_.size(), launches.size()));
  flights_.stage().objects.rehearse(objects_);
  double last_age = 0;
  for (std::size_t index = 0; index < launches.size(); ++index) {
    ensure(!check_launch(rules_, launches[index]), "a previewed launch is valid");
    previews_[index].points.clear();
    previews_[index].events.clear();
    flights_.launch({id_at<ShotId>(index), kNobody, launches[index].weapon}, kNoTeam,
                    launches[index], 0, events_);
    last_age = std::max(last_age, rules_.weapon(launches[index].weapon).longest_lifetime());
  }

  for (std::size_t point = 0; point < options.points && flights_.live() > 0; ++point) {
    const double age = static_cast<double>(point) * options.interval;
    if (age > options.horizon) break;
    advance(age);
    add_points(age);
  }
  advance(std::min(last_age, options.horizon));
  flights_.clear();
  return std::span(previews_).first(launches.size());
}

const Preview& Previewer::preview(const Launch& launch, const PreviewOptions& options) {
  return preview(std::span(&launch, 1), options).front();
}

void Previewer::advance(double age) {
  flights_.advance(age, events_);
  for (const Event& event : events_) previews_[raw(event.tag.shot)].events.push_back(event);
  std::swap(events_, latest_events_);
  events_.clear();
}

void Previewer::add_points(double age) {
  flights_.sample(states_);
  for (const auto& [tag, motion] : states_) previews_[raw(tag.shot)].points.push_back(motion);
  // A flight that ends at the very age of a point still has that point.
  for (const Event& event : latest_events_) {
    if (!event.is_ending() || event.motion.age != age) continue;
    previews_[raw(event.tag.shot)].points.push_back(event.motion);
  }
}

}  // namespace truearc
