#include "actions/demo/demo.h"

#include "actions/demo/synthetic_camera.h"
#include "actions/demo/synthetic_events.h"
#include "actions/export.h"
#include "actions/fuse.h"
#include "actions/import/import.h"
#include "actions/report.h"
#include "actions/train/train.h"
#include "core/files.h"
#include "core/parallel.h"
#include "importers/skeleton/ntu.h"

#include <QDir>
#include <QStandardPaths>

namespace kinelens {
namespace {

using enum SyntheticAction;

constexpr auto recordingsFolder = "synthetic-recordings"_L1;

struct Take {
    SyntheticAction named;
    int subject;
    int take;
    SyntheticAction performed;

    QString name() const {
        return QString::asprintf("synthetic_a%d_s%02d_t%d", static_cast<int>(named) + 1, subject, take);
    }
};

/// Two among the training subjects, and three among the test subjects.
constexpr std::array<Take, 5> planted{{{Typing, 2, 3, Clapping},
                                       {Drinking, 6, 1, Reading},
                                       {Writing, 9, 2, Waving},
                                       {Writing, 11, 3, Drinking},
                                       {Clapping, 10, 1, StandingUp}}};

Take takeNamed(SyntheticAction named, int subject, int take) {
    for (const Take& wrong : planted)
        if (wrong.named == named && wrong.subject == subject && wrong.take == take) return wrong;
    return {.named = named, .subject = subject, .take = take, .performed = named};
}

Prop propOf(SyntheticAction action) {
    if (action == Writing) return Prop::Pen;
    return action == Phone ? Prop::Phone : Prop::None;
}

QPointF inVideo(QVector3D point) {
    const QPointF pixel = inPicture(point, syntheticVideoSize);
    return {pixel.x() / syntheticVideoSize.width(), pixel.y() / syntheticVideoSize.height()};
}

QByteArray answerKey() {
    const QStringList& names = datasets().get(u"synthetic"_s).classNames;
    QString text = u"These recordings are synthetic: Kinelens generated them, and no person was recorded.\n\n"
                   u"The following were given a wrong label on purpose:\n"_s;
    for (const Take& wrong : planted)
        text += u"  %1 is labelled \"%2\" and shows \"%3\"\n"_s.arg(
            wrong.name(), names.at(static_cast<int>(wrong.named)), names.at(static_cast<int>(wrong.performed)));
    return text.toUtf8();
}

} // namespace

void writeSyntheticRecordings(const QString& folder, int subjects, int takes, JobContext& job, Filmed filmed) {
    makeFolder(folder);
    for (int subject = 1; subject <= subjects; ++subject) {
        job.stopIfCancelled();
        job.report({.stage = u"Generating"_s, .done = subject - 1, .total = subjects});
        const qsizetype count = qsizetype{takes} * syntheticActionCount;
        parallelFor(count, [&](qsizetype index) {
            const Take take =
                takeNamed(static_cast<SyntheticAction>(index / takes), subject, static_cast<int>(index % takes) + 1);
            // A planted take gets a number of its own, so that it is no copy of another.
            const Skeletons performance =
                perform(take.performed, subject, take.named == take.performed ? take.take : 100 + take.take);
            const QString path = folder + u'/' + take.name();
            if (const QString file = path + u".skeleton"_s; !QFileInfo::exists(file))
                writeFile(file, toNtuText(performance, inVideo));
            if (const QString file = path + u".aedat4"_s; filmed.events && !QFileInfo::exists(file))
                convert(filmEvents(performance, subject * count + index), file, {});
            if (const QString file = path + u".mp4"_s; filmed.video && !QFileInfo::exists(file))
                writeFile(file, filmVideo(performance, subject, propOf(take.performed), isLeftHanded(subject)));
        });
    }
}

QString defaultDemoFolder() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + u"/kinelens/demo"_s;
}

Project openDemoProject(const QString& folder) {
    const QDir place(folder);
    if (place.exists() && !place.isEmpty() && !place.exists(recordingsFolder))
        refuse(u"%1 holds other files. Give the demo a new or empty folder."_s.arg(folder));
    makeFolder(place.filePath(recordingsFolder));
    return Project::openOrCreate(folder);
}

