# The networks and the trainer. They need nothing but LibTorch, and this folder builds by itself:
#   cmake -S models/engine -B build-engine [-DCMAKE_PREFIX_PATH=<LibTorch's folder>]
cmake_minimum_required(VERSION 3.25)
project(KinelensEngine CXX)

list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_SOURCE_DIR})
find_package(LibTorch REQUIRED GLOBAL)
find_package(OpenMP REQUIRED COMPONENTS CXX) # without it at::parallel_for is silently serial

set(kernels ops/gate_kernels.cpp ops/graph_kernels.cpp ops/kernels.cpp ops/product.cpp ops/winograd_kernels.cpp)
add_library(kinelens_engine SHARED
    allocator.cpp
    engine.cpp
    tensors.cpp
    networks/backbones.cpp
    networks/directed_graph_networks.cpp
    networks/event_graph_networks.cpp
    networks/event_image_networks.cpp
    networks/graph_networks.cpp
    networks/outside_network.cpp
    networks/picture_convolution.cpp
    networks/torch_network.cpp
    networks/video_networks.cpp
    ops/channel_gather.cpp
    ops/full_convolution.cpp
    ops/gate_ops.cpp
    ops/graph_ops.cpp
    ops/light_convolution.cpp
    ops/norm_ops.cpp
    ops/picture_ops.cpp
    ops/spatial_ops.cpp
    ${kernels}
    training/loader.cpp
    training/sampling.cpp
    training/team.cpp
    training/trainer.cpp
)
target_compile_features(kinelens_engine PUBLIC cxx_std_20)
target_include_directories(kinelens_engine PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/../..)
target_link_libraries(kinelens_engine PRIVATE LibTorch::LibTorch OpenMP::OpenMP_CXX)
target_precompile_headers(kinelens_engine PRIVATE torch_prelude.h)
set_target_properties(kinelens_engine PROPERTIES WINDOWS_EXPORT_ALL_SYMBOLS ON)
set_source_files_properties(allocator.cpp ${kernels} training/sampling.cpp training/team.cpp
    PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
if(NOT MSVC) # otherwise a loop that chooses between two values is not vectorised
    set_source_files_properties(${kernels} PROPERTIES COMPILE_OPTIONS "-fno-trapping-math;-ffp-contract=fast")
endif()

set(team_definitions USE_DISTRIBUTED USE_C10D_GLOO)
set(team_includes)
if(NOT EXISTS ${LibTorch_INCLUDE_DIR}/gloo/context.h)
    set(team_includes ${CMAKE_CURRENT_BINARY_DIR}/stand-ins)
    foreach(header algorithm common/error context rendezvous/store transport/device)
        file(CONFIGURE OUTPUT ${team_includes}/gloo/${header}.h
            CONTENT "#include \"models/engine/training/gloo_names.h\"\n")
    endforeach()
endif()
if(LibTorch_torch_cuda_LIBRARY)
    # Only NCCL's backend needs CUDA's headers. pip keeps them beside PyTorch, and conda in targets/.
    file(GLOB cuda_folders ${LibTorch_INCLUDE_DIR}/../../nvidia/*/include ${LibTorch_INCLUDE_DIR}/../targets/*/include
        ${LibTorch_INCLUDE_DIR}/../../triton/backends/nvidia/include)
    set(nccl_includes)
    foreach(header nccl.h cuda_runtime.h cublas_v2.h cusparse.h cusolverDn.h crt/host_config.h nv/target)
        string(MAKE_C_IDENTIFIER ${header}_folder folder)
        find_path(${folder} ${header} HINTS ${cuda_folders} PATHS /usr/local/cuda/include)
        list(APPEND nccl_includes ${${folder}})
    endforeach()
    if(nccl_includes MATCHES "NOTFOUND")
        message(STATUS "Without CUDA's and NCCL's headers, ranks on GPUs will use Gloo")
    else()
        list(APPEND team_definitions USE_C10D_NCCL)
        target_include_directories(kinelens_engine SYSTEM PRIVATE ${nccl_includes})
        target_link_libraries(kinelens_engine PRIVATE ${LibTorch_torch_cuda_LIBRARY} ${LibTorch_c10_cuda_LIBRARY})
    endif()
endif()
set_source_files_properties(training/team.cpp PROPERTIES
    COMPILE_DEFINITIONS "${team_definitions}" INCLUDE_DIRECTORIES "${team_includes}")
