# How every TrueArc target is declared.

function(truearc_warnings target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
    "$<$<COMPILE_LANGUAGE:CXX>:-Wnon-virtual-dtor;-Wold-style-cast>"
    # GCC takes the sources of a unity build for headers.
    $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>
    -Wno-missing-field-initializers $<$<BOOL:${TRUEARC_WERROR}>:-Werror>)
endfunction()

# GCC clears or copies a struct of a few cache lines with `rep stos` or `rep movs`, which take several
# times as long to start as the C library takes to finish.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-mstringop-strategy=libcall>)
endif()

# Lets libraries go into a shared one. Hidden symbols cannot be interposed, so their code is what a
# program would have had anyway.
function(truearc_embeddable)
  list(TRANSFORM ARGN PREPEND truearc_)
  set_target_properties(${ARGN} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()

# Has a shared library export only what the current folder's exports.map lists. With MinGW or
# TRUEARC_PORTABLE, the compiler's own libraries go inside it, so that a game ships one file.
function(truearc_shared target)
  if(MINGW)
    set_target_properties(${target} PROPERTIES PREFIX "")
    target_link_options(${target} PRIVATE -static)
  elseif(NOT WIN32 AND NOT APPLE)
    set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports}
      "$<$<BOOL:${TRUEARC_PORTABLE}>:-static-libstdc++;-static-libgcc>")
    set_target_properties(${target} PROPERTIES LINK_DEPENDS ${exports})
  endif()
endfunction()

# Declares the current folder as the library truearc_<name>, also known as TrueArc::<name>.
#   LAYERS   the TrueArc libraries that it may include, with theirs; the `layering` test checks it
#   PUBLIC   outside libraries that its headers need
#   PRIVATE  outside libraries that only its sources need
function(truearc_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LAYERS;PUBLIC;PRIVATE")
  set(target truearc_${name})
  add_library(${target} STATIC ${arg_SOURCES})
  add_library(TrueArc::${name} ALIAS ${target})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  # Whoever links an installed library needs none of the headers that only built it.
  list(TRANSFORM arg_PRIVATE REPLACE ".+_(headers|schemas)$" "$<BUILD_INTERFACE:\\0>")
  target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  truearc_warnings(${target})

  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  set(visible ${folder})
  foreach(layer IN LISTS arg_LAYERS)
    target_link_libraries(${target} PUBLIC truearc_${layer})
    get_target_property(inherited truearc_${layer} TRUEARC_VISIBLE_FOLDERS)
    list(APPEND visible ${inherited})
  endforeach()
  list(REMOVE_DUPLICATES visible)
  set_target_properties(${target} PROPERTIES TRUEARC_VISIBLE_FOLDERS "${visible}")
  list(JOIN visible "," rule)
  set_property(GLOBAL APPEND PROPERTY TRUEARC_LAYER_RULES ${rule})
endfunction()

# Declares a program in bin/.
function(truearc_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LINK})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  truearc_warnings(${name})
endfunction()

# Keeps sources out of their folder's unity build. Highway includes a kernel's source again for each
# instruction set, so those need it.
function(truearc_compile_alone)
  set_property(SOURCE ${ARGN} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# Finds a header-only library that has no CMake package, as the target <name>.
function(truearc_find_headers name header)
  find_path(${name}_INCLUDE_DIR ${header} REQUIRED)
  add_library(${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(${name} INTERFACE ${${name}_INCLUDE_DIR})
endfunction()

# Compiles FlatBuffers schemas of the current folder into the build tree, as the target <name>.
function(truearc_schemas name)
  find_program(FLATC flatc REQUIRED)
  if(NOT TARGET flatbuffers_headers)
    truearc_find_headers(flatbuffers_headers flatbuffers/flatbuffers.h)
  endif()
  set(output ${PROJECT_BINARY_DIR}/generated)
  list(TRANSFORM ARGN REPLACE "(.*)\\.fbs" "${output}/\\1_generated.h" OUTPUT_VARIABLE headers)
  add_custom_command(OUTPUT ${headers}
    COMMAND ${FLATC} --cpp --scoped-enums -o ${output} ${ARGN}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS ${ARGN}
    COMMENT "Compiling the FlatBuffers schemas of ${name}")
  add_library(${name} INTERFACE ${headers})
  target_include_directories(${name} SYSTEM INTERFACE ${output})
  target_link_libraries(${name} INTERFACE flatbuffers_headers)
endfunction()
