set(vtk_modules CommonCore CommonDataModel FiltersCore FiltersSources GUISupportQt RenderingCore RenderingFreeType RenderingOpenGL2)
find_package(VTK REQUIRED COMPONENTS ${vtk_modules})
list(TRANSFORM vtk_modules PREPEND VTK::)

kinelens_widgets_library(kinelens_viz
    colours.cpp
    offscreen_view.cpp
    orbit_camera.cpp
    scene.cpp
    scene_widget.cpp
    events/event_content.cpp
    events/event_scene.cpp
    events/picture_column.cpp
    skeleton/hands_view.cpp
    skeleton/skeleton_content.cpp
    skeleton/skeleton_overlays.cpp
    skeleton/skeleton_scene.cpp
    video/flow_view.cpp
    video/picture_scene.cpp
    video/video_view.cpp
)
target_link_libraries(kinelens_viz PUBLIC kinelens_core PRIVATE ${vtk_modules})
vtk_module_autoinit(TARGETS kinelens_viz MODULES ${vtk_modules})
