cmake_minimum_required(VERSION 3.25)
project(BalancePanel CXX)

if(NOT TARGET Kinelens::Plugin)
    find_package(Kinelens REQUIRED)
endif()
kinelens_add_plugin(balance balance.cpp)
find_package(Qt6 REQUIRED COMPONENTS Widgets)
target_link_libraries(balance PRIVATE Qt6::Widgets)
