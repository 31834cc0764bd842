add_library(proof_support STATIC)
exactmdp_add_unit(proof_support support)
exactmdp_configure(proof_support)
target_link_libraries(proof_support PUBLIC test_support)
target_precompile_headers(proof_support REUSE_FROM test_support)

pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET z3)
add_library(symbolic_support STATIC)
exactmdp_add_unit(symbolic_support support/symbolic)
exactmdp_configure(symbolic_support)
target_link_libraries(symbolic_support PUBLIC proof_support PRIVATE PkgConfig::Z3)
target_precompile_headers(symbolic_support REUSE_FROM test_support)

# Runs a chapter's Z3 tests. Their report exists only if they all passed, and they run again
# whenever the program changes.
set(z3_tests *_by_z3)
function(exactmdp_prove chapter)
  set(folder ${PROJECT_BINARY_DIR}/proofs)
  set(report ${folder}/${chapter}_properties.json)
  add_custom_command(
    OUTPUT ${report}
    COMMAND ${CMAKE_COMMAND} -E rm -f ${report}
    COMMAND ${CMAKE_COMMAND} -E env EXACTMDP_COUNTEREXAMPLES=${folder}/counterexamples
            $<TARGET_FILE:${chapter}_properties> --gtest_filter=${z3_tests}
            --gtest_output=json:${report}.part
    COMMAND ${CMAKE_COMMAND} -E rename ${report}.part ${report}
    DEPENDS ${chapter}_properties
    COMMENT "Proving ${chapter} with Z3"
    VERBATIM)
  add_custom_target(${chapter}_proofs DEPENDS ${report})
  add_dependencies(proofs ${chapter}_proofs)
endfunction()

# Each folder with a chapter page is one program. `properties` builds them all, and `proofs` runs
# the Z3 tests, which CTest leaves out.
add_custom_target(properties)
add_custom_target(proofs)
file(GLOB chapter_pages CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */chapter.md)
foreach(page IN LISTS chapter_pages)
  cmake_path(GET page PARENT_PATH chapter)
  exactmdp_add_test_program(${chapter}_properties ${chapter})
  target_link_libraries(${chapter}_properties PRIVATE symbolic_support)
  set_tests_properties(${chapter}_properties PROPERTIES LABELS properties
                       ENVIRONMENT GTEST_FILTER=-${z3_tests})
  add_dependencies(properties ${chapter}_properties)
  exactmdp_prove(${chapter})
endforeach()
