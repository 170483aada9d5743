#include "actions/annotations/describe.h"

#include "core/skeleton/corrections.h"

#include <QDateTime>

namespace kinelens {

QString clockText(qint64 timeUs, int decimals) {
    const qint64 ms = (std::abs(timeUs) + 500) / 1000, seconds = ms / 1000;
    QString text = seconds < 3600
                       ? QString::asprintf("%lld:%02lld", seconds / 60, seconds % 60)
                       : QString::asprintf("%lld:%02lld:%02lld", seconds / 3600, seconds / 60 % 60, seconds % 60);
    if (decimals > 0) text += QString::asprintf(".%03lld", ms % 1000).left(1 + decimals);
    return timeUs < 0 ? u'-' + text : text;
}

QString describeState(const Change& change, const Catalog& catalog) {
    const QJsonObject& state = change.state;
    if (state.isEmpty()) return u"none"_s;
    QStringList parts{catalog.className(change.classId()), state[u"text"].toString()};
    const auto add = [&](const QString& words, const QString& value) {
        if (!value.isEmpty()) parts << words + value;
    };
    if (change.topic == Topic::Class) {
        const ActionClass entry = change.actionClass();
        parts << entry.name << entry.colour;
        add(u"key "_s, entry.key);
        add(u"merged into "_s, catalog.className(entry.mergedInto));
    }
    if (change.topic == Topic::Field)
        parts << change.key << change.field().type << change.field().choices.join(u" or ");
    if (change.topic == Topic::Dispute) parts << u"open"_s;
    if (change.topic == Topic::Tracks) parts << Correction::fromJson(state).describe();
    if (change.topic == Topic::Placement) {
        parts << change.key + u" from "_s + clockText(state[u"offset_us"].toInteger());
        if (const double rate = state[u"rate"].toDouble(); rate != 1)
            parts << u"rate "_s + QString::number(rate, 'g', 8);
    }
    if (change.topic == Topic::Interval) {
        const Interval interval = change.interval();
        parts << (interval.isPoint() ? u"at "_s : clockText(interval.beginUs) + u" to "_s) + clockText(interval.endUs);
        if (interval.tier != usualTier) add(u"on "_s, interval.tier);
        add(u"person "_s, interval.person);
    }
    add(change.topic == Topic::Proposal || state[u"proposal"].toBool() ? u"proposed by "_s : u"accepted from "_s,
        state[u"model"].toString());
    for (const QString& name : state[u"fields"].toObject().keys())
        parts << (name == flagField ? name : name + u' ' + state[u"fields"][name].toVariant().toString());
    if (state.contains(u"note")) parts << inQuotes(state[u"note"].toString());
    parts.removeAll(QString());
    return parts.join(u", ");
}

QString describeEdit(const Edit& edit, const Catalog& catalog) {
    const QString topic = nameOf(edit.change.topic), before = describeState(edit.change.to(edit.before), catalog),
                  after = describeState(edit.change, catalog);
    if (edit.before.isEmpty()) return u"%1: %2"_s.arg(topic, after);
    if (edit.change.state.isEmpty()) return u"%1 removed: %2"_s.arg(topic, before);
    return edit.before == edit.change.state ? u"%1 confirmed: %2"_s.arg(topic, after)
                                            : u"%1: %2 → %3"_s.arg(topic, before, after);
}

QString describeSource(const Edit& edit) {
    if (edit.origin != Origin::Person) return edit.origin == Origin::File ? u"imported"_s : u"from a model"_s;
    return edit.author.isEmpty() ? u"by hand"_s : u"by "_s + edit.author;
}

QString localTimeOf(const Edit& edit) {
    return QDateTime::fromString(edit.time, Qt::ISODateWithMs).toLocalTime().toString(u"yyyy-MM-dd hh:mm"_s);
}

} // namespace kinelens
