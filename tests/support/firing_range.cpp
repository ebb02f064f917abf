#include "tests/support/firing_range.hpp"

#include "sim/flight/preview.hpp"
#include "tests/support/testing.hpp"

namespace truearc {

FiringRange::FiringRange()
    : armour(add({.name = "armour"})),
      wood(add({.name = "wood", .density = 800, .strength = 2e8})),
      tin(add({.name = "tin", .density = 800, .strength = 2e8, .thickness = 0.002})) {}

MaterialId FiringRange::add(Material material) {
  materials.push_back(std::move(material));
  return id_at<MaterialId>(materials.size() - 1);
}

void FiringRange::add_slab(double near, double far, MaterialId material) {
  mesh.add_box("slab", {{near, -50, -40}, {far, 45, 60}}, material);
}

void FiringRange::add_face(double x, MaterialId material) {
  mesh.add_triangle({{x, -40, -40}, {x, -40, 80}, {x, 80, -40}}, mesh.add_object("face", material));
}

void FiringRange::add_floor(MaterialId material) {
  mesh.add_box("floor", {{-90, -1, -80}, {110, 0, 100}}, material);
}

Game FiringRange::game() const { return {.rules = {air, {weapon}}, .world = {mesh, materials}}; }

EventLog FiringRange::fly(const Launch& launch) const {
  const Game built = game();
  Previewer previewer(built.rules, built.world);
  EventLog previewed = previewer.preview(launch, {}).events;
  for (const int rate : {20, 60, 64, 128}) {
    const Scenario scenario{{{.launch = launch, .time = 12300us}}};
    EXPECT_EQ(events_by_shot(built, scenario, rate).front(), previewed) << "at " << rate << " Hz";
  }
  return previewed;
}

std::string story_of(std::span<const Event> events) {
  std::string story;
  for (const Event& event : events) {
    story.append(story.empty() ? "" : " ").append(name_of(event.kind));
    if (event.kind == EventKind::kStop) story.append(":").append(name_of(event.reason));
  }
  return story;
}

EventLog all_of(const EventLog& events, EventKind kind) {
  EventLog found = events;
  std::erase_if(found, [kind](const Event& event) { return event.kind != kind; });
  return found;
}

Event only(const EventLog& events, EventKind kind) {
  const EventLog found = all_of(events, kind);
  EXPECT_EQ(found.size(), 1) << name_of(kind) << " in: " << story_of(events);
  return found.empty() ? Event{} : found.front();
}

std::vector<EventLog> events_by_shot(const Game& game, const Scenario& scenario, int tick_rate,
                                     std::unique_ptr<Sweeper> sweeper) {
  std::vector<EventLog> logs(scenario.shots.size());
  const auto note = [&](std::int64_t tick, std::span<const Event> events) {
    for (const Event& event : events) {
      const double time = to_seconds(scenario.shots[raw(event.tag.shot)].time) + event.motion.age;
      const double delay = static_cast<double>(tick) / tick_rate - time;
      const double longest = event.kind == EventKind::kHit || event.kind == EventKind::kNearMiss
                                 ? kInfinity
                                 : 1.0 / tick_rate + 1e-8;
      EXPECT_TRUE(delay > -1e-8 && delay < longest) << event << " in tick " << tick;
      logs[raw(event.tag.shot)].push_back(event);
    }
  };
  EXPECT_EQ(play(game, scenario, tick_rate, note, std::move(sweeper)).imbalances, 0);
  return logs;
}

}  // namespace truearc
