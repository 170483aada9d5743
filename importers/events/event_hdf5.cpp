// Events in HDF5: a list for each of t, x, y and p (DSEC, and ours), records (Prophesee), or a table (MVSEC).

#include "core/events/stored_events.h"
#include "importers/containers/hdf5_rows.h"
#include "importers/events/ecf.h"
#include "importers/events/event_table.h"
#include "importers/events/formats.h"

#include <QScopeGuard>

namespace kinelens {
namespace {

using Path = std::vector<std::string>;
constexpr std::size_t rowsAtOnce = 1 << 16;

QStringList namesIn(const HighFive::Group& group, HighFive::ObjectType type) {
    constexpr std::size_t mostObjects = 1000;
    QStringList names;
    for (std::size_t index = 0; index < std::min(mostObjects, group.getNumberObjects()); ++index)
        if (const std::string name = group.getObjectName(index);
            group.getLinkType(name) == HighFive::LinkType::Hard && group.getObjectType(name) == type)
            names << QString::fromStdString(name);
    return names;
}

/// An open file, with HDF5's lock.
class EventFile {
public:
    explicit EventFile(const QString& path) : file_(path.toStdString(), HighFive::File::ReadOnly, accessProperties()) {}

    /// The groups that hold events.
    std::vector<Path> find() const {
        constexpr std::size_t mostGroups = 200;
        std::vector<Path> found, groups{{}};
        for (std::size_t next = 0; next < std::min(mostGroups, groups.size()); ++next) {
            const Path path = groups[next];
            const QStringList lists = namesIn(open(path), HighFive::ObjectType::Dataset);
            if (EventColumns::fromNames(lists).isWhole() || lists.contains(u"events")) found.push_back(path);
            for (const QString& name : namesIn(open(path), HighFive::ObjectType::Group))
                if (path.size() < 3 && !name.startsWith(u"EXT_TRIGGER"))
                    groups.emplace_back(path).push_back(name.toStdString());
        }
        return found;
    }

    void scan(const Path& path, EventTable& table) {
        const HighFive::Group group = open(path);
        describe(group, table);
        const QStringList lists = namesIn(group, HighFive::ObjectType::Dataset);
        if (const EventColumns named = EventColumns::fromNames(lists); named.isWhole()) {
            std::vector<Hdf5Rows> columns;
            for (const qsizetype index : {named.t, named.x, named.y, named.p}) {
                table.names << lists[index];
                columns.emplace_back(openDataset(group, lists[index].toStdString()));
            }
            addColumns(columns, table);
        } else {
            addEvents(openDataset(group, "events"), table);
        }
        addTriggers(group, table.recorder());
        addPictures(group, stored::pictures, stored::pictureTimes, 1, table.recorder());
        addPictures(group, "image_raw", "image_raw_ts", 1e6, table.recorder());
    }

private:
    HighFive::Group open(const Path& path) const {
        HighFive::Group group = file_.getGroup("/");
        for (const std::string& name : path)
            group = openGroup(group, name);
        return group;
    }

    /// The recorder writes with HDF5 too, and other threads need their turn.
    template <typename Work>
    void unlocked(const Work& work) {
        lock_.unlock();
        const auto relock = qScopeGuard([&] { lock_.lock(); });
        work();
    }

    void describe(const HighFive::Group& group, EventTable& table) const {
        QSize sensor;
        if (file_.hasAttribute("geometry"))
            sensor = sizeFrom(QString::fromStdString(file_.getAttribute("geometry").read<std::string>()));
        if (group.exist("sensor_size")) {
            const std::vector<double> size = Hdf5Rows(openDataset(group, "sensor_size")).read(0, 2);
            sensor = sizeFrom(u"%1x%2"_s.arg(size.at(0)).arg(size.at(1)));
        }
        table.recorder().describe(sensor);
        if (file_.exist("t_offset")) openDataset(open({}), "t_offset").read(table.timeOffsetUs);
        if (std::abs(table.timeOffsetUs) > std::int64_t{1} << 53)
            fail(u"Its t_offset is past the limit of 285 years."_s);
        const bool isDsec = file_.exist("ms_to_idx") && group.exist("t") &&
                            openDataset(group, "t").getDataType().getClass() == HighFive::DataTypeClass::Integer;
        if (isDsec || group.getPath() == "/CD" || group.exist("tick_us")) table.timeUnit = u"us"_s;
    }

    void addColumns(std::vector<Hdf5Rows>& columns, EventTable& table) {
        for (const Hdf5Rows& column : columns)
            if (column.rows() != columns[0].rows() || column.width() != 1)
                fail(u"Its lists of t, x, y and p differ in shape."_s);
        for (std::size_t first = 0; first < columns[0].rows(); first += rowsAtOnce) {
            std::vector<double> values;
            for (std::size_t index = 0; index < 4; ++index) {
                const std::vector<double> column = columns[index].read(first, rowsAtOnce);
                values.resize(4 * column.size());
                for (std::size_t row = 0; row < column.size(); ++row)
                    values[4 * row + index] = column[row];
            }
            unlocked([&] { table.add({values, 4}); });
        }
    }

    void addEcf(const HighFive::DataSet& records, EventRecorder& recorder) {
        const std::size_t size = chunkRowsOf(records), count = records.getElementCount();
        for (std::size_t first = 0; first < count; first += size) {
            const QByteArray chunk = readChunk(records, first / size).bytes;
            unlocked([&] {
                const Events events = decodeEcf(chunk, size);
                recorder.add(std::span(events).first(std::min(events.size(), count - first)));
            });
        }
    }

