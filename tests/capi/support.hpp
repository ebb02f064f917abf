#pragma once

#include <array>
#include <cstring>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <truearc.h>

#include "tests/support/process.hpp"

/// Events have no padding, so equal ones are equal to the bit.
inline bool operator==(const truearc_event& a, const truearc_event& b) {
  return std::memcmp(&a, &b, sizeof a) == 0;  // NOLINT(*-memory-comparison)
}

namespace truearc {

inline constexpr std::int64_t kMillisecond = 1'000'000;
inline constexpr truearc_vec3 kEye{0, 1.6, 3};  ///< On the range, facing the fences.

struct Destroyer {
  void operator()(truearc_game* game) const { truearc_game_destroy(game); }
  void operator()(truearc_builder* builder) const { truearc_builder_destroy(builder); }
  void operator()(truearc_match* match) const { truearc_match_destroy(match); }
  void operator()(truearc_client* client) const { truearc_client_destroy(client); }
};
template <typename Handle>
using Owned = std::unique_ptr<Handle, Destroyer>;
using CEvents = std::vector<truearc_event>;

inline void ok(truearc_status status) {
  if (status != TRUEARC_OK) throw std::runtime_error(truearc_last_error());
}

inline testing::AssertionResult refused(truearc_status status, truearc_status expected,
                                        std::string_view cause) {
  const std::string message = truearc_last_error();
  if (status == expected && message.find(cause) != std::string::npos)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "status " << status << ": " << message;
}

/// Calls a function whose last parameter takes a new handle.
template <typename Handle, typename Function, typename... Arguments>
Owned<Handle> make(Function function, Arguments... arguments) {
  Handle* handle = nullptr;
  ok(function(arguments..., &handle));
  return Owned<Handle>(handle);
}

/// Calls a function that fills a buffer, first to learn its size.
template <typename Function, typename Handle>
std::vector<char> bytes_from(Function function, Handle* handle) {
  std::size_t size = 0;
  EXPECT_EQ(function(handle, nullptr, 0, &size), TRUEARC_SHORT_BUFFER);
  std::vector<char> bytes(size);
  ok(function(handle, bytes.data(), bytes.size(), &size));
  return bytes;
}

/// Calls a function that takes what is unread, until there is no more.
template <typename Item, typename Function, typename Handle>
void read_into(std::vector<Item>& items, Function function, Handle* handle) {
  std::array<Item, 5> batch{};
  for (std::size_t count = batch.size(); count > 0;) {
    ok(function(handle, batch.data(), sizeof(Item), batch.size(), &count));
    items.insert(items.end(), batch.begin(), batch.begin() + count);
  }
}

inline const truearc_game* the_range() {
  static const auto game = make<truearc_game>(truearc_game_load, range_file().c_str(), nullptr);
  return game.get();
}

/// The path of examples/bodies.toml.
inline std::string yard_file() {
  return std::filesystem::path(range_file()).replace_filename("bodies.toml");
}

inline const truearc_game* the_yard() {
  static const auto game = make<truearc_game>(truearc_game_load, yard_file().c_str(), nullptr);
  return game.get();
}

/// To a centimetre on each axis.
inline void expect_near(const truearc_vec3& actual, const truearc_vec3& expected) {
  EXPECT_NEAR(actual.x, expected.x, 0.01);
  EXPECT_NEAR(actual.y, expected.y, 0.01);
  EXPECT_NEAR(actual.z, expected.z, 0.01);
}

inline std::uint32_t id_of(std::int32_t list, const char* name,
                           const truearc_game* game = the_range()) {
  std::uint32_t id = 0;
  ok(truearc_game_find(game, list, name, &id));
  return id;
}

inline truearc_shot shot_of(const char* weapon, const truearc_vec3& direction = {1, 0, 0}) {
  truearc_shot shot = truearc_default_shot();
  shot.weapon = id_of(TRUEARC_WEAPONS, weapon);
  shot.from = kEye;
  shot.direction = direction;
  return shot;
}

inline truearc_pose pose_at(const truearc_vec3& position) {
  truearc_pose pose = truearc_default_pose();
  pose.position = position;
  return pose;
}

/// The events' names, each with a space after it.
inline std::string story_of(const CEvents& events) {
  std::string story;
  for (const truearc_event& event : events) story.append(truearc_event_name(event.kind)) += ' ';
  return story;
}

/// A preview with buffers of its own.
struct PreviewBuffers {
  PreviewBuffers() {
    preview.points = points.data();
    preview.point_capacity = static_cast<std::uint32_t>(points.size());
    preview.events = events.data();
    preview.event_capacity = static_cast<std::uint32_t>(events.size());
  }
  [[nodiscard]] CEvents written() const {
    return {events.begin(), events.begin() + preview.event_count};
  }

  std::vector<truearc_point> points{60};
  CEvents events{200};
  truearc_preview preview = truearc_default_preview();
};

class CMatch {
 public:
  explicit CMatch(const truearc_game* game = the_range(),
                  const truearc_match_options* options = nullptr)
      : match_(make<truearc_match>(truearc_match_create, game, options)) {}

  operator truearc_match*() const { return match_.get(); }

  [[nodiscard]] truearc_match_info info() const {
    truearc_match_info info{};
    ok(truearc_match_get_info(*this, &info, sizeof info));
    return info;
  }

  void add_player(std::uint32_t id, const truearc_vec3& eye) const {
    truearc_target target = truearc_default_target();
    target.id = id;
    const truearc_pose pose = pose_at(eye);
    ok(truearc_match_add_target(*this, &target, &pose));
  }

  /// Steps until nothing flies, and returns every unread event.
  [[nodiscard]] CEvents finish() const {
    while (info().projectiles > 0) ok(truearc_match_step(*this));
    CEvents events;
    read_into(events, truearc_match_read_events, match_.get());
    return events;
  }

  [[nodiscard]] CEvents play(const truearc_shot& shot) const {
    ok(truearc_match_fire(*this, &shot));
    return finish();
  }

 private:
  Owned<truearc_match> match_;
};

}  // namespace truearc
