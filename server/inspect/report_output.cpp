#include "server/inspect/report_output.hpp"

#include <numbers>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "server/inspect/event_output.hpp"
#include "server/inspect/pose_output.hpp"
#include "sim/match/game.hpp"
#include "sim/text/json.hpp"
#include "sim/text/text.hpp"

namespace truearc {
namespace {

using nlohmann::ordered_json;
using Lines = std::vector<std::string>;

constexpr std::array kSourceNames{"player", "host", "viewer"};
constexpr std::array kRewindNames{"none", "catch_up", "timeline"};

double milliseconds(Duration time) { return to_seconds(time) * 1000; }

std::string clip_in_words(const Body& body, ClipId id, double phase) {
  if (id == kRestPose) return "rest pose";
  const Clip& clip = body.clips()[raw(id)];
  return clip.length == 0 ? "clip " + clip.name
                          : fmt::format("clip {} at {:.3f} s", clip.name, phase);
}

/// Empty for the rest pose.
Lines animation_in_words(const Body& body, const Animation& animation) {
  const auto& [clip, phase, to_clip, to_phase, blend, joints] = animation;
  Lines words;
  if (clip != kRestPose || blend > 0) words.push_back(clip_in_words(body, clip, phase));
  if (blend > 0) {
    words.push_back(
        fmt::format("blended {:.0f}% to {}", 100 * blend, clip_in_words(body, to_clip, to_phase)));
  }
  for (std::size_t index = 0; index < body.joints().size(); ++index) {
    if (joints[index] != 0)
      words.push_back(
          fmt::format("{} at {:.1f} degrees", body.joints()[index].name, joints[index]));
  }
  return words;
}

std::set<std::uint16_t> pellets_with_damage(std::span<const Event> events) {
  std::set<std::uint16_t> pellets;
  for (const Event& event : events) {
    if (event.is_hit_or_blast()) pellets.insert(event.tag.pellet);
  }
  return pellets;
}

/// Words the parts of a report once, for the terminal and the viewer alike.
class ReportWriter {
 public:
  ReportWriter(const Game& game, const ShotReport& report)
      : game_(game),
        report_(report),
        shot_(report.fired ? report.fired->shot : report.scenario.shots.front()),
        weapon_(game.rules.weapon(shot_.launch.weapon)) {}

  [[nodiscard]] std::string title() const {
    if (!report_.fired) return fmt::format("{}, from a scenario", weapon_.name);
    const ShotSource source = report_.fired->provenance.source;
    const std::string by = source == ShotSource::kPlayer ? name_of(shot_.shooter)
                           : shot_.shooter == kNobody
                               ? fmt::format("the {}", kSourceNames.at(raw(source)))
                               : "the host, for " + name_of(shot_.shooter);
    return fmt::format("Shot {}: {}, fired by {} at {:.3f} s", raw(shot_.id), weapon_.name, by,
                       to_seconds(shot_.time));
  }

  [[nodiscard]] std::vector<std::pair<std::string, Lines>> sections() const {
    std::vector<std::pair<std::string, Lines>> sections;
    if (report_.fired) sections = {{"Checks", checks()}, {"Rewind", rewind()}};
    if (!report_.scenario.orders.empty()) sections.emplace_back("Orders", orders());
    sections.emplace_back("Layers", layers());
    sections.emplace_back("Outcome", outcome());
    if (Lines lines = poses(); !lines.empty()) sections.emplace_back("Poses", std::move(lines));
    return sections;
  }

  [[nodiscard]] ordered_json events() const {
    EventWriter writer(game_);
    ordered_json json = ordered_json::array();
    for (const Event& event : report_.events) {
      const TargetId id = event.contact.value_or(Contact{}).collider.target;
      if (id != kNobody) writer.set_body(id, body_at(id, event.motion.age));
      writer.add(json.emplace_back(), event, shot_.launch.weapon);
    }
    return json;
  }

