include(CMakePackageConfigHelpers)
set(package_folder lib/cmake/Kinelens)
set(doc_folder share/doc/kinelens)
set(plugins ${PROJECT_SOURCE_DIR}/plugins)

install(TARGETS kinelens kinelens_codecs kinelens_dis kinelens_engine kinelens_pose
    RUNTIME DESTINATION bin LIBRARY DESTINATION ${module_folder} ARCHIVE DESTINATION ${module_folder} EXCLUDE_FROM_ALL)
install(TARGETS ${example_plugins} DESTINATION ${plugin_folder})

install(TARGETS kinelens_plugin EXPORT KinelensTargets)
install(EXPORT KinelensTargets NAMESPACE Kinelens:: DESTINATION ${package_folder})
write_basic_package_version_file(KinelensConfigVersion.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES ${plugins}/KinelensConfig.cmake ${plugins}/KinelensPlugin.cmake
    ${PROJECT_SOURCE_DIR}/models/engine/FindLibTorch.cmake ${CMAKE_CURRENT_BINARY_DIR}/KinelensConfigVersion.cmake
    DESTINATION ${package_folder})
install(DIRECTORY ${plugins}/include/ DESTINATION include)
install(DIRECTORY ${plugins}/examples/ DESTINATION ${doc_folder}/plugin-examples)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${doc_folder})
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md DESTINATION ${doc_folder})

install(FILES kinelens.desktop DESTINATION share/applications)
install(FILES ${PROJECT_SOURCE_DIR}/resources/icons/kinelens.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES completions/kinelens.bash DESTINATION share/bash-completion/completions RENAME kinelens)
install(FILES completions/kinelens.zsh DESTINATION share/zsh/site-functions RENAME _kinelens)
install(FILES completions/kinelens.fish DESTINATION share/fish/vendor_completions.d)

install(CODE "include([[${CMAKE_CURRENT_SOURCE_DIR}/licences.cmake]])
    copy_licences([[${QT6_INSTALL_PREFIX}]] \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}\")")
