find_library(QWT_LIBRARY qwt REQUIRED)
find_path(QWT_INCLUDE_DIR qwt_plot.h PATH_SUFFIXES qwt REQUIRED)

kinelens_widgets_library(kinelens_widgets
    labelling.cpp
    welcome_page.cpp
    workbench.cpp
    charts/accuracy_chart.cpp
    charts/chart_widget.cpp
    charts/confusion_matrix.cpp
    charts/layer_charts.cpp
    charts/legend.cpp
    charts/score_bars.cpp
    common/banner.cpp
    common/commands.cpp
    common/icons.cpp
    common/panel.cpp
    common/theme.cpp
    dialogs/checked_dialog.cpp
    dialogs/command_palette.cpp
    dialogs/dialog_form.cpp
    dialogs/export_dialog.cpp
    dialogs/fuse_dialog.cpp
    dialogs/import_dialog.cpp
    dialogs/job_dialog.cpp
    dialogs/recipe_fields.cpp
    dialogs/recording_preview.cpp
    dialogs/settings_form.cpp
    dialogs/sweep_dialog.cpp
    dialogs/sweep_results.cpp
    dialogs/train_dialog.cpp
    panels/clip_browser.cpp
    panels/clip_details.cpp
    panels/curves_panel.cpp
    panels/jobs_panel.cpp
    panels/player.cpp
    panels/results_panels.cpp
    panels/run_bar.cpp
    panels/stage.cpp
    panels/stream_view.cpp
    panels/timeline.cpp
    panels/view_controls.cpp
    panels/view_sliders.cpp
    state/background_work.cpp
    state/clip_table_model.cpp
    state/current_clip.cpp
    state/label_command.cpp
    state/open_project.cpp
    state/playhead.cpp
    state/thumbnails.cpp
)
target_include_directories(kinelens_widgets SYSTEM PRIVATE ${QWT_INCLUDE_DIR})
target_link_libraries(kinelens_widgets PUBLIC kinelens_actions kinelens_viz PRIVATE ${QWT_LIBRARY})
