#pragma once

#include <QMap>
#include <QRegularExpression>
#include <QStringList>

#include <array>

namespace kinelens {

/// Reads fields from the end of a file's path, as in "{class}/{index}_{subject}_{*}.avi". {name:d} takes digits alone,
/// {*} takes anything within one name, and the extension may be left out.
class NamePattern {
public:
    /// Throws UsageError, saying what is wrong with the pattern.
    /// With `classes`, {class} is the longest of those that fits.
    explicit NamePattern(const QString& pattern, const QStringList& classes = {});

    std::optional<QMap<QString, QString>> match(const QString& path) const;

private:
    QStringList fields_;
    /// In the first, every field stops at the sign beside it. In the second, tried when that fails, a class or an id
    /// may hold the sign, as "hand_wave" does.
    std::array<QRegularExpression, 2> readings_;
};

/// "a/b.c.json" gives "a/b.c".
QString withoutExtension(const QString& path);

} // namespace kinelens
