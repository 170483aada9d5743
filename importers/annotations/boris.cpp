// BORIS logs events. Those of a state behaviour take turns at starting and stopping it, for each subject and modifier.

#include "core/files.h"
#include "importers/annotations/formats.h"
#include "importers/containers/csv_rows.h"

#include <QJsonArray>

namespace kinelens {
namespace {

constexpr auto labelVariable = "clip label"_L1;

Interval eventAt(double seconds, const QString& subject, const QString& behaviour, const QString& modifier,
                 const QString& comment) {
    Interval event{.label = behaviour,
                   .beginUs = microsecondsOf(seconds),
                   .endUs = microsecondsOf(seconds),
                   .person = subject == u"No focal subject" ? QString() : subject,
                   .note = comment};
    if (!modifier.isEmpty() && modifier != u"None") event.fields[u"modifier"] = modifier;
    return event;
}

QString joined(const QString& first, const QString& second) {
    return first.isEmpty() || second.isEmpty() ? first + second : first + u'\n' + second;
}

/// Makes intervals of one observation's events, in the order of their times.
class Pairing {
public:
    QList<Interval> intervals;

    void add(const Interval& event, bool isState) {
        const QStringList key{event.person, event.label, event.fields[u"modifier"].toString()};
        if (isState && open_.contains(key)) {
            Interval& started = intervals[open_.take(key)];
            started.endUs = event.beginUs;
            started.note = joined(started.note, event.note);
            return;
        }
        if (isState) open_.insert(key, intervals.size());
        intervals << event;
    }

    qsizetype unpaired() const { return open_.size(); }

private:
    QHash<QStringList, qsizetype> open_;
};

void noteUnpaired(Annotations& annotations, qsizetype count) {
    annotations.noteCount(count, u"started and never stopped, and became a point there"_s);
}

void addVariables(AnnotatedClip& clip, const QJsonObject& variables) {
    for (const QString& name : variables.keys())
        if (const QString value = variables[name].toVariant().toString(); name == labelVariable)
            clip.label = value;
        else if (!value.isEmpty())
            clip.attributes[name.toLower().replace(u' ', u'_')] = attributeValue(value);
}

QStringList mediaOf(const QJsonValue& observation) {
    return observation[u"file"][u"1"].toVariant().toStringList();
}

/// The first player's files run one after another on the observation's clock. A live one is a clip of its own.
void addObservation(Annotations& annotations, const QString& name, const QJsonValue& observation,
                    QList<Interval> intervals, bool sharesMedia) {
    const QStringList media = mediaOf(observation).isEmpty() ? QStringList{name} : mediaOf(observation);
    std::vector<qint64> starts{microsecondsOf(observation[u"time offset"].toDouble())};
    for (const QString& file : media) {
        addVariables(annotations.clip(file), observation[u"independent_variables"].toObject());
        const QJsonValue length = observation[u"media_info"][u"length"][file];
        if (media.size() > 1 && !length.isDouble()) fail(u"It does not give the length of %1."_s.arg(file));
        starts.push_back(starts.back() + microsecondsOf(length.toDouble()));
    }
    for (Interval& interval : intervals) {
        const auto file = std::upper_bound(starts.begin() + 1, starts.end() - 1, interval.beginUs) - starts.begin() - 1;
        interval.beginUs -= starts[file];
        interval.endUs -= starts[file];
        if (sharesMedia) interval.tier = name;
        if (interval.fields.value(u"modifier").toString().startsWith(overflowSign)) interval.fields.remove(u"modifier");
        annotations.clip(media[file]).intervals << interval;
    }
}

Annotations readProject(const QString& path) {
    const QJsonObject project = readJsonObject(path), observations = project[u"observations"].toObject();
    if (!project.contains(u"behaviors_conf")) fail(u"It is not a BORIS project."_s);
    QSet<QString> states;
    for (const QJsonValue behaviour : project[u"behaviors_conf"].toObject())
        if (behaviour[u"type"].toString().startsWith(u"State", Qt::CaseInsensitive))
            states << behaviour[u"code"].toString();
    QStringList allMedia;
    for (const QJsonValue observation : observations)
        allMedia << mediaOf(observation);

    Annotations annotations;
    annotations.namesTiers = false;
    qsizetype unpaired = 0;
    for (const QString& name : observations.keys()) {
        const QJsonValue observation = observations[name];
        QList<Interval> events;
        for (const QJsonValue event : observation[u"events"].toArray())
            events << eventAt(event[0].toDouble(qQNaN()), event[1].toString(), event[2].toString(), event[3].toString(),
                              event[4].toString());
        std::ranges::stable_sort(events, {}, &Interval::beginUs);
        Pairing pairing;
        for (const Interval& event : std::as_const(events))
            pairing.add(event, states.contains(event.label));
        unpaired += pairing.unpaired();
        const bool sharesMedia =
            std::ranges::any_of(mediaOf(observation), [&](const QString& file) { return allMedia.count(file) > 1; });
        addObservation(annotations, name, observation, pairing.intervals, sharesMedia);
    }
    noteUnpaired(annotations, unpaired);
    return annotations;
}

/// Either export: a row for each event, or for each interval.
class Table {
public:
    explicit Table(const QString& path) : rows_(readText(path)), observation_(QFileInfo(path).completeBaseName()) {
        while (!header_.contains(u"behavior") || !header_.contains(u"subject")) {
            if (!rows_.advance()) fail(u"It has no header that names Subject and Behavior."_s);
            header_ = rows_.texts();
            std::ranges::transform(header_, header_.begin(), [](const QString& name) { return name.toLower(); });
            if (header_.first() == u"observation id") observation_ = rows_.text(1);
            if (header_.first() == u"time offset (s)") offset_ = rows_.number(1);
        }
    }

