# Built only by `./run bench`.
add_executable(exactmdp_bench EXCLUDE_FROM_ALL)
exactmdp_add_unit(exactmdp_bench .)
exactmdp_configure(exactmdp_bench)
target_include_directories(exactmdp_bench PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(exactmdp_bench PRIVATE exactmdp ${EXACTMDP_FLINT})
