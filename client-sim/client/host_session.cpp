#include "client-sim/client/host_session.hpp"

#include <algorithm>
#include <utility>

#include "protocol/transport/reliable.hpp"

namespace truearc {
namespace {

/// Removes those of a list, whose first has `serial`, that come before `next`, and moves that past
/// the rest. Returns how many it has removed.
template <typename Item>
std::ptrdiff_t drop_heard(std::vector<Item>& items, std::uint32_t& serial, std::uint32_t& next) {
  const auto repeats = std::clamp<std::ptrdiff_t>(lead(next, serial), 0, std::ssize(items));
  items.erase(items.begin(), items.begin() + repeats);
  serial += static_cast<std::uint32_t>(repeats);
  if (!items.empty()) next = serial + static_cast<std::uint32_t>(items.size());
  return repeats;
}

}  // namespace

std::shared_ptr<HostSession> HostSession::resume(const Address& server, const Resume& resume) {
  static std::mutex table_mutex;
  static std::vector<std::shared_ptr<HostSession>> table;  // Oldest first.
  const std::scoped_lock table_lock(table_mutex);
  const auto same = std::ranges::find(table, resume.session, &HostSession::id);
  if (same != table.end()) return *same;

  const auto session = std::make_shared<HostSession>(server, resume);
  const auto replaced = std::ranges::find_if(table, [&](const auto& other) {
    return other->server_ == server && other->name_ == resume.name;
  });
  if (replaced != table.end()) {
    HostSession& old = **replaced;
    const std::scoped_lock lock(old.mutex_);
    session->last_request_ = old.last_request_;
    session->last_answered_ = std::exchange(old.last_answered_, old.last_request_);
  }
  if (replaced != table.end()) table.erase(replaced);

  const auto is_idle = [](const auto& other) { return other.use_count() == 1; };
  if (std::ranges::count_if(table, is_idle) >= std::ptrdiff_t{kMaxIdleHostSessions}) {
    table.erase(std::ranges::find_if(table, is_idle));
  }
  return table.emplace_back(session);
}

void HostSession::drop_repeats(Events& events) {
  const std::scoped_lock lock(mutex_);
  const std::ptrdiff_t repeats = drop_heard(events.events, events.serial, next_.event);
  std::vector<Instant>& times = events.launch_times;
  times.erase(times.begin(), times.begin() + std::min(repeats, std::ssize(times)));
}

void HostSession::drop_repeats(GameMessages& batch) {
  const std::scoped_lock lock(mutex_);
  if (batch.is_reliable) drop_heard(batch.messages, batch.serial, next_.message);
}

Serials HostSession::next_serials() {
  const std::scoped_lock lock(mutex_);
  return next_;
}

std::vector<Verdict> HostSession::take_verdict(const Verdict& verdict) {
  const std::scoped_lock lock(mutex_);
  const std::uint32_t request = raw(verdict.request);
  if (request <= last_answered_) return {};
  if (request > last_request_) {  // It answers another process, whose numbers are left alone.
    std::vector<Verdict> verdicts = give_up_to(last_request_);
    last_answered_ = last_request_ = request;
    return verdicts;
  }
  std::vector<Verdict> verdicts = give_up_to(request - 1);
  last_answered_ = request;
  verdicts.push_back(verdict);
  return verdicts;
}

std::vector<Verdict> HostSession::give_up() {
  const std::scoped_lock lock(mutex_);
  return give_up_to(last_request_);
}

std::vector<Verdict> HostSession::give_up_to(std::uint32_t request) {
  std::vector<Verdict> verdicts;
  while (last_answered_ < request) {
    verdicts.push_back({RequestId{++last_answered_}, Refusal::kNotApplied});
  }
  return verdicts;
}

}  // namespace truearc
