#pragma once

#include <QByteArray>
#include <QString>

#include <functional>
#include <optional>

namespace kinelens {

/// What has been worked out from one recording, in a project's cache/ folder. A key names the work, with its settings
/// and version. Entries that are damaged count as missing, and any thread or process may write.
class Cache {
public:
    /// One that keeps nothing.
    Cache() = default;
    Cache(const QString& folder, const QString& source);

    /// That of a part of the recording.
    Cache part(const QString& name) const { return folder_.isEmpty() ? Cache() : Cache(folder_, name); }

    bool has(const QString& key) const;
    std::optional<QByteArray> find(const QString& key) const;
    /// Where the folder cannot be written, the work is simply done again.
    void keep(const QString& key, QByteArrayView contents) const;
    QByteArray findOrMake(const QString& key, const std::function<QByteArray()>& make) const;

private:
    QString pathOf(const QString& key) const;

    QString folder_;
};

} // namespace kinelens
