// A zip of NumPy lists named like t, x, y and p, as SpikingJelly keeps events.

#include "importers/containers/nd_array.h"
#include "importers/containers/zip_archive.h"
#include "importers/events/event_table.h"
#include "importers/events/formats.h"

namespace kinelens {
namespace {

void scanNpz(const QString& path, EventTable& table) {
    const QMap<QString, QByteArray> files = readZip(path, u".npy"_s);
    const QStringList names = files.keys();
    const EventColumns named = EventColumns::fromNames(names);
    if (!named.isWhole()) fail(u"It lacks one of the lists t, x, y and p."_s);
    std::vector<NumberList> lists;
    for (const qsizetype index : {named.t, named.x, named.y, named.p}) {
        const QByteArray& contents = *files.constFind(table.names.emplaceBack(names[index]));
        const NpyHeader header = NpyHeader::of(contents);
        const ReadNumber read = numberReader(header.type);
        const qint64 size = header.type.back().digitValue();
        if (header.shape != Shape{(contents.size() - header.start) / size})
            fail(u"Its %1 is no whole list."_s.arg(names[index]));
        lists.push_back({read, contents.constData() + header.start, size, header.shape[0]});
    }
    table.add(lists);
}

Match scoreNpz(const FileProbe& probe) {
    if (probe.suffix != u"npz") return Match::None;
    return matchByContent(true, attempt([&] {
                                    return EventColumns::fromNames(listZip(probe.path, u".npy"_s)).isWhole();
                                }).value_or(false));
}

} // namespace

Importer eventNpzImporter() {
    return tableImporter(u"event-npz"_s, u"events in NumPy (.npz)"_s, scoreNpz, scanNpz);
}

} // namespace kinelens
