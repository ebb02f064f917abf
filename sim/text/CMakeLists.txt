find_package(tomlplusplus REQUIRED)

truearc_library(text
  SOURCES json.cpp text.cpp toml_document.cpp toml_table.cpp
  LAYERS math
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE tomlplusplus::tomlplusplus)
truearc_embeddable(text)
