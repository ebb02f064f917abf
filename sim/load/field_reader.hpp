// Reads a game file's table by the rows of sim/flight/fields.cpp.
#pragma once

#include <map>

#include <fmt/core.h>

#include "sim/flight/fields.hpp"
#include "sim/text/toml_table.hpp"

namespace truearc {

/// A field's key within its own table.
template <typename Owner>
std::string_view toml_key(const Field<Owner>& field) {
  return field.key.substr(field.table.empty() ? 0 : field.table.size() + 1);
}

/// Refuses any key that is neither a field's nor one of `others`.
template <typename Owner>
void allow_fields(const TomlTable& table, std::span<const Field<Owner>> fields,
                  std::vector<std::string_view> others) {
  std::map<std::string_view, std::vector<std::string_view>> inner;
  for (const Field<Owner>& field : fields) {
    others.push_back(field.table.empty() ? field.key : field.table);
    if (!field.table.empty()) inner[field.table].push_back(toml_key(field));
  }
  table.allow(others);
  for (const auto& [name, keys] : inner) table.table(name).allow(keys);
}

template <typename Owner>
std::optional<double> value_in(const TomlTable& table, const Field<Owner>& field,
                               const Owner& owner) {
  const std::string_view key = toml_key(field);
  const Interval range{field.min, field.max_for(owner)};
  switch (field.access.kind) {
    case FieldKind::kWholeNumber: return table.whole_number(key, range);
    case FieldKind::kFlag: return table.flag(key);
    case FieldKind::kKeyword: return table.keyword(key, field.words);
    default: return table.number(key, range);
  }
}

/// Sets each field that the table gives, apart from those that it gives by name, and `skipped`.
template <typename Owner>
void read_fields(const TomlTable& outer, std::span<const Field<Owner>> fields, Owner& owner,
                 std::string_view skipped = {}) {
  for (const Field<Owner>& field : fields) {
    if (field.is_named || field.key == skipped || (!field.table.empty() && !outer.has(field.table)))
      continue;
    const TomlTable table = field.table.empty() ? outer : outer.table(field.table);
    const std::string_view key = toml_key(field);
    if (field.needed.holds(owner)) {
      table.require(key, field.needed.text.empty() ? "" : fmt::format("for {}", field.needed.text));
    }
    // Such a key would be ignored in silence, and the shot would not fly as its author meant.
    if (field.used_only_with.fails(owner) && table.has_own(key)) {
      table.fail(key, fmt::format("'{}' needs {}", key, field.used_only_with.text));
    }
    const double value = value_in(table, field, owner).value_or(field.default_value());
    if (field.default_unless.fails(owner) && value != field.default_value()) {
      table.fail(key, fmt::format("'{}' {}", key, field.default_unless.text));
    }
    field.access.set(owner, value);
  }
}

}  // namespace truearc
