#pragma once

#include "core/jobs/job.h"

#include <QElapsedTimer>
#include <QJsonObject>
#include <QStringList>

#include <memory>

namespace indicators {
class ProgressBar;
}

namespace kinelens {

/// Results go to standard output.
void printLine(const QString& text = {});
void printJson(const QJsonValue& value);
/// Aligned columns. The first row is the header.
void printTable(const QList<QStringList>& rows);
/// As a JSON array, or as those rows.
void printRecords(const QList<QJsonObject>& records, const QList<QStringList>& rows, bool json);
/// Likewise, with a column for each of the keys.
void printRecords(const QList<QJsonObject>& records, const QStringList& keys, bool json);

/// Messages go to standard error.
void printMessage(const QString& text);

/// Shows progress on standard error, as a bar on a terminal and as a line now and then elsewhere. Ctrl+C cancels.
class ConsoleJob final : public Job {
public:
    ConsoleJob();
    ~ConsoleJob() override;

    void report(const Progress& progress) override;
    void note(const QString& text) override;
    bool cancelRequested() const override;

    /// Call before printing results.
    void clearBar();

private:
    std::unique_ptr<indicators::ProgressBar> bar_;
    QElapsedTimer sinceShown_;
};

} // namespace kinelens
