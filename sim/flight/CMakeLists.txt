truearc_library(flight
  SOURCES contact.cpp event.cpp flights.cpp forces.cpp integrate.cpp launch.cpp legs.cpp
          passage.cpp poncelet.cpp pool.cpp preview.cpp
  LAYERS world
  PRIVATE truearc_highway)
