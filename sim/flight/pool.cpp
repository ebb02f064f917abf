#include "sim/flight/pool.hpp"

#include <algorithm>
#include <utility>

#include "sim/flight/contact.hpp"

namespace truearc {
namespace {

// Rows taken through every phase together: enough to fill the sweeper's waves, and few enough to
// stay in the second-level cache from one phase to the next.
constexpr std::uint32_t kChunkRows = 1024;

}  // namespace

Pool::Pool(const Weapon& weapon, const Air& air, const World& world, Sweeper& sweeper)
    : weapon_(weapon),
      forces_(forces_on(weapon, air)),
      world_(world),
      sweeper_(sweeper),
      found_rows_(kChunkRows) {}

void Pool::add(const Tag& tag, const Motion& start, double launch_time) {
  legs_.add(start, launch_time);
  records_.push_back({tag});
}

void Pool::advance(double now, EventLog& events) {
  for (std::uint32_t begin = 0; begin < legs_.size(); begin += kChunkRows) {
    do {
      resolve_due_events(begin, now, events);
    } while (start_and_sweep_legs(begin, now));
  }
}

RowRange Pool::chunk_at(std::uint32_t begin) const {
  return {begin, std::min(begin + kChunkRows, legs_.size())};
}

// A projectile that ends gives its row to the last one, which may bring an event of its own.
// Going from the back means that no row still on the list is ever the one moved.
void Pool::resolve_due_events(std::uint32_t begin, double now, EventLog& events) {
  while (true) {
    const auto due = find_due_events(legs_, chunk_at(begin), now, found_rows_);
    if (due.empty()) return;
    std::for_each(due.rbegin(), due.rend(), [&](std::uint32_t row) { resolve(row, now, events); });
  }
}

bool Pool::start_and_sweep_legs(std::uint32_t begin, double now) {
  const auto started =
      start_next_legs(legs_, chunk_at(begin), forces_, weapon_.lifetime, now, found_rows_);
  if (!started.empty()) sweep(started);
  return !started.empty();
}

void Pool::sweep(std::span<const std::uint32_t> rows) {
  const auto positions = [this](std::size_t end) {
    const std::size_t x = end + Legs::kPosition;
    return std::array<const double*, 3>{legs_.column(x), legs_.column(x + 1), legs_.column(x + 2)};
  };
  hits_.clear();
  sweeper_.sweep(
      {positions(Legs::kFrom), positions(Legs::kTo), rows, weapon_.radius, weapon_.layer}, hits_);
  for (const auto& [row, crossing] : hits_) {
    records_[row].crossing = crossing;
    legs_.await_event(row, legs_.leg(row).age_at(crossing.fraction));
  }
}

void Pool::resolve(std::uint32_t row, double now, EventLog& events) {
  Record& record = records_[row];
  const Projectile projectile{record.tag, weapon_, record.budget, world_, sweeper_, events};
  Outcome outcome =
      record.passage ? Outcome{Outcome::Kind::kPenetrates} : finish_leg(row, projectile);
  while (outcome.kind == Outcome::Kind::kPenetrates) {
    Passage& passage = passages_[*record.passage];
    if (passage.due_age() > now - legs_.launch_time(row)) {
      legs_.await_event(row, passage.due_age());
      return;
    }
    outcome = passage.advance(projectile);
  }
  if (const auto passage = std::exchange(record.passage, {})) free_passages_.push_back(*passage);
  if (outcome.kind == Outcome::Kind::kFlies) {
    legs_.restart(row, outcome.resume);
    return;
  }
  if (events.back().reason == StopReason::kLimit) ++stopped_at_limit_;
  legs_.remove(row);
  record = records_.back();
  records_.pop_back();
}

// A leg that awaits an event and runs into nothing is the last of the projectile's life.
Outcome Pool::finish_leg(std::uint32_t row, const Projectile& projectile) {
  const Leg leg = legs_.leg(row);
  const auto crossing = std::exchange(records_[row].crossing, {});
  if (!crossing) {
    projectile.report(EventKind::kExpire, leg.to, leg.to.velocity, std::nullopt);
    return {Outcome::Kind::kEnded};
  }
  const Outcome outcome = meet(projectile, leg, *crossing);
  if (outcome.kind == Outcome::Kind::kPenetrates) {
    records_[row].passage = begin_passage({leg, *crossing});
  }
  return outcome;
}

std::uint32_t Pool::begin_passage(const Passage& passage) {
  if (free_passages_.empty()) {
    passages_.push_back(passage);
    return static_cast<std::uint32_t>(passages_.size() - 1);
  }
  const std::uint32_t place = free_passages_.back();
  free_passages_.pop_back();
  passages_[place] = passage;
  return place;
}

void Pool::sample(double now, std::vector<ProjectileState>& states) const {
  for (std::uint32_t row = 0; row < legs_.size(); ++row) {
    const Record& record = records_[row];
    const double age = now - legs_.launch_time(row);
    states.push_back({record.tag, record.passage ? passages_[*record.passage].at_age(age)
                                                 : legs_.leg(row).at_age(age)});
  }
}

void Pool::clear() {
  while (legs_.size() > 0) legs_.remove(legs_.size() - 1);
  records_.clear();
  passages_.clear();
  free_passages_.clear();
}

}  // namespace truearc
