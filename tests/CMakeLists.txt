find_package(GTest CONFIG REQUIRED GLOBAL)
find_package(nlohmann_json 3.11 CONFIG REQUIRED GLOBAL)

# Test code spends its time inside GMP, so more than -O1 only slows the build.
exactmdp_sources(support_sources support)
add_library(test_support STATIC ${support_sources})
exactmdp_configure(test_support)
target_compile_options(test_support PUBLIC $<$<CONFIG:Release>:-O1>)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_support PUBLIC exactmdp GTest::gmock nlohmann_json::nlohmann_json)
target_precompile_headers(test_support PRIVATE ${EXACTMDP_HEAVY_HEADERS} <gmock/gmock.h>
                          <rapidcheck.h>)

# Builds the sources in `folder` into the GoogleTest program `name`, and registers it with CTest.
function(exactmdp_add_test_program name folder)
  exactmdp_sources(sources ${folder})
  add_executable(${name} ${sources})
  exactmdp_configure(${name})
  target_link_libraries(${name} PRIVATE test_support GTest::gtest_main)
  target_precompile_headers(${name} REUSE_FROM test_support)
  add_test(NAME ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
           COMMAND ${name} --gtest_output=json:${PROJECT_BINARY_DIR}/reports/${name}.json)
endfunction()

foreach(module IN ITEMS
        number
        model
        dp
        problems
        certificate
        oracle
        judge
        formats
        generators
        audit
        testing
        )
  exactmdp_add_test_program(${module}_tests ${module})
endforeach()

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
add_test(NAME cli_tests WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli
         COMMAND ${Python3_EXECUTABLE} -B -m unittest)
set_tests_properties(cli_tests PROPERTIES ENVIRONMENT EXACTMDP=$<TARGET_FILE:exactmdp_cli>)

exactmdp_add_test_program(proofs_tests proofs)
target_link_libraries(proofs_tests PRIVATE symbolic_support)

target_include_directories(formats_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(testing_tests PRIVATE exactmdp::testing)

add_dependencies(audit_tests exactmdp_cli)
set_source_files_properties(audit/program_test.cpp PROPERTIES
                            COMPILE_DEFINITIONS EXACTMDP_PROGRAM="$<TARGET_FILE:exactmdp_cli>")

add_subdirectory(benchmarks)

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