  [[nodiscard]] ordered_json facts() const {
    ordered_json json{{"shot", raw(shot_.id)},
                      {"weapon", weapon_.name},
                      {"time", to_seconds(shot_.time)},
                      {"ended", report_.has_ended},
                      {"reproduced", report_.is_reproduced}};
    if (shot_.shooter != kNobody) json["shooter"] = raw(shot_.shooter);
    if (shot_.spread) json["spread"] = *shot_.spread;
    if (report_.reset_age) json["reset_age"] = *report_.reset_age;
    if (report_.fired) {
      const Provenance& claims = report_.fired->provenance;
      json["tick"] = report_.fired->tick;
      json["source"] = kSourceNames.at(raw(claims.source));
      json["rewind"] = {{"policy", kRewindNames.at(raw(weapon_.rewind))},
                        {"catch_up", to_seconds(catch_up())},
                        {"lag", to_seconds(shot_.lag)},
                        {"claimed", to_seconds(arrival() - claims.view_time)},
                        {"limit", to_seconds(claims.rewind_limit)},
                        {"round_trip", to_seconds(claims.round_trip)}};
    }
    json["layers"] = json["targets"] = json["movers"] = json["deaths"] = ordered_json::array();
    for (const Layer& layer : report_.layers) {
      json["layers"].push_back({{"pellet", layer.last.tag.pellet},
                                {"event", truearc::name_of(layer.last.kind)},
                                {"name", name_of(layer.contact, layer.last.motion.age)},
                                {"material", game_.world.material(layer.contact.material).name},
                                {"depth", layer.depth},
                                {"speed_in", layer.speed_in},
                                {"speed_out", layer.speed_out}});
    }
    for (const Approach& approach : report_.approaches)
      json["targets"].push_back(json_of(approach));
    for (const auto& [mover, gap, age, pose] : report_.movers) {
      add_object_pose(
          json["movers"].emplace_back(ordered_json{{"mover", raw(mover)},
                                                   {"object", game_.world.objects().name(mover)},
                                                   {"distance", gap},
                                                   {"age", age}}),
          pose);
    }
    for (const auto& [death, gap, age] : report_.deaths) {
      json["deaths"].push_back({{"target", raw(death.target)},
                                {"name", name_of(death.target)},
                                {"time", to_seconds(death.time)},
                                {"position", death.position},
                                {"distance", gap},
                                {"age", age}});
    }
    return json;
  }

 private:
  [[nodiscard]] Instant arrival() const {
    return tick_end(report_.fired->tick - 1, game_.tick_rate);
  }
  [[nodiscard]] Duration catch_up() const { return std::max(arrival() - shot_.time, Duration{}); }

  [[nodiscard]] const ScriptedTarget& target(TargetId id) const {
    return *std::ranges::find(report_.scenario.targets, id, &ScriptedTarget::id);
  }
  [[nodiscard]] const Body& body_at(TargetId id, double age) const {
    const auto other = report_.other_bodies.find({id, age});
    return other == report_.other_bodies.end() ? target(id).body : *other->second;
  }
  [[nodiscard]] std::string part_name(TargetId id, PartId part, double age) const {
    return part_name_in(&body_at(id, age), part);
  }

  [[nodiscard]] std::string name_of(TargetId id) const {
    const auto found = report_.names.find(id);
    return found == report_.names.end() ? fmt::format("target {}", raw(id)) : found->second;
  }
  [[nodiscard]] std::string name_of(const Contact& contact, double age) const {
    if (!contact.collider.is_target()) return game_.world.objects().name(contact.collider.object);
    return fmt::format("{}'s {}", name_of(contact.collider.target),
                       part_name(contact.collider.target, contact.sub_shape, age));
  }
  /// A burst's child that has no fuse and meets no target is told of only by a count.
  [[nodiscard]] bool is_worth_telling(const Tag& tag) const {
    return tag.weapon == shot_.launch.weapon || game_.rules.weapon(tag.weapon).has_any_fuse() ||
           damaging_pellets_.contains(tag.pellet);
  }
  [[nodiscard]] std::string prefix(const Event& event) const {
    if (event.tag.weapon != shot_.launch.weapon)
      return fmt::format("{} {}: ", game_.rules.weapon(event.tag.weapon).name, event.tag.pellet);
    return weapon_.pellets > 1 ? fmt::format("Pellet {}: ", event.tag.pellet) : "";
  }

