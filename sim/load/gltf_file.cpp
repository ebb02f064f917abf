#include "sim/load/gltf_file.hpp"

#include <charconv>
#include <cmath>
#include <cstring>
#include <utility>

#include <nlohmann/json.hpp>
#include <tiny_gltf.h>

#include "sim/load/level_file.hpp"
#include "sim/load/meshopt_stream.hpp"
#include "sim/math/bytes.hpp"
#include "sim/text/json.hpp"
#include "sim/text/text.hpp"

namespace truearc {
namespace {

using nlohmann::json;

constexpr std::size_t kGlbHeaderBytes = 12;
constexpr std::size_t kChunkHeaderBytes = 8;
constexpr std::size_t kMaxJsonBytes = 1U << 30U;
/// 30 million triangles that share no vertex come to 1.4 GB of positions and indices.
constexpr std::uint64_t kMaxSpentBytes = std::uint64_t{8} << 30U;
constexpr std::string_view kDataUri = "data:application/octet-stream;base64,";

struct Chunks {
  std::string_view text;
  std::string_view binary;
};

std::uint64_t word_at(std::string_view bytes, std::size_t offset) {
  return ByteReader(std::as_bytes(std::span(bytes.substr(offset)))).number<std::uint32_t>();
}

Chunks split_glb(std::string_view glb) {
  const auto cut_short = [] { return InputError("the GLB file is cut short"); };
  if (glb.size() < kGlbHeaderBytes + kChunkHeaderBytes) throw cut_short();
  if (word_at(glb, 4) != 2) throw InputError("only glTF 2 is supported");
  const std::uint64_t length = word_at(glb, 8);
  if (length > glb.size()) throw cut_short();
  Chunks chunks;
  for (std::uint64_t at = kGlbHeaderBytes; at < length;
       at += kChunkHeaderBytes + word_at(glb, at)) {
    if (at + kChunkHeaderBytes > length) throw cut_short();
    if (at + kChunkHeaderBytes + word_at(glb, at) > length) throw cut_short();
    const std::string_view type = glb.substr(at + 4, 4);
    const std::string_view data = glb.substr(at + kChunkHeaderBytes, word_at(glb, at));
    if (type == "JSON" && at == kGlbHeaderBytes) chunks.text = data;
    if (type.starts_with("BIN") && chunks.binary.empty()) chunks.binary = data;
  }
  // Some exporters pad the text with zeros, and not with spaces.
  chunks.text = chunks.text.substr(0, chunks.text.find_last_not_of('\0') + 1);
  if (chunks.text.empty()) throw InputError("the GLB file does not begin with a JSON chunk");
  return chunks;
}

/// Undoes %20 and its like. Unlike tinygltf, it leaves a plus sign or a lone percent sign alone.
std::string percent_decoded(std::string_view uri) {
  std::string text;
  for (std::size_t at = 0; at < uri.size(); ++at) {
    const std::string_view digits = uri.substr(at + 1, 2);
    unsigned char byte = 0;
    const bool is_escape =
        uri[at] == '%' && digits.size() == 2 &&
        std::from_chars(digits.begin(), digits.end(), byte, 16).ptr == digits.end();
    text += is_escape ? static_cast<char>(byte) : uri[at];
    if (is_escape) at += 2;
  }
  return text;
}

/// Leaves only a data URI for tinygltf to decode. It would copy the other buffers, refuse meshopt's
/// empty fallback, and look for files in the working folder.
GltfFile::BufferSource detach_buffer(json& buffer) {
  const auto length = buffer["byteLength"].get<std::size_t>();
  std::string uri = buffer.value("uri", "");
  if (!uri.starts_with("data:")) {
    buffer = {{"byteLength", 1U}, {"uri", std::string(kDataUri) + "AA=="}};
    return {length, false, std::move(uri)};
  }
  const std::size_t comma = uri.find(',');
  if (comma == std::string::npos || !std::string_view(uri).substr(0, comma).ends_with(";base64")) {
    throw InputError("a buffer's data URI is not base64");
  }
  // glTF lets the data be longer than the buffer, and tinygltf does not.
  const std::size_t digits = uri.find_last_not_of('=') - comma;
  buffer["byteLength"] = std::max(length, digits * 3 / 4);
  buffer["uri"] = std::move(uri.replace(0, comma + 1, kDataUri));
  return {length, true, ""};
}

/// A Draco stream holds its own indices, and tinygltf refuses their accessor for having no view.
void drop_draco_indices(json& mesh) {
  if (!mesh.contains("primitives")) return;
  for (json& primitive : mesh["primitives"]) {
    if (!primitive.contains("extensions")) continue;
    if (primitive["extensions"].contains("KHR_draco_mesh_compression")) primitive.erase("indices");
  }
}

/// JSON has one kind of number, so 5126.0 and 1e2 are whole. tinygltf takes them for fractions.
void make_whole_numbers_integers(json& document) {
  constexpr double kLargest = UINT32_MAX;
  std::vector<json*> pending{&document};
  while (!pending.empty()) {
    json& value = *pending.back();
    pending.pop_back();
    if (value.is_structured()) {
      for (json& item : value) pending.push_back(&item);
    } else if (value.is_number_float()) {
      const auto number = value.get<double>();
      // An integer cannot hold the sign of -0.
      const bool is_whole = !std::signbit(number) && number == std::floor(number);
      if (is_whole && number <= kLargest) value = static_cast<std::uint64_t>(number);
    }
  }
}

/// The document without images, animations and the rest, whose faults do not concern us.
json geometry_of(json document) {
  json kept = {{"asset", {{"version", "2.0"}}}};
  if (document.contains("scene")) kept["scene"] = document["scene"];
  for (const char* key :
       {"scenes", "nodes", "meshes", "skins", "materials", "accessors", "bufferViews", "buffers"}) {
    kept[key] = document.contains(key) ? std::move(document[key]) : json::array();
  }
  for (const char* name : {"KHR_implicit_shapes", "OMI_physics_shape", "OMI_collider"}) {
    if (!document["extensions"].contains(name)) continue;
    kept["extensions"][name] = std::move(document["extensions"][name]);
  }
  for (json& material : kept["materials"]) material = {{"name", material.value("name", "")}};
  for (json& mesh : kept["meshes"]) drop_draco_indices(mesh);
  return kept;
}

std::unique_ptr<tinygltf::Model> parse_model(const std::string& text) {
  tinygltf::TinyGLTF parser;
  parser.SetFsCallbacks({});
  auto model = std::make_unique<tinygltf::Model>();
  std::string problem;
  std::string warnings;
  if (text.size() > UINT32_MAX) throw InputError("its JSON is too large");
  if (!parser.LoadASCIIFromString(model.get(), &problem, &warnings, text.data(),
                                  static_cast<unsigned>(text.size()), "")) {
    throw InputError("{}", printable(trimmed(problem)));
  }
  return model;
}

/// tinygltf keeps an extension's numbers as int, so those from 2^31 come back negative.
std::size_t size_in(const tinygltf::Value& extension, const std::string& key) {
  return extension.Has(key) ? static_cast<std::uint32_t>(extension.Get(key).GetNumberAsInt()) : 0;
}

std::string text_in(const tinygltf::Value& extension, const std::string& key,
                    const std::string& fallback) {
  return extension.Has(key) ? extension.Get(key).Get<std::string>() : fallback;
}

}  // namespace

GltfFile::GltfFile(std::string_view bytes, std::filesystem::path folder,
                   std::vector<std::filesystem::path>* buffer_files)
    : folder_(std::move(folder)), buffer_files_(buffer_files) {
  const Chunks chunks = bytes.starts_with("glTF") ? split_glb(bytes) : Chunks{bytes, {}};
  if (chunks.text.size() > kMaxJsonBytes) throw InputError("its JSON is over 1 GiB; export a .glb");
  binary_chunk_ = chunks.binary;
  json document = parse_json(chunks.text, "JSON");
  make_whole_numbers_integers(document);
  preflight_gltf(document);
  animations_ = std::make_unique<json>(
      document.contains("animations") ? std::move(document["animations"]) : json::array());
  document = geometry_of(std::move(document));
  for (json& buffer : document["buffers"]) sources_.push_back(detach_buffer(buffer));
  const std::string text = std::exchange(document, {}).dump();
  model_ = parse_model(text);
}

GltfFile::~GltfFile() = default;

void GltfFile::spend(std::uint64_t bytes) {
  spent_ += bytes;
  if (spent_ > kMaxSpentBytes) throw InputError("the level's buffers unpack to more than 8 GiB");
}

std::string GltfFile::read_buffer_file(const std::string& uri) {
  if (uri.starts_with('/') || uri.starts_with('\\') || uri.find("://") != std::string::npos) {
    throw InputError("the buffer '{}' must be named relative to this file", printable(uri));
  }
  std::error_code error;
  // Not every exporter escapes its file names.
  for (const std::string& name : {percent_decoded(uri), uri}) {
    if (name.starts_with('/') || name.starts_with('\\')) continue;
    const std::filesystem::path path = find_file(folder_, name);
    if (!std::filesystem::is_regular_file(path, error)) continue;
    spend(std::min(std::filesystem::file_size(path, error), kMaxLevelBytes));
    if (buffer_files_ != nullptr) buffer_files_->push_back(path);
    return read_file(path, kMaxLevelBytes);
  }
  throw InputError("its buffer file '{}' is missing; keep it beside this file, or export a .glb",
                   printable(percent_decoded(uri)));
}

std::string_view GltfFile::buffer(int index) {
  const BufferSource& source = gltf_item(sources_, index, "buffer");
  if (source.is_embedded) {
    const std::vector<unsigned char>& data = model_->buffers[index].data;
    return {reinterpret_cast<const char*>(data.data()), std::min(data.size(), source.length)};
  }
  if (source.uri.empty()) {
    if (index != 0 || binary_chunk_.empty()) throw InputError("buffer {} has no data", index);
    if (binary_chunk_.size() < source.length) throw InputError("buffer 0 runs past the GLB's data");
    return binary_chunk_.substr(0, source.length);
  }
  if (!files_.contains(index)) files_[index] = read_buffer_file(source.uri);
  const std::string_view bytes = files_[index];
  if (bytes.size() < source.length) {
    throw InputError("its buffer file '{}' has {} bytes, not {}; export both again",
                     printable(source.uri), bytes.size(), source.length);
  }
  return bytes.substr(0, source.length);
}

std::string_view GltfFile::slice(int buffer_index, std::size_t offset, std::size_t length,
                                 int view_index) {
  const std::string_view bytes = buffer(buffer_index);
  // Both are under 2^32, so the sum cannot wrap.
  if (offset + length > bytes.size()) {
    throw InputError("buffer view {} runs past its buffer", view_index);
  }
  return bytes.substr(offset, length);
}

std::string_view GltfFile::view(int index) {
  const tinygltf::BufferView& plain = gltf_item(model_->bufferViews, index, "buffer view");
  const auto found = plain.extensions.find("EXT_meshopt_compression");
  if (found == plain.extensions.end()) {
    return slice(plain.buffer, plain.byteOffset, plain.byteLength, index);
  }
  if (decoded_views_.contains(index)) return decoded_views_[index];
  const tinygltf::Value& packed = found->second;
  const MeshoptStream stream{
      slice(packed.Get("buffer").GetNumberAsInt(), size_in(packed, "byteOffset"),
            size_in(packed, "byteLength"), index),
      size_in(packed, "count"), size_in(packed, "byteStride"), text_in(packed, "mode", ""),
      text_in(packed, "filter", "NONE")};
  try {
    if (stream.count * stream.stride != plain.byteLength) {
      throw InputError("its meshopt count and stride do not make its byteLength");
    }
    spend(plain.byteLength);
    return decoded_views_[index] = decode_meshopt(stream);
  } catch (const InputError& error) {
    throw InputError("buffer view {}: {}", index, error.what());
  }
}

}  // namespace truearc
