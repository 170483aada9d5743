#include "core/text.h"

#include <QCollator>
#include <QLocale>
#include <QRegularExpression>

namespace kinelens {
namespace {

const QCollator& collator() {
    thread_local const QCollator english = [] {
        QCollator made{QLocale(QLocale::English)};
        made.setNumericMode(true);
        return made;
    }();
    return english;
}

} // namespace

QString counted(qint64 count, const QString& noun, const QString& plural) {
    const QString number = QLocale(QLocale::English).toString(count);
    if (count == 1) return number + u' ' + noun;
    return number + u' ' + (plural.isEmpty() ? noun + u's' : plural);
}

QString percent(double share) {
    return QString::number(100 * share, 'f', 1) + u'%';
}

QString duration(double seconds) {
    const qint64 whole = qRound64(seconds);
    if (whole < 60) return u"%1 s"_s.arg(whole);
    if (whole < 3600) return u"%1 min %2 s"_s.arg(whole / 60).arg(whole % 60);
    return u"%1 h %2 min"_s.arg(whole / 3600).arg(whole / 60 % 60);
}

QString csvField(const QString& text) {
    static const QRegularExpression formula(uR"(\A'*\s*[=+\-@])"_s);
    static const QRegularExpression needsQuotes(uR"([",;\t\r\n]|\A\s|\s\z)"_s);
    QString field = text.contains(formula) ? u'\'' + text : text;
    return field.contains(needsQuotes) ? inQuotes(field.replace(u'"', u"\"\""_s)) : field;
}

QString csvLine(QStringList fields) {
    std::ranges::transform(fields, fields.begin(), csvField);
    return fields.join(u',') + u'\n';
}

QString someOf(const QStringList& items, qsizetype most) {
    if (items.size() <= most) return items.join(u", ");
    return items.first(most).join(u", ") + u" and %1 more"_s.arg(items.size() - most);
}

QString inQuotes(const QString& text) {
    return u'"' + text + u'"';
}

bool naturalLess(const QString& left, const QString& right) {
    return collator().compare(left, right) < 0;
}

std::vector<qsizetype> naturalRanks(const QStringList& texts) {
    std::vector<qsizetype> order(texts.size()), ranks(texts.size());
    std::ranges::iota(order, 0);
    if (!std::ranges::is_sorted(texts, naturalLess)) { // as ids mostly are
        const std::vector keys(std::from_range, texts | std::views::transform([](const QString& text) {
                                                    return collator().sortKey(text);
                                                }));
        std::ranges::stable_sort(order, [&](qsizetype one, qsizetype other) { return keys[one] < keys[other]; });
    }
    for (const auto [rank, index] : std::views::enumerate(order))
        ranks[index] = rank;
    return ranks;
}

} // namespace kinelens
