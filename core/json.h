#pragma once

#include <QJsonObject>

namespace kinelens {

/// Objects within are overlaid likewise.
inline QJsonObject overlaid(QJsonObject base, const QJsonObject& changes) {
    for (const QString& key : changes.keys())
        base[key] = changes[key].isObject() ? overlaid(base[key].toObject(), changes[key].toObject()) : changes[key];
    return base;
}

} // namespace kinelens