    Annotations read() {
        QMap<QString, Pairing> observations;
        QHash<QString, QSet<QString>> media;
        while (rows_.advance()) {
            if (text(u"behavior"_s).isEmpty() && isFooter(rows_.text(0))) continue;
            const QString name = text(u"observation id"_s).isEmpty() ? observation_ : text(u"observation id"_s);
            media[name] << text(u"media file( path| name)?"_s);
            addRow(observations[name]);
        }
        Annotations annotations;
        annotations.namesTiers = false;
        for (const auto& [name, pairing] : observations.asKeyValueRange()) {
            const QString file = *media[name].begin();
            if (media[name].size() > 1)
                annotations.notes
                    << u"%1 runs over several files, whose lengths only its project gives, so it is a clip of its own."_s
                           .arg(inQuotes(name));
            annotations.clip(media[name].size() > 1 || file.isEmpty() || file == u"NA" ? name : file).intervals
                << pairing.intervals;
            noteUnpaired(annotations, pairing.unpaired());
        }
        return annotations;
    }

private:
    QString text(const QString& column) const { return rows_.text(header_.indexOf(QRegularExpression(column))); }

    double seconds(const QString& column) const {
        const std::optional<double> time = secondsIn(text(column));
        if (!time) rows_.reject(u"%1 is not a time"_s.arg(inQuotes(text(column))));
        return *time - offset_ - secondsIn(text(uR"(time offset \(s\))"_s)).value_or(0);
    }

    void addRow(Pairing& pairing) const {
        const bool isAggregated = header_.contains(u"start (s)");
        Interval event =
            eventAt(seconds(isAggregated ? uR"(start \(s\))"_s : u"time"_s), text(u"subject"_s), text(u"behavior"_s),
                    text(u"modifiers?( #?1)?"_s), joined(text(u"comment( start)?"_s), text(u"comment stop"_s)));
        if (isAggregated) event.endUs = microsecondsOf(seconds(uR"(stop \(s\))"_s));
        const QString status = text(u"status|behavior type"_s).toUpper();
        pairing.add(event, !isAggregated && (status == u"START" || status == u"STOP"));
    }

