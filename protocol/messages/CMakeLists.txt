truearc_library(messages
  SOURCES arc.cpp body_info.cpp bulletin.cpp bundle.cpp client_codec.cpp delta_frame.cpp encoder.cpp
          game_messages.cpp identity.cpp messages.cpp packed_bulletin.cpp packed_events.cpp
          playhead.cpp pose_frame.cpp posture.cpp server_decode.cpp server_encode.cpp
  LAYERS match transport
  PRIVATE truearc_schemas)
