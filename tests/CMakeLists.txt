find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(hwy REQUIRED)
find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)

kinelens_library(kinelens_test_support support/test_support.cpp)
target_link_libraries(kinelens_test_support PUBLIC kinelens_actions Qt6::Test)

# One executable from the sources, and a CTest test for each class: FooBarTest in foo_bar_test.cpp.
function(kinelens_tests name prelude)
    add_executable(${name} ${ARGN})
    kinelens_configure(${name} ${prelude})
    target_link_libraries(${name} PRIVATE kinelens_test_support)
    add_dependencies(${name} kinelens)
    list(FILTER ARGN INCLUDE REGEX "_test.cpp$")
    foreach(source ${ARGN})
        file(STRINGS ${source} registration REGEX "^KINELENS_TEST")
        string(REGEX MATCH "[A-Za-z]+Test" class "${registration}")
        add_test(NAME ${class} COMMAND ${name} ${class})
        set_tests_properties(${class} PROPERTIES TIMEOUT 900)
    endforeach()
endfunction()

kinelens_tests(plain_tests core
    support/plain_main.cpp
    core/conversion_test.cpp
    core/evaluation_test.cpp
    core/events_test.cpp
    core/flow_test.cpp
    core/jobs_test.cpp
    core/query_test.cpp
    core/store_test.cpp
    importers/annotation_formats_test.cpp
    importers/array_formats_test.cpp
    importers/event_formats_test.cpp
    importers/event_tables_test.cpp
    importers/naming_test.cpp
    importers/pose_formats_test.cpp
    importers/skeleton_formats_test.cpp
    importers/video_formats_test.cpp
    models/pose_search_test.cpp
    models/preprocessing_test.cpp
    actions/across_streams_test.cpp
    actions/annotation_exchange_test.cpp
    actions/cluster_test.cpp
    actions/editing_test.cpp
    actions/ensemble_test.cpp
    actions/event_projects_test.cpp
    actions/export_test.cpp
    actions/findings_test.cpp
    actions/import_test.cpp
    actions/outside_runs_test.cpp
    actions/pose_test.cpp
    actions/proposals_test.cpp
    actions/streams_in_step_test.cpp
    actions/track_edits_test.cpp
    actions/training_test.cpp
    actions/video_import_test.cpp
    actions/video_training_test.cpp
    app/command_line_test.cpp
    app/plugins_test.cpp
    app/ranks_test.cpp
)
add_subdirectory(plugins)
set(tools SOURCE="${PROJECT_SOURCE_DIR}" BUILD="${PROJECT_BINARY_DIR}" QT="${QT6_INSTALL_PREFIX}" CMAKE="${CMAKE_COMMAND}"
    GENERATOR="${CMAKE_GENERATOR}" MAKE="${CMAKE_MAKE_PROGRAM}" COMPILER="${CMAKE_CXX_COMPILER}")
list(TRANSFORM tools PREPEND KINELENS_)
set_source_files_properties(app/command_line_test.cpp app/plugins_test.cpp PROPERTIES COMPILE_DEFINITIONS "${tools}")
target_link_libraries(plain_tests PRIVATE HighFive::HighFive hwy::hwy Qt6::Network ${MATIO_LIBRARY} ${RAPIDCHECK_LIBRARY})
set_source_files_properties(importers/array_formats_test.cpp importers/video_formats_test.cpp actions/editing_test.cpp
    actions/streams_in_step_test.cpp app/annotation_window_test.cpp PROPERTIES
    COMPILE_DEFINITIONS KINELENS_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")

add_subdirectory(devices)
kinelens_tests(engine_tests core support/plain_main.cpp models/engine_test.cpp models/event_networks_test.cpp
    models/kernels_test.cpp models/layers_test.cpp models/team_test.cpp models/video_networks_test.cpp)
target_link_libraries(engine_tests PRIVATE kinelens_network_cases LibTorch::LibTorch Qt6::Network ${RAPIDCHECK_LIBRARY})

kinelens_tests(window_tests widgets support/window_main.cpp widgets/charts_test.cpp app/event_window_test.cpp
    app/annotation_window_test.cpp app/lab_window_test.cpp app/main_loop_test.cpp
    app/tracks_window_test.cpp app/video_window_test.cpp app/why_window_test.cpp)
target_link_libraries(window_tests PRIVATE kinelens_window)

kinelens_tests(window_bench widgets support/window_main.cpp bench/window_bench.cpp)
target_link_libraries(window_bench PRIVATE kinelens_window)

add_executable(read_bench bench/read_bench.cpp)
kinelens_configure(read_bench core)
target_link_libraries(read_bench PRIVATE kinelens_importers)
add_executable(event_bench bench/event_bench.cpp)
kinelens_configure(event_bench core)
target_link_libraries(event_bench PRIVATE kinelens_actions)
find_package(OpenCV REQUIRED COMPONENTS core optflow)
add_executable(flow_bench bench/flow_bench.cpp)
kinelens_configure(flow_bench core)
target_link_libraries(flow_bench PRIVATE kinelens_actions opencv_core opencv_optflow)
