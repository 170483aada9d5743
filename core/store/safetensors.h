#pragma once

#include "core/base/array.h"

#include <QJsonObject>
#include <QStringList>

namespace kinelens {

struct TensorFile {
    NamedArrays arrays;
    QJsonObject metadata;
};

void writeSafetensors(const QString& path, const TensorFile& contents);

/// Reads the arrays named in `only`, or all of them.
TensorFile readSafetensors(const QString& path, const QStringList& only = {});

} // namespace kinelens
