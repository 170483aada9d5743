# The networks and the trainer. They need nothing but LibTorch, and this folder builds by itself:
#   cmake -S models/engine -B build-engine -DCMAKE_PREFIX_PATH=<LibTorch's folder>
cmake_minimum_required(VERSION 3.21)
project(KinelensEngine CXX)

find_package(Torch REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX) # without it at::parallel_for is silently serial

add_library(kinelens_engine SHARED
    allocator.cpp
    engine.cpp
    tensors.cpp
    networks/backbones.cpp
    networks/directed_graph_networks.cpp
    networks/event_graph_networks.cpp
    networks/event_image_networks.cpp
    networks/graph_networks.cpp
    networks/picture_convolution.cpp
    networks/torch_network.cpp
    networks/video_networks.cpp
    ops/graph_kernels.cpp
    ops/graph_ops.cpp
    ops/kernels.cpp
    ops/norm_ops.cpp
    ops/ops.cpp
    training/sampling.cpp
    training/trainer.cpp
)
target_compile_features(kinelens_engine PRIVATE cxx_std_20)
target_include_directories(kinelens_engine PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/../..)
target_link_libraries(kinelens_engine PRIVATE torch OpenMP::OpenMP_CXX)
target_precompile_headers(kinelens_engine PRIVATE torch_prelude.h)
set_target_properties(kinelens_engine PROPERTIES WINDOWS_EXPORT_ALL_SYMBOLS ON)
set_source_files_properties(allocator.cpp ops/graph_kernels.cpp ops/kernels.cpp training/sampling.cpp
    PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
if(NOT MSVC) # otherwise a loop that chooses between two values is not vectorised
    set_source_files_properties(ops/graph_kernels.cpp ops/kernels.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
endif()