  [[nodiscard]] bool is_teammate(TargetId id) const {
    return shot_.team != kNoTeam && id != shot_.shooter && target(id).team == shot_.team;
  }
  [[nodiscard]] bool is_blocking_teammate(TargetId id) const {
    return game_.rules.friendly_fire == FriendlyFire::kBlock && id != kNobody && is_teammate(id) &&
           !target(id).body.is_obstacle;
  }

  [[nodiscard]] Lines checks() const {
    Lines lines = checks_of_source();
    if (shot_.spread) {
      lines.push_back(
          fmt::format("A host had set its spread to {:g} degrees, in place of the weapon's {:g}",
                      *shot_.spread, weapon_.spread));
    }
    return lines;
  }

  [[nodiscard]] Lines checks_of_source() const {
    const Provenance& claims = report_.fired->provenance;
    if (claims.source != ShotSource::kPlayer)
      return {fmt::format("The launch is valid. The {} is trusted for the rest",
                          kSourceNames.at(raw(claims.source)))};
    return {"The launch is valid, and the weapon was held and had cycled",
            fmt::format("It claimed a fire time {:.0f} ms and a view {:.0f} ms before it arrived",
                        milliseconds(arrival() - claims.fire_time),
                        milliseconds(arrival() - claims.view_time)),
            fmt::format("Its shooter's velocity of {:.1f} m/s was allowed",
                        length(shot_.launch.shooter_velocity)),
            fmt::format("Its eye was {:.2f} m from the accepted path, with no wall between",
                        claims.eye_offset)};
  }

  [[nodiscard]] Lines rewind() const {
    if (weapon_.rewind == Rewind::kNone) return {"None: this weapon meets the present poses"};
    const Provenance& claims = report_.fired->provenance;
    const Duration cut = shot_.time - shot_.lag - claims.view_time;
    Lines lines{fmt::format(
        "It started {:.0f} ms in the past, against poses {:.0f} ms older still, {}",
        milliseconds(catch_up()), milliseconds(shot_.lag),
        weapon_.rewind == Rewind::kTimeline ? "for its whole flight" : "until it had caught up")};
    if (claims.source == ShotSource::kPlayer) {
      lines.push_back(fmt::format("A round trip of {:.0f} ms allowed {:.0f} ms in all",
                                  milliseconds(claims.round_trip),
                                  milliseconds(claims.rewind_limit)));
    }
    if (cut > Duration{})
      lines.push_back(
          fmt::format("Its claim was cut by {:.0f} ms, so it did not meet what its shooter saw",
                      milliseconds(cut)));
    return lines;
  }

  /// A guided shot may have been steered in every frame, so only its last goal is told.
  [[nodiscard]] Lines orders() const {
    const std::vector<Order>& orders = report_.scenario.orders;
    const auto steers = std::ranges::count(orders, OrderKind::kSteer, &Order::kind);
    Lines lines;
    std::ptrdiff_t steered = 0;
    for (const auto& [shot, kind, time, at] : orders) {
      const double age = to_seconds(time - report_.scenario.shots.front().time);
      if (kind != OrderKind::kSteer) {
        lines.push_back(fmt::format("To {}, after {:.3f} s", truearc::name_of(kind), age));
      } else if (++steered == steers) {
        lines.push_back(fmt::format("To steer to {:.2f}, {:.2f}, {:.2f}, after {:.3f} s{}", at.x,
                                    at.y, at.z, age,
                                    steers > 1 ? fmt::format(", the last of {}", steers) : ""));
      }
    }
    return lines;
  }

