truearc_library(replication
  SOURCES counters.cpp interest_index.cpp outbox.cpp pose_feed.cpp proximity.cpp replicator.cpp
          report_queue.cpp shot_registry.cpp snapshot_builder.cpp
  LAYERS messages settings visibility)
