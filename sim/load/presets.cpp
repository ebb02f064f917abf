#include "sim/load/presets.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "sim/text/text.hpp"

namespace truearc {
namespace {

const TomlTable& arsenal() {
  static const TomlTable parsed = TomlTable::parse(arsenal_text(), "built-in arsenal");
  return parsed;
}

}  // namespace

std::vector<TomlTable> list_presets(std::string_view kind) {
  return arsenal().named_tables(kind, SIZE_MAX);
}

TomlTable find_preset(std::string_view kind, std::string_view name) {
  return arsenal().table(kind).table(lower_case(name));
}

TomlTable with_preset(const TomlTable& table, std::string_view kind,
                      std::span<const TomlTable> others) {
  const std::vector<TomlTable> built_in = list_presets(kind);
  std::vector<TomlTable> chain{table};
  while (const auto name = chain.back().text("preset")) {
    if (const auto found = std::ranges::find(built_in, lower_case(*name), &TomlTable::name);
        found != built_in.end()) {
      chain.push_back(*found);
      continue;
    }
    const auto own = std::ranges::find(others, *name, &TomlTable::name);
    // A weapon that names itself has most likely misspelt the built-in name that it was given.
    if (own == others.end() || own->path() == chain.back().path()) {
      std::vector<std::string_view> names;
      for (const auto& tables : {std::span(built_in), others}) {
        for (const TomlTable& known : tables) {
          if (known.name() != *name) names.emplace_back(known.name());
        }
      }
      chain.back().fail("preset", unknown_word("preset", *name, names));
    }
    if (std::ranges::count(chain, own->path(), &TomlTable::path) > 0)
      chain.back().fail(
          "preset",
          fmt::format("'{}' starts from this one, so the presets make a cycle", printable(*name)));
    chain.push_back(*own);
  }
  for (; chain.size() > 1; chain.pop_back()) chain.end()[-2] = chain.end()[-2].over(chain.back());
  return chain.front();
}

}  // namespace truearc
