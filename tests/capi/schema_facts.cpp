// Prints what a reader or writer of compiled schemas (.bfbs) relies on, one fact a line. A change
// is compatible if it only adds lines.

#include <fstream>
#include <iostream>
#include <iterator>
#include <string>
#include <vector>

#include <flatbuffers/reflection_generated.h>

namespace {

std::string short_name(const flatbuffers::String* name) {
  return name->str().substr(name->str().rfind('.') + 1);
}

std::string type_of(const reflection::Schema& schema, const reflection::Type& type) {
  const bool is_list = type.element() != reflection::None;
  const reflection::BaseType base = is_list ? type.element() : type.base_type();
  std::string name = reflection::EnumNameBaseType(base);
  if (base == reflection::Obj) {
    name = short_name(schema.objects()->Get(type.index())->name());
  } else if (type.index() >= 0) {
    name += ":" + short_name(schema.enums()->Get(type.index())->name());
  }
  return is_list ? "[" + name + "]" : name;
}

void print_object(const reflection::Schema& schema, const reflection::Object& object) {
  const std::string name = object.name()->str();
  std::string required;
  for (const reflection::Field* field : *object.fields()) {
    if (field->deprecated()) continue;
    if (field->required()) required += " " + field->name()->str();
    std::cout << name << '.' << field->name()->str() << " at " << field->offset() << " is "
              << type_of(schema, *field->type()) << " = "
              << static_cast<double>(field->default_integer()) + field->default_real() << '\n';
  }
  if (object.is_struct()) {
    std::cout << name << " has " << object.bytesize() << " bytes\n";
  } else {
    std::cout << name << " requires" << (required.empty() ? " nothing" : required) << '\n';
  }
}

void print_schema(const reflection::Schema& schema) {
  for (const reflection::Object* object : *schema.objects()) print_object(schema, *object);
  for (const reflection::Enum* list : *schema.enums()) {
    for (const reflection::EnumVal* value : *list->values())
      std::cout << list->name()->str() << '.' << value->name()->str() << " = " << value->value()
                << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) {
  std::cout.precision(17);
  for (int index = 1; index < argc; ++index) {
    std::ifstream file(argv[index], std::ios::binary);
    const std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
    if (bytes.empty()) return 2;
    print_schema(*reflection::GetSchema(bytes.data()));
  }
}
