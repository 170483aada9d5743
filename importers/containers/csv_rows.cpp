#include "importers/containers/csv_rows.h"

#include "core/result.h"
#include "core/text.h"

#include <QRegularExpression>

#include <fast_float/fast_float.h>

namespace kinelens {
namespace {

bool endsLine(char c) {
    return c == '\n' || c == '\r';
}

/// Those between digits; with `quoted`, only in a number that fills a pair of quotes.
qsizetype countDecimalSigns(QByteArrayView text, char sign, bool quoted) {
    const auto isDigit = [](char c) { return c >= '0' && c <= '9'; };
    qsizetype count = 0;
    for (qsizetype at = text.indexOf(sign, 1); at > 0; at = text.indexOf(sign, at + 1)) {
        qsizetype before = at - 1, after = at + 1;
        while (before >= 0 && (isDigit(text[before]) || text[before] == '-'))
            --before;
        while (after < text.size() && isDigit(text[after]))
            ++after;
        const bool inQuotes = before >= 0 && after < text.size() && text[before] == '"' && text[after] == '"';
        count += before < at - 1 && after > at + 1 && (inQuotes || !quoted) ? 1 : 0;
    }
    return count;
}

/// The most lines that have the sign equally often outside their quotes. One that parts the fields has nearly all.
qsizetype linesAlike(QByteArrayView text, char sign) {
    std::map<qsizetype, qsizetype> lines;
    qsizetype count = 0, most = 0;
    for (bool quoted = false; const char c : text.toByteArray() + '\n') {
        quoted = quoted != (c == '"');
        count += c == sign && !quoted ? 1 : 0;
        if (!quoted && endsLine(c) && count > 0) most = std::max(most, ++lines[std::exchange(count, 0)]);
    }
    return most;
}

} // namespace

CsvRows::CsvRows(QByteArray text, Spaces spaces) : text_(std::move(text)) {
    const QByteArrayView sample = QByteArrayView(text_).left(32'768);
    // A comma comes last, since where the others part the fields it is often the decimal sign.
    for (const char sign : {';', '\t'})
        if (2 * sample.count(sign) >= std::max<qsizetype>(1, sample.count(',')) &&
            3 * linesAlike(sample, sign) >= 2 * linesAlike(sample, ','))
            delimiter_ = sign;
    if (delimiter_ == ',' && sample.contains('|') && linesAlike(sample, '|') > linesAlike(sample, ','))
        delimiter_ = '|';
    const qsizetype lines = std::max({qsizetype{1}, sample.count('\n'), sample.count('\r')});
    if (spaces == Spaces::MayPart && sample.count(delimiter_) < std::min(2 * lines, sample.count(' ')))
        delimiter_ = ' ';
    if (countDecimalSigns(sample, ',', delimiter_ == ',') > countDecimalSigns(sample, '.', false)) decimalSign_ = ',';
    continueWith(std::move(text_));
}

void CsvRows::continueWith(QByteArray text) {
    text_ = std::move(text);
    if (delimiter_ == ' ') text_.replace('\t', ' ');
    at_ = 0;
}

bool CsvRows::findHeader(const std::function<bool(const QStringList&)>& fits) {
    constexpr int mostRowsAbove = 20;
    for (int row = 0; row <= mostRowsAbove && advance(); ++row)
        if (fits(texts())) return true;
    return false;
}

bool CsvRows::advance() {
    while (at_ < text_.size()) {
        ++line_;
        fields_.clear();
        unquoted_.clear();
        char sign = delimiter_;
        while (sign == delimiter_) {
            fields_.push_back(readField());
            sign = at_ < text_.size() ? text_.at(at_++) : '\n';
        }
        if (sign == '\r' && at_ < text_.size() && text_.at(at_) == '\n') ++at_;
        if (!std::ranges::all_of(fields_, &QByteArrayView::isEmpty)) return true;
    }
    return false;
}

QByteArrayView CsvRows::readField() {
    const char* const text = text_.constData();
    while (text[at_] == ' ')
        ++at_;
    const std::optional<QByteArrayView> quoted = text[at_] == '"' ? std::optional(readQuoted()) : std::nullopt;
    const qsizetype start = at_;
    while (at_ < text_.size() && text[at_] != delimiter_ && !endsLine(text[at_]))
        ++at_;
    const QByteArrayView plain = QByteArrayView(text + start, at_ - start).trimmed();
    if (quoted && !plain.isEmpty()) reject(u"there is text after a closing quote"_s);
    return quoted.value_or(plain);
}

QByteArrayView CsvRows::readQuoted() {
    QByteArray& field = unquoted_.emplace_back();
    while (true) {
        const qsizetype closing = text_.indexOf('"', at_ + 1);
        if (closing < 0) reject(u"a quote is never closed"_s);
        field += QByteArrayView(text_).sliced(at_ + 1, closing - at_ - 1);
        at_ = closing + 1;
        if (text_.constData()[at_] != '"') return QByteArrayView(field).trimmed();
        field += '"';
    }
}

QString CsvRows::text(qsizetype column) const {
    static const QRegularExpression guard(uR"(\A'(?='*\s*[=+\-@]))"_s); // see csvField()
    if (column < 0 || column >= size()) return {};
    QString field = QString::fromUtf8(fields_[column])
                        .normalized(QString::NormalizationForm_C)
                        .replace(QChar::Nbsp, u' ')
                        .trimmed();
    if (field.contains(QChar::ReplacementCharacter)) reject(u"the text is not UTF-8. Save the file as CSV UTF-8"_s);
    return field.startsWith(u'\'') ? field.remove(guard) : field;
}

QStringList CsvRows::texts() const {
    QStringList all;
    for (qsizetype column = 0; column < size(); ++column)
        all << text(column);
    while (all.size() > 1 && all.last().isEmpty())
        all.removeLast();
    return all;
}

std::optional<double> CsvRows::tryNumber(qsizetype column) const {
    const QByteArrayView field = fields_.at(column);
    const fast_float::parse_options format{
        fast_float::chars_format::general | fast_float::chars_format::allow_leading_plus, decimalSign_};
    double value = 0;
    const auto parsed = fast_float::from_chars_advanced(field.begin(), field.end(), value, format);
    if (parsed.ec == std::errc() && parsed.ptr == field.end()) return value;
    for (const char* none : {"", "NA", "N/A", "#N/A", "null", "None"})
        if (field.compare(none, Qt::CaseInsensitive) == 0) return std::numeric_limits<double>::quiet_NaN();
    return {};
}

double CsvRows::number(qsizetype column) const {
    const std::optional<double> value = tryNumber(column);
    if (!value)
        reject(u"expected a number in column %1, but found %2"_s.arg(QString::number(column + 1),
                                                                     inQuotes(text(column).left(30))));
    return *value;
}

void CsvRows::requireSize(qsizetype columns) const {
    if (size() < columns || !std::ranges::all_of(std::span(fields_).subspan(columns), &QByteArrayView::isEmpty))
        reject(u"it has %1, not %2"_s.arg(counted(size(), u"field"_s), QString::number(columns)));
}

void CsvRows::reject(const QString& cause) const {
    fail(u"Line %1: %2."_s.arg(QString::number(line_), cause));
}

} // namespace kinelens
