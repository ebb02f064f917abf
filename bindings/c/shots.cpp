#include "bindings/c/shots.hpp"

namespace truearc::capi {

static_assert(TRUEARC_NONE == raw(kNobody));
static_assert(TRUEARC_EVENT_NEAR_MISS == raw(EventKind::kNearMiss));
static_assert(TRUEARC_ORDER_CANCEL == raw(OrderKind::kCancel));
static_assert(TRUEARC_STOP_LIMIT == raw(StopReason::kLimit));
static_assert(TRUEARC_MAX_HIT_PARTS >= PartList::kCapacity);

constinit const truearc_event kBlankCEvent{};

Vec3 checked_vector(std::string_view name, const truearc_vec3& v, double limit) {
  for (const double part : {v.x, v.y, v.z}) in_range(name, part, -limit, limit);
  return from_c(v);
}

WeaponId checked_weapon(const Rules& rules, std::uint32_t weapon) {
  if (weapon >= rules.weapons.size())
    fail(TRUEARC_NOT_FOUND, "there is no weapon " + std::to_string(weapon));
  return id_at<WeaponId>(weapon);
}

Launch checked_launch(const Rules& rules, const Launch& launch) {
  const auto fault = check_launch(rules, launch);
  require(fault != LaunchFault::kBadDirection, "'direction' must be finite and not zero");
  if (fault) fail(TRUEARC_BAD_ARGUMENT, describe(*fault));
  return launch;
}

Launch checked_launch(const Rules& rules, const truearc_shot& shot) {
  return checked_launch(rules, launch_of(rules, shot));
}

void set_launch(truearc_shot& shot, const Launch& launch) {
  shot.weapon = raw(launch.weapon);
  shot.from = to_c(launch.from);
  shot.direction = to_c(launch.direction);
  shot.shooter_velocity = to_c(launch.shooter_velocity);
  shot.power = launch.power;
  shot.cook = launch.cook;
  shot.lock = raw(launch.lock);
}

Order checked_order(const truearc_order& order) {
  in_range("kind", order.kind, TRUEARC_ORDER_DETONATE, TRUEARC_ORDER_CANCEL);
  require(order.reserved == 0, "'reserved' must be 0");
  return {ShotId{order.shot}, static_cast<OrderKind>(order.kind), Instant{order.time},
          checked_vector("at", order.at, kMaxCoordinate)};
}

truearc_event outline_to_c(const Event& event) {
  truearc_event c = event_to_c(event);
  c.object = TRUEARC_NONE;
  return c;
}

void write_projectiles(std::span<const ProjectileState> states,
                       OutputArray<truearc_projectile> output, std::size_t* count) {
  pointee(count, "count") = states.size();
  output.fill(states, [](const ProjectileState& state) {
    truearc_projectile c{};
    set_flight(c, state.tag, state.motion);
    return c;
  });
}

PreviewOutput::PreviewOutput(truearc_preview* theirs)
    : ours(read_struct(theirs, "preview")),
      theirs_(theirs),
      points_(ours.points, sizeof(truearc_point), ours.point_capacity, "points"),
      events_(ours.events, ours.event_size, ours.event_capacity, "events") {}

PreviewOptions PreviewOutput::options() const {
  in_range("point_capacity", ours.point_capacity, 0, TRUEARC_MAX_PREVIEW_POINTS);
  return {in_range("interval", ours.interval, 1e-6, 3600), ours.point_capacity,
          in_range("horizon", ours.horizon, 0, kInfinity)};
}

void PreviewOutput::write(const Preview& preview) {
  const auto point_to_c = [](const Motion& motion) {
    return truearc_point{motion.age, to_c(motion.position), to_c(motion.velocity)};
  };
  ours.is_complete = preview.is_complete() ? 1 : 0;
  write(
      preview.points, point_to_c, preview.events,
      [](const Event& event) { return event_to_c(event); }, preview.events.size());
}

}  // namespace truearc::capi

const char* truearc_event_name(int32_t kind) {
  if (kind < 0 || kind > TRUEARC_EVENT_NEAR_MISS) return nullptr;
  return name_of(static_cast<truearc::EventKind>(kind)).data();
}
