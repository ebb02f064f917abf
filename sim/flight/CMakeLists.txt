truearc_library(flight
  SOURCES aim.cpp atmosphere.cpp blast_breaks.cpp body_contact.cpp body_sweep.cpp burst.cpp
          contact.cpp course.cpp damage.cpp event.cpp exposure.cpp faces.cpp fields.cpp forces.cpp
          guidance.cpp integrate.cpp launch.cpp lifetime.cpp media.cpp near_miss.cpp
          obstacle_supports.cpp open_parts.cpp orders.cpp outline.cpp penetration_search.cpp
          penetration_state.cpp poncelet.cpp pool.cpp pool_events.cpp pool_orders.cpp
          pool_sticking.cpp preview.cpp projectile.cpp projectile_system.cpp proximity_fuse.cpp
          range_card.cpp saved_projectiles.cpp segment_buffer.cpp slide.cpp solids.cpp
          spin_drift.cpp sticking.cpp wedging.cpp
  LAYERS world
  PRIVATE truearc_highway)
truearc_compile_alone(integrate.cpp)

# With nothing inlined, vector code takes minutes over what otherwise takes seconds.
set_property(SOURCE integrate.cpp PROPERTY COMPILE_OPTIONS $<$<CONFIG:Debug>:-O1>)
