#include "server/room/host_journal.hpp"

#include <utility>

#include "protocol/transport/crypto.hpp"

namespace truearc {
namespace {

bool is_absent(const HostJournal::Session& session) { return session.left_at.has_value(); }

std::size_t memory_for(const GameMessage& message) { return sizeof message + message.bytes.size(); }

bool keep_message(HostJournal::Session& session, const GameMessage& message, std::size_t limit) {
  if (session.message_bytes + memory_for(message) > limit) return false;
  session.messages.push(message);
  session.message_bytes += memory_for(message);
  return true;
}

void trim_messages(HostJournal::Session& session) {
  const auto is_kept = [&](std::uint32_t serial) {
    const bool follows_checkpoint =
        session.checkpoint && lead(serial, session.checkpoint->serials.message) >= 0;
    return session.is_following &&
           (lead(serial, session.next_message) >= 0 ||
            (follows_checkpoint && session.message_bytes <= kMaxCheckpointMessageBytes));
  };
  for (; !session.messages.empty() && !is_kept(session.first_message); ++session.first_message) {
    session.message_bytes -= memory_for(session.messages.front());
    session.messages.pop();
  }
}

}  // namespace

HostJournal::Session& HostJournal::join(const std::string& name) {
  Session& session = take_up(name);
  for (const GameMessage& message : next_host_.messages)
    keep_message(session, message, kMaxJournalMessageBytes);
  next_host_ = {};
  return session;
}

HostJournal::Session& HostJournal::take_up(const std::string& name) {
  const auto known = std::ranges::find_if(sessions_, [&](const Session& session) {
    return is_absent(session) && session.name == name;
  });
  if (known != sessions_.end()) {
    known->left_at.reset();
    if (!std::exchange(known->is_following, true)) known->next_event = end();
    known->next_event = first_needed_by(*known);
    trim_messages(*known);
    known->next_message = known->first_message;
    return *known;
  }
  if (std::ranges::count_if(sessions_, is_absent) >= std::ptrdiff_t{kMaxAbsentHosts}) {
    sessions_.erase(std::ranges::find_if(sessions_, is_absent));
  }
  return sessions_.emplace_back(Session{name, random_number(), end(), end()});
}

std::uint64_t HostJournal::first_needed_by(const Session& session) const {
  if (!session.checkpoint) return session.next_event;
  const auto since = std::clamp<std::int64_t>(
      lead(session.serial_of(end()), session.checkpoint->serials.event), 0,
      static_cast<std::int64_t>(std::min(events_.size(), kMaxCheckpointEvents)));
  return std::min(session.next_event, std::max(end() - since, session.first_event));
}

void HostJournal::add(std::span<const Event> events, ShotRegistry& shots) {
  if (std::ranges::any_of(sessions_, &Session::is_following)) {
    for (const Event& event : events) events_.push({event, shots.at(event.tag.shot).launched.time});
    return;
  }
  first_ = end() + events.size();
  events_ = {};
}

bool HostJournal::add(const GameMessage& message, const Session* sender) {
  if (std::ranges::none_of(sessions_, &Session::is_following))
    return keep_message(next_host_, message, kMaxEarlyMessageBytes);
  bool has_space = true;
  for (Session& session : sessions_) {
    if (&session != sender && session.is_following)
      has_space &= keep_message(session, message, kMaxJournalMessageBytes);
  }
  return has_space;
}

void HostJournal::note_departure(const Presence& presence) {
  for (Session& session : sessions_) {
    if (is_absent(session) && session.is_following) session.notices.push({presence});
  }
}

void HostJournal::trim(Instant now) {
  std::uint64_t needed = end();
  for (Session& session : sessions_) {
    if (session.left_at && now - *session.left_at > kHostAbsence) session.is_following = false;
    if (session.is_following) needed = std::min(needed, first_needed_by(session));
    trim_messages(session);
  }
  events_.pop(needed - first_);
  first_ = needed;
}

bool HostJournal::is_needed(bool are_events_coming) const {
  const auto is_verdict = [](const Notice& notice) {
    return std::holds_alternative<Verdict>(notice.message);
  };
  return std::ranges::any_of(sessions_, [&](const Session& session) {
    return session.is_following &&
           (!is_absent(session) || are_events_coming || session.next_event < end() ||
            session.checkpoint || !session.messages.empty() ||
            std::ranges::any_of(session.notices, is_verdict));
  });
}

}  // namespace truearc
