# Objects, so that a program gets the guard on its filter even if it calls nothing here.
add_library(test_support OBJECT)
exactmdp_add_unit(test_support support)
exactmdp_configure(test_support)
# Test code spends its time inside GMP.
target_compile_options(test_support PUBLIC ${EXACTMDP_LIGHT_OPTIMISATION})
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_support PUBLIC exactmdp GTest::gmock)
target_precompile_headers(test_support PRIVATE ${EXACTMDP_HEAVY_HEADERS} <gmock/gmock.h>
                          <rapidcheck.h>)

# Builds the sources in `folder` into the GoogleTest program `name`.
function(exactmdp_build_test_program name folder)
  add_executable(${name})
  exactmdp_add_unit(${name} ${folder})
  exactmdp_configure(${name})
  target_link_libraries(${name} PRIVATE test_support GTest::gtest_main)
  target_precompile_headers(${name} REUSE_FROM test_support)
endfunction()

# Registers a run of such a program with CTest. Its JUnit report goes to the folder `reports`.
function(exactmdp_add_test name program)
  add_test(NAME ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
           COMMAND ${program} --gtest_output=xml:${PROJECT_BINARY_DIR}/reports/${name}.xml ${ARGN})
endfunction()

function(exactmdp_add_test_program name folder)
  exactmdp_build_test_program(${name} ${folder})
  exactmdp_add_test(${name} ${name})
endfunction()

foreach(module IN ITEMS
        plumbing
        number
        model
        question
        graph
        dp
        problems
        certificate
        rounding
        oracle
        judge
        formats
        generators
        audit
        testing
        )
  exactmdp_add_test_program(${module}_tests ${module})
endforeach()

# The cases on which `./run formal` compares the enclosure with its definition in Lean.
add_executable(rounding_cases rounding/print/print_cases.cpp)
exactmdp_configure(rounding_cases)
target_link_libraries(rounding_cases PRIVATE test_support)
target_precompile_headers(rounding_cases REUSE_FROM test_support)

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
add_test(NAME cli_tests WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli
         COMMAND ${Python3_EXECUTABLE} -B -m unittest)
set_tests_properties(cli_tests PROPERTIES ENVIRONMENT EXACTMDP=$<TARGET_FILE:exactmdp_cli>)

add_test(NAME an_empty_filter_fails COMMAND number_tests --gtest_filter=no_such_test)
set_tests_properties(an_empty_filter_fails PROPERTIES WILL_FAIL ON)

if(EXACTMDP_BUILD_BOOK)
  exactmdp_add_test_program(proofs_tests proofs)
  target_link_libraries(proofs_tests PRIVATE exactmdp::symbolic)
endif()

add_dependencies(audit_tests exactmdp_cli)
target_compile_definitions(audit_tests PRIVATE EXACTMDP_PROGRAM="$<TARGET_FILE:exactmdp_cli>")

# CTest starts the slowest first, but learns which they are only from a first run.
set_tests_properties(cli_tests audit_tests PROPERTIES COST 20)

add_subdirectory(benchmarks)

add_test(NAME layers_tests WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/layers
         COMMAND Python3::Interpreter -B -m unittest)
add_test(NAME faults_fit_the_sources
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/faults/apply_faults.py --check)

# Registers the pytest files at `path`, which can import the package and run the program.
function(exactmdp_add_pytest name path)
  add_test(NAME ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
           COMMAND Python::Interpreter -B -m pytest --quiet ${path})
  set_property(TEST ${name} PROPERTY ENVIRONMENT
               PYTHONPATH=${PROJECT_BINARY_DIR}/python EXACTMDP=$<TARGET_FILE:exactmdp_cli>)
endfunction()

if(EXACTMDP_BUILD_PYTHON)
  exactmdp_add_pytest(python_tests tests/python)
  exactmdp_add_pytest(audit_command_tests tests/audit)
endif()
