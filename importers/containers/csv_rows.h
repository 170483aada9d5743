#pragma once

#include <QByteArray>
#include <QStringList>

#include <deque>
#include <functional>
#include <vector>

namespace kinelens {

/// Walks through the rows of a table whose fields lie between commas, semicolons or tabs. Blank rows are passed over,
/// and errors give the line.
class CsvRows {
public:
    /// Whether spaces part the fields, where nothing else seems to.
    enum class Spaces : bool { NeverPart, MayPart };

    explicit CsvRows(QByteArray text, Spaces spaces = Spaces::NeverPart);
    CsvRows(QByteArray text, char delimiter) : text_(std::move(text)), delimiter_(delimiter) {}

    /// The next lines of a long file.
    void continueWith(QByteArray text);

    /// Moves to the next row. Returns false at the end.
    bool advance();
    /// Moves past any title, to the row that fits. Returns false if none of the first does.
    bool findHeader(const std::function<bool(const QStringList&)>& fits);

    qsizetype size() const { return std::ssize(fields_); }
    bool startsWith(char sign) const { return fields_.front().startsWith(sign); }
    /// Empty past the row's end.
    QString text(qsizetype column) const;
    /// Without the empty ones at the end.
    QStringList texts() const;
    /// NaN for a field that is empty or says that it has no value. None for other text.
    std::optional<double> tryNumber(qsizetype column) const;
    double number(qsizetype column) const;

    /// Throws unless the row has this many fields, or only empty ones beyond.
    void requireSize(qsizetype columns) const;
    [[noreturn]] void reject(const QString& cause) const;

private:
    QByteArrayView readField();
    QByteArrayView readQuoted();

    QByteArray text_;
    char delimiter_ = ',';
    char decimalSign_ = '.';
    qsizetype at_ = 0;
    qint64 line_ = 0;
    std::vector<QByteArrayView> fields_;
    std::deque<QByteArray> unquoted_;
};

} // namespace kinelens