    void addEvents(const HighFive::DataSet& events, EventTable& table) {
        if (filtersOf(events) == std::vector{ecfFilter}) {
            addEcf(events, table.recorder());
        } else if (events.getDataType().getClass() == HighFive::DataTypeClass::Compound) {
            QStringList fields;
            const HighFive::CompoundType type(events.getDataType());
            for (const auto& member : type.getMembers())
                fields << QString::fromStdString(member.name);
            const EventColumns named = EventColumns::fromNames(fields);
            if (!named.isWhole()) fail(u"Its events lack one of the fields t, x, y and p."_s);
            std::vector<Hdf5Rows> columns;
            for (const qsizetype index : {named.t, named.x, named.y, named.p}) {
                table.names << fields[index];
                columns.emplace_back(events, fields[index].toStdString());
            }
            addColumns(columns, table);
        } else {
            Hdf5Rows rows(events);
            if (rows.width() < 4 || rows.width() > 64) fail(u"Its events are not a table with a row for each."_s);
            for (std::size_t first = 0; first < rows.rows(); first += rowsAtOnce) {
                const std::vector<double> values = rows.read(first, rowsAtOnce);
                unlocked([&] { table.add({values, static_cast<qsizetype>(rows.width())}); });
            }
        }
    }

    void addTriggers(const HighFive::Group& group, EventRecorder& recorder) const {
        constexpr std::size_t most = 10'000'001;
        const auto add = [&](double time, double channel, double rising) {
            if (std::abs(time) < 9e15 && channel >= 0 && channel < 256)
                recorder.add(Trigger{std::llround(time), static_cast<std::uint8_t>(channel), rising > 0});
        };
        if (group.exist(stored::triggers)) {
            Hdf5Rows rows(openDataset(group, stored::triggers));
            const std::vector<double> values = rows.read(0, rows.width() == 3 ? most : 0);
            for (std::size_t at = 0; at < values.size(); at += 3)
                add(values[at], values[at + 1], values[at + 2]);
        } else if (file_.exist("EXT_TRIGGER")) {
            const HighFive::DataSet records = openDataset(open({"EXT_TRIGGER"}), "events");
            if (records.getElementCount() == 0) return;
            const auto field = [&](const char* name) { return Hdf5Rows(records, name).read(0, most); };
            const std::vector<double> times = field("t"), channels = field("id"), edges = field("p");
            for (std::size_t row = 0; row < times.size(); ++row)
                add(times[row], channels[row], edges[row]);
        }
    }

    void addPictures(const HighFive::Group& group, const char* name, const char* timesName, double microsecondsPerUnit,
                     EventRecorder& recorder) {
        if (!group.exist(name) || !group.exist(timesName)) return;
        const HighFive::DataSet dataset = openDataset(group, name);
        std::vector<std::size_t> shape = dataset.getDimensions();
        shape.resize(4, 1);
        Hdf5Rows pictures(dataset), times(openDataset(group, timesName));
        if ((shape[3] != 1 && shape[3] != 3) || pictures.width() != shape[1] * shape[2] * shape[3]) return;
        for (std::size_t index = 0; index < std::min(pictures.rows(), times.rows()); ++index) {
            const std::vector<double> values = pictures.read(index, 1);
            const double time = times.read(index, 1).at(0) * microsecondsPerUnit;
            std::vector<uchar> pixels(values.size());
            std::ranges::transform(values, pixels.begin(),
                                   [](double value) { return std::fmin(std::fmax(value, 0), 255); });
            const QImage picture(pixels.data(), static_cast<int>(shape[2]), static_cast<int>(shape[1]),
                                 static_cast<qsizetype>(shape[2] * shape[3]),
                                 shape[3] == 1 ? QImage::Format_Grayscale8 : QImage::Format_RGB888);
            if (std::abs(time) < 9e15) unlocked([&] { recorder.add(CameraFrame{std::llround(time), picture}); });
        }
    }

    std::unique_lock<std::mutex> lock_{hdf5Mutex()};
    HighFive::SilenceHDF5 silence_;
    HighFive::File file_;
};

/// HighFive's own messages name no file, and end with no stop.
template <typename Work>
auto withFile(const QString& path, const Work& work) {
    try {
        EventFile file(path);
        return work(file);
    } catch (const HighFive::Exception& error) {
        fail(u"It is damaged, or HDF5 cannot read it: %1."_s.arg(error.what()));
    }
}

QList<Member> listHdf5(const QString& path, const ReadOptions& /*options*/) {
    QList<Member> members;
    for (const Path& group : withFile(path, std::mem_fn(&EventFile::find))) {
        QString name = QFileInfo(path).completeBaseName();
        for (const std::string& part : group)
            name += u'_' + QString::fromStdString(part);
        members << EventTable::memberOf(name, [path, group](EventTable& table) {
            withFile(path, [&](EventFile& file) { file.scan(group, table); });
        });
    }
    if (members.isEmpty()) fail(u"It holds no camera events."_s);
    if (members.size() == 1) members.first().name.clear();
    return members;
}

Match scoreHdf5(const FileProbe& probe) {
    if (!probe.bytes.startsWith("\x89HDF")) return Match::None;
    const auto groups = attempt([&] { return withFile(probe.path, std::mem_fn(&EventFile::find)); });
    return groups ? matchByContent(true, !groups->empty()) : Match::Name;
}

} // namespace

Importer eventHdf5Importer() {
    return {.name = u"event-hdf5"_s,
            .title = u"events in HDF5 (Prophesee, DSEC, MVSEC)"_s,
            .kind = eventsKindName,
            .score = scoreHdf5,
            .list = listHdf5};
}

} // namespace kinelens
