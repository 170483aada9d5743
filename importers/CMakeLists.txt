find_package(FastFloat REQUIRED)
find_package(simdjson REQUIRED)
find_package(ezc3d REQUIRED)
find_library(MATIO_LIBRARY matio REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)

kinelens_library(kinelens_importers
    exporter.cpp
    importer.cpp
    containers/csv_rows.cpp
    containers/json_file.cpp
    containers/nd_array.cpp
    containers/pickle.cpp
    containers/pickle_machine.cpp
    containers/pickle_writer.cpp
    containers/zip_archive.cpp
    naming/dataset.cpp
    naming/name_pattern.cpp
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
)
target_link_libraries(kinelens_importers PUBLIC kinelens_core
    PRIVATE FastFloat::fast_float simdjson::simdjson HighFive::HighFive ezc3d ${MATIO_LIBRARY} ${ZIP_LIBRARY})
