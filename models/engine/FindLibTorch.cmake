# Defines LibTorch::LibTorch from a LibTorch in CMAKE_PREFIX_PATH, or else from the PyTorch that python3 imports.
# LibTorch's own CMake package demands a matching CUDA compiler, which code without kernels of its own does not need.
set(c10d_header torch/csrc/distributed/c10d/Backend.hpp)
find_path(LibTorch_INCLUDE_DIR ${c10d_header})
if(NOT LibTorch_INCLUDE_DIR)
    execute_process(COMMAND python3 -c "from importlib.util import find_spec; print(find_spec('torch').origin)"
        OUTPUT_VARIABLE torch_module OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    get_filename_component(torch_folder "${torch_module}" DIRECTORY)
    find_path(LibTorch_INCLUDE_DIR ${c10d_header} HINTS ${torch_folder}/include)
endif()
foreach(part torch torch_cpu c10 torch_cuda c10_cuda)
    find_library(LibTorch_${part}_LIBRARY ${part} HINTS ${LibTorch_INCLUDE_DIR}/../lib NO_DEFAULT_PATH)
endforeach()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(LibTorch REQUIRED_VARS LibTorch_torch_LIBRARY LibTorch_INCLUDE_DIR)
if(NOT LibTorch_FOUND OR TARGET LibTorch::LibTorch)
    return()
endif()

add_library(LibTorch::LibTorch INTERFACE IMPORTED)
target_include_directories(LibTorch::LibTorch INTERFACE
    ${LibTorch_INCLUDE_DIR} ${LibTorch_INCLUDE_DIR}/torch/csrc/api/include)
target_compile_features(LibTorch::LibTorch INTERFACE cxx_std_20)
target_link_libraries(LibTorch::LibTorch INTERFACE ${LibTorch_torch_cpu_LIBRARY} ${LibTorch_c10_LIBRARY})
# No symbol of this one is used, but loading it brings the GPU's kernels.
if(LINUX)
    target_link_libraries(LibTorch::LibTorch INTERFACE
        "-Wl,--push-state,--no-as-needed,${LibTorch_torch_LIBRARY},--pop-state")
    target_link_options(LibTorch::LibTorch INTERFACE LINKER:--allow-shlib-undefined)
else()
    target_link_libraries(LibTorch::LibTorch INTERFACE ${LibTorch_torch_LIBRARY})
endif()
if(MSVC AND LibTorch_torch_cuda_LIBRARY)
    target_link_libraries(LibTorch::LibTorch INTERFACE ${LibTorch_torch_cuda_LIBRARY})
    target_link_options(LibTorch::LibTorch INTERFACE "-INCLUDE:?warp_size@cuda@at@@YAHXZ")
endif()

# Older wheels were built for the strings of C++98.
set(torch_config ${LibTorch_INCLUDE_DIR}/../share/cmake/Torch/TorchConfig.cmake)
if(EXISTS ${torch_config})
    file(STRINGS ${torch_config} old_strings REGEX "_GLIBCXX_USE_CXX11_ABI=0")
    if(old_strings)
        target_compile_definitions(LibTorch::LibTorch INTERFACE _GLIBCXX_USE_CXX11_ABI=0)
    endif()
endif()
