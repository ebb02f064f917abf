#include "sim/text/toml_table.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "sim/text/input_error.hpp"
#include "sim/text/json.hpp"
#include "sim/text/text.hpp"
#include "sim/text/toml_document.hpp"

namespace truearc {

struct TomlTable::Node {
  std::shared_ptr<const TomlDocument> document;
  const toml::table* table;  ///< Null for an absent one.
  std::shared_ptr<const Node> defaults;

  [[nodiscard]] const toml::node* find_own(std::string_view key) const {
    return table == nullptr ? nullptr : table->get(key);
  }
  [[nodiscard]] const toml::node* find(std::string_view key) const {
    for (const Node* layer = this; layer != nullptr; layer = layer->defaults.get()) {
      if (const toml::node* found = layer->find_own(key)) return found;
    }
    return nullptr;
  }
};

namespace {

std::optional<double> as_number(const toml::node& node) {
  if (const auto* whole = node.as_integer()) return static_cast<double>(whole->get());
  if (const auto* real = node.as_floating_point()) return real->get();
  return std::nullopt;
}

std::optional<Vec3> as_vector(const toml::node& node, double limit) {
  const toml::array* parts = node.as_array();
  if (parts == nullptr || parts->size() != 3) return std::nullopt;
  const auto part = [&](std::size_t i) { return as_number((*parts)[i]).value_or(kInfinity); };
  const Vec3 vector{part(0), part(1), part(2)};
  return is_within(vector, limit) ? std::optional(vector) : std::nullopt;
}

}  // namespace

TomlTable::TomlTable(std::shared_ptr<const Node> node, std::string path, std::string name)
    : node_(std::move(node)), path_(std::move(path)), name_(std::move(name)) {}

TomlTable TomlTable::parse(std::string_view text, std::string_view source) {
  const auto document = std::make_shared<TomlDocument>(TomlDocument{parse_toml(text, source)});
  document->files = {{document->root.source().path}};
  return {std::make_shared<Node>(Node{document, &document->root}), "", ""};
}

TomlTable TomlTable::parse_with_includes(std::string_view text, const std::filesystem::path& path,
                                         const Includer& read) {
  const auto document = std::make_shared<TomlDocument>(parse_toml_with_includes(text, path, read));
  return {std::make_shared<Node>(Node{document, &document->root}), "", ""};
}

void TomlTable::fail(std::string_view key, std::string_view problem) const {
  const toml::node* blamed = node_->find_own(key) != nullptr ? node_->find(key) : node_->table;
  const bool has_place = blamed != nullptr && blamed->source().path;
  const auto& file = has_place ? blamed->source().path : node_->document->files.back().name;
  const std::string table = path_.empty() ? "" : fmt::format("[{}] ", printable(path_));
  throw InputError("{}:{}: {}{}", file ? *file : "game file",
                   has_place ? blamed->source().begin.line : 1, table, problem);
}

void TomlTable::require(std::string_view key, std::string_view why) const {
  if (!has(key)) fail(key, fmt::format("needs '{}'{}{}", key, why.empty() ? "" : " ", why));
}

void TomlTable::allow(Keys keys) const {
  if (node_->table == nullptr) return;
  for (const auto& [key, value] : *node_->table) {
    if (std::ranges::find(keys, key.str()) != keys.end()) continue;
    if (key == "include") fail("include", "move 'include' above the file's first table");
    fail(key.str(), unknown_word("key", key.str(), keys));
  }
}

TomlTable TomlTable::over(const TomlTable& defaults) const {
  return {std::make_shared<Node>(Node{node_->document, node_->table, defaults.node_}), path_,
          name_};
}

bool TomlTable::has_own(std::string_view key) const {
  const toml::node* const found = node_->find_own(key);
  if (found == nullptr) return false;
  const TomlDocument& document = *node_->document;
  for (const auto& [name, other] : *node_->table) {
    if (document.file_of(other) > document.file_of(*found)) return false;
  }
  return true;
}

bool TomlTable::has(std::string_view key) const { return node_->find(key) != nullptr; }

bool TomlTable::has_before(std::string_view key, std::string_view other) const {
  for (const Node* layer = node_.get(); layer != nullptr; layer = layer->defaults.get()) {
    const toml::node* const first = layer->find_own(key);
    const toml::node* const second = layer->find_own(other);
    if (first != nullptr && second != nullptr)
      return layer->document->file_of(*first) >= layer->document->file_of(*second);
    if (first != nullptr || second != nullptr) return first != nullptr;
  }
  return false;
}

bool TomlTable::is_list(std::string_view key) const {
  return has(key) && node_->find(key)->is_array();
}

std::filesystem::path TomlTable::folder_of(std::string_view key) const {
  const TomlDocument& document = *node_->document;
  const std::size_t file = std::min(document.file_of(*node_->find(key)), document.files.size() - 1);
  return document.files[file].path.parent_path();
}

std::optional<double> TomlTable::number(std::string_view key, Interval range) const {
  if (!has(key)) return std::nullopt;
  const auto value = as_number(*node_->find(key));
  if (!value) fail(key, fmt::format("'{}' must be a number, without quotes or a unit", key));
  const bool is_in_range = *value >= range.min && *value <= range.max;
  if (!is_in_range) {
    fail(key, fmt::format("'{}' is {}, but must be from {:g} to {:g}", key, *value, range.min,
                          range.max));
  }
  return value;
}

std::optional<int> TomlTable::whole_number(std::string_view key, Interval range) const {
  const auto value = number(key, range);
  if (!value) return std::nullopt;
  if (*value != std::floor(*value)) fail(key, fmt::format("'{}' must be a whole number", key));
  return static_cast<int>(*value);
}

std::optional<bool> TomlTable::flag(std::string_view key) const {
  if (!has(key)) return std::nullopt;
  const auto* value = node_->find(key)->as_boolean();
  if (value == nullptr) fail(key, fmt::format("'{}' must be true or false, without quotes", key));
  return value->get();
}

std::optional<std::string> TomlTable::text(std::string_view key) const {
  if (!has(key)) return std::nullopt;
  const auto* value = node_->find(key)->as_string();
  if (value == nullptr) fail(key, fmt::format("'{}' must be a string, in quotes", key));
  return value->get();
}

std::optional<std::size_t> TomlTable::keyword(std::string_view key, Keys words) const {
  const auto value = text(key);
  if (!value) return std::nullopt;
  const auto found = std::ranges::find(words, lower_case(*value));
  if (found == words.end()) {
    fail(key, fmt::format("'{}' is '{}', but must be one of: {}", key, printable(*value),
                          fmt::join(words, ", ")));
  }
  return found - words.begin();
}

std::optional<Vec3> TomlTable::vector(std::string_view key, double limit) const {
  if (!has(key)) return std::nullopt;
  const auto value = as_vector(*node_->find(key), limit);
  if (!value) fail(key, fmt::format("'{}' must be [x, y, z], each within ±{:g}", key, limit));
  return value;
}

std::optional<std::vector<double>> TomlTable::numbers(std::string_view key, std::size_t count,
                                                      std::string_view form) const {
  if (!has(key)) return std::nullopt;
  const toml::array* list = node_->find(key)->as_array();
  std::vector<double> values;
  for (std::size_t i = 0; list != nullptr && i < list->size(); ++i)
    values.push_back(as_number((*list)[i]).value_or(kInfinity));
  if (values.size() != count ||
      !std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
    fail(key, fmt::format("'{}' must be {}", key, form));
  }
  return values;
}

std::vector<std::string> TomlTable::keys() const {
  std::vector<std::string> keys;
  if (node_->table == nullptr) return keys;
  for (const auto& [key, value] : *node_->table) keys.emplace_back(key.str());
  return keys;
}

std::string TomlTable::to_toml() const {
  toml::table whole = node_->table == nullptr ? toml::table() : *node_->table;
  whole.is_inline(false);
  std::ostringstream text;
  text << whole;
  return std::move(text).str();
}

std::optional<std::string> TomlTable::to_json(std::string_view key) const {
  std::vector<const toml::node*> layers;
  for (const Node* layer = node_.get(); layer != nullptr; layer = layer->defaults.get()) {
    if (const toml::node* found = layer->find_own(key)) layers.push_back(found);
  }
  if (layers.empty()) return std::nullopt;
  nlohmann::json merged;
  for (; !layers.empty(); layers.pop_back()) {
    std::ostringstream text;
    text << toml::json_formatter(*layers.back());
    try {
      merged.merge_patch(parse_json(text.str(), fmt::format("'{}'", key)));
    } catch (const InputError& error) {
      fail(key, error.what());
    }
  }
  return merged.dump();
}

std::vector<std::string> TomlTable::texts(std::string_view key) const {
  if (!has(key)) return {};
  const toml::array* list = node_->find(key)->as_array();
  if (list == nullptr || (!list->empty() && !list->is_homogeneous<std::string>())) {
    fail(key, fmt::format(R"('{}' must be a list of strings, as ["a", "b"])", key));
  }
  std::vector<std::string> values;
  for (const toml::node& item : *list) values.push_back(item.as_string()->get());
  return values;
}

std::vector<Vec3> TomlTable::vectors(std::string_view key, double limit) const {
  if (!has(key)) return {};
  const auto problem = fmt::format("'{}' must be [[x, y, z], ...], each within ±{:g}", key, limit);
  const toml::array* list = node_->find(key)->as_array();
  if (list == nullptr) fail(key, problem);
  std::vector<Vec3> values;
  for (const toml::node& item : *list) {
    const auto value = as_vector(item, limit);
    if (!value) fail(key, problem);
    values.push_back(*value);
  }
  return values;
}

std::vector<std::array<double, 2>> TomlTable::pairs(std::string_view key,
                                                    std::string_view form) const {
  if (!has(key)) return {};
  const std::string problem = fmt::format("'{}' must be {}", key, form);
  if (!is_list(key)) fail(key, problem);
  std::vector<std::array<double, 2>> values;
  for (const toml::node& item : *node_->find(key)->as_array()) {
    const toml::array* pair = item.as_array();
    if (pair == nullptr || pair->size() != 2 || !pair->front().is_number() ||
        !pair->back().is_number())
      fail(key, problem);
    values.push_back({as_number(pair->front()).value(), as_number(pair->back()).value()});
  }
  return values;
}

TomlTable TomlTable::child(std::string_view key, const Node& node) const {
  return {std::make_shared<Node>(node),
          path_.empty() ? std::string(key) : fmt::format("{}.{}", path_, key), std::string(key)};
}

TomlTable TomlTable::table(std::string_view key) const {
  const toml::node* found = node_->find(key);
  if (found != nullptr && !found->is_table()) {
    fail(key, fmt::format("'{0}' must be a table, as [{1}{2}{0}]", printable(key), printable(path_),
                          path_.empty() ? "" : "."));
  }
  return child(key, {node_->document, found == nullptr ? nullptr : found->as_table()});
}

std::vector<TomlTable> TomlTable::named_tables(std::string_view key, std::size_t limit) const {
  if (!has(key)) return {};
  const TomlTable parent = table(key);
  if (parent.node_->table->size() > limit) {
    fail(key, fmt::format("there are more than {} [{}.NAME] tables", limit, key));
  }
  std::vector<TomlTable> tables;
  for (const auto& [name, value] : *parent.node_->table) {
    if (name.empty() || name.length() > kMaxNameBytes) {
      parent.fail(name.str(), fmt::format("a name must have 1 to {} bytes", kMaxNameBytes));
    }
    if (!value.is_table()) {
      parent.fail(name.str(), fmt::format("needs a name, as [{}.NAME]", key));
    }
    tables.push_back(parent.table(name.str()));
  }
  std::ranges::stable_sort(tables, {}, [](const TomlTable& table) {
    const toml::source_position& start = table.node_->table->source().begin;
    return std::tuple(table.node_->document->file_of(*table.node_->table), start.line,
                      start.column);
  });
  return tables;
}

std::vector<TomlTable> TomlTable::listed_tables(std::string_view key) const {
  if (!has(key)) return {};
  const toml::array* list = node_->find(key)->as_array();
  if (list == nullptr || (!list->empty() && !list->is_array_of_tables())) {
    fail(key,
         fmt::format("'{0}' must be a list of tables, each as [[{1}.{0}]]", key, printable(path_)));
  }
  std::vector<TomlTable> tables;
  for (const toml::node& item : *list) {
    tables.push_back(child(key, {node_->document, item.as_table()}));
  }
  return tables;
}

Bounds read_box(const TomlTable& table, double limit) {
  table.require("min");
  table.require("max");
  const Bounds box{table.vector("min", limit).value(), table.vector("max", limit).value()};
  if (box.min.x >= box.max.x || box.min.y >= box.max.y || box.min.z >= box.max.z) {
    table.fail("max", "'max' must be above 'min' on every axis");
  }
  return box;
}

}  // namespace truearc
