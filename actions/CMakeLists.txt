kinelens_library(kinelens_actions
    label.cpp
    loaded_model.cpp
    predict.cpp
    report.cpp
    demo/demo.cpp
    demo/synthetic_actions.cpp
    demo/synthetic_body.cpp
    import/clip_ids.cpp
    import/find_files.cpp
    import/import.cpp
    train/choose_split.cpp
    train/fine_tuning.cpp
    train/plan_run.cpp
    train/train.cpp
    train/training_loop.cpp
)
target_link_libraries(kinelens_actions PUBLIC kinelens_importers kinelens_models)
