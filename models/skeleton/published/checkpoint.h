#pragma once

#include "core/base/array.h"

#include <QJsonArray>
#include <QString>

namespace kinelens {

/// A published network's weights under our names, with the sizes that they imply.
struct Checkpoint {
    QString model;  ///< Ours that has its architecture.
    QString title;  ///< Such as "pyskl's ST-GCN++".
    QString source; ///< The code that trained it: stgcn, agcn, ctrgcn or pyskl.
    QJsonArray widths;
    QJsonArray strides;
    qint64 joints = 0;
    qint64 channels = 0;
    qint64 normPeople = 0; ///< How many people its input norm tells apart.
    qint64 classes = 0;
    NamedArrays weights;

    /// Throws, naming the architecture if it is one that we lack.
    static Checkpoint of(const NamedArrays& published);

    /// In the shapes of a network's own, which also give the graph where the file leaves that out.
    NamedArrays fittedTo(NamedArrays own) const;
};

} // namespace kinelens
