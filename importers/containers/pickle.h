#pragma once

#include "importers/containers/nd_array.h"

#include <QByteArray>

#include <deque>

namespace kinelens {

/// Something in a Python pickle. A call is kept as the name and the arguments that it had: nothing is ever run.
struct PickleValue {
    enum class Type : quint8 { None, Number, Text, Bytes, List, Dict, Name, Call };

    Type type = Type::None;
    double number = 0;
    QByteArray bytes;                   ///< Text in UTF-8, bytes, or what a Name or a Call names.
    std::vector<PickleValue*> items;    ///< A dict's keys and values alternate. Tuples and sets are lists.
    const PickleValue* state = nullptr; ///< What was given to a Call's result.

    bool isList() const { return type == Type::List; }
    /// A dict's value, or null.
    const PickleValue* find(QByteArrayView key) const;
    /// Empty unless it is a string.
    QString text() const;
    /// A Python or a NumPy number.
    std::optional<double> toNumber() const;
    /// A NumPy array or scalar. The pickle must outlive it.
    NdArray toArray() const;
};

/// The data in a pickle of any protocol. One that names anything but containers and NumPy arrays is refused.
class Pickle {
public:
    /// Whether it may also name PyTorch's tensors, whose values lie outside it.
    enum class Tensors : bool { Refused, Allowed };

    explicit Pickle(QByteArray contents, Tensors tensors = Tensors::Refused);
    Q_DISABLE_COPY_MOVE(Pickle)
    ~Pickle() = default;

    const PickleValue& root() const { return *root_; }
    /// How many of the bytes were its own.
    qsizetype size() const { return size_; }

private:
    QByteArray contents_;
    std::deque<PickleValue> values_;
    const PickleValue* root_ = nullptr;
    qsizetype size_ = 0;
};

} // namespace kinelens
