#include "core/query/tokens.h"

#include "core/result.h"
#include "core/text.h"

#include <QRegularExpression>

namespace kinelens {

QList<QueryToken> tokenise(const QString& query) {
    // A quote opens a text only at the start of a token, so "person's" is a word. Within one, it is written twice.
    static const QRegularExpression token(
        uR"re("(?<double>(?:[^"]|"")*+)"|'(?<single>(?:[^']|'')*+)'|[“‘](?<curly>[^”’]*+)[”’])re"
        uR"re(|(?<symbol>[<>!=]=|[=<>~(),])|(?<word>(?:[^\s=<>~(),!]|!(?!=))++))re"_s,
        QRegularExpression::UseUnicodePropertiesOption);
    QList<QueryToken> tokens;
    for (const QRegularExpressionMatch& match : token.globalMatch(query)) {
        using enum QueryToken::Type;
        const QString text = match.captured(match.lastCapturedIndex());
        if (match.hasCaptured(u"symbol"))
            tokens << QueryToken{.type = Symbol, .text = text == u"==" ? u"="_s : text};
        else if (match.hasCaptured(u"double"))
            tokens << QueryToken{.type = Quoted, .text = QString(text).replace(u"\"\""_s, u"\""_s)};
        else if (match.hasCaptured(u"single"))
            tokens << QueryToken{.type = Quoted, .text = QString(text).replace(u"''"_s, u"'"_s)};
        else if (match.hasCaptured(u"curly"))
            tokens << QueryToken{.type = Quoted, .text = text};
        else if (text.startsWith(u'"') || text.startsWith(u'\''))
            refuse(u"The quote before %1 is never closed."_s.arg(text.mid(1)));
        else
            tokens << QueryToken{.type = Word, .text = text};
    }
    return tokens << QueryToken{};
}

} // namespace kinelens
