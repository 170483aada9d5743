add_subdirectory(engine)

kinelens_library(kinelens_models
    engine_loader.cpp
    model.cpp
    settings.cpp
    training_settings.cpp
    skeleton/adaptive_graph_models.cpp
    skeleton/body_graph.cpp
    skeleton/preprocessing.cpp
    skeleton/skeleton_pipeline.cpp
)
target_link_libraries(kinelens_models PUBLIC kinelens_core)
set_source_files_properties(engine_loader.cpp PROPERTIES COMPILE_DEFINITIONS
    KINELENS_ENGINE_PATH="$<PATH:RELATIVE_PATH,$<TARGET_FILE:kinelens_engine>,${CMAKE_RUNTIME_OUTPUT_DIRECTORY}>")
