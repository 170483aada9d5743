// NumPy arrays of skeletons, alone or zipped. CTR-GCN's .npz has x_train, y_train, x_test and y_test.

#include "core/files.h"
#include "importers/containers/zip_archive.h"
#include "importers/skeleton/formats.h"
#include "importers/skeleton/skeleton_arrays.h"

#include <QFileInfo>

namespace kinelens {
namespace {

/// One clip takes the array's name, and several take it with a number.
QList<Member> membersOf(const NdArray& array, const QString& name, const ReadOptions& options,
                        const std::optional<NdArray>& confidence = {}) {
    const NdArray clips = inStandardOrder(array, options.axes);
    const std::int64_t count = clips.shape()[0];
    std::optional<NdArray> scores = confidence;
    if (scores && scores->rank() == 2) scores = scores->permuted({-1, 0, 1});
    QList<Member> members;
    for (std::int64_t index = 0; index < count; ++index)
        members << memberOf(count == 1 ? name : name + u'_' + QString::number(index), [=] {
            return captureOfArray(clips.at(index), scores && scores->rank() == 4 && index < scores->shape()[0]
                                                       ? scores->at(index)
                                                       : scores);
        });
    return members;
}

/// A number for each clip, or a row with a 1 in its class's place.
void addLabels(QList<Member>& members, const NdArray& labels) {
    const std::vector<float> values = labels.floats();
    if (labels.rank() > 2 || values.empty() || (labels.rank() == 0 ? 1 : labels.shape()[0]) != members.size())
        fail(u"Its labels of %1 do not fit its %2."_s.arg(labels.describeShape(), counted(members.size(), u"clip"_s)));
    const qsizetype width = std::ssize(values) / members.size();
    for (qsizetype index = 0; index < members.size(); ++index) {
        const auto row = std::span(values).subspan(index * width, width);
        if (width > 1)
            members[index].classNumber = std::ranges::max_element(row) - row.begin();
        else if (std::abs(row[0]) < 1e9F)
            members[index].classNumber = qRound64(row[0]);
    }
}

QList<Member> listNpy(const QString& path, const ReadOptions& options) {
    return membersOf(NdArray::fromNpy(readWhole(path)), QFileInfo(path).completeBaseName(), options);
}

QList<Member> listNpz(const QString& path, const ReadOptions& options) {
    const QMap<QString, QByteArray> files = readZip(path, u".npy"_s);
    const auto firstOf = [&](const QStringList& keys) -> std::optional<NdArray> {
        for (const QString& key : keys)
            if (files.contains(key)) return NdArray::fromNpy(files[key]);
        return {};
    };
    const QString stem = QFileInfo(path).completeBaseName();
    QList<Member> all;
    for (const auto& [side, part] :
         {std::pair(u"train"_s, Part::Train), {u"val"_s, Part::Validation}, {u"test"_s, Part::Test}}) {
        const auto clips = firstOf({u"x_"_s + side, u"X_"_s + side});
        QList<Member> members = clips ? membersOf(*clips, side, options) : QList<Member>();
        if (const auto labels = firstOf({u"y_"_s + side}); labels && clips) addLabels(members, *labels);
        for (Member& member : members)
            member.splits[stem] = part;
        all << members;
    }
    if (const auto clips =
            firstOf({u"keypoint"_s, u"keypoints"_s, u"skeleton"_s, u"skeletons"_s, u"data"_s, u"x"_s, u"X"_s});
        clips && all.isEmpty()) {
        all = membersOf(*clips, stem, options, firstOf({u"keypoint_score"_s, u"keypoint_scores"_s}));
        if (const auto labels =
                attempt([&] { return firstOf({u"label"_s, u"labels"_s, u"y"_s}); }).value_or(std::nullopt))
            addLabels(all, *labels);
    }
    if (!all.isEmpty()) return all;
    for (const QString& key : files.keys())
        all << attempt([&] { return membersOf(NdArray::fromNpy(files[key]), key, options); }).value_or(QList<Member>());
    if (all.isEmpty()) fail(u"None of its arrays is shaped like skeletons: %1."_s.arg(someOf(files.keys())));
    if (all.size() == 1) all.first().name.clear();
    return all;
}

Match scoreNpy(const FileProbe& probe) {
    return matchBy(probe.suffix == u"npy", probe.bytes.startsWith("\x93NUMPY"));
}

Match scoreNpz(const FileProbe& probe) {
    return matchBy(probe.suffix == u"npz",
                   probe.bytes.startsWith("PK\x03\x04") && probe.bytes.left(200).contains(".npy"));
}

} // namespace

Importer npyImporter() {
    return {.name = u"npy"_s,
            .title = u"NumPy (.npy)"_s,
            .kind = skeletonKindName,
            .score = scoreNpy,
            .list = listNpy,
            .judges = true};
}

Importer npzImporter() {
    return {.name = u"npz"_s,
            .title = u"NumPy (.npz)"_s,
            .kind = skeletonKindName,
            .score = scoreNpz,
            .list = listNpz,
            .judges = true};
}

} // namespace kinelens
