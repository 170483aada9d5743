#include "importers/skeleton/joint_columns.h"

#include "importers/skeleton/choose_layout.h"

#include <QRegularExpression>
#include <QSet>

#include <set>

namespace kinelens {

int fieldNamed(const QString& word) {
    static const QStringList confidences{u"confidence"_s, u"conf"_s,       u"c"_s,   u"likelihood"_s,
                                         u"score"_s,      u"visibility"_s, u"vis"_s, u"v"_s};
    const QString lower = word.toLower();
    if (confidences.contains(lower)) return confidenceField;
    return lower.size() == 1 ? static_cast<int>(u"xyz"_s.indexOf(lower)) : -1;
}

bool areNumbers(const QStringList& joints) {
    static const QRegularExpression numbered(uR"(\A(?:j|p|joint|kp|keypoint|landmark|lm|point|pose)?[-_ .]?\d+\z)"_s,
                                             QRegularExpression::CaseInsensitiveOption);
    return joints.filter(numbered).size() == joints.size();
}

QStringList inJointOrder(QStringList joints) {
    if (areNumbers(joints)) std::ranges::sort(joints, naturalLess);
    return joints;
}

const Layout& layoutOfColumns(const QStringList& joints) {
    return areNumbers(joints) ? numberedLayout(joints.size()) : layoutWithJoints(joints);
}

void JointColumns::add(qsizetype column, const QString& person, const QString& joint, const QString& fieldWord) {
    const int field = fieldNamed(fieldWord);
    if (field < 0) return;
    if (std::ssize(columns_) > 16 * mostJoints)
        fail(u"It has more than %1, the limit."_s.arg(counted(16 * mostJoints, u"column"_s)));
    if (!people_.contains(person)) people_ << person;
    columns_.push_back({.index = column, .person = people_.indexOf(person), .joint = joint, .field = field});
}

bool JointColumns::settle() {
    QSet<std::pair<QString, int>> found;

    for (const Column& column : columns_)
        found.insert({column.joint, column.field});
    std::erase_if(columns_, [&](const Column& column) {
        const bool hasX = found.contains({column.joint, 0}), hasY = found.contains({column.joint, 1});
        if (hasX != hasY && !halfJoints_.contains(column.joint)) halfJoints_ << column.joint;
        return !hasX || !hasY;
    });
    for (const Column& column : columns_)
        joints_ << column.joint;
    joints_.removeDuplicates();
    joints_ = inJointOrder(joints_);
    for (Column& column : columns_)
        column.jointIndex = joints_.indexOf(column.joint);
    std::set<std::array<qsizetype, 3>> seen;
    for (const Column& column : columns_)
        if (!seen.insert({column.person, column.jointIndex, column.field}).second)
            fail(u"Two columns hold the same value of the joint %1."_s.arg(inQuotes(column.joint)));
    scored_ = has(confidenceField);
    flat_ = !has(2);
    return !columns_.empty();
}

void JointColumns::readRow(double frame, const std::function<double(qsizetype)>& value, const QString& person) {
    const std::size_t first = detections_.size();
    for (const QString& name : std::as_const(people_))
        detections_.push_back(
            {.frame = frame,
             .id = name + person,
             .points = std::vector(joints_.size(), QVector3D(missingValue, missingValue, flat_ ? 0 : missingValue)),
             .confidence = std::vector(scored_ ? joints_.size() : 0, 1.0F)});
    for (const Column& column : columns_) {
        Detection& detection = detections_[first + column.person];
        (column.field == confidenceField ? detection.confidence[column.jointIndex]
                                         : detection.points[column.jointIndex][column.field]) =
            static_cast<float>(value(column.index));
    }
}

Capture JointColumns::finish() {
    Capture capture = followPeople(std::move(detections_), layoutOfColumns(joints_), flat_ ? 2 : 3);
    capture.jointsAreNamed = !areNumbers(joints_);
    if (!halfJoints_.isEmpty())
        capture.notes << u"Left out what has only an x or only a y: %1."_s.arg(someOf(halfJoints_));
    return capture;
}

} // namespace kinelens
