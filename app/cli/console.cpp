#include "app/cli/console.h"

#include "core/text.h"

#include <QJsonDocument>
#include <QRegularExpression>

#include <indicators/progress_bar.hpp>

#include <csignal>
#include <iostream>

namespace kinelens {
namespace {

std::atomic<bool> interrupted = false;

void interrupt(int signal) {
    interrupted = true;
    std::signal(signal, SIG_DFL); // a second one ends the program at once
}

/// Names come from files, and must not be able to steer the terminal.
std::string printable(QString text) {
    static const QRegularExpression controls(uR"([\x00-\x09\x0B-\x1F\x7F-\x9F])"_s);
    return text.replace(controls, u"\uFFFD"_s).toStdString();
}

} // namespace

void printLine(const QString& text) {
    std::cout << printable(text) << '\n';
}

void printJson(const QJsonValue& value) {
    std::cout << value.toJson(QJsonDocument::Compact).constData() << '\n';
}

void printTable(const QList<QStringList>& rows) {
    QList<qsizetype> widths(rows.first().size());
    for (const QStringList& row : rows)
        for (qsizetype column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], row[column].size());
    for (const QStringList& row : rows) {
        QString line;
        for (qsizetype column = 0; column < row.size(); ++column)
            line += row[column].leftJustified(widths[column] + 2);
        while (line.endsWith(u' '))
            line.chop(1);
        printLine(line);
    }
}

void printRecords(const QList<QJsonObject>& records, const QList<QStringList>& rows, bool json) {
    QJsonArray all;
    for (const QJsonObject& record : records)
        all << record;
    json ? printJson(all) : printTable(rows);
}

void printRecords(const QList<QJsonObject>& records, const QStringList& keys, bool json) {
    QList<QStringList> rows{keys};
    for (const QJsonObject& record : records) {
        QStringList& row = rows.emplaceBack();
        for (const QString& key : keys)
            row << (record[key].isArray() ? record[key].toVariant().toStringList().join(u", ")
                                          : record[key].toVariant().toString());
    }
    printRecords(records, rows, json);
}

void printMessage(const QString& text) {
    std::cerr << printable(text) << '\n';
}

ConsoleJob::ConsoleJob() {
    std::signal(SIGINT, interrupt);
    std::signal(SIGTERM, interrupt); // as from a scheduler, when the time is up
    sinceShown_.start();
}

ConsoleJob::~ConsoleJob() {
    clearBar();
    std::signal(SIGINT, SIG_DFL);
    std::signal(SIGTERM, SIG_DFL);
}

void ConsoleJob::report(const Progress& progress) {
    Job::report(progress);
    const bool onTerminal = termcolor::_internal::is_atty(std::cerr);
    if (!sinceShown_.hasExpired(onTerminal ? 100 : 10'000)) return;
    sinceShown_.restart();

    const qint64 percentDone = progress.total > 0 ? 100 * progress.done / progress.total : 0;
    QString text = u"%1%"_s.arg(percentDone);
    if (!progress.detail.isEmpty()) text += u", "_s + progress.detail;
    if (const auto left = status().secondsLeft) text += u", %1 left"_s.arg(duration(*left));
    if (!onTerminal) {
        printMessage(progress.stage + u": "_s + text);
        return;
    }
    namespace option = indicators::option;
    if (!bar_)
        bar_ = std::make_unique<indicators::ProgressBar>(option::BarWidth{16}, option::Stream{std::cerr},
                                                         option::MaxProgress{101});
    bar_->set_option(option::PrefixText{'\r' + progress.stage.toStdString() + ' '});
    bar_->set_option(option::PostfixText{text.toStdString()});
    bar_->set_progress(percentDone);
}

void ConsoleJob::note(const QString& text) {
    clearBar();
    printMessage(text);
}

bool ConsoleJob::cancelRequested() const {
    return interrupted;
}

void ConsoleJob::clearBar() {
    if (bar_) std::cerr << "\r\033[K" << std::flush;
    bar_.reset();
}

} // namespace kinelens
