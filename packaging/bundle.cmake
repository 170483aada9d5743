# Makes an installation self-contained and movable, on Linux, with what it needs of its conda environment:
#   cmake -DENVIRONMENT=<the environment> -DBUNDLE=<the installation> -DPATCHELF=<that program> -P bundle.cmake
cmake_minimum_required(VERSION 3.29)
include(${CMAKE_CURRENT_LIST_DIR}/licences.cmake)

# What is loaded while the program runs, which no file's list of needs shows.
set(qt_plugins lib/qt6/plugins)
set(patterns
    ${qt_plugins}/platforms/libq{xcb,offscreen,wayland}.so
    ${qt_plugins}/{iconengines,imageformats,tls,xcbglintegrations,wayland-shell-integration}/*.so
    ${qt_plugins}/wayland-{decoration,graphics-integration}-client/*.so
    ${qt_plugins}/platforminputcontexts/lib{compose,ibus}*.so
    ${qt_plugins}/platformthemes/libqxdgdesktopportal.so
    lib/libmkl_{core,def,mc3,avx2,avx512,avx10,intel_lp64,intel_thread,gnu_thread,vml_*}.so.*
    lib/libopenvino_{onnx,tensorflow_lite}_frontend.so.????
    lib/openvino-*/libopenvino_*_cpu_plugin.so
    lib/libtbb{malloc,bind*}.so.?
    lib/lib{ssl,crypto,EGL,GL,GLX,OpenGL}.so.?
    lib/lib{cudnn*,nvrtc*}.so.*
    lib/libcaffe2_nvrtc.so)
list(JOIN patterns " " patterns)
execute_process(COMMAND bash -c "ls -d ${patterns}" WORKING_DIRECTORY ${ENVIRONMENT} OUTPUT_VARIABLE files ERROR_QUIET)
string(REGEX MATCHALL "[^\n]+" files "${files}")

file(GLOB_RECURSE modules ${BUNDLE}/lib/kinelens/*.so)
list(TRANSFORM files PREPEND ${ENVIRONMENT}/ OUTPUT_VARIABLE loaded)
execute_process(COMMAND ldd ${BUNDLE}/bin/kinelens ${modules} ${loaded} OUTPUT_VARIABLE needs COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "(=> |\t)/[^\n]+ \\(" needs "${needs}")
list(TRANSFORM needs REPLACE "^(=> |\t)(.+) \\($" "\\2")
list(REMOVE_DUPLICATES needs)
foreach(path IN LISTS needs)
    cmake_path(IS_PREFIX ENVIRONMENT ${path} NORMALIZE is_ours)
    if(is_ours) # the C library and the graphics driver stay the system's
        cmake_path(NORMAL_PATH path)
        cmake_path(RELATIVE_PATH path BASE_DIRECTORY ${ENVIRONMENT})
        list(APPEND files ${path})
    endif()
endforeach()
list(APPEND files fonts/DejaVuSans.ttf ssl/cacert.pem)
list(REMOVE_DUPLICATES files)

# conda's libraries find each other by relative paths, but for a few that name another by its whole path.
foreach(path IN LISTS files)
    cmake_path(GET path PARENT_PATH folder)
    file(COPY ${ENVIRONMENT}/${path} DESTINATION ${BUNDLE}/${folder} FOLLOW_SYMLINK_CHAIN)
    execute_process(COMMAND ${PATCHELF} --print-needed ${BUNDLE}/${path} OUTPUT_VARIABLE needs ERROR_QUIET)
    string(REGEX MATCHALL "/[^\n]+" needs "${needs}")
    foreach(need IN LISTS needs)
        cmake_path(GET need FILENAME name)
        file(COPY ${need} DESTINATION ${BUNDLE}/lib FOLLOW_SYMLINK_CHAIN)
        execute_process(COMMAND ${PATCHELF} --replace-needed ${need} ${name} ${BUNDLE}/${path} COMMAND_ERROR_IS_FATAL ANY)
    endforeach()
endforeach()
foreach(path IN LISTS modules ITEMS ${BUNDLE}/bin/kinelens)
    cmake_path(GET path PARENT_PATH folder)
    file(RELATIVE_PATH libraries ${folder} ${BUNDLE}/lib)
    # CMake's own way would keep the environment's path, which the compiler put there.
    execute_process(COMMAND ${PATCHELF} --force-rpath --set-rpath $ORIGIN/${libraries} ${path} COMMAND_ERROR_IS_FATAL ANY)
endforeach()

file(WRITE ${BUNDLE}/bin/qt.conf "[Paths]\nPrefix = ..\nPlugins = ${qt_plugins}\n")
file(COPY ${CMAKE_CURRENT_LIST_DIR}/fonts.conf DESTINATION ${BUNDLE}/fonts)
file(COPY ${CMAKE_CURRENT_LIST_DIR}/kinelens DESTINATION ${BUNDLE})
copy_licences(${ENVIRONMENT} ${BUNDLE} ${files})
