truearc_library(visibility
  SOURCES block.cpp block_builder.cpp cell_flood.cpp cell_grid.cpp components.cpp occluders.cpp
          precompute.cpp sight_sweep.cpp sight_table.cpp source_table.cpp visibility_cache.cpp
          visible_set.cpp
  LAYERS world)
