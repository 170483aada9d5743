# For plugins: the target Kinelens::Plugin, kinelens_add_plugin(), and find_package(LibTorch).
include(CMakeFindDependencyMacro)
find_dependency(Qt6 6.5 COMPONENTS Core)
list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR})
include(${CMAKE_CURRENT_LIST_DIR}/KinelensTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/KinelensPlugin.cmake)
