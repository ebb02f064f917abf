// A host for the viewer's browser tests: `truearc-viewer-host TOKEN COMMANDS` gives a room a JSON
// list of commands, and exits with 0 once it has accepted them all. Ids and clips are numbers.
//   {"target": 0, "body": 1, "position": [0, 0, 0], "yaw": 0, "clip": 0, "joints": [90], "vehicle":
//   1, "seat": 0}
//   {"object": 2, "rotation": [0, 0, 0, 1], "pivot": [0, 0, 0]}
//   {"id": 1, "state": 2}, {"id": 1, "weapon": 0, "rounds": 30, "reload": 1.5}, {"reset": true}
//   {"id": 1, "push": [0, 20, 0], "seconds": 1}
// `target` counts the host's own, and `id` is anybody's.
//
// With "stand", "fire" or "pace" in place of the commands, it is a player instead, which prints its
// id.

#include <cmath>
#include <cstdio>
#include <deque>
#include <thread>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "client-sim/client/host_client.hpp"
#include "protocol/transport/crypto.hpp"
#include "protocol/udp/clock.hpp"
#include "protocol/udp/polled_socket.hpp"

namespace truearc {
namespace {

using nlohmann::json;

constexpr Duration kPatience = std::chrono::seconds{30};
constexpr Duration kLongestPlay = std::chrono::minutes{3};
// A player hears everything this late, so that it fires on for a while after a host has stopped it.
constexpr Duration kPlayerDelay = std::chrono::milliseconds{400};

Vec3 vector_of(const json& value) { return {value.at(0), value.at(1), value.at(2)}; }

TargetId host_target(const json& number) {
  return TargetId{raw(kFirstHostTarget) + number.get<std::uint32_t>()};
}

HostCommand command_of(const json& entry, Instant room_time) {
  const auto id =
      entry.contains("target") ? host_target(entry.at("target")) : entry.value("id", kNobody);
  if (entry.contains("reset")) return ResetRoom{};
  if (entry.contains("state")) return SetState{{}, id, entry.at("state").get<TargetState>()};
  if (entry.contains("rounds")) {
    return SetAmmo{{},
                   id,
                   entry.at("weapon").get<WeaponId>(),
                   entry.at("rounds").get<std::uint32_t>(),
                   room_time + from_seconds(entry.value("reload", 0.0))};
  }
  if (entry.contains("push"))
    return PushTarget{
        {}, id, vector_of(entry.at("push")), from_seconds(entry.at("seconds").get<double>())};
  if (entry.contains("object")) {
    const ObjectPose pose{.rotation = entry.at("rotation"), .pivot = vector_of(entry.at("pivot"))};
    return MoveObjects{{}, room_time, {{entry.at("object").get<ObjectId>(), pose}}};
  }
  PlaceTarget command{.place = {id, vector_of(entry.at("position")), entry.value("yaw", 0.0)},
                      .body = entry.value("body", kPlayerBody)};
  Animation& animation = command.place.posture.animation;
  animation.clip = entry.value("clip", kRestPose);
  const auto joints = entry.value("joints", std::vector<float>());
  for (std::size_t index = 0; index < joints.size(); ++index)
    animation.joints.at(index) = joints[index];
  if (entry.contains("vehicle"))
    command.seat = {host_target(entry.at("vehicle")), entry.value("seat", kBodyFrame)};
  return command;
}

void give_commands(const ConnectToken& token, const json& commands) {
  PolledSocket socket;
  socket.open(false);
  HostClient host(
      token, [&](const Address& to, Bytes bytes) { socket.send(to, bytes); }, steady_now());
  const Instant deadline = steady_now() + kPatience;
  std::size_t sent = 0;
  for (std::size_t accepted = 0; accepted < commands.size();) {
    if (host.has_ended() || steady_now() > deadline)
      throw std::runtime_error(fmt::format("the room did not answer: {}", host.status()));
    for (; host.view_time() && sent < commands.size(); ++sent)
      host.command(command_of(commands[sent], host.view_time().value())).value();
    host.update(steady_now());
    std::this_thread::sleep_for(std::chrono::milliseconds{5});
    while (const auto datagram = socket.receive()) {
      for (const ServerMessage& message :
           host.handle_datagram(datagram->from, datagram->bytes, steady_now())) {
        const auto* verdict = std::get_if<Verdict>(&message);
        if (verdict == nullptr) continue;
        if (verdict->refusal)
          throw std::runtime_error(fmt::format("refused: {}", name_of(*verdict->refusal)));
        ++accepted;
      }
    }
  }
  host.disconnect(steady_now());
}

/// How far a pacing player is from its spawn: it walks 20 m along z at 5 m/s, and back again.
Vec3 pace_offset(Duration since_joining) {
  return {0, 0, std::abs(std::remainder(5 * to_seconds(since_joining), 40))};
}

void play_as_player(const ConnectToken& token, std::string_view task) {
  const bool holds_trigger = task == "fire";
  PolledSocket socket;
  socket.open(false);
  Client player(
      token, [&](const Address& to, Bytes bytes) { socket.send(to, bytes); }, steady_now());
  struct Delayed {
    Instant due;
    Address from;
    std::vector<std::byte> bytes;
  };
  std::deque<Delayed> delayed;
  bool has_joined = false;
  Instant joined_at{};
  Vec3 spawn;
  for (const Instant end = steady_now() + kLongestPlay;
       steady_now() < end && !player.has_ended();) {
    const Instant now = steady_now();
    while (const auto datagram = socket.receive()) {
      delayed.push_back({holds_trigger ? now + kPlayerDelay : now,
                         datagram->from,
                         {datagram->bytes.begin(), datagram->bytes.end()}});
    }
    for (; !delayed.empty() && delayed.front().due <= now; delayed.pop_front())
      player.handle_datagram(delayed.front().from, delayed.front().bytes, now);
    player.update(now);
    if (player.welcome() && !std::exchange(has_joined, true)) {
      fmt::print("{}\n", raw(player.welcome().value().player));
      std::fflush(stdout);
      joined_at = now;
      spawn = player.eye();
    }
    if (has_joined && task == "pace") player.move_to(spawn + pace_offset(now - joined_at));
    if (has_joined && holds_trigger) player.fire({{}, player.eye(), {0, 1, 0}}, now);
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
  }
}

}  // namespace
}  // namespace truearc

int main(int count, char** words) {
  try {
    if (count != 3) throw std::runtime_error("give a host's token, and a JSON list of commands");
    const auto token = truearc::read_token(truearc::from_base64(words[1]).value()).value();
    if (const std::string_view task = words[2];
        task == "stand" || task == "fire" || task == "pace") {
      truearc::play_as_player(token, task);
    } else {
      truearc::give_commands(token, nlohmann::json::parse(task));
    }
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "truearc-viewer-host: {}\n", error.what());
    return 1;
  }
}