    CsvRows rows_;
    QStringList header_;
    QString observation_;
    double offset_ = 0;
};

QJsonObject numbered(const QStringList& names, const std::function<QJsonObject(const QString&)>& entry) {
    QJsonObject table;
    for (const QString& name : names)
        table[QString::number(table.size())] = entry(name);
    return table;
}

/// BORIS cannot hold two of a state at once, but tells them apart by their modifiers.
QJsonArray eventsOf(const AnnotatedClip& clip, const QSet<QString>& states) {
    std::multimap<qint64, QJsonArray> events;
    QHash<QStringList, qint64> busyUntil;
    for (const Interval& interval : clip.intervals) {
        const QString code = wordingOf(interval).isEmpty() ? u"unlabelled"_s : wordingOf(interval);
        QStringList key{interval.person, code, interval.fields[u"modifier"].toString()};
        for (int number = 2; states.contains(code) && busyUntil.value(key, interval.beginUs) > interval.beginUs;
             ++number)
            key.last() = interval.fields[u"modifier"].toString() + overflowSign + QString::number(number);
        busyUntil[key] = interval.endUs;
        const auto add = [&](qint64 timeUs, const QString& comment) {
            events.emplace(timeUs, QJsonArray{static_cast<double>(timeUs) / 1e6, key[0], key[1], key[2], comment});
        };
        add(interval.beginUs, interval.note);
        if (states.contains(code)) add(interval.endUs, {});
    }
    QJsonArray list;
    for (const auto& [time, event] : events)
        list.append(event);
    return list;
}

QJsonObject observationOf(const AnnotatedClip& clip, const QSet<QString>& states) {
    QJsonObject observation{{u"type"_s, u"LIVE"_s},
                            {u"date"_s, QDateTime::currentDateTime().toString(Qt::ISODate)},
                            {u"description"_s, QString()},
                            {u"time offset"_s, 0},
                            {u"file"_s, QJsonObject()},
                            {u"events"_s, eventsOf(clip, states)},
                            {u"close_behaviors_between_videos"_s, false},
                            {u"independent_variables"_s, QJsonObject{{labelVariable, clip.label}}}};
    if (clip.size.isEmpty()) return observation;
    const auto ofMedia = [&](const QJsonValue& value) { return QJsonObject{{clip.media, value}}; };
    observation[u"type"] = u"MEDIA"_s;
    observation[u"file"] = QJsonObject{{u"1"_s, QJsonArray{clip.media}}};
    observation[u"media_info"] = QJsonObject{{u"length"_s, ofMedia(static_cast<double>(clip.durationUs) / 1e6)},
                                             {u"fps"_s, ofMedia(clip.framesPerSecond)},
                                             {u"hasVideo"_s, ofMedia(true)},
                                             {u"hasAudio"_s, ofMedia(false)},
                                             {u"offset"_s, QJsonObject{{u"1"_s, 0}}}};
    return observation;
}

void writeProject(std::span<const AnnotatedClip> clips, const QString& path) {
    QStringList codes;
    QSet<QString> states;
    for (const AnnotatedClip& clip : clips)
        for (const Interval& interval : clip.intervals) {
            codes << (wordingOf(interval).isEmpty() ? u"unlabelled"_s : wordingOf(interval));
            if (!interval.isPoint()) states << codes.last();
        }
    codes.removeDuplicates();
    QJsonObject observations;
    for (const AnnotatedClip& clip : clips)
        observations[clip.name] = observationOf(clip, states);
    const QString none;
    const auto behaviour = [&](const QString& code) {
        return QJsonObject{{u"type"_s, states.contains(code) ? u"State event"_s : u"Point event"_s},
                           {u"code"_s, code},
                           {u"key"_s, none},
                           {u"description"_s, none},
                           {u"category"_s, none},
                           {u"modifiers"_s, QJsonObject()},
                           {u"excluded"_s, none},
                           {u"coding map"_s, none}};
    };
    const auto subject = [&](const QString& name) {
        return QJsonObject{{u"name"_s, name}, {u"key"_s, none}, {u"description"_s, none}};
    };
    const auto variable = [&](const QString& name) {
        return QJsonObject{{u"label"_s, name},
                           {u"type"_s, u"text"_s},
                           {u"description"_s, none},
                           {u"default value"_s, none},
                           {u"possible values"_s, none}};
    };
    writeJson(path, {{u"project_format_version"_s, u"7.0"_s},
                     {u"project_name"_s, QFileInfo(path).completeBaseName()},
                     {u"project_date"_s, QDateTime::currentDateTime().toString(Qt::ISODate)},
                     {u"project_description"_s, none},
                     {u"time_format"_s, u"hh:mm:ss"_s},
                     {u"behavioral_categories"_s, QJsonArray()},
                     {u"coding_map"_s, QJsonObject()},
                     {u"converters"_s, QJsonObject()},
                     {u"behaviors_conf"_s, numbered(codes, behaviour)},
                     {u"subjects_conf"_s, numbered(wordingsOf(clips, &Interval::person), subject)},
                     {u"independent_variables"_s, numbered({labelVariable}, variable)},
                     {u"observations"_s, observations}});
}

} // namespace

Importer borisProjectImporter() {
    return annotationImporter(
        u"boris"_s, u"BORIS (.boris)"_s,
        [](const FileProbe& probe) { return matchBy(false, probe.suffix == u"boris"); }, readProject);
}

Importer borisTableImporter() {
    const auto score = [](const FileProbe& probe) {
        static const QRegularExpression start(uR"((?is)\A(?=.*\bObservation id\b)(?=.*\bSubject\b).*\bBehavior\b)"_s);
        return matchByContent(true, QStringList{u"csv"_s, u"tsv"_s, u"txt"_s}.contains(probe.suffix) &&
                                        probe.head.contains(start));
    };
    return annotationImporter(u"boris-table"_s, u"BORIS's exports (.tsv, .csv)"_s, score,
                              [](const QString& path) { return Table(path).read(); });
}

AnnotationWriter borisWriter() {
    return {.name = u"boris"_s,
            .title = u"for BORIS"_s,
            .suffix = u"boris"_s,
            .holds = {.clipLabels = true, .persons = true, .notes = true, .points = true},
            .write = writeProject};
}

} // namespace kinelens
