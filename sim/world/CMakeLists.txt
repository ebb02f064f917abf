truearc_library(world
  SOURCES bvh.cpp bvh_sweeper.cpp cull.cpp mesh.cpp point_sweep.cpp spawns.cpp sphere_sweep.cpp
          sweeper.cpp world.cpp
  LAYERS math
  PRIVATE truearc_highway)
