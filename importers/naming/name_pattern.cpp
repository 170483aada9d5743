#include "importers/naming/name_pattern.h"

#include "core/query/clip_fields.h"
#include "core/result.h"
#include "core/text.h"

namespace kinelens {
namespace {

/// The punctuation on either side of a field, escaped for a character class.
QString signsBeside(const QString& pattern, qsizetype start, qsizetype end) {
    QString signs;
    for (const qsizetype at : {start - 1, end})
        if (at >= 0 && at < pattern.size() && !pattern[at].isLetterOrNumber() && !u"{}"_s.contains(pattern[at]))
            signs += pattern[at];
    return QRegularExpression::escape(signs);
}

QString literalText(const QString& text) {
    if (text.contains(u'{') || text.contains(u'}'))
        refuse(
            u"The pattern cannot be read at %1. Fields look like {class}, {subject:d} or {*}."_s.arg(inQuotes(text)));
    return QRegularExpression::escape(text).replace(u"\\*"_s, u"[^/]*"_s);
}

} // namespace

NamePattern::NamePattern(const QString& pattern, const QStringList& classes) {
    static const QRegularExpression field(uR"(\{\s*(?:\*|(\w+)(:d)?)\s*\})"_s,
                                          QRegularExpression::UseUnicodePropertiesOption);
    const QString text = pattern.trimmed().replace(u'\\', u'/').normalized(QString::NormalizationForm_C);
    QString strict;
    QString loose;
    const auto addToBoth = [&](const QString& expression) {
        strict += expression;
        loose += expression;
    };
    qsizetype done = 0;
    for (const QRegularExpressionMatch& found : field.globalMatch(text)) {
        addToBoth(literalText(text.mid(done, found.capturedStart() - done)));
        done = found.capturedEnd();
        if (!found.hasCaptured(1)) {
            addToBoth(classes.isEmpty() ? u"[^/]*"_s : u"[^/]*?"_s);
            continue;
        }
        const QString written = found.captured(1).toLower();
        const QString name = written == u"label" ? u"class"_s : written;
        const bool isFreeText = name == u"class" || name == u"id";
        if (fields_.contains(name)) refuse(u"The pattern has {%1} twice. Write {*} for one of them."_s.arg(name));
        if (!isFreeText && builtInFieldNames().contains(name))
            refuse(u"Queries already use the name %1. Give that field another."_s.arg(inQuotes(name)));
        fields_ << name;
        if (name == u"class" && !found.hasCaptured(2) && !classes.isEmpty()) {
            QStringList choices = classes;
            std::ranges::transform(choices, choices.begin(),
                                   [](const QString& key) { return QRegularExpression::escape(key); });
            addToBoth(u'(' + choices.join(u'|') + u')');
            continue;
        }
        const QString stopping =
            found.hasCaptured(2) ? u"([0-9]+)"_s : u"([^/%1]+?)"_s.arg(signsBeside(text, found.capturedStart(), done));
        strict += stopping;
        loose += isFreeText && !found.hasCaptured(2) ? u"([^/]+?)"_s : stopping;
    }
    addToBoth(literalText(text.mid(done)));
    if (fields_.isEmpty()) refuse(u"The pattern has no field. One reads like {class}/{subject}_{*}."_s);
    const auto atEndOfPath = [](const QString& expression) {
        return QRegularExpression(u"(?:^|/)"_s + expression + u"\\z"_s, QRegularExpression::CaseInsensitiveOption);
    };
    readings_ = {atEndOfPath(strict), atEndOfPath(loose)};
}

std::optional<QMap<QString, QString>> NamePattern::match(const QString& path) const {
    const QString composed = path.normalized(QString::NormalizationForm_C); // macOS decomposes accents
    for (const QString& candidate : {withoutExtension(composed), composed})
        for (const QRegularExpression& reading : readings_) {
            const QRegularExpressionMatch found = reading.match(candidate);
            if (!found.hasMatch()) continue;
            QMap<QString, QString> values;
            for (int index = 0; index < fields_.size(); ++index)
                values[fields_[index]] = found.captured(index + 1).trimmed();
            return values;
        }
    return {};
}

QString withoutExtension(const QString& path) {
    const qsizetype dot = path.lastIndexOf(u'.');
    return dot > path.lastIndexOf(u'/') + 1 ? path.left(dot) : path;
}

} // namespace kinelens
