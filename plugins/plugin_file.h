#pragma once

#include "core/result.h"
#include "core/text.h"

#include <QJsonObject>
#include <QPluginLoader>

#include <mutex>

namespace kinelens {

/// A library in a folder of plugins. Its declaration is read without running any of it, and it is loaded when it is
/// first used, so that no command pays for plugins that it does not need.
class PluginFile {
public:
    explicit PluginFile(QString path);

    const QString& path() const { return path_; }
    /// importer, exporter, model or panel
    const QString& role() const { return role_; }
    const QJsonObject& declaration() const { return declaration_; }
    QString name() const { return declaration_[u"name"].toString(); }
    QString title() const { return declaration_[u"title"].toString(); }

    /// Why it is in no registry. Empty if it is in one.
    const QString& refusal() const { return refusal_; }
    void refuseFor(const QString& reason) { refusal_ = reason; }
    /// That, or why it does not load. It tries.
    QString problem() const;

    /// Loads it. Throws, naming the file and the cause.
    template <typename Interface>
    const Interface& as() const {
        return *static_cast<const Interface*>(loaded());
    }

private:
    void readDeclaration();
    void* load() const;
    void* loaded() const;

    QString path_;
    QString role_;
    QJsonObject declaration_;
    QString refusal_;
    mutable std::mutex mutex_;
    mutable QPluginLoader loader_;
};

} // namespace kinelens
