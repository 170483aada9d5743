find_package(CLI11 REQUIRED)
find_package(indicators REQUIRED)

kinelens_widgets_library(kinelens_cli
    cli/annotation_commands.cpp
    cli/bench_command.cpp
    cli/clip_commands.cpp
    cli/cluster_commands.cpp
    cli/command_line.cpp
    cli/completion.cpp
    cli/console.cpp
    cli/options/clip_options.cpp
    cli/options/file_options.cpp
    cli/options/run_options.cpp
    cli/options/study_options.cpp
    cli/options/pose_options.cpp
    cli/plugins_command.cpp
    cli/pose_commands.cpp
    cli/review_commands.cpp
    cli/run_commands.cpp
    cli/study_commands.cpp
    cli/sweep_command.cpp
    cli/train_help.cpp
)
target_link_libraries(kinelens_cli PUBLIC kinelens_actions kinelens_plugins PRIVATE kinelens_widgets CLI11::CLI11 indicators::indicators)
set_source_files_properties(cli/command_line.cpp PROPERTIES COMPILE_DEFINITIONS KINELENS_VERSION="${PROJECT_VERSION}")

kinelens_widgets_library(kinelens_window
    window/demo_tour.cpp
    window/main_window.cpp
    window/run_window.cpp
)
target_link_libraries(kinelens_window PUBLIC kinelens_widgets)

add_executable(kinelens main.cpp)
kinelens_configure(kinelens widgets)
target_link_libraries(kinelens PRIVATE kinelens_cli kinelens_window)
add_dependencies(kinelens kinelens_codecs kinelens_dis kinelens_engine kinelens_pose ${example_plugins})
