#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <utility>

#include "sim/load/input_error.hpp"
#include "sim/load/level_file.hpp"
#include "sim/load/polygon.hpp"
#include "sim/load/text.hpp"

namespace truearc {
namespace {

/// Statements that say nothing about where a surface is.
constexpr std::array<std::string_view, 16> kIgnored{
    "vt",  "vn",    "vp",     "s",      "mtllib",   "l",        "p",          "mg",
    "lod", "bevel", "usemap", "maplib", "c_interp", "d_interp", "shadow_obj", "trace_obj"};

std::string_view take_word(std::string_view& rest) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t'; };
  const auto* const begin = std::ranges::find_if_not(rest, is_space);
  const auto* const end = std::find_if(begin, rest.end(), is_space);
  rest = {end, rest.end()};
  return {begin, end};
}

/// Takes a line that ends in LF, CRLF or CR.
std::string_view take_line(std::string_view& text) {
  const auto* const end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; });
  const std::string_view line(text.begin(), end);
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  return trimmed(line);
}

std::string_view without_comment(std::string_view text) { return text.substr(0, text.find('#')); }

class ObjReader {
 public:
  explicit ObjReader(std::string_view source) : source_(source) {}

  LevelFile read(std::string_view text) && {
    std::string continued;
    while (!text.empty()) {
      const std::string_view line = take_line(text);
      ++line_number_;
      if (line.ends_with('\\') && line.find('#') == std::string_view::npos && !text.empty()) {
        continued.append(line.substr(0, line.size() - 1)).push_back(' ');
        continue;
      }
      read_statement(continued.empty() ? line : continued.append(line));
      continued.clear();
    }
    return std::move(level_);
  }

 private:
  [[noreturn]] void fail(std::string_view problem) const {
    throw InputError("{}:{}: {}", source_, line_number_, problem);
  }

  void read_statement(std::string_view rest) {
    const std::string word = lower_case(take_word(rest));
    if (word.empty() || word.starts_with('#')) return;
    if (word == "v") {
      read_vertex(without_comment(rest));
    } else if (word == "f") {
      read_face(without_comment(rest));
    } else if (word == "o" || word == "g") {
      new_object_ = trimmed(rest).empty() ? "default" : trimmed(rest);
      surface_.reset();
    } else if (word == "usemtl") {
      material_ = trimmed(rest);
      surface_.reset();
    } else if (std::ranges::find(kIgnored, word) == kIgnored.end()) {
      fail(fmt::format("'{}' is not a statement of a polygon OBJ file", printable(word)));
    }
  }

  // A weight or a colour may follow the three coordinates.
  void read_vertex(std::string_view rest) {
    std::array<double, 3> position{};
    std::size_t count = 0;
    for (auto word = take_word(rest); !word.empty(); word = take_word(rest), ++count) {
      const auto number = parse_number(word);
      if (!number) {
        fail(fmt::format("'{}' is not a finite number{}", printable(word),
                         word.find(',') == std::string_view::npos ? "" : "; use a decimal point"));
      }
      if (count < position.size()) position[count] = *number;
    }
    if (count < 3) fail("a vertex needs three coordinates");
    if (level_.mesh.vertices.size() == kMaxLevelVertices) fail("more than 90 million vertices");
    level_.mesh.vertices.push_back({position[0], position[1], position[2]});
  }

  [[nodiscard]] std::uint32_t vertex_named(std::string_view corner) const {
    const std::string_view digits = corner.substr(0, corner.find('/'));
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    if (error != std::errc{} || end != digits.end()) {
      fail(fmt::format("'{}' is not a vertex index", printable(corner)));
    }
    const std::int64_t count = std::ssize(level_.mesh.vertices);
    const std::int64_t index = number < 0 ? count + number : number - 1;
    if (index < 0 || index >= count) {
      fail(fmt::format("vertex index {} is not among the {} vertices so far", number, count));
    }
    return static_cast<std::uint32_t>(index);
  }

  void read_face(std::string_view rest) {
    polygon_.clear();
    for (auto word = take_word(rest); !word.empty(); word = take_word(rest)) {
      polygon_.push_back(vertex_named(word));
    }
    if (polygon_.size() < 3 || polygon_.size() > kMaxPolygonCorners) {
      fail(
          fmt::format("a face needs 3 to {} corners, not {}", kMaxPolygonCorners, polygon_.size()));
    }
    triangles_.clear();
    triangulate(polygon_, level_.mesh.vertices, triangles_);
    for (const Corners& corners : triangles_) level_.mesh.faces.push_back({corners, surface()});
    if (level_.mesh.faces.size() > kMaxTriangles) fail("more than 30 million triangles");
  }

  /// Objects and surfaces come into being with their first face.
  std::uint32_t surface() {
    if (new_object_) level_.mesh.objects.push_back(*std::exchange(new_object_, std::nullopt));
    if (!surface_) surface_ = level_.add_surface(material_);
    return *surface_;
  }

  std::string_view source_;
  std::size_t line_number_ = 0;
  LevelFile level_;
  std::optional<std::string> new_object_ = "default";
  std::string material_;
  std::optional<std::uint32_t> surface_;
  std::vector<std::uint32_t> polygon_;
  std::vector<Corners> triangles_;
};

}  // namespace

LevelFile parse_obj(std::string_view text, std::string_view source) {
  return ObjReader(source).read(without_byte_order_mark(text, source));
}

}  // namespace truearc
