#include "bindings/c/inbox.hpp"

#include <list>
#include <mutex>
#include <utility>

#include "bindings/c/shots.hpp"

namespace truearc::capi {
namespace {

// The number under which a later server's reasons are passed on, so that each has a name.
constexpr std::int32_t kUnknownRefusal = 254;

bool is_known(Refusal refusal) {
  return refusal <= kLastRefusal || refusal == Refusal::kNotApplied;
}

truearc_notice blank_notice(std::int32_t kind, bool is_set = false) {
  return {.kind = kind,
          .is_set = is_set ? 1 : 0,
          .target = TRUEARC_NONE,
          .object = TRUEARC_NONE,
          .material = TRUEARC_NONE,
          .part = TRUEARC_NONE};
}

void deliver(Inbox& inbox, const Verdict& verdict) {
  truearc_notice notice = blank_notice(TRUEARC_NOTICE_VERDICT, verdict.is_damage_only);
  notice.request = raw(verdict.request);
  if (const auto refusal = verdict.refusal)
    notice.refusal = is_known(*refusal) ? raw(*refusal) : kUnknownRefusal;
  notice.shot = raw(verdict.shot);
  notice.time = verdict.launch_time.count();
  notice.seed = verdict.seed;
  if (verdict.hit) {
    const truearc_event met = event_to_c(
        {.motion = {.position = verdict.hit->position}, .contact = verdict.hit->contact});
    notice.is_set = 1;
    notice.target = met.target;
    notice.object = met.object;
    notice.material = met.material;
    notice.part = met.part;
    notice.position = met.position;
    notice.normal = met.normal;
  }
  inbox.notices.add(notice);
}

void deliver(Inbox& inbox, const Correction& correction) {
  truearc_notice notice = blank_notice(TRUEARC_NOTICE_CORRECTION, correction.is_teleport);
  notice.eye = to_c(correction.eye);
  if (!correction.is_teleport && correction.fault == PoseFault::kFrozen)
    notice.player_state = TRUEARC_FROZEN;
  inbox.notices.add(notice);
}

void deliver(Inbox& inbox, const WorldChange& change) {
  truearc_notice notice = blank_notice(TRUEARC_NOTICE_OBJECT, change.is_present);
  notice.time = change.time.count();
  for (const ObjectId object : change.objects) {
    notice.object = raw(object);
    inbox.notices.add(notice);
  }
}

void deliver(Inbox& inbox, const Loadout& loadout) {
  truearc_notice notice = blank_notice(TRUEARC_NOTICE_LOADOUT);
  notice.team = raw(loadout.team);
  inbox.notices.add(notice);
}

void deliver(Inbox& inbox, const Presence& presence) {
  truearc_notice notice = blank_notice(TRUEARC_NOTICE_PRESENCE, presence.is_present);
  notice.target = raw(presence.player);
  notice.team = raw(presence.team);
  notice.player_state = raw(presence.state);
  copy_text(presence.name, notice.name);
  inbox.notices.add(notice);
}

void deliver(Inbox& inbox, const PlayerState& told) {
  truearc_notice notice = blank_notice(TRUEARC_NOTICE_STATE);
  notice.player_state = raw(told.state);
  notice.time = told.time.count();
  inbox.notices.add(notice);
}

void deliver(Inbox& inbox, const WeaponState& state) {
  if (inbox.is_hosts) return;
  truearc_notice notice = blank_notice(TRUEARC_NOTICE_WEAPON);
  notice.weapon = raw(state.weapon);
  inbox.notices.add(notice);
}

void deliver(Inbox& inbox, const Push& push) {
  truearc_notice notice = blank_notice(TRUEARC_NOTICE_PUSH);
  notice.time = push.time.count();
  notice.duration = push.duration.count();
  notice.velocity = to_c(push.velocity);
  inbox.notices.add(notice);
}

void deliver(Inbox& inbox, const NewRound& told) {
  truearc_notice notice = blank_notice(TRUEARC_NOTICE_ROUND);
  notice.time = told.time.count();
  notice.round = told.round;
  inbox.notices.add(notice);
}

void deliver(Inbox& inbox, const GameMessages& batch) {
  for (const GameMessage& message : batch.messages) inbox.messages.add(message, batch.is_reliable);
}

void deliver(Inbox& inbox, const Events& ruled) {
  for (std::uint32_t index = 0; index < ruled.events.size(); ++index) {
    truearc_event c = event_to_c(ruled.events[index]);
    c.serial = ruled.serial + index;
    if (!ruled.launch_times.empty()) c.time = ruled.time_of(index).count();
    inbox.add(c);
  }
}

void deliver(Inbox& inbox, const Snapshot& snapshot) {
  for (const Event& sighting : snapshot.sightings) {
    truearc_event event = outline_to_c(sighting);
    event.source = TRUEARC_SIGHTED;
    inbox.add(event);
  }
}

void deliver(Inbox& /*inbox*/, const auto& /*kept_by_the_client*/) {}

// Hosts' unread inboxes that a process keeps. Beyond this, the oldest is dropped.
constexpr std::size_t kMaxLeftInboxes = 64;

struct LeftInboxes {
  std::mutex mutex;
  std::list<std::pair<std::uint64_t, Inbox>> by_session;
};

LeftInboxes& left_inboxes() {
  static LeftInboxes inboxes;
  return inboxes;
}

}  // namespace

// A game that has no use for messages never reads them, and no player may stop its updates by
// sending some.
void UnreadMessages::add(const GameMessage& message, bool is_reliable) {
  memory_ += messages_.emplace_back(Entry{message, is_reliable}).memory();
  reliable_count_ += is_reliable ? 1 : 0;
  while (is_full() && !has_reader_) pop();
}

void UnreadMessages::append(const UnreadMessages& more) {
  for (const auto& [message, is_reliable] : more.messages_) add(message, is_reliable);
}

void UnreadMessages::pop() {
  memory_ -= messages_.front().memory();
  reliable_count_ -= messages_.front().is_reliable ? 1 : 0;
  messages_.pop_front();
}

truearc_status UnreadMessages::read(std::uint32_t* from, void* bytes, std::size_t capacity,
                                    std::size_t* size) {
  has_reader_ = true;
  pointee(size, "size") = 0;
  if (messages_.empty()) return decline(TRUEARC_NOT_FOUND, "no game message waits");
  const GameMessage& message = messages_.front().message;
  set_if_wanted(from, message.peer);
  const truearc_status status = write_bytes(message.bytes, bytes, capacity, size);
  if (status == TRUEARC_OK) pop();
  return status;
}

void Inbox::post(const ServerMessage& message) {
  std::visit([this](const auto& body) { deliver(*this, body); }, message);
}

void Inbox::leave_for(std::uint64_t session) {
  if (events.size() + notices.size() == 0 && messages.empty()) return;
  auto& [mutex, by_session] = left_inboxes();
  const std::scoped_lock lock(mutex);
  if (by_session.size() == kMaxLeftInboxes) by_session.pop_front();
  by_session.emplace_back(session, std::exchange(*this, {}));
}

// A new connection is told the present state of players and objects, which outdates other notices.
void Inbox::take_over(std::uint64_t session) {
  auto& [mutex, by_session] = left_inboxes();
  const std::scoped_lock lock(mutex);
  std::erase_if(by_session, [&](const auto& left) {
    if (left.first != session) return false;
    for (const truearc_event& event : left.second.events.items()) add(event);
    messages.append(left.second.messages);
    for (const truearc_notice& notice : left.second.notices.items()) {
      const bool is_departure = notice.kind == TRUEARC_NOTICE_PRESENCE && notice.is_set == 0;
      if (notice.kind == TRUEARC_NOTICE_VERDICT || is_departure) notices.add(notice);
    }
    return true;
  });
}

void Inbox::post(const ShotNews& news) {
  using Kind = ShotNews::Kind;
  const std::uint32_t request = raw(news.request.value_or(RequestId{}));
  if (news.kind == Kind::kEvent || news.kind == Kind::kCorrection) {
    truearc_event event = event_to_c(news.event);
    event.source = news.kind == Kind::kEvent ? TRUEARC_FORESEEN : TRUEARC_CORRECTED;
    event.request = request;
    return add(event);
  }
  truearc_notice notice =
      blank_notice(news.kind == Kind::kSettled ? TRUEARC_NOTICE_SETTLED : TRUEARC_NOTICE_WITHDRAWN);
  notice.request = request;
  notice.shot = raw(news.event.tag.shot);
  notices.add(notice);
}

}  // namespace truearc::capi

const char* truearc_refusal_name(int32_t refusal) {
  using namespace truearc::capi;
  if (refusal < 1 || refusal > UINT8_MAX) return nullptr;
  const auto reason = static_cast<truearc::Refusal>(refusal);
  return is_known(reason) || refusal == kUnknownRefusal ? name_of(reason).data() : nullptr;
}
