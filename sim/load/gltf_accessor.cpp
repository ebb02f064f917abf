#include "sim/load/gltf_accessor.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include <tiny_gltf.h>

#include "sim/load/level_file.hpp"

namespace truearc {
namespace {

/// Calls `use` with a zero of the C++ type that stands for a component type.
template <typename Use>
auto with_type(int component_type, Use use) {
  switch (component_type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return use(std::int8_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return use(std::uint8_t{});
    case TINYGLTF_COMPONENT_TYPE_SHORT: return use(std::int16_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return use(std::uint16_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return use(std::uint32_t{});
    case TINYGLTF_COMPONENT_TYPE_FLOAT: return use(float{});
    default: throw InputError("{} is not a component type", component_type);
  }
}

/// tinygltf numbers VEC2 to VEC4 by their widths.
int type_of_width(int width) {
  if (width == 1) return TINYGLTF_TYPE_SCALAR;
  return width == 16 ? TINYGLTF_TYPE_MAT4 : width;
}

}  // namespace

std::size_t accessor_count(const GltfFile& file, int index) {
  const std::size_t count = gltf_item(file.model().accessors, index, "accessor").count;
  if (count > kMaxLevelVertices)
    throw InputError("accessor {} has over 90 million elements", index);
  return count;
}

double normalized_component(double value, int component_type) {
  return with_type(component_type, [&]<typename Component>(Component) {
    if (std::is_floating_point_v<Component>) return value;
    return std::max(value / std::numeric_limits<Component>::max(), -1.0);
  });
}

Accessor::Run Accessor::Run::found_in(GltfFile& file, std::size_t width) const {
  const std::string_view bytes = file.view(view);
  const std::size_t element = width * with_type(component_type, [](auto c) { return sizeof c; });
  const std::size_t given = file.model().bufferViews[view].byteStride;
  Run run = *this;
  run.stride = given == 0 ? element : given;
  if (run.stride < element) throw InputError("buffer view {} has too short a stride", view);
  if (count == 0) return run;
  // Every term is under 2^32, so no sum or product here can wrap.
  if (offset + (count - 1) * run.stride + element > bytes.size()) {
    throw InputError("it runs past buffer view {}", view);
  }
  run.data = bytes.data() + offset;
  return run;
}

double Accessor::Run::at(std::size_t element, std::size_t component) const {
  const double value = with_type(component_type, [&](auto number) {
    std::memcpy(&number, data + element * stride + component * sizeof number, sizeof number);
    return static_cast<double>(number);
  });
  return is_normalized ? normalized_component(value, component_type) : value;
}

Accessor::Accessor(GltfFile& file, int index, int width) : count_(accessor_count(file, index)) {
  try {
    open(file, index, width);
  } catch (const InputError& error) {
    throw InputError("accessor {}: {}", index, error.what());
  }
}

void Accessor::open(GltfFile& file, int index, int width) {
  const tinygltf::Accessor& accessor = file.model().accessors[index];
  if (accessor.type != type_of_width(width)) {
    throw InputError("it must have {} numbers to an element", width);
  }
  const auto run_of = [&](const auto& part, std::size_t count, int type, bool is_normalized) {
    return Run{part.bufferView, static_cast<std::size_t>(part.byteOffset), count, type,
               is_normalized};
  };
  const auto& sparse = accessor.sparse;
  if (accessor.bufferView < 0 && !sparse.isSparse) throw InputError("it has no data");
  if (accessor.bufferView >= 0) {
    dense_ =
        run_of(accessor, count_, accessor.componentType, accessor.normalized).found_in(file, width);
  }
  if (!sparse.isSparse) return;
  const auto changed = static_cast<std::size_t>(sparse.count);
  if (changed > count_) throw InputError("it has more sparse values than elements");
  places_ = run_of(sparse.indices, changed, sparse.indices.componentType, false).found_in(file, 1);
  changes_ = run_of(sparse.values, changed, accessor.componentType, accessor.normalized)
                 .found_in(file, width);
  file.spend(changed * sizeof(double));
  check_sparse_places();
}

void Accessor::check_sparse_places() const {
  double previous = -1;
  for (std::size_t entry = 0; entry < places_.count; ++entry) {
    const double place = places_.at(entry, 0);
    const bool is_valid =
        place > previous && place < static_cast<double>(count_) && place == std::floor(place);
    if (!is_valid) throw InputError("its sparse index {} is out of range or out of order", place);
    previous = place;
  }
}

std::optional<std::size_t> Accessor::sparse_entry(std::size_t element) const {
  const auto wanted = static_cast<double>(element);
  for (std::size_t low = 0, high = places_.count; low < high;) {
    const std::size_t middle = (low + high) / 2;
    const double place = places_.at(middle, 0);
    if (place == wanted) return middle;
    if (place < wanted) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return std::nullopt;
}

double Accessor::at(std::size_t element, std::size_t component) const {
  if (const auto entry = sparse_entry(element)) return changes_.at(*entry, component);
  return dense_ ? dense_->at(element, component) : 0;
}

}  // namespace truearc
