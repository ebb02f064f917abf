#include "sim/text/toml_document.hpp"

#include <algorithm>
#include <set>

#include "sim/text/input_error.hpp"
#include "sim/text/text.hpp"

namespace truearc {
namespace {

constexpr std::size_t kMaxIncludeDepth = 16;
constexpr std::size_t kMaxIncludedFiles = 1024;
constexpr std::size_t kMaxIncludedBytes = 64U << 20U;

// toml++ limits nested values, but recurses without limit over the parts of a dotted key.
constexpr std::ptrdiff_t kMaxKeyParts = 64;

/// The length of the string or comment that `text` begins with, or else 1.
std::size_t token_length(std::string_view text) {
  if (text.front() == '#') return std::min(text.find('\n'), text.size());
  if (text.front() != '"' && text.front() != '\'') return 1;
  const bool is_multiline = text.starts_with(std::string(3, text.front()));
  const std::string_view quote = text.substr(0, is_multiline ? 3 : 1);
  std::size_t end = quote.size();
  while (end < text.size() && !text.substr(end).starts_with(quote)) {
    end += text.front() == '"' && text[end] == '\\' ? 2 : 1;
  }
  // A multiline string may end in quotes of its own, just before the closing ones.
  end = is_multiline ? text.find_first_not_of(text.front(), end) : end + 1;
  return std::min(end, text.size());
}

void check_key_depth(std::string_view text, std::string_view source) {
  std::ptrdiff_t dots = 0;
  for (std::size_t at = 0; at < text.size(); at += token_length(text.substr(at))) {
    if (text[at] == '\n' || text[at] == ',' || text[at] == '=') dots = 0;
    if (text[at] == '.' && ++dots == kMaxKeyParts) {
      const auto line = std::ranges::count(text.substr(0, at), '\n') + 1;
      throw InputError("{}:{}: a key has more than {} parts", source, line, kMaxKeyParts);
    }
  }
}

// Nodes are moved, since a copy forgets where it was written.
// NOLINTNEXTLINE(misc-no-recursion): the parser limits how deep tables go.
void merge(toml::table& into, toml::table& over) {
  for (auto&& [key, value] : over) {
    toml::table* const known = into.get_as<toml::table>(key);
    if (known != nullptr && value.is_table()) {
      merge(*known, *value.as_table());
    } else {
      into.insert_or_assign(key, std::move(value));
    }
  }
}

class IncludeReader {
 public:
  explicit IncludeReader(const TomlTable::Includer& read) : read_(read) {}

  TomlDocument read(std::string_view text, const std::filesystem::path& path) && {
    add(text, path);
    return std::move(document_);
  }

 private:
  static std::filesystem::path identity_of(const std::filesystem::path& path) {
    std::error_code unresolved;
    const std::filesystem::path resolved = std::filesystem::weakly_canonical(path, unresolved);
    return unresolved ? path : resolved;
  }

  // NOLINTNEXTLINE(misc-no-recursion): kMaxIncludeDepth limits it.
  void add(std::string_view text, const std::filesystem::path& path) {
    const std::string source = printable(path.string());
    toml::table own = parse_toml(text, source);
    open_.push_back(identity_of(path));
    seen_.insert(open_.back());
    if (const toml::node* list = own.get("include")) {
      const std::string place = fmt::format("{}:{}", source, list->source().begin.line);
      const toml::array* names = list->as_array();
      if (names == nullptr || (!names->empty() && !names->is_homogeneous<std::string>()))
        throw InputError(R"({}: 'include' must be a list of files, as ["weapons.toml"])", place);
      for (const toml::node& name : *names) {
        const auto file = read_new(place, path.parent_path(), name.as_string()->get());
        if (file) add(file->text, file->path);
      }
      own.erase("include");
    }
    open_.pop_back();
    document_.files.push_back({own.source().path, path});
    merge(document_.root, own);
  }

  /// Nothing for a file that has been merged already, which so undoes no key that overruled it.
  std::optional<TomlTable::Included> read_new(std::string_view place,
                                              const std::filesystem::path& folder,
                                              const std::string& written) try {
    if (open_.size() > kMaxIncludeDepth)
      throw InputError("includes go over {} deep", kMaxIncludeDepth);
    if (++files_ > kMaxIncludedFiles)
      throw InputError("there are over {} includes", kMaxIncludedFiles);
    TomlTable::Included file = read_(folder, written);
    const std::filesystem::path identity = identity_of(file.path);
    if (std::ranges::count(open_, identity) > 0)
      throw InputError("'{}' includes this file, so the includes make a cycle", printable(written));
    bytes_ += file.text.size();
    if (bytes_ > kMaxIncludedBytes) throw InputError("the included files have over 64 MiB");
    return seen_.contains(identity) ? std::nullopt : std::optional(std::move(file));
  } catch (const InputError& error) {
    throw InputError("{}: {}", place, error.what());
  }

  const TomlTable::Includer& read_;
  TomlDocument document_;
  std::vector<std::filesystem::path> open_;  ///< The file in hand, and those that include it.
  std::set<std::filesystem::path> seen_;
  std::size_t files_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace

std::size_t TomlDocument::file_of(const toml::node& node) const {
  return std::ranges::find(files, node.source().path, &File::name) - files.begin();
}

toml::table parse_toml(std::string_view text, std::string_view source) {
  check_key_depth(text, source);
  try {
    return toml::parse(text, source);
  } catch (const toml::parse_error& error) {
    std::string problem = printable(error.description());
    if (problem.find("escape") != std::string::npos)
      problem += "; put a Windows path in 'single quotes'";
    if (problem.find("utf-8") != std::string::npos) problem += fmt::format("; {}", kSaveAsUtf8);
    throw InputError("{}:{}: {}", source, error.source().begin.line, problem);
  }
}

TomlDocument parse_toml_with_includes(std::string_view text, const std::filesystem::path& path,
                                      const TomlTable::Includer& read) {
  return IncludeReader(read).read(text, path);
}

}  // namespace truearc
