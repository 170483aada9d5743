# For rattler-build. "./dev package" runs it.
package:
  name: kinelens
  version: 0.1.0

source:
  path: ../..

build:
  script:
    - cmake -S . -B build-package -G Ninja $CMAKE_ARGS -DCMAKE_INSTALL_PREFIX=$PREFIX -DCMAKE_PREFIX_PATH=$PREFIX
      -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG" -DCMAKE_INSTALL_RPATH=$PREFIX/lib -DBUILD_TESTING=OFF
    - cmake --build build-package --parallel $CPU_COUNT
    - cmake --install build-package --strip

requirements:
  build: [gcc_linux-64 15.*, gxx_linux-64 15.*, sysroot_linux-64 2.34.*, cmake 4.*, ninja, pkg-config]
  host:
    - qt6-main 6.10.*
    - vtk-base 9.6.*
    - vtk-io-ffmpeg 9.6.*
    - tbb-devel
    - libgl-devel
    - libtorch 2.10.* cpu_mkl*
    - libopencv 4.13.*
    - ffmpeg 8.1.*
    - libhwy 1.4.*
    - hdf5 1.14.*
    - highfive 3.2.*
    - sqlitecpp 3.3.*
    - qwt 6.3.*
    - libmatio 1.5.*
    - ezc3d 1.6.*
    - libzip 1.12.*
    - flatbuffers 25.12.*
    - blosc 1.21.*
    - lz4-c 1.10.*
    - zstd 1.5.*
    - xxhash 0.8.*
    - simdjson 4.6.*
    - fast_float 8.1.*
    - cli11 2.7.*
    - indicators 2.3.*
  run:
    - libtorch 2.10.* # conda takes the CUDA build where there is a GPU
    - ezc3d 1.6.* # it does not pass itself on, as the others do
    - sqlite >=3.45 # an old one, which VTK would accept, overwrites the library of libsqlite
    - fonts-conda-forge

tests:
  - script:
      - kinelens plugins
      - kinelens demo demo-project --no-window

about:
  summary: A desktop workbench for action recognition on skeletons, video and events
