// Reads the lines of `truearc simulate --json`, and prints the hash that volley.c would.

#include <algorithm>
#include <bit>
#include <cinttypes>
#include <cstdio>
#include <iostream>

#include <nlohmann/json.hpp>
#include <truearc.h>

namespace {

std::int32_t kind_named(const std::string& name) {
  std::int32_t kind = 0;
  while (kind < TRUEARC_EVENT_DETONATE && name != truearc_event_name(kind)) ++kind;
  return kind;
}

std::uint64_t hash_of(const nlohmann::json& event) {
  std::uint64_t hash = 0;
  const auto add = [&](double number) {
    hash = (hash ^ std::bit_cast<std::uint64_t>(number)) * 0x9e3779b97f4a7c15;
    hash ^= hash >> 32U;
  };
  add(event.at("shot"));
  add(event.value("pellet", 0));
  add(kind_named(event.at("event")));
  add(event.at("tick"));
  add(event.at("age"));
  for (const char* vector : {"position", "velocity"}) std::ranges::for_each(event.at(vector), add);
  return hash;
}

}  // namespace

int main() try {
  std::ios::sync_with_stdio(false);
  std::uint64_t sum = 0;
  std::uint64_t events = 0;
  for (std::string line; std::getline(std::cin, line); ++events)
    sum += hash_of(nlohmann::json::parse(line));
  std::printf("%016" PRIx64 " over %" PRIu64 " events\n", sum, events);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
