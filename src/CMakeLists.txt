find_package(Boost 1.74 CONFIG REQUIRED)
find_package(Eigen3 3.4 CONFIG REQUIRED)
find_package(LibArchive REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json 3.11 CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED GLOBAL)
find_package(PkgConfig REQUIRED)
pkg_check_modules(exactmdp_numbers REQUIRED IMPORTED_TARGET GLOBAL mpfr gmp)
find_library(EXACTMDP_FLINT flint REQUIRED) # FLINT 2 has no CMake or pkg-config file.
find_library(EXACTMDP_CSV csv REQUIRED) # Nor has libcsv.
find_library(EXACTMDP_UTF8PROC utf8proc REQUIRED)

# A module uses only those before it.
exactmdp_sources(library_sources number model graph question certificate dp problems oracle
                 oracle/bounded judge formats generators audit)
add_library(exactmdp STATIC errors.cpp wording.cpp ${library_sources})
add_library(exactmdp::exactmdp ALIAS exactmdp)
exactmdp_configure(exactmdp)
set_target_properties(exactmdp PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_features(exactmdp PUBLIC cxx_std_20)
target_include_directories(exactmdp
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(exactmdp
  PUBLIC Boost::headers PkgConfig::exactmdp_numbers fmt::fmt rapidcheck
  PRIVATE OpenMP::OpenMP_CXX ${EXACTMDP_FLINT} ${EXACTMDP_CSV} ${EXACTMDP_UTF8PROC}
          LibArchive::LibArchive
          $<BUILD_INTERFACE:Eigen3::Eigen>
          $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_precompile_headers(exactmdp PRIVATE ${EXACTMDP_HEAVY_HEADERS})

# Its GoogleTest matchers are all in headers, and use the including project's own GoogleTest.
exactmdp_sources(testing_sources testing)
add_library(exactmdp_testing STATIC ${testing_sources})
add_library(exactmdp::testing ALIAS exactmdp_testing)
exactmdp_configure(exactmdp_testing)
set_target_properties(exactmdp_testing PROPERTIES EXPORT_NAME testing POSITION_INDEPENDENT_CODE ON)
target_link_libraries(exactmdp_testing PUBLIC exactmdp)

if(EXACTMDP_BUILD_CLI OR EXACTMDP_BUILD_TESTS)
  add_subdirectory(cli)
endif()
if(EXACTMDP_BUILD_PYTHON)
  add_subdirectory(python)
endif()
if(EXACTMDP_INSTALL)
  include(install.cmake)
endif()
