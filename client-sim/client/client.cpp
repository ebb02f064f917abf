#include "client-sim/client/client.hpp"

#include <utility>

#include "protocol/messages/rounding.hpp"

namespace truearc {

Client::Client(ConnectToken token, DatagramSink sink, Instant now)
    : link_(std::move(token), std::move(sink), now), next_input_(now) {}

std::span<const ServerMessage> Client::handle_datagram(const Address& from, Bytes datagram,
                                                       Instant now) {
  delivered_.clear();
  const auto deliver = [&](Bytes bytes) {
    auto message = decode_server_message(bytes);
    if (message) {
      apply(delivered_.emplace_back(std::move(*message)), now);
    } else {
      ++drops_[raw(Drop::kBadMessage)];
    }
  };
  const auto arrival = link_.handle_datagram(from, datagram, now);
  const auto* payload = std::get_if<Bytes>(&arrival);
  if (payload == nullptr) {
    ++drops_[raw(std::get<Drop>(arrival))];
  } else if (!payload->empty() && !channel_.handle_payload(*payload, now, deliver)) {
    ++drops_[raw(Drop::kBadFraming)];
  }
  return delivered_;
}

void Client::apply(const ServerMessage& message, Instant now) {
  const auto note = [](auto& list, const auto& item, std::size_t limit) {
    if (list.size() < limit) list.push_back(item);
  };
  std::visit(Overloaded{
                 [&](const Snapshot& snapshot) {
                   if (snapshot.echo) clock_.add(snapshot.time, *snapshot.echo, now);
                 },
                 [&](const Arc& arc) {
                   if (input_.aim && (!arc_ || arc.time > arc_->time)) arc_ = arc;
                 },
                 [&](const Correction& correction) {
                   pose_.eye = correction.eye;
                   input_.epoch = correction.epoch;
                   input_.poses.clear();
                 },
                 [&](const WorldChange& change) { apply(change); },
                 [&](const WeaponInfo& weapon) { note(weapons_, weapon, kMaxWeapons); },
                 [&](const MaterialInfo& material) { note(materials_, material, kMaxMaterials); },
                 [&](const PartInfo& part) { note(parts_, part, kMaxParts); },
                 [&](const Welcome& welcome) {
                   welcome_ = welcome;
                   pose_.eye = welcome.spawn;
                 },
                 [&](const Goodbye& goodbye) { dismissal_ = goodbye.reason; },
                 [](const auto& /*for_the_game*/) {},
             },
             message);
}

void Client::apply(const WorldChange& change) {
  for (const ObjectId object : change.objects) {
    if (change.is_present) {
      absent_.erase(object);
    } else {
      absent_.insert(object);
    }
  }
}

void Client::update(Instant now) {
  if (link_.state() == LinkState::kConnected && now >= next_input_) {
    send_input(now);
    next_input_ = std::max(next_input_ + kInputInterval, now + kInputInterval / 2);
  }
  link_.update(now);
}

void Client::send_input(Instant now) {
  if (welcome_) {
    if (input_.poses.size() == kMaxPosesPerInput) input_.poses.erase(input_.poses.begin());
    input_.poses.push_back(pose_);
    ++input_.last_pose;
  }
  input_.clock = now;
  const Bytes message = encoder_.encode(input_);
  Payload payload = channel_.begin_payload(now);
  // A long backlog of shots can leave no room. The pose then goes first, to vouch for them.
  if (message.size() > payload.room()) {
    Payload alone = channel_.begin_bare_payload(now);
    alone.add(message);
    link_.send(alone.bytes(), now);
  } else {
    payload.add(message);
  }
  link_.send(payload.bytes(), now);
}

void Client::move_to(const Vec3& eye, double yaw) {
  pose_ = {rounded(eye), rounded(std::remainder(yaw, 360))};
}

void Client::set_aim(const std::optional<Launch>& aim) {
  input_.aim = aim;
  if (!aim) arc_.reset();
}

bool Client::can_fire(Instant now) const {
  return is_playing() && clock_.room_time(now) >= ready_time_;
}

std::optional<RequestId> Client::fire(const Launch& launch, Instant now) {
  if (!can_fire(now) || raw(launch.weapon) >= weapons_.size()) return std::nullopt;
  const Fire fire{RequestId{last_request_ + 1}, launch, clock_.room_time(now).value()};
  if (!channel_.send_reliably(encoder_.encode(fire))) return std::nullopt;
  ++last_request_;
  ready_time_ = fire.fire_time + cycle_time(weapons_[raw(launch.weapon)].rate);
  // The server takes only an input that is later than the last.
  send_input(std::max(now, input_.clock + Duration{1}));
  return fire.request;
}

bool Client::is_playing() const {
  return link_.state() == LinkState::kConnected && welcome_ && clock_.round_trip();
}

std::string_view Client::status() const {
  return dismissal_ ? describe(*dismissal_) : describe(link_.state());
}

}  // namespace truearc
