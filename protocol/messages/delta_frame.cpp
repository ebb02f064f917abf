#include "protocol/messages/delta_frame.hpp"

#include <algorithm>

#include "protocol/messages/varint.hpp"
#include "protocol/messages/wire.hpp"

namespace truearc {
namespace {

// Each change begins with one of these bytes. The first 225 are whole changes: a swerve of only the
// first two numbers, by up to 2 and up to 22. Walking and looking about give those.
constexpr std::int64_t kFirstNudge = 2;
constexpr std::int64_t kSecondNudge = 22;
constexpr std::int64_t kSecondNudges = 2 * kSecondNudge + 1;
constexpr std::uint8_t kSkipOne = (2 * kFirstNudge + 1) * kSecondNudges;
constexpr std::uint8_t kSkipMany = 251;
constexpr std::uint8_t kFirstKind = 252;
constexpr std::array kBlankChange{std::byte{kFirstKind + raw(DeltaChange::Kind::kSet)},
                                  std::byte{0}};

constexpr std::size_t kMaxDeltaNumbers = kPostureNumbers;
constexpr std::size_t kMaxChangeBytes = 2 + 16 * kMaxDeltaNumbers;
constexpr std::size_t kLongestShortSkip = kSkipMany - kSkipOne;
// A target's id is the largest value.
constexpr std::int64_t kMaxDeltaValue = std::int64_t{1} << 32;
constexpr std::int64_t kMoverStepsPerRevolution = 65536;

std::int64_t within_period(std::int64_t value, std::int64_t period) {
  return period == 0 || (value >= 0 && value < period) ? value : (value % period + period) % period;
}

/// The bytes that it takes to pass over some slots, fewer than kMaxMovers.
std::size_t skip_size(std::size_t skipped) {
  if (skipped <= kLongestShortSkip) return skipped == 0 ? 0 : 1;
  return skipped < 0x80 ? 2 : 3;
}

/// Returns the byte that says all of a swerve, if there is one.
std::optional<std::uint8_t> nudge_of(std::span<const DeltaNumber> swerves) {
  std::array<std::int64_t, 2> first{};
  for (const DeltaNumber& swerve : swerves) {
    if (swerve.delta == 0) continue;
    if (swerve.index >= first.size()) return std::nullopt;
    first[swerve.index] = swerve.delta;
  }
  if (std::abs(first[0]) > kFirstNudge || std::abs(first[1]) > kSecondNudge) return std::nullopt;
  return static_cast<std::uint8_t>((first[0] + kFirstNudge) * kSecondNudges + first[1] +
                                   kSecondNudge);
}

void pack_change(DeltaChange::Kind kind, std::span<const DeltaNumber> numbers,
                 std::vector<std::byte>& bytes) {
  std::array<std::byte, kMaxChangeBytes> buffer;
  ByteWriter writer(buffer);
  const bool is_swerve = kind == DeltaChange::Kind::kSwerve;
  if (const auto nudge = is_swerve ? nudge_of(numbers) : std::nullopt) {
    writer.number(*nudge);
  } else {
    const auto is_said = [](const DeltaNumber& n) {
      return n.value != 0 || n.delta != 0 || n.period != 0;
    };
    writer.number(static_cast<std::uint8_t>(kFirstKind + raw(kind)));
    writer.number(static_cast<std::uint8_t>(std::ranges::count_if(numbers, is_said)));
    for (const DeltaNumber& number : numbers) {
      if (!is_said(number)) continue;
      writer.number(number.index);
      write_varint(writer, zigzag(number.delta));
      if (is_swerve) continue;
      write_varint(writer, zigzag(number.value));
      write_varint(writer, static_cast<std::uint64_t>(number.period));
    }
  }
  bytes.assign(writer.written().begin(), writer.written().end());
}

void read_delta_change(ByteReader& reader, std::uint8_t code, DeltaFrame& frame,
                       FieldChecker& check) {
  DeltaChange& change = frame.changes.back();
  const auto add = [&](const DeltaNumber& number) {
    frame.numbers.push_back(number);
    ++change.count;
  };
  if (code < kSkipOne) {
    const std::array<std::int64_t, 2> nudges{code / kSecondNudges - kFirstNudge,
                                             code % kSecondNudges - kSecondNudge};
    for (std::uint8_t index = 0; index < 2; ++index) {
      if (nudges[index] != 0) add({.index = index, .delta = nudges[index]});
    }
    return;
  }
  const auto varint = [&] {
    const std::uint64_t value = read_varint(reader);
    check.require(value != UINT64_MAX);
    return value % UINT64_MAX;
  };
  change.kind = static_cast<DeltaChange::Kind>(code - kFirstKind);
  const std::size_t count = reader.number<std::uint8_t>();
  check.require(change.kind <= DeltaChange::Kind::kTeleport && count <= kMaxDeltaNumbers);
  for (std::size_t done = 0; done < count && reader.ok(); ++done) {
    DeltaNumber number{.index = reader.number<std::uint8_t>(), .delta = unzigzag(varint())};
    if (change.kind != DeltaChange::Kind::kSwerve) {
      number.value = unzigzag(varint());
      number.period = static_cast<std::int64_t>(varint());
    }
    check.require(number.index < kMaxDeltaNumbers &&
                  (done == 0 || number.index > frame.numbers.back().index));
    add(number);
  }
}

}  // namespace

void DeltaTrack::apply(DeltaChange::Kind kind, std::span<const DeltaNumber> numbers) {
  if (kind != DeltaChange::Kind::kSwerve) numbers_.clear();
  for (const DeltaNumber& number : numbers) {
    if (number.index >= numbers_.size()) numbers_.resize(number.index + 1U);
    DeltaNumber& held = numbers_[number.index];
    const std::int64_t delta =
        std::clamp(held.delta + number.delta, -2 * kMaxDeltaValue, 2 * kMaxDeltaValue);
    if (kind != DeltaChange::Kind::kSwerve) held = number;
    held.delta = delta;
  }
}

void DeltaTrack::advance() {
  for (auto& [index, value, delta, period] : numbers_) {
    value = within_period(std::clamp(value + delta, -kMaxDeltaValue, kMaxDeltaValue), period);
  }
}

bool DeltaTrack::is_moving() const {
  return std::ranges::any_of(numbers_, [](const DeltaNumber& number) { return number.delta != 0; });
}

void DeltaTrack::follow(std::span<const std::int64_t> values, std::span<const std::int64_t> periods,
                        bool jumps) {
  std::size_t count = values.size();
  while (count > (jumps ? 0 : numbers_.size()) && values[count - 1] == 0) --count;
  const bool is_set = (jumps && (count > 0 || !is_blank())) || count != numbers_.size() ||
                      !std::ranges::equal(numbers_, periods.first(count), {}, &DeltaNumber::period);
  numbers_.resize(count);
  swerves_.clear();
  for (std::size_t place = 0; place < count; ++place) {
    const auto index = static_cast<std::uint8_t>(place);
    DeltaNumber& number = numbers_[index];
    const std::int64_t period = periods[index];
    if (is_set) number = {index, within_period(values[index], period), 0, period};
    const std::int64_t delta =
        within_period(values[index] - number.value + period / 2, period) - period / 2;
    if (delta != number.delta) swerves_.push_back({.index = index, .delta = delta - number.delta});
    number.delta = delta;
  }
  pack_change(jumps ? DeltaChange::Kind::kTeleport : DeltaChange::Kind::kSet, numbers_,
              introduction_);
  change_.clear();
  if (is_set) change_ = introduction_;
  if (!swerves_.empty()) pack_change(DeltaChange::Kind::kSwerve, swerves_, change_);
  advance();
}

Bytes DeltaTrack::introduction() const { return is_blank() ? Bytes(kBlankChange) : introduction_; }

DeltaFrameWriter::DeltaFrameWriter(DeltaFrame::Subject subject, const Sink& sink) : sink_(sink) {
  bytes_[0] = subject == DeltaFrame::Subject::kPostures ? kPosturesMark : kMoversMark;
}

void DeltaFrameWriter::add(std::size_t slot, Bytes change) {
  if (change.empty()) return;
  ensure(slot >= next_slot_ && slot < kMaxMovers, "a frame's slots rise, and are in range");
  if (size_ + skip_size(slot - next_slot_) + change.size() > bytes_.size()) finish();
  ByteWriter writer{std::span(bytes_).subspan(size_)};
  if (const std::size_t skipped = slot - next_slot_; skipped > kLongestShortSkip) {
    writer.number(kSkipMany);
    write_varint(writer, skipped);
  } else if (skipped > 0) {
    writer.number(static_cast<std::uint8_t>(kSkipOne + skipped - 1));
  }
  writer.bytes(change);
  size_ += writer.written().size();
  next_slot_ = slot + 1;
}

void DeltaFrameWriter::finish() {
  if (size_ > 1) sink_(std::span(bytes_).first(size_));
  size_ = 1;
  next_slot_ = 0;
}

Bytes Encoder::encode(const DeltaFrame& frame) {
  ByteWriter writer(builder_->packed);
  const DeltaFrameWriter::Sink keep = [&](Bytes message) {
    ensure(writer.written().empty(), "a DeltaFrame fits one message");
    writer.bytes(message);
  };
  DeltaFrameWriter message(frame.subject, keep);
  std::span<const DeltaNumber> numbers = frame.numbers;
  std::vector<std::byte> packed;
  for (const auto& [slot, kind, count] : frame.changes) {
    pack_change(kind, numbers.first(count), packed);
    message.add(slot, packed);
    numbers = numbers.subspan(count);
  }
  message.finish();
  return writer.written();
}

std::optional<DeltaFrame> decode_delta_frame(Bytes bytes) {
  if (bytes.size() > kMaxMessageBytes) return std::nullopt;
  const bool is_postures = bytes.front() == kPosturesMark;
  DeltaFrame frame{is_postures ? DeltaFrame::Subject::kPostures : DeltaFrame::Subject::kMovers};
  ByteReader reader(bytes.subspan(1));
  FieldChecker check;
  for (std::uint64_t slot = 0; reader.ok() && !reader.rest().empty();) {
    const auto code = reader.number<std::uint8_t>();
    if (code >= kSkipOne && code < kFirstKind) {
      slot += code == kSkipMany ? std::min<std::uint64_t>(read_varint(reader), kMaxMovers)
                                : code - kSkipOne + 1;
      continue;
    }
    if (slot >= (is_postures ? kMaxTracks : kMaxMovers)) return std::nullopt;
    frame.changes.push_back({static_cast<std::uint16_t>(slot++)});
    read_delta_change(reader, code, frame, check);
  }
  check.require(reader.ok() && !frame.changes.empty());
  return check.result(std::move(frame));
}

// A lift's height and a door's yaw come first, where their swerves cost least.
MoverNumbers quantise(const ObjectMove& move) {
  const auto [yaw, pitch, roll] = euler_angles_of(move.pose.rotation);
  const auto angle = [](double degrees) {
    return quantised_angle(degrees, kMoverStepsPerRevolution);
  };
  const QuantisedPose offset = quantise(move.pose.offset, 0);
  const QuantisedPose pivot = quantise(move.pose.pivot, 0);
  return {offset[1],   angle(yaw), offset[0], offset[2], angle(pitch),
          angle(roll), pivot[0],   pivot[1],  pivot[2],  std::int64_t{raw(move.object)} + 1};
}

const MoverNumbers& mover_periods() {
  static constexpr MoverNumbers kPeriods{0, kMoverStepsPerRevolution, 0,
                                         0, kMoverStepsPerRevolution, kMoverStepsPerRevolution};
  return kPeriods;
}

ObjectMove move_of(const MoverNumbers& numbers, Instant time, bool is_teleport) {
  const auto point = [&](std::size_t x, std::size_t y, std::size_t z) {
    return Bounds{{}, {}}
        .widened(kMaxCoordinate)
        .nearest_to(eye_of({numbers[x], numbers[y], numbers[z]}));
  };
  const auto angle = [&](std::size_t i) {
    return static_cast<double>(within_period(numbers[i], kMoverStepsPerRevolution)) *
           (360.0 / kMoverStepsPerRevolution);
  };
  return {static_cast<ObjectId>(numbers[9] - 1),
          {time, point(2, 0, 3), rotation_of(EulerAngles{angle(1), angle(4), angle(5)}),
           point(6, 7, 8), is_teleport}};
}

}  // namespace truearc
