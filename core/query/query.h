#pragma once

#include <QMap>
#include <QStringList>
#include <QVariant>

#include <functional>

namespace kinelens {

/// Something that a query can ask about an item, which is known by its index.
struct QueryField {
    std::function<QVariant(qsizetype item)> value; ///< Invalid where the item has none.
    std::optional<QStringList> choices;            ///< If given, any other value is taken for a typing mistake.
    bool searched = false;                         ///< Whether bare words look in it.
};

using QueryFields = QMap<QString, QueryField>;

/// A filter such as `subject in (2, 4) and class = writing`. An empty one matches everything.
class Query {
public:
    using Test = std::function<bool(qsizetype item)>;

    /// Throws UsageError, saying what is wrong with the text.
    Query(const QString& text, const QueryFields& fields);

    bool matches(qsizetype item) const { return test_(item); }
    bool mentions(const QString& field) const { return mentioned_.contains(field); }

    /// Writes any text so that a query reads it back as one value.
    static QString literal(const QString& value);

private:
    QStringList mentioned_;
    Test test_;
};

} // namespace kinelens
