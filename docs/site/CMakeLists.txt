add_executable(picture_data EXCLUDE_FROM_ALL picture_data.cpp)
exactmdp_configure(picture_data)
target_link_libraries(picture_data PRIVATE exactmdp::solver)
