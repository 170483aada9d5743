#pragma once

#include "importers/skeleton/detections.h"

namespace kinelens {

/// Which of a joint's values a word names: 0, 1 or 2 for x, y or z, or confidenceField. -1 for none.
int fieldNamed(const QString& word);
inline constexpr int confidenceField = 3;

/// A layout for joints that a table names, or only numbers.
const Layout& layoutOfColumns(const QStringList& joints);
bool areNumbers(const QStringList& joints);
/// Numbered joints go in the order of their numbers, whichever came first. Named ones keep theirs.
QStringList inJointOrder(QStringList joints);

/// A table with a row for each frame, and a column for each value of each joint.
class JointColumns {
public:
    /// Says what a column holds. A word that names no field leaves it out.
    void add(qsizetype column, const QString& person, const QString& joint, const QString& fieldWord);
    /// Leaves out what lacks an x or a y, and so was no joint. Returns false if that leaves nothing.
    bool settle();

    /// `value(column)` gives the row's numbers. With `person`, the row is of that one.
    void readRow(double frame, const std::function<double(qsizetype)>& value, const QString& person = {});
    Capture finish();

private:
    struct Column {
        qsizetype index;
        qsizetype person;
        QString joint;
        int field;
        qsizetype jointIndex = 0;
    };

    bool has(int field) const { return std::ranges::contains(columns_, field, &Column::field); }

    std::vector<Column> columns_;
    QStringList people_;
    QStringList joints_;
    QStringList halfJoints_;
    bool scored_ = false;
    bool flat_ = false;
    std::vector<Detection> detections_;
};

} // namespace kinelens
