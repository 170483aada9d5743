cmake_minimum_required(VERSION 3.25)
project(VttExporter CXX)

if(NOT TARGET Kinelens::Plugin)
    find_package(Kinelens REQUIRED)
endif()
kinelens_add_plugin(vtt vtt.cpp)
