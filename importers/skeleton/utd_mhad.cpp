// UTD-MHAD: a MATLAB file whose variable d_skel is 20 joints x 3 x frames, in metres.

#include "importers/containers/mat_file.h"
#include "importers/skeleton/capture.h"
#include "importers/skeleton/formats.h"

#include <QFile>

#include <mutex>

namespace kinelens {
namespace {

template <typename Number>
void copyJoints(const matvar_t& variable, Skeletons& skeletons) {
    const auto* values = static_cast<const Number*>(variable.data); // the first axis runs fastest
    const qsizetype joints = skeletons.joints();
    for (qsizetype at = 0; at < std::ssize(skeletons.points); ++at) {
        const Number* x = values + at / joints * 3 * joints + at % joints;
        skeletons.points[at] =
            seenOrMissing({static_cast<float>(x[0]), static_cast<float>(x[joints]), static_cast<float>(x[2 * joints])});
    }
}

Capture readUtd(const QString& path) {
    const MatFile file(path);
    const MatFile::Variable variable = file.find("d_skel");
    if (!variable) fail(u"It has no variable named d_skel, in which UTD-MHAD keeps a skeleton."_s);
    const Layout& layout = layouts().get(u"utd-mhad"_s);
    const bool isDouble = variable->class_type == MAT_C_DOUBLE;
    if ((!isDouble && variable->class_type != MAT_C_SINGLE) || variable->isComplex != 0 || variable->rank < 2 ||
        variable->rank > 3 || std::cmp_not_equal(variable->dims[0], layout.jointCount()) || variable->dims[1] != 3)
        fail(u"Its d_skel is not an array of 20 joints x 3 x frames."_s);

    Capture capture = Capture::ofDepthCamera({}, 30);
    capture.allocate(layout, variable->rank == 3 ? static_cast<qsizetype>(variable->dims[2]) : 1, 1);
    file.readValues(*variable);
    (isDouble ? copyJoints<double> : copyJoints<float>)(*variable, capture.skeletons);
    return capture;
}

Match scoreUtd(const FileProbe& probe) {
    // The data set keeps depth maps and inertial readings in MAT files too, under these names.
    if (probe.name.endsWith(u"_depth.mat") || probe.name.endsWith(u"_inertial.mat")) return Match::None;
    return matchBy(probe.name.endsWith(u"_skeleton.mat"), probe.bytes.startsWith("MATLAB "));
}

} // namespace

Importer utdImporter() {
    return {.name = u"utd-mhad"_s,
            .title = u"UTD-MHAD (.mat)"_s,
            .kind = skeletonKindName,
            .score = scoreUtd,
            .list = wholeFile(readUtd)};
}

} // namespace kinelens
