#pragma once

#include <QJsonObject>
#include <QVariantList>

#include <functional>
#include <map>
#include <memory>

namespace SQLite {
class Database;
class Statement;
} // namespace SQLite

namespace kinelens {

/// One thread's connection, in Qt's types. SQL is always a literal, and values are always bound.
class Database {
public:
    class Row {
    public:
        explicit Row(SQLite::Statement& statement) : statement_(statement) {}
        QString text(int column) const;
        QByteArray bytes(int column) const;
        /// It holds until the next row.
        QByteArrayView view(int column) const;
        qint64 integer(int column) const;
        QJsonObject json(int column) const;
        QVariant value(int column) const;

    private:
        SQLite::Statement& statement_;
    };

    Database(const QString& path, bool create);
    ~Database();

    void executeScript(const char* sql);
    /// Returns the number of rows changed. A JSON object binds as its text, and an empty one or an empty string as
    /// NULL.
    int execute(const char* sql, const QVariantList& values = {});
    void forEach(const char* sql, const QVariantList& values, const std::function<void(const Row&)>& visit);
    /// The first column of the first row, or an invalid variant.
    QVariant scalar(const char* sql, const QVariantList& values = {});

    /// All or nothing. It takes the write lock at once, waiting for other writers. Inner calls join the outer one.
    void write(const std::function<void()>& work);
    /// Several queries that see one state.
    void read(const std::function<void()>& work);

private:
    void inTransaction(bool writing, const std::function<void()>& work);

    std::unique_ptr<SQLite::Database> connection_;
    std::map<const char*, std::unique_ptr<SQLite::Statement>> statements_;
    bool inTransaction_ = false;
};

QString newUuid();
/// Now, in UTC, as ISO 8601 with milliseconds.
QString timestamp();

} // namespace kinelens