void importDemoData(const Project& project, JobContext& job) {
    const QString folder = QDir(project.folder()).filePath(recordingsFolder);
    writeFile(project.folder() + u"/README.txt"_s, answerKey());
    writeSyntheticRecordings(folder, 12, 4, job, {.events = true, .video = true});
    const ImportResult result = importFiles(project, findFiles({.paths = {folder}}, job), job);
    if (!result.problems.isEmpty()) fail(result.problems.first().path + u": "_s + result.problems.first().text);
    job.note(result.summary());
}

QList<TrainRequest> demoRuns() {
    // Plainer than the preset, which makes no mistakes here but the planted ones, and so leaves nothing to look into.
    const QMap<QString, QString> small{{u"widths"_s, u"16,32,32,64"_s},
                                       {u"strides"_s, u"1,2,1,2"_s},
                                       {u"frames"_s, u"16"_s},
                                       {u"batch"_s, u"16"_s},
                                       {u"rotate"_s, u"10"_s},
                                       {u"stretch"_s, u"0.05"_s},
                                       {u"tilt"_s, u"3"_s},
                                       {u"epochs"_s, u"24"_s},
                                       {u"jitter"_s, u"0"_s},
                                       {u"with_motion"_s, u"no"_s},
                                       {u"align"_s, u"none"_s},
                                       {u"centre"_s, u"first"_s},
                                       {u"warp"_s, u"0"_s},
                                       {u"smoothing"_s, u"0.1"_s},
                                       {u"test_samplings"_s, u"1"_s},
                                       {u"crop"_s, u"0.8"_s}};
    return {{.run = u"events"_s,
             .model = u"ev-gait-3dgraph"_s,
             .settings = {{u"epochs"_s, u"15"_s}, {u"test_samplings"_s, u"1"_s}},
             .resume = true},
            {.run = u"teacher"_s, .model = u"aagcn"_s, .settings = small, .resume = true},
            {.run = u"student"_s, .model = u"agcnnet"_s, .teacher = u"teacher"_s, .settings = small, .resume = true}};
}

QString addDemoHands(const Project& project, JobContext& job) {
    const QString student = demoRuns().last().run, hands = u"hands"_s, fusion = student + u'+' + hands;
    // From random weights, so that the demo needs no network.
    train(project,
          {.run = hands,
           .model = u"lrdcn"_s,
           .input = u"hands"_s,
           .settings = {{u"weights"_s, u"random"_s},
                        {u"side"_s, u"64"_s},
                        {u"window"_s, u"4"_s},
                        {u"step"_s, u"12"_s},
                        {u"hidden"_s, u"64"_s}},
           .resume = true},
          job);
    if (!StoredRun::find(project, fusion))
        fuse(project, {.run = fusion, .parts = weighRuns({student, hands}, {})}, job);
    const auto mixedUpBy = [&](const QString& run) {
        const Evaluation evaluation = report(project, run).evaluation;
        const auto placeOf = [&](SyntheticAction action) {
            const QString name = datasets().get(u"synthetic"_s).classNames.at(static_cast<int>(action));
            return std::ranges::find(evaluation.classes, name,
                                     [](const auto& entry) { return entry.actionClass.name; }) -
                   evaluation.classes.begin();
        };
        const qsizetype writing = placeOf(Writing), phone = placeOf(Phone);
        return std::max(writing, phone) < evaluation.classes.size()
                   ? evaluation.confusion[writing][phone] + evaluation.confusion[phone][writing]
                   : 0;
    };
    return u"A skeleton shows no pen or phone. On these synthetic clips the student mixes the two up in %1, and the run %2, which also sees the hands, in %3."_s
        .arg(counted(mixedUpBy(student), u"test clip"_s), inQuotes(fusion), QString::number(mixedUpBy(fusion)));
}

QString demoHint(const Evaluation& evaluation) {
    const qsizetype weakest = evaluation.weakestClass();
    const qsizetype other = weakest < 0 ? -1 : evaluation.mostConfusedWith(weakest);
    if (other < 0) return u"The student gets every test clip right."_s;
    return u"The student is weakest on %1, which it most often takes for %2."_s.arg(
        inQuotes(evaluation.classes[weakest].actionClass.name), inQuotes(evaluation.classes[other].actionClass.name));
}

} // namespace kinelens
