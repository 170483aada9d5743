#pragma once

#include <QList>
#include <QString>

namespace kinelens {

struct QueryToken {
    enum class Type : quint8 { Word, Quoted, Symbol, End };
    Type type = Type::End;
    QString text;

    bool isSymbol(QStringView symbol) const { return type == Type::Symbol && text == symbol; }
    bool isKeyword(QStringView keyword) const {
        return type == Type::Word && text.compare(keyword, Qt::CaseInsensitive) == 0;
    }
};

/// The last token is an End.
QList<QueryToken> tokenise(const QString& query);

} // namespace kinelens
