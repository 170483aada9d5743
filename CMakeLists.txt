cmake_minimum_required(VERSION 3.29)
project(Kinelens VERSION 0.1.0 LANGUAGES C CXX) # VTK's package needs C

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF) # clang-tidy rejects GCC's module flags
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

if(NOT MSVC)
    add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
endif()

find_package(Qt6 6.10 REQUIRED COMPONENTS Core Gui Network Svg Widgets Xml)
find_package(HighFive REQUIRED)
# HDF5 passes on the flags that it was built with, which the shared precompiled header would then not match.
set_target_properties(HDF5::HDF5 hdf5::hdf5 PROPERTIES INTERFACE_COMPILE_DEFINITIONS "")
include(cmake/KinelensTargets.cmake)

add_subdirectory(core)
add_subdirectory(importers)
add_subdirectory(models)
add_subdirectory(actions)
add_subdirectory(viz)
add_subdirectory(widgets)
add_subdirectory(app)

enable_testing()
add_subdirectory(tests)
