#pragma once

#include "core/result.h"
#include "core/text.h"

#include <QCoreApplication>
#include <QLibrary>

namespace kinelens {

/// Heavy libraries sit in modules that are loaded on first use, so that a command starts without them. `path` is from
/// the program's folder, and `entry` names a function that returns the module's interface.
template <typename Interface>
const Interface* loadModule(const char* path, const char* entry, const QString& what) {
    QLibrary module(QCoreApplication::applicationDirPath() + u'/' + QLatin1StringView(path));
    const QFunctionPointer function = module.resolve(entry);
    if (function == nullptr) fail(u"Cannot load %1: %2"_s.arg(what, module.errorString()));
    return reinterpret_cast<const Interface* (*)()>(function)();
}

} // namespace kinelens
