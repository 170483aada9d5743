# The check of the networks on a GPU. With the engine, it builds by itself against any LibTorch:
#   cmake -S tests/devices -B build-devices -DCMAKE_BUILD_TYPE=Release [-DCMAKE_PREFIX_PATH=<LibTorch's folder>]
cmake_minimum_required(VERSION 3.25)
project(KinelensDevices CXX)
enable_testing()

if(NOT TARGET kinelens_engine)
    add_subdirectory(../../models/engine engine)
endif()

add_library(kinelens_network_cases STATIC network_cases.cpp)
target_link_libraries(kinelens_network_cases PUBLIC kinelens_engine)

add_executable(device_test device_test.cpp simulated_gpu.cpp)
target_link_libraries(device_test PRIVATE kinelens_network_cases LibTorch::LibTorch)
add_test(NAME SimulatedGpuTest COMMAND device_test simulated)
add_test(NAME GpuTest COMMAND device_test cuda:0)
set_tests_properties(GpuTest PROPERTIES SKIP_RETURN_CODE 77)

add_executable(device_bench device_bench.cpp)
target_link_libraries(device_bench PRIVATE kinelens_network_cases)
