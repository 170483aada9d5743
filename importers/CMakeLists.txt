find_package(FastFloat REQUIRED)
find_package(simdjson REQUIRED)
find_package(ezc3d REQUIRED)
find_library(MATIO_LIBRARY matio REQUIRED)
find_package(flatbuffers REQUIRED)
find_library(BLOSC_LIBRARY blosc REQUIRED)
find_library(LZ4_LIBRARY lz4 REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(OUTPUT ${generated}/aedat4_generated.h
    COMMAND flatbuffers::flatc --cpp -o ${generated} ${CMAKE_CURRENT_SOURCE_DIR}/events/aedat4.fbs
    DEPENDS events/aedat4.fbs)

kinelens_library(kinelens_importers
    exporter.cpp
    importer.cpp
    stream_arrays.cpp
    annotations/activitynet.cpp
    annotations/annotations.cpp
    annotations/boris.cpp
    annotations/cvat.cpp
    annotations/dataset_lists.cpp
    annotations/elan.cpp
    annotations/elan_writer.cpp
    annotations/formats.cpp
    annotations/label_studio.cpp
    annotations/sheet.cpp
    containers/csv_rows.cpp
    containers/hdf5_rows.cpp
    containers/json_file.cpp
    containers/mat_file.cpp
    containers/nd_array.cpp
    containers/pickle.cpp
    containers/pickle_machine.cpp
    containers/pickle_writer.cpp
    containers/torch_file.cpp
    containers/workbook.cpp
    containers/xml.cpp
    containers/zip_archive.cpp
    events/aedat2.cpp
    events/aedat3.cpp
    events/aedat4.cpp
    events/aedat4_writer.cpp
    events/column_guess.cpp
    events/decoding.cpp
    events/ecf.cpp
    events/event_hdf5.cpp
    events/event_mat.cpp
    events/event_npy.cpp
    events/event_npz.cpp
    events/event_selection.cpp
    events/event_stream_format.cpp
    events/event_table.cpp
    events/event_text.cpp
    events/event_writers.cpp
    events/evt_decoders.cpp
    events/interval_sheet.cpp
    events/nmnist.cpp
    events/packet_compression.cpp
    events/prophesee.cpp
    ${generated}/aedat4_generated.h
    naming/dataset.cpp
    naming/name_pattern.cpp
    scores/columns.cpp
    scores/pickle_columns.cpp
    scores/score_file.cpp
    scores/text_columns.cpp
    skeleton/alphapose.cpp
    skeleton/body_tracks.cpp
    skeleton/bvh.cpp
    skeleton/c3d.cpp
    skeleton/capture.cpp
    skeleton/choose_layout.cpp
    skeleton/coco.cpp
    skeleton/csv.cpp
    skeleton/deeplabcut.cpp
    skeleton/deeplabcut_hdf5.cpp
    skeleton/detections.cpp
    skeleton/joint_columns.cpp
    skeleton/mediapipe.cpp
    skeleton/msr_action3d.cpp
    skeleton/ntu.cpp
    skeleton/nucla.cpp
    skeleton/numpy.cpp
    skeleton/openpose.cpp
    skeleton/picture.cpp
    skeleton/pyskl.cpp
    skeleton/skeleton_arrays.cpp
    skeleton/utd_mhad.cpp
    skeleton/utkinect.cpp
    skeleton/writers.cpp
    video/frame_folders.cpp
    video/video_file.cpp
    video/writers.cpp
)
kinelens_hot_sources(events/evt_decoders.cpp)
target_include_directories(kinelens_importers SYSTEM PRIVATE ${generated})
target_link_libraries(kinelens_importers PUBLIC kinelens_core
    PRIVATE Qt6::Xml FastFloat::fast_float simdjson::simdjson HighFive::HighFive ezc3d ${MATIO_LIBRARY} ${ZIP_LIBRARY}
    ${BLOSC_LIBRARY} ${LZ4_LIBRARY} ${ZSTD_LIBRARY})
