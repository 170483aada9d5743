#include "core/store/database.h"

#include <QDateTime>
#include <QJsonDocument>
#include <QScopeGuard>
#include <QScopedValueRollback>
#include <QUuid>

#include <SQLiteCpp/SQLiteCpp.h>

namespace kinelens {
namespace {

constexpr int busyTimeoutMs = 30'000;

void bindValue(SQLite::Statement& statement, int index, const QVariant& value) {
    if (value.typeId() == QMetaType::QJsonObject)
        bindValue(statement, index,
                  value.toJsonObject().isEmpty()
                      ? QString()
                      : QString::fromUtf8(QJsonDocument(value.toJsonObject()).toJson(QJsonDocument::Compact)));
    else if (value.typeId() == QMetaType::Double)
        statement.bind(index, value.toDouble());
    else if (value.typeId() != QMetaType::QString && value.isValid())
        statement.bind(index, static_cast<std::int64_t>(value.toLongLong()));
    else if (value.toString().isEmpty())
        statement.bind(index);
    else
        statement.bind(index, value.toString().toStdString());
}

} // namespace

QString Database::Row::text(int column) const {
    return QString::fromUtf8(view(column));
}

QByteArrayView Database::Row::view(int column) const {
    const SQLite::Column value = statement_.getColumn(column);
    const char* start = value.getText(nullptr);
    return {start, value.getBytes()};
}

QByteArray Database::Row::bytes(int column) const {
    return statement_.getColumn(column).getText();
}

qint64 Database::Row::integer(int column) const {
    return statement_.getColumn(column).getInt64();
}

QJsonObject Database::Row::json(int column) const {
    const QByteArray text = bytes(column);
    return text.isEmpty() ? QJsonObject() : QJsonDocument::fromJson(text).object();
}

QVariant Database::Row::value(int column) const {
    const SQLite::Column value = statement_.getColumn(column);
    if (value.isNull()) return {};
    if (value.isInteger()) return integer(column);
    if (value.isFloat()) return value.getDouble();
    return text(column);
}

Database::Database(const QString& path, bool create)
    : connection_(std::make_unique<SQLite::Database>(
          path.toStdString(), SQLite::OPEN_READWRITE | SQLite::OPEN_NOMUTEX | (create ? SQLite::OPEN_CREATE : 0),
          busyTimeoutMs)) {
    // The journal stays SQLite's default one, since WAL is unsafe on network folders.
    executeScript("PRAGMA foreign_keys = ON; PRAGMA trusted_schema = OFF");
}

Database::~Database() = default;

void Database::executeScript(const char* sql) {
    connection_->exec(sql);
}

int Database::execute(const char* sql, const QVariantList& values) {
    forEach(sql, values, [](const Row&) {});
    return connection_->getChanges();
}

void Database::forEach(const char* sql, const QVariantList& values, const std::function<void(const Row&)>& visit) {
    auto& statement = statements_[sql];
    if (!statement) statement = std::make_unique<SQLite::Statement>(*connection_, sql);
    const auto reset = qScopeGuard([&] { statement->tryReset(); });
    for (int index = 0; index < values.size(); ++index)
        bindValue(*statement, index + 1, values[index]);
    while (statement->executeStep())
        visit(Row(*statement));
}

QVariant Database::scalar(const char* sql, const QVariantList& values) {
    std::optional<QVariant> first;
    forEach(sql, values, [&](const Row& row) { first = first.value_or(row.value(0)); });
    return first.value_or(QVariant());
}

void Database::write(const std::function<void()>& work) {
    inTransaction(true, work);
}

void Database::read(const std::function<void()>& work) {
    inTransaction(false, work);
}

void Database::inTransaction(bool writing, const std::function<void()>& work) {
    if (inTransaction_) {
        work();
        return;
    }
    const QScopedValueRollback open(inTransaction_, true);
    SQLite::Transaction transaction(*connection_, writing ? SQLite::TransactionBehavior::IMMEDIATE
                                                          : SQLite::TransactionBehavior::DEFERRED);
    work();
    transaction.commit();
}

QString newUuid() {
    return QUuid::createUuid().toString(QUuid::WithoutBraces);
}

QString timestamp() {
    return QDateTime::currentDateTimeUtc().toString(Qt::ISODateWithMs);
}

} // namespace kinelens
