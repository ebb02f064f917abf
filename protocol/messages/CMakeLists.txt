truearc_library(messages
  SOURCES arc.cpp client_codec.cpp encoder.cpp identity.cpp server_decode.cpp server_encode.cpp
          server_messages.cpp
  LAYERS flight transport
  PRIVATE truearc_schemas)
