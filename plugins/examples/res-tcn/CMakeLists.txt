cmake_minimum_required(VERSION 3.25)
project(ResTcnModel CXX)

if(NOT TARGET Kinelens::Plugin)
    find_package(Kinelens REQUIRED)
endif()
kinelens_add_plugin(res-tcn res_tcn.cpp)
find_package(LibTorch REQUIRED)
target_link_libraries(res-tcn PRIVATE LibTorch::LibTorch)
