#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace truearc {

/// On Windows, a path that is made straight from a string takes that to be in another encoding.
inline std::filesystem::path utf8_path(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}

/// Reads a whole file or pipe. Throws InputError if it is missing, unreadable, larger than
/// `max_bytes`, or a Git LFS pointer.
std::string read_file(const std::filesystem::path& path, std::uintmax_t max_bytes);

/// Reads a file that holds one secret: 16 to 1,024 visible ASCII characters, which no error shows.
std::string read_secret_file(const std::filesystem::path& path);

/// Drops a UTF-8 byte order mark. The JSON and TOML libraries do that for themselves.
std::string_view without_byte_order_mark(std::string_view text);

/// Ends the message for text that could not be read as UTF-8.
inline constexpr std::string_view kSaveAsUtf8 =
    "if it is in UTF-16 or a code page, save it as UTF-8";

/// Only ASCII letters change, so no locale can.
std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text);
/// Takes the first word, between spaces or tabs, off the front of `rest`. It is empty at the end.
std::string_view take_word(std::string_view& rest);

/// `*` matches any run of characters and `?` any one. Case is ignored.
bool matches_pattern(std::string_view pattern, std::string_view text);

/// A finite decimal number that fills the whole text.
std::optional<double> parse_number(std::string_view text);

/// Users' text, safe to print: control characters are escaped, and it is cut at 200 bytes.
std::string printable(std::string_view text);

/// "unknown KIND 'word'; did you mean 'nearest'?"
std::string unknown_word(std::string_view kind, std::string_view word,
                         std::span<const std::string_view> known);

/// The place of the thing that has a `name`, or else of the only one whose name differs just in
/// case.
template <typename Things>
std::optional<std::size_t> find_named(const Things& things, std::string_view name) {
  const std::string folded = lower_case(name);
  std::optional<std::size_t> alike;
  std::size_t alike_count = 0;
  for (std::size_t index = 0; index < things.size(); ++index) {
    if (things[index].name == name) return index;
    if (things[index].name.size() != name.size() || lower_case(things[index].name) != folded)
      continue;
    alike = index;
    ++alike_count;
  }
  return alike_count == 1 ? alike : std::nullopt;
}

/// `unknown_word` for things that have a `name`.
template <typename Things>
std::string unknown_name(std::string_view kind, std::string_view name, const Things& things) {
  std::vector<std::string_view> names;
  names.reserve(things.size());
  for (const auto& thing : things) names.emplace_back(thing.name);
  return unknown_word(kind, name, names);
}

}  // namespace truearc
