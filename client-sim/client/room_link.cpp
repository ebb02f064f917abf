#include "client-sim/client/room_link.hpp"

#include <utility>

#include "protocol/messages/body_info.hpp"

namespace truearc {
namespace {

// A longer frame is a stall, in which the server's silence shows nothing.
constexpr Duration kStalledFrame = std::chrono::seconds{1};
constexpr int kFinalAcknowledgements = 3;

}  // namespace

RoomLink::RoomLink(ConnectToken token, DatagramSink sink, const Hello& hello, const Limits& limits,
                   Instant now)
    : link_(std::move(token), std::move(sink), now),
      messages_(limits.message_rate, limits.message_rate / limits.message_payloads, now),
      hello_(hello),
      burst_(limits.burst),
      frame_began_(now),
      next_input_(now) {}

std::span<const ServerMessage> RoomLink::handle_datagram(const Address& from, Bytes datagram,
                                                         Instant now) {
  delivered_.clear();
  const auto decode = [&](Bytes bytes) {
    auto message = decoder_.decode(bytes);
    if (message) {
      receive(std::move(*message), now);
    } else {
      ++drops_;
    }
  };
  const auto arrival = link_.handle_datagram(from, datagram, now);
  const auto* payload = std::get_if<Bytes>(&arrival);
  if (payload == nullptr ||
      (!payload->empty() && !channel_.handle_payload(*payload, now, decode))) {
    ++drops_;
  }
  if (channel_.owes_acknowledgement()) link_.send(channel_.begin_bare_payload(now).bytes(), now);
  return delivered_;
}

void RoomLink::receive(ServerMessage message, Instant now) {
  take_note(message, now);
  if (const auto* bulletin = std::get_if<Bulletin>(&message)) {
    // So that a game finds a Verdict for each request, in whichever form it came.
    for (const BulletinRecord& record : bulletin->records) {
      if (const auto* verdict = std::get_if<Verdict>(&record)) hear(*verdict, now);
    }
  }
  hear(std::move(message), now);
}

void RoomLink::disconnect(Instant now) {
  send_due(now);
  send_game_messages(now);
  for (int copy = 0; copy < kFinalAcknowledgements; ++copy) {
    link_.send(channel_.begin_payload(now).bytes(), now);
  }
  link_.disconnect(now);
}

void RoomLink::take_note(const ServerMessage& message, Instant now) {
  const auto list = [](auto& items, const auto& item, std::size_t limit) {
    if (items.size() < limit) items.push_back(item);
  };
  std::visit(Overloaded{
                 [&](const Snapshot& snapshot) {
                   if (snapshot.echo) clock_.add(snapshot.time, *snapshot.echo, now);
                 },
                 [&](const PoseFrame& frame) {
                   if (welcome_) on_keyframe(targets_.hear(frame, welcome_->keyframe_rate));
                 },
                 [&](const DeltaFrame& frame) { targets_.hear(frame); },
                 [&](const BodyInfo& body) { add_body_info(bodies_, body); },
                 [&](const WeaponInfo& weapon) { list(weapons_, weapon, kMaxWeapons); },
                 [&](const WeaponUserData& piece) { note(piece); },
                 [&](const MaterialInfo& material) { list(materials_, material, kMaxMaterials); },
                 [&](const PartInfo& part) { list(parts_, part, kMaxParts); },
                 [&](const Welcome& welcome) { note(welcome); },
                 [&](const WorldChange& change) { note(change); },
                 [&](const Loadout& loadout) { note(loadout); },
                 [&](const PlayerState& told) {
                   if (welcome_) welcome_->state = told.state;
                 },
                 [&](const NewRound& told) {
                   if (welcome_)
                     std::tie(welcome_->round, welcome_->round_began) =
                         std::tie(told.round, told.time);
                 },
                 [&](const Goodbye& goodbye) { dismissal_ = goodbye.reason; },
                 [](const auto& /*for_the_game*/) {},
             },
             message);
}

// The server's Goodbye would say the same, but it can be lost. The Hello tells its operator.
void RoomLink::note(const Welcome& welcome) {
  if (welcome_) return;
  welcome_ = welcome;
  if (hello_.simulates) dismissal_ = difference_between(*hello_.simulates, welcome.fingerprint());
  queue(hello_);
  next_input_ = frame_began_;
}

void RoomLink::note(const WeaponUserData& piece) {
  if (raw(piece.weapon) >= weapons_.size()) return;
  std::string& user = weapons_[raw(piece.weapon)].user;
  if (user.size() + piece.text.size() <= kMaxUserBytes) user += piece.text;
}

void RoomLink::note(const WorldChange& change) {
  for (const ObjectId object : change.objects) {
    if (change.is_present) {
      absent_.erase(object);
    } else {
      absent_.insert(object);
    }
  }
}

void RoomLink::note(const Loadout& loadout) {
  if (welcome_)
    std::tie(welcome_->team, welcome_->body, welcome_->max_speed) =
        std::tie(loadout.team, loadout.body, loadout.max_speed);
  for (std::size_t index = 0; index < weapons_.size(); ++index) {
    weapons_[index].is_held = std::ranges::count(loadout.weapons, id_at<WeaponId>(index)) > 0;
  }
}

bool RoomLink::begin_frame(Instant now) {
  const Duration frame = std::max(now - std::exchange(frame_began_, now), Duration{});
  targets_.advance(frame);
  if (frame > kStalledFrame && welcome_) link_.forgive_silence(frame, now);
  if (link_.state() != LinkState::kConnected || now < next_input_) return false;
  next_input_ = std::max(next_input_ + kInputInterval, now + kInputInterval / 2);
  return true;
}

void RoomLink::end_frame(Instant now) {
  send_game_messages(now);
  link_.update(now);
}

SendResult RoomLink::send_message(std::uint32_t to, Bytes message, bool is_reliable) {
  if (message.size() > kMaxGameMessageBytes) return SendResult::kTooLarge;
  if (!welcome_ || has_ended() || dismissal_) return SendResult::kNotConnected;
  if (!messages_.has_space_for(message, is_reliable)) return SendResult::kFull;
  const SendResult result = admit_message(to, is_reliable ? cost_of(message) : 0, frame_began_);
  if (result == SendResult::kQueued) messages_.add(to, message, is_reliable);
  return result;
}

void RoomLink::send_game_messages(Instant now) {
  while (const auto payload = messages_.poll(channel_, encoder_, now))
    link_.send(payload->bytes(), now);
}

bool RoomLink::queue_bytes(Bytes message) {
  if (!bundle_.has_space_for(message)) close_bundle();
  if (channel_.backlog() == kMaxBacklog || !decode_client_message(message)) return false;
  bundle_.add(message);
  return true;
}

void RoomLink::close_bundle() {
  if (bundle_.empty()) return;
  ensure(channel_.send_reliably(bundle_.bytes()), "a bundle is begun only if it can be sent");
  bundle_.clear();
}

void RoomLink::send_due(Instant now) {
  close_bundle();
  for (int sent = 0; sent < burst_ && channel_.has_due_messages(now); ++sent) {
    link_.send(channel_.begin_payload(now).bytes(), now);
  }
}

void RoomLink::send_bytes(Bytes message, Instant now) {
  close_bundle();
  Payload payload = channel_.begin_payload(now);
  // A long backlog of shots can leave no space. The pose then goes first, to vouch for them.
  if (message.size() > payload.space()) {
    Payload alone = channel_.begin_bare_payload(now);
    alone.add(message);
    link_.send(alone.bytes(), now);
  } else {
    payload.add(message);
  }
  link_.send(payload.bytes(), now);
  send_due(now);
}

bool RoomLink::is_playing() const {
  return link_.state() == LinkState::kConnected && !dismissal_ && welcome_ && clock_.round_trip() &&
         (view_time() || !hello_.simulates);
}

std::string_view RoomLink::status() const {
  return dismissal_ ? describe(*dismissal_) : describe(link_.state());
}

}  // namespace truearc
