# kinelens_add_plugin(NAME SOURCE...) builds a plugin. A panel also links Qt6::Widgets, and a model LibTorch::LibTorch.
function(kinelens_add_plugin name)
    add_library(${name} MODULE ${ARGN})
    target_link_libraries(${name} PRIVATE Kinelens::Plugin)
    set_target_properties(${name} PROPERTIES AUTOMOC ON PREFIX "" CXX_VISIBILITY_PRESET hidden)
endfunction()
