find_package(SQLiteCpp REQUIRED)
find_package(hwy REQUIRED)
find_package(OpenCV REQUIRED COMPONENTS core video)
find_library(ZSTD_LIBRARY zstd REQUIRED)

add_library(kinelens_codecs MODULE
    video/ffmpeg/encode.cpp
    video/ffmpeg/frames.cpp
    video/ffmpeg/module.cpp
    video/ffmpeg/pictures.cpp
    video/ffmpeg/scan.cpp
    video/ffmpeg/sound.cpp
    video/ffmpeg/tone_map.cpp
    video/ffmpeg/video_file.cpp
    video/speaker.cpp
)
kinelens_configure(kinelens_codecs core)
target_link_libraries(kinelens_codecs PRIVATE Qt6::Core Qt6::Gui)
set_target_properties(kinelens_codecs PROPERTIES DEFINE_SYMBOL "") # the precompiled header has none
foreach(part avformat avcodec swresample swscale avutil SDL3) # FFmpeg's package brings SDL
    find_library(${part}_LIBRARY ${part} REQUIRED)
    target_link_libraries(kinelens_codecs PRIVATE ${${part}_LIBRARY})
endforeach()

add_library(kinelens_dis MODULE flow/dis/dis.cpp)
target_include_directories(kinelens_dis PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(kinelens_dis PRIVATE opencv_core opencv_video)
set_target_properties(kinelens_codecs kinelens_dis PROPERTIES WINDOWS_EXPORT_ALL_SYMBOLS ON)

kinelens_library(kinelens_core
    agreement.cpp
    catalog.cpp
    change.cpp
    files.cpp
    interval.cpp
    pieces.cpp
    split.cpp
    text.cpp
    events/downsampling.cpp
    events/event_arrays.cpp
    events/event_cube.cpp
    events/event_graph.cpp
    events/event_pictures.cpp
    events/event_recorder.cpp
    events/event_sensor.cpp
    events/event_stream.cpp
    events/event_summary.cpp
    events/graph_recipe.cpp
    events/noise_filters.cpp
    flow/computed_flow.cpp
    flow/flow_field.cpp
    flow/flow_files.cpp
    flow/flow_image.cpp
    flow/flow_pictures.cpp
    flow/flow_stream.cpp
    flow/tvl1.cpp
    flow/tvl1_kernels.cpp
    flow/video_flow.cpp
    jobs/job.cpp
    jobs/job_queue.cpp
    query/clip_fields.cpp
    query/query.cpp
    query/tokens.cpp
    runs/class_folding.cpp
    runs/evaluation.cpp
    runs/feature_map.cpp
    runs/run.cpp
    runs/run_results.cpp
    runs/table.cpp
    skeleton/body_parts.cpp
    skeleton/conversion.cpp
    skeleton/corrections.cpp
    skeleton/kept_sightings.cpp
    skeleton/layout.cpp
    skeleton/picture_placing.cpp
    skeleton/recorded_skeletons.cpp
    skeleton/skeleton_stream.cpp
    skeleton/track_report.cpp
    skeleton/tracking.cpp
    skeleton/upright.cpp
    store/array_store.cpp
    store/cache.cpp
    store/clip_store.cpp
    store/database.cpp
    store/growing_arrays.cpp
    store/hdf5.cpp
    store/edit_store.cpp
    store/label_store.cpp
    store/load_catalog.cpp
    store/project.cpp
    store/project_part.cpp
    store/run_store.cpp
    store/state_store.cpp
    store/safetensors.cpp
    streams/explanation.cpp
    streams/fingerprint.cpp
    streams/mask.cpp
    streams/stream.cpp
    streams/waveform.cpp
    video/codecs.cpp
    video/frame_files.cpp
    video/read_ahead.cpp
    video/video_stream.cpp
)
kinelens_hot_sources(events/downsampling.cpp events/event_graph.cpp events/event_summary.cpp
    flow/computed_flow.cpp flow/flow_image.cpp flow/tvl1.cpp flow/tvl1_kernels.cpp runs/feature_map.cpp)
set_source_files_properties(flow/tvl1_kernels.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
kinelens_module_loader(flow/video_flow.cpp kinelens_dis)
kinelens_module_loader(video/codecs.cpp kinelens_codecs)
target_link_libraries(kinelens_core PUBLIC Qt6::Core Qt6::Gui PRIVATE SQLiteCpp HighFive::HighFive hwy::hwy
    ${ZSTD_LIBRARY})

file(GLOB_RECURSE resources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/*)
qt_add_resources(kinelens_core resources PREFIX /kinelens BASE ${PROJECT_SOURCE_DIR}/resources FILES ${resources})
