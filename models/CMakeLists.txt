add_subdirectory(engine)

find_package(OpenCV REQUIRED COMPONENTS core dnn imgproc)
add_library(kinelens_pose MODULE pose/blazepose.cpp)
target_include_directories(kinelens_pose PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(kinelens_pose PRIVATE opencv_core opencv_dnn opencv_imgproc)
set_target_properties(kinelens_pose PROPERTIES WINDOWS_EXPORT_ALL_SYMBOLS ON)

kinelens_library(kinelens_models
    engine_loader.cpp
    model.cpp
    settings.cpp
    training_settings.cpp
    events/event_models.cpp
    events/event_pipeline.cpp
    events/graph_pipeline.cpp
    events/image_pipeline.cpp
    pose/looks.cpp
    pose/open_networks.cpp
    pose/search.cpp
    pose/tracks.cpp
    skeleton/body_graph.cpp
    skeleton/preprocessing.cpp
    skeleton/published/checkpoint.cpp
    skeleton/published/published_input.cpp
    skeleton/published/published_pipeline.cpp
    skeleton/six_stream.cpp
    skeleton/skeleton_explanation.cpp
    skeleton/skeleton_models.cpp
    skeleton/skeleton_pipeline.cpp
    skeleton/skeleton_sample.cpp
    video/hands_stream.cpp
    video/published_weights.cpp
    video/shot_plan.cpp
    video/shot_reader.cpp
    video/video_explanation.cpp
    video/video_models.cpp
    video/video_pipeline.cpp
)
target_link_libraries(kinelens_models PUBLIC kinelens_core)
kinelens_module_loader(engine_loader.cpp kinelens_engine)
kinelens_module_loader(pose/open_networks.cpp kinelens_pose)
