#include "sim/load/gltf_accessor.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include <tiny_gltf.h>

#include "sim/load/level_file.hpp"

namespace truearc {
namespace {

/// A run of elements in a buffer view.
struct Run {
  int view;
  std::size_t offset;
  std::size_t count;
  std::size_t width;
  bool is_normalized;
};

template <typename Component>
std::vector<double> read_run_of(const tinygltf::Model& model, const Run& run) {
  const auto& view = gltf_item(model.bufferViews, run.view, "buffer view");
  const auto& buffer = gltf_item(model.buffers, view.buffer, "buffer").data;
  const std::size_t element = run.width * sizeof(Component);
  const std::size_t stride = view.byteStride == 0 ? element : view.byteStride;
  // Every term is under 2^32, so no sum or product here can wrap.
  if (view.byteOffset + view.byteLength > buffer.size()) {
    throw InputError("buffer view {} runs past its buffer", run.view);
  }
  if (stride < element) throw InputError("buffer view {} has too short a stride", run.view);
  if (run.count > 0 && run.offset + (run.count - 1) * stride + element > view.byteLength) {
    throw InputError("it runs past buffer view {}", run.view);
  }

  const bool scales = run.is_normalized && std::is_integral_v<Component>;
  std::vector<double> values(run.count * run.width);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t place = i / run.width * stride + i % run.width * sizeof(Component);
    Component component{};
    std::memcpy(&component, &buffer[view.byteOffset + run.offset + place], sizeof component);
    const auto value = static_cast<double>(component);
    values[i] = scales ? std::max(value / std::numeric_limits<Component>::max(), -1.0) : value;
  }
  return values;
}

std::vector<double> read_run(const tinygltf::Model& model, const Run& run, int component_type) {
  switch (component_type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return read_run_of<std::int8_t>(model, run);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return read_run_of<std::uint8_t>(model, run);
    case TINYGLTF_COMPONENT_TYPE_SHORT: return read_run_of<std::int16_t>(model, run);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return read_run_of<std::uint16_t>(model, run);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return read_run_of<std::uint32_t>(model, run);
    case TINYGLTF_COMPONENT_TYPE_FLOAT: return read_run_of<float>(model, run);
    default: throw InputError("{} is not a component type", component_type);
  }
}

void apply_sparse(const tinygltf::Model& model, const tinygltf::Accessor& accessor,
                  std::size_t width, std::vector<double>& values) {
  const auto& sparse = accessor.sparse;
  const auto count = static_cast<std::size_t>(sparse.count);
  if (count > accessor.count) throw InputError("it has more sparse values than elements");
  const auto run_of = [&](const auto& part, std::size_t part_width, bool is_normalized) {
    return Run{part.bufferView, static_cast<std::size_t>(part.byteOffset), count, part_width,
               is_normalized};
  };
  const auto places =
      read_run(model, run_of(sparse.indices, 1, false), sparse.indices.componentType);
  const auto changes =
      read_run(model, run_of(sparse.values, width, accessor.normalized), accessor.componentType);
  for (std::size_t i = 0; i < count; ++i) {
    const bool is_inside = places[i] >= 0 && places[i] < static_cast<double>(accessor.count);
    if (!is_inside) throw InputError("its sparse index {} is out of range", places[i]);
    std::copy_n(&changes[i * width], width, &values[static_cast<std::size_t>(places[i]) * width]);
  }
}

std::vector<double> read_elements(const tinygltf::Model& model, const tinygltf::Accessor& accessor,
                                  std::size_t width) {
  if (accessor.count > kMaxLevelVertices) throw InputError("it has over 90 million elements");
  if (accessor.bufferView < 0 && !accessor.sparse.isSparse) throw InputError("it has no data");
  const Run run{accessor.bufferView, accessor.byteOffset, accessor.count, width,
                accessor.normalized};
  std::vector<double> values = accessor.bufferView < 0
                                   ? std::vector<double>(accessor.count * width)
                                   : read_run(model, run, accessor.componentType);
  if (accessor.sparse.isSparse) apply_sparse(model, accessor, width, values);
  return values;
}

}  // namespace

std::vector<double> read_accessor(const tinygltf::Model& model, int index, int width) {
  const auto& accessor = gltf_item(model.accessors, index, "accessor");
  try {
    // tinygltf numbers VEC2 to VEC4 by their widths.
    if (accessor.type != (width == 1 ? TINYGLTF_TYPE_SCALAR : width)) {
      throw InputError("it must have {} numbers to an element", width);
    }
    return read_elements(model, accessor, width);
  } catch (const InputError& error) {
    throw InputError("accessor {}: {}", index, error.what());
  }
}

}  // namespace truearc
