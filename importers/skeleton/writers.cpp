#include "importers/skeleton/writers.h"

#include "importers/containers/nd_array.h"

#include <QBuffer>
#include <QtMath>

#include <charconv>

namespace kinelens {
namespace {

RecordedSkeletons recordedOf(const Stream& stream, const WriteOptions& options) {
    const qsizetype first = checkedFrame(stream, options.frame.value_or(0));
    return dynamic_cast<const SkeletonStream&>(stream).asRecorded(
        options.frame ? RowRange{.begin = first, .end = first + 1} : RowRange());
}

/// Calls `visit(person, frame, index of the pose's first point)` with the people outermost.
template <typename Visit>
void forEachPose(const Skeletons& skeletons, const Visit& visit) {
    for (qsizetype person = 0; person < skeletons.people; ++person)
        for (qsizetype frame = 0; frame < skeletons.frames(); ++frame)
            visit(person, frame, (frame * skeletons.people + person) * skeletons.joints());
}

Array peopleFirst(const Skeletons& skeletons, float missing) {
    std::vector<float> values;
    forEachPose(skeletons, [&](qsizetype person, qsizetype frame, qsizetype) {
        for (const QVector3D point : skeletons.pose(frame, person))
            for (int axis = 0; axis < skeletons.coordinates; ++axis)
                values.push_back(isPresent(point) ? point[axis] : missing);
    });
    return {{skeletons.people, skeletons.frames(), skeletons.joints(), skeletons.coordinates}, std::move(values)};
}

/// With the fewest digits that read back the same.
void appendField(QByteArray& text, float value) {
    std::array<char, 32> digits{};
    text += ',';
    if (!std::isnan(value))
        text.append(digits.data(),
                    std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr - digits.data());
}

} // namespace

QByteArray skeletonNpy(const Stream& stream, const WriteOptions& options) {
    const RecordedSkeletons recorded = recordedOf(stream, options);
    return toNpy(peopleFirst(options.doubtfulAsMissing ? recorded.trusted() : recorded.skeletons, missingValue));
}

QByteArray skeletonCsv(const Stream& stream, const WriteOptions& options) {
    const RecordedSkeletons recorded = recordedOf(stream, options);
    const Skeletons skeletons = options.doubtfulAsMissing ? recorded.trusted() : recorded.skeletons;
    QByteArrayList names;
    for (const QString& joint : skeletons.layout->joints)
        names << csvField(joint).toUtf8();
    QByteArray text = skeletons.coordinates == 3 ? "person,frame,time,joint,x,y,z" : "person,frame,time,joint,x,y";
    text += recorded.confidence.empty() ? "\n" : ",confidence\n";
    forEachPose(skeletons, [&](qsizetype person, qsizetype frame, qsizetype first) {
        const double seconds = static_cast<double>(recorded.times.values<std::int64_t>()[frame]) / 1e6;
        const QByteArray start = QByteArray::number(person) + ',' +
                                 QByteArray::number(frame + options.frame.value_or(0)) + ',' +
                                 QByteArray::number(seconds, 'f', 6) + ',';
        for (qsizetype joint = 0; joint < skeletons.joints(); ++joint) {
            text.append(start).append(names[joint]);
            for (int axis = 0; axis < skeletons.coordinates; ++axis)
                appendField(text, skeletons.points[first + joint][axis]);
            if (!recorded.confidence.empty()) appendField(text, recorded.confidence[first + joint]);
            text += '\n';
        }
    });
    return text;
}

void writeAnnotation(PickleWriter& pickle, const AnnotationName& name, const RecordedSkeletons& recorded) {
    Skeletons skeletons = recorded.trusted();
    if (recorded.inPixels) skeletons.coordinates = 2; // pyskl takes a third for metres
    const auto key = [&](const char* text) -> PickleWriter& {
        pickle.text(text);
        return pickle;
    };
    pickle.begin();
    key("frame_dir").text(name.id);
    key("label").integer(name.label);
    key("label_name").text(name.className);
    key("total_frames").integer(skeletons.frames());
    key("joint_names").texts(skeletons.layout->joints);
    key("up").text(recorded.placement.up);
    key("keypoint").array(peopleFirst(skeletons, 0));
    if (skeletons.coordinates == 2) {
        std::vector<float> scores;
        forEachPose(skeletons, [&](qsizetype, qsizetype, qsizetype first) {
            for (qsizetype at = first; at < first + skeletons.joints(); ++at)
                scores.push_back(static_cast<float>(isPresent(skeletons.points[at])) *
                                 (recorded.confidence.empty() ? 1 : std::fmin(recorded.confidence[at], 1.0F)));
        });
        key("keypoint_score")
            .array(Array({skeletons.people, skeletons.frames(), skeletons.joints()}, std::move(scores)));
        // pyskl scales by the picture's size. Where the file gave none, it is just large enough.
        const QVector3D corner = boundsOf(skeletons.points).high;
        const auto extent = [](float value) { return qCeil(std::fmin(std::fmax(value, 1.0F), 1e6F)); };
        const QSize size =
            recorded.imageSize.isEmpty() ? QSize(extent(corner.x()), extent(corner.y())) : recorded.imageSize;
        for (const char* shape : {"img_shape", "original_shape"}) {
            key(shape).begin();
            pickle.integer(size.height());
            pickle.integer(size.width());
            pickle.endTuple();
        }
    }
    pickle.endDict();
}

QByteArray skeletonPickle(const Stream& stream, const WriteOptions& options) {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    PickleWriter pickle(buffer);
    writeAnnotation(pickle, {}, recordedOf(stream, options));
    pickle.finish();
    return buffer.data();
}

} // namespace kinelens
