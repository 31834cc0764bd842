# Defines exactmdp::exactmdp and exactmdp::testing.
include(CMakeFindDependencyMacro)
find_dependency(Boost 1.74 CONFIG)
find_dependency(LibArchive)
find_dependency(OpenMP COMPONENTS CXX)
find_dependency(fmt CONFIG)
find_dependency(rapidcheck CONFIG)
find_dependency(PkgConfig)

pkg_check_modules(exactmdp_numbers QUIET IMPORTED_TARGET mpfr gmp)
if(NOT exactmdp_numbers_FOUND)
  set(exactmdp_FOUND FALSE)
  set(exactmdp_NOT_FOUND_MESSAGE "pkg-config does not find mpfr and gmp.")
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/exactmdp-targets.cmake)
