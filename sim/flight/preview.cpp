#include "sim/flight/preview.hpp"

#include "sim/flight/projectile_system.hpp"
#include "sim/math/types.hpp"

namespace truearc {

struct Previewer::State {
  std::span<const Preview> preview(std::span<const Launch> launches, const PreviewOptions& options,
                                   std::span<const TargetId> shooters);
  void advance(double age);
  void add_points(double age);

  const Rules& rules;
  const WorldState* objects;
  ProjectileSystem system;
  std::vector<Preview> previews;
  EventLog events;
  EventLog latest_events;  ///< Those of the last `advance`.
  std::vector<ProjectileState> states;
};

Previewer::Previewer(const Rules& rules, const World& world, const WorldState* objects)
    : Previewer(rules, world, objects, nullptr) {}
Previewer::Previewer(const Rules& rules, const World& world, const WorldState* objects,
                     std::unique_ptr<Sweeper> sweeper)
    : state_(new State{rules, objects, {rules, world, std::move(sweeper)}}) {
  state_->system.scene().meets_only_obstacles = true;
  state_->system.withhold_bursts();
}
Previewer::Previewer(Previewer&& other) noexcept = default;
Previewer::~Previewer() = default;

std::span<const Preview> Previewer::preview(std::span<const Launch> launches,
                                            const PreviewOptions& options,
                                            std::span<const TargetId> shooters) {
  return state_->preview(launches, options, shooters);
}

std::span<const Preview> Previewer::State::preview(std::span<const Launch> launches,
                                                   const PreviewOptions& options,
                                                   std::span<const TargetId> shooters) {
  ensure(options.interval > 0 && options.horizon >= 0, "a preview looks forward");
  previews.resize(std::max(previews.size(), launches.size()));
  WorldState& state = system.scene().state;
  state.overlay(objects);
  if (objects != nullptr && !launches.empty()) {
    state.targets.freeze(objects->targets);
    state.movers.freeze(objects->movers);
  }
  double last_age = 0;
  for (std::size_t index = 0; index < launches.size(); ++index) {
    ensure(!check_launch(rules, launches[index]), "a previewed launch is valid");
    previews[index].points.clear();
    previews[index].events.clear();
    const TargetId shooter =
        index < shooters.size() && !state.targets.empty() ? shooters[index] : kNobody;
    system.launch(
        {{id_at<ShotId>(index), shooter, launches[index].weapon}, kNoTeam, launches[index]},
        events);
    last_age = std::max(last_age, rules.weapon(launches[index].weapon).longest_lifetime());
  }

  for (std::size_t point = 0; point < options.points && system.live() > 0; ++point) {
    const double age = static_cast<double>(point) * options.interval;
    if (age > options.horizon) break;
    advance(age);
    add_points(age);
  }
  advance(std::min(last_age, options.horizon));
  system.clear();
  return std::span(previews).first(launches.size());
}

const Preview& Previewer::preview(const Launch& launch, const PreviewOptions& options,
                                  TargetId shooter) {
  return preview(std::span(&launch, 1), options, std::span(&shooter, 1)).front();
}

void Previewer::State::advance(double age) {
  system.advance(age, events);
  for (const Event& event : events) previews[raw(event.tag.shot)].events.push_back(event);
  std::swap(events, latest_events);
  events.clear();
}

void Previewer::State::add_points(double age) {
  system.sample(states);
  for (const auto& [tag, motion] : states) previews[raw(tag.shot)].points.push_back(motion);
  // A flight that ends at the very age of a point still has that point. An instant one has only its
  // start.
  for (const Event& event : latest_events) {
    if (!event.is_ending() || event.motion.age != age) continue;
    Preview& ended = previews[raw(event.tag.shot)];
    const bool is_instant = rules.weapon(event.tag.weapon).is_instant;
    ended.points.push_back(is_instant ? ended.events.front().motion : event.motion);
  }
}

}  // namespace truearc
