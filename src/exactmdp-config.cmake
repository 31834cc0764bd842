# Defines exactmdp::solver, and exactmdp::testing if it was built and RapidCheck is found.
# exactmdp::exactmdp links all that is defined.
include(CMakeFindDependencyMacro)
find_dependency(Boost 1.74 CONFIG)
find_dependency(LibArchive)
find_dependency(ZLIB)
find_dependency(Threads)
find_dependency(fmt CONFIG)
find_dependency(PkgConfig)

pkg_check_modules(exactmdp_numbers QUIET IMPORTED_TARGET mpfr gmp)
if(NOT exactmdp_numbers_FOUND)
  set(exactmdp_FOUND FALSE)
  set(exactmdp_NOT_FOUND_MESSAGE "pkg-config does not find mpfr and gmp.")
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/exactmdp_solver.cmake)
find_package(rapidcheck CONFIG QUIET)
if(rapidcheck_FOUND)
  include(${CMAKE_CURRENT_LIST_DIR}/exactmdp_testing.cmake OPTIONAL)
endif()
if(NOT TARGET exactmdp::exactmdp)
  add_library(exactmdp::exactmdp INTERFACE IMPORTED)
  target_link_libraries(exactmdp::exactmdp
                        INTERFACE exactmdp::solver $<TARGET_NAME_IF_EXISTS:exactmdp::testing>)
endif()