  [[nodiscard]] Lines layers() const {
    Lines lines;
    for (const auto& [last, contact, depth, speed_in, speed_out] : report_.layers) {
      if (!is_worth_telling(last.tag)) continue;
      const std::string matter = is_blocking_teammate(contact.collider.target)
                                     ? "a teammate"
                                     : game_.world.material(contact.material).name;
      std::string way = fmt::format(
          "{} {:.1f} cm of", last.kind == EventKind::kExit ? "Through" : "Into", 100 * depth);
      if (depth == 0) way = last.kind == EventKind::kExit ? "Through a sheet of" : "Stopped by";
      if (last.kind == EventKind::kDeflect) way = "Off";
      if (last.kind == EventKind::kBreak) way = "Broke";
      if (last.kind == EventKind::kRest) way = "Stuck to";
      lines.push_back(fmt::format("{}{} {} ({}): {:.1f} to {:.1f} m/s, {:.1f} lost", prefix(last),
                                  way, name_of(contact, last.motion.age), matter, speed_in,
                                  speed_out, speed_in - speed_out));
    }
    return lines.empty() ? Lines{"None"} : lines;
  }

  [[nodiscard]] Lines outcome() const {
    Lines lines;
    for (const Event& event : report_.events) {
      if (!is_worth_telling(event.tag)) continue;
      if (auto line = outcome_of(event); !line.empty()) lines.push_back(prefix(event) + line);
    }
    for (const Approach& near : report_.approaches) {
      if (!near.is_hit) lines.push_back(outcome_of(near));
    }
    for (const auto& [death, gap, age] : report_.deaths) {
      const bool was_on_its_way = shot_.time < death.time && death.time <= arrival();
      lines.push_back(fmt::format("Came {:.2f} m from where {} had died at {:.3f} s{}", gap,
                                  name_of(death.target), to_seconds(death.time),
                                  was_on_its_way ? ", before the shot reached the server" : ""));
    }
    if (report_.approaches.empty() && report_.has_ended && report_.reset_age != 0.0)
      lines.push_back(fmt::format("It came within {} m of no target", kNearMiss));
    if (!report_.has_ended) {
      lines.emplace_back("It had not ended yet");
    } else if (!report_.is_reproduced) {
      lines.emplace_back(
          "Restaged, it flies otherwise, so the path and the misses are approximate");
    }
    return lines;
  }

  /// Leaves out a plain player in its rest pose, and a mover that is where the level has it.
  [[nodiscard]] Lines poses() const {
    Lines lines;
    for (const Approach& near : report_.approaches) {
      const Body& body = target(near.target).body;
      Lines words = animation_in_words(body, near.animation);
      if (near.seat.is_taken()) words.push_back("riding " + name_of(near.seat.vehicle));
      if (words.empty() && (body.name.empty() || body.name == game_.player.name)) continue;
      if (!body.name.empty()) words.insert(words.begin(), "body " + body.name);
      lines.push_back(fmt::format("{}: {}", name_of(near.target), fmt::join(words, ", ")));
    }
    for (const auto& [mover, gap, age, pose] : report_.movers) {
      const double turn = length(turn_between(kNoRotation, pose.rotation)) * 180 / std::numbers::pi;
      if (turn == 0 && pose.offset == Vec3{}) continue;
      lines.push_back(fmt::format("{}: moved {:.2f} m and turned {:.1f} degrees",
                                  game_.world.objects().name(mover), length(pose.offset), turn));
    }
    return lines;
  }

  /// Of a target that was not hit.
  [[nodiscard]] std::string outcome_of(const Approach& near) const {
    const std::string whose =
        name_of(Contact{.collider = {.target = near.target}, .sub_shape = near.part}, near.age);
    if (near.is_touched && is_blocking_teammate(near.target))
      return fmt::format("Blocked by {}, who is on its team", whose);
    const FriendlyFire rule = game_.rules.friendly_fire;
    if (near.is_touched) {
      const bool is_spared = is_teammate(near.target) && rule != FriendlyFire::kHit;
      return is_spared ? fmt::format("Did no damage to {}, who is on its team", whose)
                       : fmt::format("Touched {}, after {:.3f} s", whose, near.age);
    }
    if (near.gap == 0 && is_teammate(near.target) && rule == FriendlyFire::kPass)
      return fmt::format("Passed through {}, who is on its team", whose);
    return fmt::format("Missed {} by {:.3f} m, after {:.3f} s", whose, near.gap, near.age);
  }

