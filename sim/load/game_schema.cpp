#include "sim/load/game_schema.hpp"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "sim/load/field_reader.hpp"
#include "sim/load/presets.hpp"

namespace truearc {
namespace {

using Schema = nlohmann::ordered_json;

template <typename Owner>
Schema schema_of(const Field<Owner>& field) {
  const double usual = field.default_value();
  if (field.access.kind == FieldKind::kKeyword)
    return {{"enum", field.words}, {"default", field.words[static_cast<std::size_t>(usual)]}};
  if (field.access.kind == FieldKind::kFlag) return {{"type", "boolean"}, {"default", usual != 0}};
  Schema schema{{"type", field.access.kind == FieldKind::kNumber ? "number" : "integer"},
                {"minimum", field.min}};
  if (field.max_per == nullptr) schema["maximum"] = field.max;
  if (field.needed.test == nullptr && usual >= field.min && usual <= field.max)
    schema["default"] = usual;
  return schema;
}

/// Where the outline has given a key a type or a range, it stands.
template <typename Owner>
void add_fields(std::span<const Field<Owner>> fields, std::string_view kind, Schema& schema) {
  Schema& keys = schema.at("definitions").at(std::string(kind)).at("properties");
  for (const Field<Owner>& field : fields) {
    if (field.is_named) continue;
    Schema& table = field.table.empty() ? keys : keys.at(std::string(field.table)).at("properties");
    Schema& key = table.at(std::string(toml_key(field)));
    const Schema generated = schema_of(field);
    for (const auto& [name, value] : generated.items()) key.emplace(name, Schema(value));
  }
  keys.at("preset")["examples"] = TomlTable::parse(arsenal_text(), "arsenal").table(kind).keys();
}

/// JSON Schema's patterns have no flag for case.
std::string in_any_case(const std::string& word) {
  std::string pattern;
  for (const char c : word)
    pattern +=
        std::islower(c) != 0 ? fmt::format("[{}{:c}]", c, std::toupper(c)) : std::string(1, c);
  return pattern;
}

/// Closes each table to other keys. A keyword is offered as it is listed, and taken in any case.
void finish(Schema& root) {
  for (std::vector<Schema*> pending{&root}; !pending.empty();) {
    Schema& schema = *pending.back();
    pending.pop_back();
    if (schema.contains("enum")) {
      std::vector<std::string> patterns = schema["enum"];
      std::ranges::transform(patterns, patterns.begin(), in_any_case);
      const Schema either{
          {{"enum", schema["enum"]}},
          {{"type", "string"}, {"pattern", fmt::format("^({})$", fmt::join(patterns, "|"))}}};
      schema.erase("enum");
      schema["anyOf"] = either;
      continue;
    }
    if (schema.contains("properties"))
      schema.update({{"type", "object"}, {"additionalProperties", false}});
    for (Schema& inner : schema) {
      if (inner.is_object()) pending.push_back(&inner);
    }
  }
}

}  // namespace

nlohmann::ordered_json game_schema() {
  Schema schema = Schema::parse(game_schema_outline());
  add_fields(weapon_fields(), "weapon", schema);
  add_fields(material_fields(), "material", schema);
  finish(schema);
  return schema;
}

}  // namespace truearc
