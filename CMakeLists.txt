cmake_minimum_required(VERSION 3.29)
project(Kinelens VERSION 0.1.0 LANGUAGES C CXX) # VTK's package needs C

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF) # clang-tidy rejects GCC's module flags
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(module_folder lib/kinelens)
set(plugin_folder ${module_folder}/plugins)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${module_folder})
option(BUILD_TESTING "Build the tests and the benchmarks" ON)

# The build is laid out as an installation is, and has its search paths. CMake would otherwise leave room for those
# with an empty entry, which makes the system look for libraries in the current folder.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(origin $ORIGIN)
if(APPLE)
    set(origin @loader_path)
endif()
list(APPEND CMAKE_INSTALL_RPATH ${origin}/../${module_folder})

if(NOT MSVC)
    add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
endif()

find_package(Qt6 6.10 REQUIRED COMPONENTS Core Gui Network Svg Widgets Xml)
find_package(HighFive REQUIRED)
# HDF5 passes on the flags that it was built with, which the shared precompiled header would then not match.
set_target_properties(HDF5::HDF5 hdf5::hdf5 PROPERTIES INTERFACE_COMPILE_DEFINITIONS "")
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/models/engine)
include(cmake/KinelensTargets.cmake)

add_subdirectory(core)
add_subdirectory(importers)
add_subdirectory(models)
add_subdirectory(actions)
add_subdirectory(plugins)
add_subdirectory(viz)
add_subdirectory(widgets)
add_subdirectory(app)
add_subdirectory(packaging)

if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
