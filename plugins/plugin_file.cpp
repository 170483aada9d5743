#include "plugins/plugin_file.h"

#include "models/engine_loader.h"
#include "plugins/include/kinelens/plugin.h"

namespace kinelens {

PluginFile::PluginFile(QString path) : path_(std::move(path)), loader_(path_) {
    // A missing symbol is then an error on loading, and no crash later.
    loader_.setLoadHints(QLibrary::ResolveAllSymbolsHint | QLibrary::PreventUnloadHint);
    if (const auto read = attempt([&] { readDeclaration(); }); !read) refusal_ = read.error().message;
}

void PluginFile::readDeclaration() {
    static const QRegularExpression interface(uR"(\Akinelens\.(\w+)/(.+)\z)"_s);
    static const QRegularExpression plainName(uR"(\A[a-z0-9][a-z0-9-]{0,39}\z)"_s);
    const QJsonObject metadata = loader_.metaData();
    if (metadata.isEmpty()) fail(loader_.errorString());
    const QRegularExpressionMatch match = interface.match(metadata[u"IID"].toString());
    if (!match.hasMatch()) fail(u"It is another program's plugin."_s);
    role_ = match.captured(1);
    declaration_ = metadata[u"MetaData"].toObject();
    if (match.captured(2) != QLatin1StringView(KINELENS_PLUGIN_VERSION))
        fail(u"It was built for version %1 of the plugin interface, and this Kinelens has version %2. Build it again."_s
                 .arg(match.captured(2), KINELENS_PLUGIN_VERSION));
    if (!name().contains(plainName) || title().isEmpty())
        fail(u"Its declaration needs a title, and a name of small letters, digits and hyphens."_s);
}

void* PluginFile::load() const {
    if (role_ == u"model") loadEngine(); // so that it gets our LibTorch, wherever it was built
    const std::scoped_lock lock(mutex_);
    QObject* object = loader_.instance();
    if (object == nullptr) fail(loader_.errorString().section(path_ + u": "_s, -1));
    void* implemented = object->qt_metacast(qPrintable(loader_.metaData().value(u"IID").toString()));
    if (implemented == nullptr) fail(u"Its Q_INTERFACES does not name the interface that it declares."_s);
    return implemented;
}

void* PluginFile::loaded() const {
    const auto result = attempt([&] { return load(); });
    if (!result) fail(u"The plugin %1 is broken. %2"_s.arg(path_, result.error().message));
    return *result;
}

QString PluginFile::problem() const {
    if (!refusal_.isEmpty()) return refusal_;
    const auto result = attempt([&] { return load(); });
    return result ? QString() : result.error().message;
}

} // namespace kinelens
