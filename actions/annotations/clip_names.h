#pragma once

#include <QHash>
#include <QStringList>

namespace kinelens {

/// Finds a clip by what other programs call it: its id, or the name or any end of the path of one of its recordings,
/// with or without the extension, in any capitals.
class ClipNames {
public:
    void add(const QString& id, const QStringList& paths);

    /// The clips that fit best. More than one means that the name is ambiguous.
    QStringList find(const QString& name) const;
    /// For the names in one file. Where several lead to one clip, those with the wrong folders lead to none.
    QList<QStringList> findAll(const QStringList& names) const;

    /// The id for a clip that only an annotation knows, which its recording will ask for.
    static QString idFor(const QString& name);

private:
    struct Path {
        QString id;
        QStringList folders; ///< The nearest first.
    };

    /// With how many folders they share.
    std::pair<QStringList, qsizetype> match(const QString& name) const;

    QMultiHash<QString, QString> byId_;
    QMultiHash<qint64, QString> byNumber_; ///< A spreadsheet makes 1 of 001.
    QMultiHash<QString, Path> byStem_;
};

} // namespace kinelens
