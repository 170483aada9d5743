#pragma once

#include <QStringList>

#include <optional>
#include <span>

namespace kinelens {

/// Rows of numbers, one after another.
struct NumberRows {
    std::span<const double> values;
    qsizetype columns = 0;

    qsizetype size() const { return std::ssize(values) / columns; }
    double at(qsizetype row, qsizetype column) const { return values[row * columns + column]; }
};

/// Which column of a table holds what.
struct EventColumns {
    qsizetype t = -1;
    qsizetype x = -1;
    qsizetype y = -1;
    qsizetype p = -1;
    bool oneIsOff = false;

    bool isWhole() const { return std::min({t, x, y, p}) >= 0; }
    qsizetype width() const { return std::max({t, x, y, p}) + 1; }
    /// "t,x,y,p", with _ for a column that is passed over, and -p where 1 is OFF.
    QString text() const;
    /// Throws UsageError.
    static EventColumns fromText(const QString& text);
    /// From a header such as "timestamp [us], x, y, polarity". It need not be whole.
    static EventColumns fromNames(const QStringList& names);
    /// From the values of a table with four columns of numbers. None if they do not look like events.
    static std::optional<EventColumns> guess(NumberRows rows);
};

QStringList timeUnits();
double microsecondsIn(const QString& unit);
/// From a name such as "t_ms". Empty if it names none.
QString timeUnitIn(const QString& name);
QString guessTimeUnit(NumberRows rows, EventColumns columns);

} // namespace kinelens
