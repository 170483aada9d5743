#include "actions/train/ranks.h"

#include "core/result.h"
#include "models/engine_loader.h"

#include <QDataStream>
#include <QProcessEnvironment>

namespace kinelens {
namespace {

/// The first of a list such as "gpu[03-04,07],big1".
QString firstHostOf(QString list) {
    static const QRegularExpression range(uR"(\[(\d+)[^\]]*\])"_s);
    return list.replace(range, uR"(\1)"_s).section(u',', 0, 0);
}

/// Each step of each job has its own, below those that the system hands out.
int portOfSlurmStep(const QProcessEnvironment& environment) {
    const auto number = [&](const QString& name) { return environment.value(name).toULongLong(); };
    return static_cast<int>(20'000 + (number(u"SLURM_JOB_ID"_s) * 97 + number(u"SLURM_STEP_ID"_s)) % 12'000);
}

void writeRows(QDataStream& stream, const Array& rows) {
    stream << qint64{rows.shape().back()} << QByteArrayView(rows.bytes()).toByteArray();
}

void appendRows(QDataStream& stream, Array& all) {
    qint64 width = 0;
    QByteArray bytes;
    stream >> width >> bytes;
    if (width <= 0 || bytes.isEmpty()) return;
    Array rows = Array::filled({bytes.size() / qint64{sizeof(float)} / width, width});
    std::memcpy(rows.writableBytes().data(), bytes.constData(), rows.bytes().size());
    all.append(rows);
}

} // namespace

std::optional<Launch> Launch::from(const QProcessEnvironment& environment) {
    const auto number = [&](const QString& name, int lowest, int highest) {
        bool valid = false;
        const int value = environment.value(name).toInt(&valid);
        if (!valid || value < lowest || value > highest)
            refuse(u"To train on several ranks, %1 must be a number from %2 to %3, not %4."_s.arg(
                name, QString::number(lowest), QString::number(highest), inQuotes(environment.value(name))));
        return value;
    };
    // A batch script has SLURM_NTASKS too, but only srun's own tasks have the step's.
    const bool bySlurm = !environment.contains(u"RANK"_s) || !environment.contains(u"WORLD_SIZE"_s);
    const QString sizeName = bySlurm ? u"SLURM_STEP_NUM_TASKS"_s : u"WORLD_SIZE"_s;
    const int size = environment.contains(sizeName) ? number(sizeName, 1, 4096) : 1;
    if (size == 1) return {};
    const QString host = environment.value(u"MASTER_ADDR"_s, firstHostOf(environment.value(u"SLURM_STEP_NODELIST"_s)));
    if (host.isEmpty()) refuse(u"To train on several ranks, MASTER_ADDR must name the first one's machine."_s);
    const int port = bySlurm && !environment.contains(u"MASTER_PORT"_s) ? portOfSlurmStep(environment)
                                                                        : number(u"MASTER_PORT"_s, 1, 65'535);
    return Launch{.team = {.rank = number(bySlurm ? u"SLURM_PROCID"_s : u"RANK"_s, 0, size - 1),
                           .size = size,
                           .host = host.toStdString(),
                           .port = static_cast<std::uint16_t>(port),
                           .launcherListens = environment.value(u"TORCHELASTIC_USE_AGENT_STORE"_s) == u"True",
                           .attempt = environment.value(u"TORCHELASTIC_RESTART_COUNT"_s).toStdString()},
                  .localRank = std::max(0, environment.value(bySlurm ? u"SLURM_LOCALID"_s : u"LOCAL_RANK"_s).toInt())};
}

std::unique_ptr<engine::Team> joinRanks(Launch launch, const QStringList& call, Hardware& hardware) {
    hardware.localRank = launch.localRank;
    launch.team.machine =
        (QSysInfo::machineHostName() + u' ' + qEnvironmentVariable("CUDA_VISIBLE_DEVICES")).toStdString();
    launch.team.device = hardware.chosenDevice();
    std::unique_ptr<engine::Team> team = loadEngine().joinTeam(launch.team);
    const std::string own = call.join(QChar()).toStdString();
    if (std::ranges::count(team->exchange(own), own) != team->size())
        refuse(u"The ranks of one launch train one run together, but these were given different arguments. Start "
               u"separate runs as separate job steps."_s);
    hardware.team = team.get();
    return team;
}

QString agreeOnRun(engine::Team& team, const QString& name) {
    return QString::fromStdString(team.exchange(name.toStdString()).front());
}

QList<const Clip*> agreedOn(QList<const Clip*> clips, const Catalog& catalog, const Hardware& hardware) {
    if (hardware.team == nullptr) return clips;
    QStringList ids;
    for (const Clip* clip : std::exchange(clips, {}))
        if (hardware.leads()) ids << clip->id;
    const std::string joined = hardware.team->exchange(ids.join(QChar()).toStdString()).front();
    for (const QString& id : QString::fromStdString(joined).split(QChar()))
        clips << &catalog.clip(id);
    return clips;
}

Scores gatherScores(Scores own, const Hardware& hardware) {
    if (hardware.team == nullptr) return own;
    QByteArray bytes;
    QDataStream out(&bytes, QIODevice::WriteOnly);
    out << own.clips;
    writeRows(out, own.logits);
    writeRows(out, own.features);
    Scores all;
    for (const std::string& given : hardware.team->exchange(bytes.toStdString())) {
        QDataStream in(QByteArray::fromStdString(given));
        QStringList clips;
        in >> clips;
        all.clips << clips;
        appendRows(in, all.logits);
        appendRows(in, all.features);
    }
    return all;
}

} // namespace kinelens
