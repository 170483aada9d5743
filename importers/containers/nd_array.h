#pragma once

#include "core/base/array.h"

#include <QByteArrayView>
#include <QString>

#include <memory>

namespace kinelens {

using ReadNumber = double (*)(const char*);

/// `type` is NumPy's code, such as "<f4". Throws unless it is a number's.
ReadNumber numberReader(const QString& type);

struct NpyHeader {
    Shape shape;
    QString type; ///< A code, or for records the list of their fields.
    bool fortranOrder = false;
    qint64 start = 0; ///< Of the values.

    /// From the start of a .npy file.
    static NpyHeader of(const QByteArray& contents);
};

/// A view of numbers as NumPy lays them out. Copies share the bytes.
class NdArray {
public:
    /// `type` is NumPy's code, such as "<f4". `owner` keeps the bytes alive. Throws unless they fill the shape.
    NdArray(Shape shape, const QString& type, bool fortranOrder, QByteArrayView bytes,
            std::shared_ptr<const void> owner);

    /// The contents of a .npy file.
    static NdArray fromNpy(const QByteArray& contents);

    const Shape& shape() const { return shape_; }
    qsizetype rank() const { return std::ssize(shape_); }
    QString describeShape() const { return QString::fromStdString(toString(shape_)); }

    /// What lies under one index of the first axis.
    NdArray at(std::int64_t index) const;
    /// With its axes in another order. -1 adds an axis of 1.
    NdArray permuted(const std::vector<qsizetype>& order) const;
    /// With its last axis split into these.
    NdArray unflattened(const Shape& extents) const;

    /// In row-major order.
    std::vector<float> floats() const;

private:
    void appendValues(std::vector<float>& values, const char* start, qsizetype axis) const;

    Shape shape_;
    Shape strides_; ///< In bytes.
    ReadNumber read_ = nullptr;
    const char* data_;
    std::shared_ptr<const void> owner_;
};

/// What comes before the values in a .npy file.
QByteArray npyHeader(const QByteArray& type, const Shape& shape);
/// A .npy file of the array.
QByteArray toNpy(const Array& array);

} // namespace kinelens
