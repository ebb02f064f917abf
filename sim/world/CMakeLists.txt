truearc_library(world
  SOURCES body.cpp bvh.cpp bvh_leaves.cpp bvh_sweeper.cpp ceiling.cpp connectivity.cpp
          convex_hull.cpp cull.cpp fan.cpp mesh.cpp mesh_shape.cpp object_states.cpp objects.cpp
          point_strip.cpp point_sweep.cpp posed_obstacles.cpp saved_world.cpp shape.cpp
          skeleton.cpp skeleton_interval.cpp spawns.cpp sphere_sweep.cpp stored_body.cpp
          sweeper.cpp target.cpp target_map.cpp target_motion.cpp targets.cpp world.cpp
          world_state.cpp
  LAYERS math
  PRIVATE truearc_highway)
truearc_compile_alone(cull.cpp fan.cpp point_strip.cpp)

# With nothing inlined, vector code takes minutes over what otherwise takes seconds.
set_property(SOURCE cull.cpp fan.cpp point_strip.cpp
  PROPERTY COMPILE_OPTIONS $<$<CONFIG:Debug>:-O1>)
