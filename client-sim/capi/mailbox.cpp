#include "client-sim/capi/mailbox.hpp"

#include "client-sim/capi/shots.hpp"

namespace truearc::capi {
namespace {

truearc_notice blank_notice(std::int32_t kind, bool is_set = false) {
  return {.kind = kind, .is_set = is_set ? 1 : 0, .target = TRUEARC_NONE, .object = TRUEARC_NONE};
}

void deliver(Mailbox& mailbox, const Verdict& verdict) {
  truearc_notice notice = blank_notice(TRUEARC_NOTICE_VERDICT);
  notice.request = raw(verdict.request);
  notice.refusal = verdict.refusal ? raw(*verdict.refusal) : 0;
  notice.shot = raw(verdict.shot);
  notice.time = verdict.launch_time.count();
  notice.seed = verdict.seed;
  mailbox.notices.add(notice);
}

void deliver(Mailbox& mailbox, const Correction& correction) {
  truearc_notice notice = blank_notice(TRUEARC_NOTICE_CORRECTION, correction.is_teleport);
  notice.eye = to_c(correction.eye);
  mailbox.notices.add(notice);
}

void deliver(Mailbox& mailbox, const WorldChange& change) {
  truearc_notice notice = blank_notice(TRUEARC_NOTICE_OBJECT, change.is_present);
  notice.time = change.time.count();
  for (const ObjectId object : change.objects) {
    notice.object = raw(object);
    mailbox.notices.add(notice);
  }
}

void deliver(Mailbox& mailbox, const Loadout& loadout) {
  truearc_notice notice = blank_notice(TRUEARC_NOTICE_LOADOUT);
  notice.team = raw(loadout.team);
  mailbox.notices.add(notice);
}

void deliver(Mailbox& mailbox, const Presence& presence) {
  truearc_notice notice = blank_notice(TRUEARC_NOTICE_PRESENCE, presence.is_present);
  notice.target = raw(presence.player);
  notice.team = raw(presence.team);
  copy_text(presence.name, notice.name);
  mailbox.notices.add(notice);
}

void deliver(Mailbox& mailbox, const Events& ruled) {
  for (const Event& event : ruled.events) mailbox.events.add(event_to_c(event));
}

void deliver(Mailbox& mailbox, const Snapshot& snapshot) {
  for (const Sighting& sighting : snapshot.sightings) {
    truearc_event event =
        event_to_c({.tag = sighting.tag, .kind = sighting.kind, .motion = {0, sighting.position}});
    event.source = TRUEARC_SIGHTED;
    event.material = to_c(sighting.material.value_or(kNoMaterial));
    (sighting.material ? event.normal : event.velocity) = to_c(sighting.vector);
    mailbox.events.add(event);
  }
}

void deliver(Mailbox& /*mailbox*/, const auto& /*kept_by_the_client*/) {}

}  // namespace

void Mailbox::post(const ServerMessage& message) {
  std::visit([this](const auto& body) { deliver(*this, body); }, message);
}

void Mailbox::post(const ShotNews& news) {
  using Kind = ShotNews::Kind;
  const std::uint32_t request = raw(news.request.value_or(RequestId{}));
  if (news.kind == Kind::kEvent || news.kind == Kind::kCorrection) {
    truearc_event event = event_to_c(news.event);
    event.source = news.kind == Kind::kEvent ? TRUEARC_FORESEEN : TRUEARC_CORRECTED;
    event.request = request;
    return events.add(event);
  }
  truearc_notice notice =
      blank_notice(news.kind == Kind::kSettled ? TRUEARC_NOTICE_SETTLED : TRUEARC_NOTICE_WITHDRAWN);
  notice.request = request;
  notice.shot = raw(news.event.tag.shot);
  notices.add(notice);
}

}  // namespace truearc::capi

const char* truearc_refusal_name(int32_t refusal) try {
  if (refusal < 1 || refusal > UINT8_MAX) return nullptr;
  return name_of(static_cast<truearc::Refusal>(refusal)).data();
} catch (const std::out_of_range&) {
  return nullptr;
}
