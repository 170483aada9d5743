#include "core/store/hdf5.h"

#include "core/base/error.h"

#include <hdf5.h>

namespace kinelens {
namespace {

struct WithoutLocking {
    static void apply(hid_t properties) { H5Pset_file_locking(properties, false, true); }
};

void refuseUnless(bool inside) {
    if (!inside) throw Error("it refers to data outside itself");
}

} // namespace

std::mutex& hdf5Mutex() {
    static std::mutex mutex;
    return mutex;
}

HighFive::FileAccessProps accessProperties() {
    HighFive::FileAccessProps properties;
    properties.add(WithoutLocking{});
    return properties;
}

HighFive::Group openGroup(const HighFive::Group& parent, const std::string& name) {
    refuseUnless(!name.contains('/') && parent.getLinkType(name) == HighFive::LinkType::Hard);
    return parent.getGroup(name);
}

HighFive::DataSet openDataset(const HighFive::Group& group, const std::string& name) {
    refuseUnless(!name.contains('/') && group.getLinkType(name) == HighFive::LinkType::Hard);
    HighFive::DataSet dataset = group.getDataSet(name);
    const auto creation = dataset.getCreatePropertyList();
    refuseUnless(H5Pget_external_count(creation.getId()) == 0 && H5Pget_layout(creation.getId()) != H5D_VIRTUAL);
    return dataset;
}

} // namespace kinelens
