// UTD-MHAD: a MATLAB file whose variable d_skel is 20 joints x 3 x frames, in metres.

#include "core/files.h"
#include "importers/skeleton/capture.h"
#include "importers/skeleton/formats.h"

#include <QFile>

#include <matio.h>

#include <mutex>

namespace kinelens {
namespace {

constexpr const char* variableName = "d_skel";

thread_local bool matioComplained = false;

/// matio tells of damage only in its log, and then returns what it has.
void listenToMatio() {
    static std::once_flag once;
    std::call_once(once, [] { Mat_LogInitFunc("kinelens", [](int, auto*) { matioComplained = true; }); });
    matioComplained = false;
}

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
    // matio would open the newer version with HDF5, outside our lock and our check of its links.
    if (!readBytes(path, 128).mid(124).startsWith(QByteArrayView("\x00\x01IM", 4)))
        fail(u"It is not a MAT file of version 5 to 7. Save it in MATLAB with -v7."_s);
    listenToMatio();
    const std::unique_ptr<mat_t, decltype(&Mat_Close)> file(
        Mat_Open(QFile::encodeName(path).constData(), MAT_ACC_RDONLY), Mat_Close);
    const std::unique_ptr<matvar_t, decltype(&Mat_VarFree)> variable(
        file ? Mat_VarReadInfo(file.get(), variableName) : nullptr, Mat_VarFree);
    if (matioComplained) fail(u"It is cut off or damaged."_s);
    if (!variable) fail(u"It has no variable named d_skel, in which UTD-MHAD keeps a skeleton."_s);
    const Layout& layout = layouts().get(u"utd-mhad"_s);
    const bool isDouble = variable->class_type == MAT_C_DOUBLE;
    if ((!isDouble && variable->class_type != MAT_C_SINGLE) || variable->isComplex != 0 || variable->rank < 2 ||
        variable->rank > 3 || std::cmp_not_equal(variable->dims[0], layout.jointCount()) || variable->dims[1] != 3)
        fail(u"Its d_skel is not an array of 20 joints x 3 x frames."_s);

    Capture capture = Capture::ofDepthCamera({}, 30);
    capture.allocate(layout, variable->rank == 3 ? static_cast<qsizetype>(variable->dims[2]) : 1, 1);
    if (Mat_VarReadDataAll(file.get(), variable.get()) != 0 || matioComplained) fail(u"It is cut off or damaged."_s);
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
