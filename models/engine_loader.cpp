#include "models/engine_loader.h"

#include "core/result.h"
#include "core/text.h"

#include <QCoreApplication>
#include <QLibrary>

namespace kinelens {

const engine::Engine& loadEngine() {
    static const engine::Engine* const loaded = [] {
        QLibrary module(QCoreApplication::applicationDirPath() + u'/' + QLatin1StringView(KINELENS_ENGINE_PATH));
        const QFunctionPointer entry = module.resolve("kinelensEngine");
        if (entry == nullptr) fail(u"Cannot load the networks: %1"_s.arg(module.errorString()));
        return reinterpret_cast<decltype(&kinelensEngine)>(entry)();
    }();
    return *loaded;
}

} // namespace kinelens
