#pragma once

#include <highfive/highfive.hpp>

#include <mutex>

namespace kinelens {

/// HDF5 is not thread-safe in every build, so every call into it holds this.
std::mutex& hdf5Mutex();

/// Without locking: the files never change, and HDF5's locks fail on some network folders.
HighFive::FileAccessProps accessProperties();

// A file from someone else must not lead us to other files, so these refuse links and external storage.
HighFive::Group openGroup(const HighFive::Group& parent, const std::string& name);
HighFive::DataSet openDataset(const HighFive::Group& group, const std::string& name);

} // namespace kinelens
