kinelens_library(kinelens_plugins
    exporter_adapter.cpp
    importer_adapter.cpp
    model_adapter.cpp
    plugin_file.cpp
    plugins.cpp
)
target_link_libraries(kinelens_plugins PUBLIC kinelens_actions)
file(RELATIVE_PATH plugins_from_program ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${PROJECT_BINARY_DIR}/${plugin_folder})
set_source_files_properties(plugins.cpp PROPERTIES COMPILE_DEFINITIONS KINELENS_PLUGIN_FOLDER="${plugins_from_program}")

add_library(kinelens_plugin INTERFACE)
add_library(Kinelens::Plugin ALIAS kinelens_plugin)
set_target_properties(kinelens_plugin PROPERTIES EXPORT_NAME Plugin)
target_include_directories(kinelens_plugin INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(kinelens_plugin INTERFACE cxx_std_20)
target_compile_definitions(kinelens_plugin INTERFACE QT_NO_KEYWORDS) # LibTorch's headers use the word "slots"
target_link_libraries(kinelens_plugin INTERFACE Qt6::Core)
include(KinelensPlugin.cmake)

# They are built as anybody's would be, and installed with the program.
foreach(example balance res-tcn trc vtt)
    add_subdirectory(examples/${example})
    set_target_properties(${example} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${plugin_folder})
    list(APPEND example_plugins ${example})
endforeach()
set(example_plugins ${example_plugins} PARENT_SCOPE)