  [[nodiscard]] std::string outcome_of(const Event& event) const {
    const Damage& damage = event.damage;
    const auto& [age, position, velocity] = event.motion;
    const bool is_friendly = game_.rules.friendly_fire == FriendlyFire::kHit &&
                             damage.target != kNobody && is_teammate(damage.target);
    const std::string_view friendly = is_friendly ? " (friendly fire)" : "";
    if (event.kind == EventKind::kHit)
      return fmt::format("Hit {} with {:.0f} J, after {:.3f} s{}",
                         name_of(event.contact.value(), age), damage.energy, age, friendly);
    if (event.kind == EventKind::kBlast) {
      return fmt::format("Blasted {} from {:.2f} m, {:.0f}% exposed{}", name_of(damage.target),
                         damage.distance, 100 * damage.exposure, friendly);
    }
    if (event.is_blast_break()) return "Its blast broke " + name_of(event.contact.value(), age);
    if (!event.is_ending()) return {};
    std::string how = event.kind == EventKind::kExpire ? "Expired" : "Detonated";
    if (event.kind == EventKind::kStop)
      how = fmt::format("Stopped ({})", truearc::name_of(event.reason));
    if (report_.reset_age && expires_at(event, *report_.reset_age)) how = "Ended by a new round";
    return fmt::format("{} at {:.2f}, {:.2f}, {:.2f}, after {:.3f} s{}", how, position.x,
                       position.y, position.z, age,
                       event.kind == EventKind::kDetonate ? burst_of(event.tag) : "");
  }

  [[nodiscard]] std::string burst_of(const Tag& tag) const {
    const Weapon& weapon = game_.rules.weapon(tag.weapon);
    if (weapon.burst_count == 0) return "";
    return fmt::format(", and burst into {} of {}", weapon.burst_count,
                       game_.rules.weapon(weapon.burst_weapon).name);
  }

  [[nodiscard]] ordered_json json_of(const Approach& near) const {
    ordered_json json{
        {"target", raw(near.target)}, {"name", name_of(near.target)},
        {"hit", near.is_hit},         {"part", part_name(near.target, near.part, near.age)},
        {"distance", near.gap},       {"age", near.age},
        {"position", near.position}};
    const Body& body = target(near.target).body;
    ordered_json pose{{"position", near.pose.origin}, {"rotation", near.pose.rotation()}};
    if (!body.name.empty()) pose["body"] = body.name;
    add_animation(pose, body, near.animation);
    add_seat(pose, near.seat, report_.scenario.targets);
    json["pose"] = std::move(pose);
    add_shape_lists(json);
    for (std::size_t index = 0; index < near.part_poses.size(); ++index)
      add_shape(json, body.parts[index], near.part_poses[index]);
    return json;
  }

  const Game& game_;
  const ShotReport& report_;
  const Shot& shot_;
  const Weapon& weapon_;
  std::set<std::uint16_t> damaging_pellets_ = pellets_with_damage(report_.events);
};

}  // namespace

std::string hash_text(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

std::string report_json(const Game& game, const ShotReport& report, const std::string& level_hash) {
  const ReportWriter wording(game, report);
  ordered_json json = wording.facts();
  json["level"] = level_hash;
  json["events"] = wording.events();
  for (const std::vector<Motion>& path : report.paths) {
    ordered_json& points = json["paths"].emplace_back(ordered_json::array());
    for (std::size_t i = 0; i < path.size(); ++i) {
      if (i == 0 || path[i].position != path[i - 1].position) points.push_back(path[i].position);
    }
  }
  json["title"] = wording.title();
  for (const auto& [heading, lines] : wording.sections())
    json["sections"].push_back({{"heading", heading}, {"lines", lines}});
  return json_text(json);
}

std::string report_text(const Game& game, const ShotReport& report) {
  const ReportWriter wording(game, report);
  std::string text = printable(wording.title());
  for (const auto& [heading, lines] : wording.sections()) {
    text += "\n\n" + heading;
    for (const std::string& line : lines) text += "\n  " + printable(line);
  }
  return text;
}

}  // namespace truearc
