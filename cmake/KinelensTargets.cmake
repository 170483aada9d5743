# Every Qt target shares one precompiled header, which holds only Qt Core and the standard library, so that it cannot
# hide a forbidden dependency. Targets with widgets share a second one.
function(kinelens_header_target name header)
    file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
    add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    target_link_libraries(${name} PRIVATE ${ARGN})
    target_compile_definitions(${name} PRIVATE QT_NO_KEYWORDS)
    target_precompile_headers(${name} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/${header})
endfunction()

kinelens_header_target(kinelens_core_header core_prelude.h Qt6::Core Qt6::Gui)
kinelens_header_target(kinelens_widgets_header widgets_prelude.h Qt6::Widgets)

function(kinelens_configure name prelude)
    target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
    target_compile_definitions(${name} PUBLIC QT_NO_KEYWORDS) # LibTorch's headers use the word "slots"
    target_precompile_headers(${name} REUSE_FROM kinelens_${prelude}_header)
    set_target_properties(${name} PROPERTIES AUTOMOC ON)
endfunction()

# For files whose loops run once for every event or pixel, and should be vectorised wherever they can be.
function(kinelens_hot_sources)
    if(NOT MSVC)
        set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
    endif()
endfunction()

# Tells a source where the module that it loads lies, from the folder of the programs.
function(kinelens_module_loader source module)
    set_source_files_properties(${source} PROPERTIES COMPILE_DEFINITIONS
        KINELENS_MODULE="$<PATH:RELATIVE_PATH,$<TARGET_FILE:${module}>,${CMAKE_RUNTIME_OUTPUT_DIRECTORY}>")
endfunction()

function(kinelens_library name)
    add_library(${name} STATIC ${ARGN})
    kinelens_configure(${name} core)
endfunction()

function(kinelens_widgets_library name)
    add_library(${name} STATIC ${ARGN})
    kinelens_configure(${name} widgets)
    target_link_libraries(${name} PUBLIC Qt6::Widgets)
endfunction()
