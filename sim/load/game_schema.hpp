#pragma once

#include <string_view>

#include <nlohmann/json_fwd.hpp>

namespace truearc {

/// The text of game_schema.json: every key's description, and the types of those that are not in
/// the tables of sim/flight/fields.cpp.
std::string_view game_schema_outline();

/// A game file's JSON Schema, in draft 7, which TOML editors read. It checks each key by itself.
nlohmann::ordered_json game_schema();

}  // namespace truearc
