cmake_minimum_required(VERSION 3.25)
project(exactmdp VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Verification suite and reference oracle for finite Markov decision processes")

option(EXACTMDP_BUILD_TESTS "Build the tests and the book's properties" ${PROJECT_IS_TOP_LEVEL})
option(EXACTMDP_BUILD_CLI "Build the exactmdp program" ${PROJECT_IS_TOP_LEVEL})
option(EXACTMDP_BUILD_PYTHON "Build the Python module" OFF)
option(EXACTMDP_INSTALL "Add the rules for cmake --install" ${PROJECT_IS_TOP_LEVEL})
option(EXACTMDP_UNITY_BUILD "Compile the files of each folder as one" ON)
option(EXACTMDP_WARNINGS_AS_ERRORS "Fail on a compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)

# Gives one of our own targets the project's warnings and floating-point rules.
function(exactmdp_configure target)
  # The rounding analyses count one rounding per written operation, so nothing may be fused.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow
                         -Wno-missing-field-initializers -ffp-contract=off)
  # Most of a small file's time goes to the templates that it shares with its neighbours, so the
  # files of a folder are compiled as one.
  set_target_properties(${target} PROPERTIES
                        COMPILE_WARNING_AS_ERROR ${EXACTMDP_WARNINGS_AS_ERRORS}
                        UNITY_BUILD ${EXACTMDP_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP "${group}")
  endforeach()
endfunction()

# Sets `variable` to the sources in the given folders, relative to the current one.
function(exactmdp_sources variable)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# Parsing these takes longer than compiling most of our files.
set(EXACTMDP_HEAVY_HEADERS
    <algorithm> <functional> <map> <memory> <optional> <ranges> <set> <span> <string>
    <unordered_map> <vector> <boost/multiprecision/gmp.hpp> <boost/multiprecision/mpfr.hpp>
    <fmt/format.h>)

add_subdirectory(src)

if(EXACTMDP_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(properties)
  add_subdirectory(docs/site site) # Not in build/docs, which building the site clears.
endif()
