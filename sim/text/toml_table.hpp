#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/math/types.hpp"

namespace truearc {

/// Names of weapons, materials and layers travel in messages and tokens.
inline constexpr std::size_t kMaxNameBytes = 64;

struct Interval {
  double min;
  double max;
};

/// One table of a game file. Every getter checks type and range, and throws an InputError that
/// names the file, the line and the key. It keeps toml++ out of the rest of the loader.
class TomlTable {
 public:
  using Keys = const std::vector<std::string_view>&;

  /// Parses a whole file. `source` names it in errors.
  static TomlTable parse(std::string_view text, std::string_view source);

  /// Reads the file that an `include` names, from the folder of the file that names it.
  struct Included {
    std::filesystem::path path;
    std::string text;
  };
  using Includer =
      std::function<Included(const std::filesystem::path& folder, const std::string& written)>;
  /// The same with the files of its `include`, and of theirs, merged in. A file's own keys win, and
  /// then those of the last file that it includes.
  static TomlTable parse_with_includes(std::string_view text, const std::filesystem::path& path,
                                       const Includer& read);

  /// Refuses any other key, and suggests the nearest.
  void allow(Keys keys) const;
  /// The same table, with keys that it lacks taken from `defaults`.
  [[nodiscard]] TomlTable over(const TomlTable& defaults) const;

  /// The last part of the table's own name.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// All of it, as "body.tank".
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] bool has(std::string_view key) const;
  /// Whether it has a key that it has not taken from its defaults, nor from a file that it adds to.
  [[nodiscard]] bool has_own(std::string_view key) const;
  /// Whether it has `key`, and that is not overruled by an `other` in a later file or nearer table.
  [[nodiscard]] bool has_before(std::string_view key, std::string_view other) const;
  [[nodiscard]] bool is_list(std::string_view key) const;
  /// That of the file in which a key was written. It needs `parse_with_includes`.
  [[nodiscard]] std::filesystem::path folder_of(std::string_view key) const;

  [[nodiscard]] std::optional<double> number(std::string_view key, Interval range) const;
  [[nodiscard]] std::optional<int> whole_number(std::string_view key, Interval range) const;
  [[nodiscard]] std::optional<bool> flag(std::string_view key) const;
  [[nodiscard]] std::optional<std::string> text(std::string_view key) const;
  /// Which of `words` the value is, ignoring case.
  [[nodiscard]] std::optional<std::size_t> keyword(std::string_view key, Keys words) const;
  [[nodiscard]] std::optional<Vec3> vector(std::string_view key, double limit) const;

  /// A list of exactly `count` finite numbers. `form` shows it in an error, as "[min, max]".
  [[nodiscard]] std::optional<std::vector<double>> numbers(std::string_view key, std::size_t count,
                                                           std::string_view form) const;

  // An absent list or table is an empty one.
  [[nodiscard]] std::vector<std::string> texts(std::string_view key) const;
  [[nodiscard]] std::vector<Vec3> vectors(std::string_view key, double limit) const;
  /// `form` shows it in an error, as "[[x, y], ...]".
  [[nodiscard]] std::vector<std::array<double, 2>> pairs(std::string_view key,
                                                         std::string_view form) const;
  /// Its own.
  [[nodiscard]] std::vector<std::string> keys() const;
  [[nodiscard]] TomlTable table(std::string_view key) const;
  /// The tables `[key.NAME]`, in the file's order, and an included file's first.
  [[nodiscard]] std::vector<TomlTable> named_tables(std::string_view key, std::size_t limit) const;
  /// The tables `[[key]]`.
  [[nodiscard]] std::vector<TomlTable> listed_tables(std::string_view key) const;

  /// Its own keys, as a file that `parse` takes.
  [[nodiscard]] std::string to_toml() const;
  /// A key's value of any type, as JSON with no spaces. A table has the keys of its defaults too.
  [[nodiscard]] std::optional<std::string> to_json(std::string_view key) const;

  /// Replaces a default if the key is there.
  void read(std::string_view key, Interval range, double& value) const {
    value = number(key, range).value_or(value);
  }
  void read(std::string_view key, Interval range, int& value) const {
    value = whole_number(key, range).value_or(value);
  }

  /// `why` completes "needs 'key' ...".
  void require(std::string_view key, std::string_view why = "") const;
  /// Blames the key's line, or the table's if the key is absent.
  [[noreturn]] void fail(std::string_view key, std::string_view problem) const;

 private:
  struct Node;
  TomlTable(std::shared_ptr<const Node> node, std::string path, std::string name);
  [[nodiscard]] TomlTable child(std::string_view key, const Node& node) const;

  std::shared_ptr<const Node> node_;
  std::string path_;
  std::string name_;
};

/// The box that a table gives as `min` and `max`, each within ±`limit`.
Bounds read_box(const TomlTable& table, double limit);

}  // namespace truearc
