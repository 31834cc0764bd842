find_package(CLI11 2.1 CONFIG REQUIRED)

# CLI11 needs no precompiled header, so it keeps a second core busy while that is made.
add_executable(exactmdp_cli arguments.cpp)
set_source_files_properties(arguments.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                            COMPILE_DEFINITIONS EXACTMDP_VERSION="${PROJECT_VERSION}")
exactmdp_add_unit(exactmdp_cli . EXCEPT arguments.cpp audit.cpp no_audit.cpp)
target_sources(exactmdp_cli PRIVATE $<IF:$<BOOL:${EXACTMDP_BUILD_AUDIT}>,audit.cpp,no_audit.cpp>)
exactmdp_configure_product(exactmdp_cli)
set_target_properties(exactmdp_cli PROPERTIES OUTPUT_NAME exactmdp)
target_precompile_headers(exactmdp_cli REUSE_FROM exactmdp_solver)
target_compile_options(exactmdp_cli PRIVATE ${lightly_optimised})
target_link_libraries(exactmdp_cli PRIVATE exactmdp CLI11::CLI11)
