find_package(SQLiteCpp REQUIRED)

kinelens_library(kinelens_core
    catalog.cpp
    files.cpp
    split.cpp
    text.cpp
    events/downsampling.cpp
    events/event_arrays.cpp
    events/event_cube.cpp
    events/event_graph.cpp
    events/event_pictures.cpp
    events/event_recorder.cpp
    events/event_stream.cpp
    events/event_summary.cpp
    events/graph_recipe.cpp
    events/noise_filters.cpp
    jobs/job.cpp
    jobs/job_queue.cpp
    query/clip_fields.cpp
    query/query.cpp
    query/tokens.cpp
    runs/evaluation.cpp
    runs/run.cpp
    runs/run_results.cpp
    skeleton/body_parts.cpp
    skeleton/layout.cpp
    skeleton/recorded_skeletons.cpp
    skeleton/skeleton_stream.cpp
    skeleton/upright.cpp
    store/array_store.cpp
    store/clip_store.cpp
    store/database.cpp
    store/growing_arrays.cpp
    store/hdf5.cpp
    store/label_store.cpp
    store/project.cpp
    store/run_store.cpp
    store/safetensors.cpp
    streams/explanation.cpp
    streams/fingerprint.cpp
    streams/stream.cpp
)
kinelens_hot_sources(events/downsampling.cpp events/event_graph.cpp events/event_summary.cpp)
target_link_libraries(kinelens_core PUBLIC Qt6::Core Qt6::Gui PRIVATE SQLiteCpp HighFive::HighFive)

file(GLOB_RECURSE resources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/*)
qt_add_resources(kinelens_core resources PREFIX /kinelens BASE ${PROJECT_SOURCE_DIR}/resources FILES ${resources})
