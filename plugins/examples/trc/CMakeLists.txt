cmake_minimum_required(VERSION 3.25)
project(TrcImporter CXX)

if(NOT TARGET Kinelens::Plugin)
    find_package(Kinelens REQUIRED)
endif()
kinelens_add_plugin(trc trc.cpp)
