#pragma once

#include <string_view>
#include <vector>

#include "sim/load/input_error.hpp"

namespace tinygltf {
class Model;
}  // namespace tinygltf

namespace truearc {

/// An item of one of a glTF file's lists. Throws InputError if there is no such item.
template <typename Item>
const Item& gltf_item(const std::vector<Item>& items, int index, std::string_view kind) {
  if (index < 0 || index >= std::ssize(items)) throw InputError("there is no {} {}", kind, index);
  return items[index];
}

/// An accessor's numbers, `width` to an element, with stride, normalisation and sparse values
/// applied. Throws InputError if it has another width or runs past its data.
std::vector<double> read_accessor(const tinygltf::Model& model, int index, int width);

}  // namespace truearc
