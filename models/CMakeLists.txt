add_subdirectory(engine)

kinelens_library(kinelens_models
    engine_loader.cpp
    model.cpp
    settings.cpp
    training_settings.cpp
    events/event_models.cpp
    events/event_pipeline.cpp
    events/graph_pipeline.cpp
    events/image_pipeline.cpp
    skeleton/body_graph.cpp
    skeleton/preprocessing.cpp
    skeleton/six_stream.cpp
    skeleton/skeleton_explanation.cpp
    skeleton/skeleton_models.cpp
    skeleton/skeleton_pipeline.cpp
    skeleton/skeleton_sample.cpp
)
target_link_libraries(kinelens_models PUBLIC kinelens_core)
set_source_files_properties(engine_loader.cpp PROPERTIES COMPILE_DEFINITIONS
    KINELENS_ENGINE_PATH="$<PATH:RELATIVE_PATH,$<TARGET_FILE:kinelens_engine>,${CMAKE_RUNTIME_OUTPUT_DIRECTORY}>")
