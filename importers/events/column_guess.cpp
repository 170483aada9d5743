#include "importers/events/column_guess.h"

#include "core/events/events.h"
#include "core/result.h"
#include "core/text.h"

namespace kinelens {
namespace {

struct Survey {
    double lowest = std::numeric_limits<double>::infinity();
    double highest = -std::numeric_limits<double>::infinity();
    bool whole = true;
    bool twoValued = true;
    qsizetype falls = 0;
    qsizetype rises = 0;

    Survey(NumberRows rows, qsizetype column) {
        // A table that pandas took the first row of for a header has 71.1 there for a second 71.
        for (qsizetype row = rows.size() > 10 ? 1 : 0; row < rows.size(); ++row) {
            const double value = rows.at(row, column), before = rows.at(std::max<qsizetype>(0, row - 1), column);
            if (std::isnan(value)) continue;
            twoValued = twoValued && (lowest >= highest || value == lowest || value == highest);
            lowest = std::min(lowest, value);
            highest = std::max(highest, value);
            whole = whole && value == std::floor(value);
            falls += value < before ? 1 : 0;
            rises += value > before ? 1 : 0;
        }
    }

    bool couldBePixels() const { return whole && lowest >= 0 && highest < longestSensorSide; }
    bool couldBePolarity() const {
        return whole && twoValued && lowest >= -1 && lowest <= 1 && (highest <= 2 || highest == 255);
    }
};

bool areMultiples(NumberRows rows, qsizetype column, double step) {
    for (qsizetype row = 0; row < rows.size(); ++row)
        if (const double steps = rows.at(row, column) / step;
            std::abs(steps - std::round(steps)) > 1e-4 + 2e-7 * std::abs(steps))
            return false;
    return true;
}

/// Whether pixels often fire again within a few units of time, which none can within microseconds.
bool refiresAtOnce(NumberRows rows, EventColumns columns) {
    std::map<std::pair<double, double>, double> lastFired;
    qsizetype quick = 0;
    for (qsizetype row = 0; row < rows.size(); ++row) {
        const double time = rows.at(row, columns.t), x = rows.at(row, columns.x), y = rows.at(row, columns.y);
        if (std::isnan(x + y)) continue;
        const double gap = time - std::exchange(lastFired.try_emplace({x, y}, time).first->second, time);
        quick += gap > 0 && gap <= 20 ? 1 : 0;
    }
    return quick > rows.size() / 25;
}

} // namespace

QString EventColumns::text() const {
    QStringList names(width(), u"_"_s);
    names[t] = u"t"_s;
    names[x] = u"x"_s;
    names[y] = u"y"_s;
    names[p] = oneIsOff ? u"-p"_s : u"p"_s;
    return names.join(u',');
}

EventColumns EventColumns::fromText(const QString& text) {
    static const QRegularExpression letters(uR"(\A(?:[txy_]|-?p){4,}\z)"_s), letter(uR"(-?.)"_s),
        signs(uR"([\s,;]+)"_s);
    QStringList names = text.toLower().split(signs, Qt::SkipEmptyParts);
    if (names.size() == 1 && letters.match(names.first()).hasMatch())
        for (const QRegularExpressionMatch& found : letter.globalMatch(names.takeFirst()))
            names << found.captured();
    const bool oneIsOff = names.contains(u"-p");
    if (oneIsOff) names[names.indexOf(u"-p")] = u"p"_s;
    EventColumns columns = fromNames(names);
    columns.oneIsOff = oneIsOff;
    if (!columns.isWhole() || names.size() - names.count(u"_"_s) != 4)
        refuse(u"The columns read like t,x,y,p, with _ for one to pass over and -p where 1 is OFF; not %1."_s.arg(
            inQuotes(text)));
    return columns;
}

EventColumns EventColumns::fromNames(const QStringList& names) {
    // What may follow a name is its unit, or faery's size of the sensor. x_0 or p_id would be a joint's or a person's.
    const auto named = [](const QString& words) {
        return QRegularExpression(
            uR"(\W*(?:%1)(?:\s*[(\[].*[)\]]|@\d+|[ _](?:[muµn]?s|[a-z]*sec(?:ond)?s?|px|pixels?|pos))?)"_s.arg(words),
            QRegularExpression::CaseInsensitiveOption);
    };
    static const QRegularExpression t = named(u"t|ts|times?|time[ _]?stamps?"_s), x = named(u"xs?"_s),
                                    y = named(u"ys?"_s), p = named(u"ps?|pol|polarity|polarities|on"_s),
                                    joint = named(u"z|joint|keypoint"_s);
    if (names.indexOf(joint) >= 0) return {};
    return {.t = names.indexOf(t), .x = names.indexOf(x), .y = names.indexOf(y), .p = names.indexOf(p)};
}

std::optional<EventColumns> EventColumns::guess(NumberRows rows) {
    if (rows.columns > 8 || rows.size() == 0) return {};
    std::vector<Survey> surveys;
    QList<qsizetype> left;
    EventColumns columns;
    for (qsizetype column = 0; column < rows.columns; ++column) {
        const Survey& survey = surveys.emplace_back(rows, column);
        if (survey.lowest > survey.highest) continue; // it is empty, or text
        left << column;
        if (survey.couldBePolarity()) columns.p = column;
    }
    const Survey& first = surveys.front();
    if (left.size() == 5 && first.falls == 0 &&
        first.highest - first.lowest == static_cast<double>(first.rises - (rows.size() > 10 ? 1 : 0)))
        left.removeFirst(); // it counts the rows
    if (left.size() != 4) return {};
    left.swapItemsAt(1, 3); // the likeliest places for the time first
    if (!left.removeOne(columns.p)) return {};
    columns.t = std::ranges::min(left, {}, [&](qsizetype column) {
        return std::pair(surveys.at(column).couldBePixels(), surveys.at(column).falls);
    });
    left.removeOne(columns.t);
    columns.x = std::ranges::min(left);
    columns.y = std::ranges::max(left);
    const Survey& time = surveys.at(columns.t);
    if (!surveys.at(columns.x).couldBePixels() || !surveys.at(columns.y).couldBePixels() ||
        (time.couldBePixels() && 10 * time.falls > rows.size()))
        return {};
    return columns;
}

QStringList timeUnits() {
    return {u"s"_s, u"ms"_s, u"us"_s, u"ns"_s};
}

double microsecondsIn(const QString& unit) {
    const qsizetype index = timeUnits().indexOf(QString(unit).replace(u'µ', u'u'));
    if (index < 0) refuse(u"The unit of time is one of %1, not %2."_s.arg(timeUnits().join(u", "), inQuotes(unit)));
    return std::array{1e6, 1e3, 1.0, 1e-3}.at(index);
}

QString timeUnitIn(const QString& name) {
    static const QRegularExpression unit(
        uR"([(\[_ ]\s*(?:(m|u|µ|n)|(mil|mic|nan)(?:li|ro|o))?s(?:ec(?:ond)?s?)?\W*\z)"_s);
    const QRegularExpressionMatch found = unit.match(name.toLower());
    if (!found.hasMatch()) return {};
    const QString prefix = found.captured(1) + found.captured(2);
    return prefix == u"mic" || prefix == u"µ" ? u"us"_s : prefix.left(1) + u's';
}

QString guessTimeUnit(NumberRows rows, EventColumns columns) {
    const Survey time(rows, columns.t);
    // Unix times tell their unit by their size.
    if (time.lowest > 1e17) return u"ns"_s;
    if (time.lowest > 1e14) return u"us"_s;
    if (time.lowest > 1e12 && time.lowest < 3e12) return u"ms"_s;
    // Otherwise the usual unit, unless the camera would then be all but silent, or its pixels impossibly fast.
    const double perUnit = static_cast<double>(rows.size()) / (time.highest - time.lowest);
    const bool enoughRows = rows.size() >= 200;
    if (!time.whole) {
        if (enoughRows && areMultiples(rows, columns.t, 1e-3) && perUnit < 500 && time.lowest < 1e9)
            return perUnit < 0.5 ? u"us"_s : u"ms"_s;
        return enoughRows && perUnit < 0.5 ? u"us"_s : u"s"_s;
    }
    if (!enoughRows) return u"us"_s;
    if (perUnit < 2e-5 || (2 * time.rises > rows.size() && areMultiples(rows, columns.t, 1000))) return u"ns"_s;
    return perUnit > 1 && refiresAtOnce(rows, columns) ? u"ms"_s : u"us"_s;
}

} // namespace kinelens
