#include "actions/results/score_rows.h"

#include "actions/annotations/clip_names.h"
#include "core/query/clip_fields.h"

namespace kinelens {
namespace {

/// CTR-GCN calls its rows test_0, test_1 and so on, which are places and not names.
bool onlyCount(const QStringList& names) {
    for (qsizetype row = 0; row < names.size(); ++row)
        if (names[row] != u"test_%1"_s.arg(row)) return false;
    return true;
}

QString canonical(const QString& name) {
    const QString plain = ClipNames::idFor(name);
    for (const Dataset& dataset : datasets())
        if (const QString id = dataset.idOf(plain); !id.isEmpty()) return id;
    return name;
}

ClipList joinList(const ScoreFile& file, const QString& labelFile, const QString& split) {
    ClipList own = file.clips;
    if (onlyCount(own.names)) own.names.clear();
    if (labelFile.isEmpty()) return own;
    const ClipList list = readClipList(labelFile, split, own.names.isEmpty() ? file.rows() : 0);
    if (own.names.isEmpty() && (list.names.isEmpty() || list.names.filter(u"test_").size() < list.names.size())) {
        if (const qsizetype count = std::max(list.names.size(), list.labels.size()); count != file.rows())
            fail(u"The scores have no names, so they must be in the order of %1. But there are %2, and it has %3: %4."_s
                     .arg(labelFile, counted(file.rows(), u"row"_s), QString::number(count),
                          someOf(list.names.isEmpty() ? list.labels : list.names, 3)));
        return {list.names, list.labels.isEmpty() ? own.labels : list.labels};
    }
    if (list.names.isEmpty())
        fail(u"The scores have names (%1), and %2 has none to join them by."_s.arg(someOf(own.names, 3), labelFile));
    ClipNames listed;
    for (qsizetype row = 0; row < list.names.size(); ++row)
        listed.add(u"\n%1"_s.arg(row), {canonical(list.names[row])});
    QStringList labels, missing;
    for (qsizetype row = 0; row < file.rows(); ++row) {
        const QString name = own.names.value(row, u"test_%1"_s.arg(row));
        const QStringList places = listed.find(canonical(name));
        if (places.size() != 1) missing << name;
        labels << list.labels.value(places.value(0).trimmed().toLongLong());
    }
    if (!missing.isEmpty())
        fail(u"%1 does not list %2 of the %3 exactly once: %4. Its own names are like %5."_s.arg(
            labelFile, QString::number(missing.size()), counted(file.rows(), u"scored clip"_s), someOf(missing, 3),
            someOf(list.names, 3)));
    return {own.names, list.labels.isEmpty() ? own.labels : labels};
}

/// Files that have as many rows and the same labels share their clips, so that their runs can be fused and compared.
QStringList namesForPlaces(const ClipList& list, qsizetype rows, const Catalog& catalog) {
    for (int set = 1;; ++set) {
        const QString stem = set == 1 ? u"sample_%1"_s : u"set"_s + QString::number(set) + u"_sample_%1"_s;
        QStringList names;
        bool fits = catalog.indexOf(stem.arg(rows)) < 0;
        for (qsizetype row = 0; row < rows; ++row) {
            const qsizetype index = catalog.indexOf(names.emplaceBack(stem.arg(row)));
            const QString known =
                index < 0 ? QString() : catalog.clips()[index].attributes.value(u"given_label"_s).toString();
            fits = fits && index >= 0 && catalog.clips()[index].streams.isEmpty() &&
                   (known.isEmpty() || list.labels.value(row, known) == known);
        }
        if (fits || std::ranges::all_of(names, [&](const QString& name) { return catalog.indexOf(name) < 0; }))
            return names;
    }
}

/// The one with fewest classes that has enough, of those that read every name.
const Dataset* datasetOf(const QList<ScoreRow>& rows, qsizetype classes) {
    const Dataset* best = nullptr;
    const auto misfit = [&](const Dataset* one) {
        return std::pair(one->classNames.size() < classes, one->classNames.size());
    };
    for (const Dataset& dataset : datasets())
        if ((best == nullptr || misfit(&dataset) < misfit(best)) &&
            std::ranges::all_of(rows, [&](const ScoreRow& row) { return dataset.read(row.clip).has_value(); }))
            best = &dataset;
    return best;
}

QStringList clipsNamed(const QStringList& names, const Catalog& catalog) {
    ClipNames known;
    for (const Clip& clip : catalog.clips()) {
        QStringList paths;
        for (const StreamInfo& stream : clip.streams)
            paths << stream.source.path;
        known.add(clip.id, paths);
    }
    QStringList plain, ids, ambiguous;
    QHash<QString, int> uses;
    for (const QString& name : names)
        ++uses[ClipNames::idFor(plain.emplaceBack(canonical(name)))];
    for (const QStringList& found : known.findAll(plain)) {
        const QString& name = plain[ids.size()];
        if (name.isEmpty()) fail(u"The row %1 of the scores has no name."_s.arg(ids.size() + 1));
        if (found.size() > 1) ambiguous << name;
        // As an import would name its recording.
        const QString id = ClipNames::idFor(name);
        ids << found.value(0, uses[id] > 1 ? name.left(name.lastIndexOf(id)) + id : id);
    }
    if (!ambiguous.isEmpty())
        fail(u"These names could each be several clips, so give their folders too: %1."_s.arg(someOf(ambiguous)));
    QSet<QString> seen;
    for (const QString& id : std::as_const(ids))
        if (seen.contains(id) || seen.insert(id) == seen.end()) ambiguous << id;
    if (!ambiguous.isEmpty()) fail(u"These clips are scored twice: %1."_s.arg(someOf(ambiguous)));
    return ids;
}

} // namespace

ScoreRows joinRows(const ScoreFile& file, const QString& labelFile, const QString& split, const Catalog& catalog) {
    const ClipList list = joinList(file, labelFile, split);
    ScoreRows joined{.areNameless = list.names.isEmpty()};
    for (const QString& id :
         joined.areNameless ? namesForPlaces(list, file.rows(), catalog) : clipsNamed(list.names, catalog))
        joined.rows << ScoreRow{.clip = id, .given = list.labels.value(joined.rows.size()).trimmed()};
    joined.dataset = joined.areNameless ? nullptr : datasetOf(joined.rows, file.classes());
    for (qsizetype index = 0; ScoreRow& row : joined.rows) {
        for (const auto& [name, values] : file.attributes.asKeyValueRange())
            if (!values[index].isEmpty() && !builtInFieldNames().contains(name))
                row.attributes[name] = attributeValue(values[index]);
        ++index;
        auto fields = joined.dataset != nullptr ? joined.dataset->read(row.clip) : std::nullopt;
        if (fields) row.className = fields->take(u"class"_s);
        for (const auto& [name, value] : fields.value_or(QMap<QString, QString>()).asKeyValueRange())
            if (name != u"id" && name != u"stream") row.attributes[name] = attributeValue(value);
        if (joined.areNameless && !row.given.isEmpty()) row.attributes[u"given_label"_s] = row.given;
        if (!fields && catalog.indexOf(row.clip) >= 0) {
            const Clip& clip = catalog.clip(row.clip);
            row.className = catalog.className(clip.importedLabel.isEmpty() ? clip.label : clip.importedLabel);
        }
    }
    return joined;
}

} // namespace kinelens
