find_package(FastFloat REQUIRED)
find_package(simdjson REQUIRED)

kinelens_library(kinelens_importers
    importer.cpp
    naming/dataset.cpp
    naming/name_pattern.cpp
    skeleton/body_tracks.cpp
    skeleton/ntu.cpp
    skeleton/nucla.cpp
)
target_link_libraries(kinelens_importers PUBLIC kinelens_core PRIVATE FastFloat::fast_float simdjson::simdjson)
