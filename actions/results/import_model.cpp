#include "actions/results/import_model.h"

#include "actions/loaded_model.h"
#include "actions/results/run_classes.h"
#include "core/skeleton/layout.h"
#include "core/store/clip_store.h"
#include "core/store/label_store.h"
#include "importers/containers/torch_file.h"
#include "models/engine_loader.h"
#include "models/skeleton/published/checkpoint.h"
#include "models/skeleton/published/published_input.h"

#include <QFileInfo>

namespace kinelens {
namespace {

/// pyskl calls its files j, b, jm and bm.
QString inputNamedBy(const QString& path) {
    const QString name = QFileInfo(path).absoluteFilePath().section(u'/', -2).toLower();
    const auto has = [&](const QString& words) {
        return name.contains(QRegularExpression(u"(?<![a-z])(%1)(?![a-z])"_s.arg(words)));
    };
    return (has(u"bones?|bonemotion|bm?(?=\\.pth|/)"_s) ? u"bone"_s : u"joint"_s) +
           (has(u"(joint|bone)?motion|vel(ocity)?|[jb]m(?=\\.pth|/)"_s) ? u"-motion"_s : QString());
}

const Layout& layoutFor(const Checkpoint& checkpoint, const QString& asked) {
    static const QMap<qint64, QString> usual{
        {17, u"coco-17"_s}, {18, u"openpose-18"_s}, {20, u"kinect-v1"_s}, {21, u"hand-21"_s}, {25, u"kinect-v2"_s}};
    if (asked.isEmpty() && !usual.contains(checkpoint.joints))
        refuse(u"The network has %1. Name their layout."_s.arg(counted(checkpoint.joints, u"joint"_s)));
    const QString name = asked.isEmpty() ? usual[checkpoint.joints] : asked;
    const Layout& layout = layoutNamed(name);
    if (layout.jointCount() != checkpoint.joints)
        refuse(u"The network has %1, and the layout %2 has %3."_s.arg(
            counted(checkpoint.joints, u"joint"_s), layout.name, QString::number(layout.jointCount())));
    return layout;
}

ClassList classesFor(const Checkpoint& checkpoint, const QString& asked) {
    const bool ofNtu = checkpoint.joints == 25 || checkpoint.joints == 17;
    QString source = asked;
    if (source.isEmpty() && ofNtu && (checkpoint.classes == 60 || checkpoint.classes == 120))
        source = u"ntu%1"_s.arg(checkpoint.classes);
    if (source.isEmpty() && checkpoint.joints == 20 && checkpoint.classes == 10) source = u"nucla"_s;
    return source.isEmpty() ? ClassList::numbered(checkpoint.classes) : ClassList::named(source, checkpoint.classes);
}

std::optional<Split> splitFor(const Project& project, const ModelRequest& request) {
    const QString path = request.file.toLower().remove(u'-').remove(u'_');
    for (const Split& split : loadSplits(project))
        if (request.split.isEmpty() ? !split.dataset.isEmpty() && path.contains(QString(split.name).remove(u'-'))
                                    : split.name == request.split)
            return split;
    if (!request.split.isEmpty())
        refuse(u"There is no split %1. The project has: %2."_s.arg(inQuotes(request.split),
                                                                   loadSplitNames(project).join(u", ")));
    return {};
}

struct ModelPlan {
    Checkpoint checkpoint;
    ClassList classes;
    std::optional<Split> split;
    RunRecord record;

    ModelPlan(const Project& project, const ModelRequest& request)
        : checkpoint(read(request.file)), classes(classesFor(checkpoint, request.classes)),
          split(splitFor(project, request)) {
        if (request.run.trimmed().isEmpty()) refuse(u"The run needs a name."_s);
        if (StoredRun::find(project, request.run))
            refuse(u"There is already a run named %1."_s.arg(inQuotes(request.run)));
        const Model& model = models().get(checkpoint.model);
        const QString input = request.input.isEmpty() ? inputNamedBy(request.file) : request.input;
        if (!model.inputs.contains(input) || input.endsWith(u"rotated"))
            refuse(u"This network takes no input %1."_s.arg(inQuotes(input)));
        record.recipe = {.model = model.name,
                         .input = input,
                         .settings = model.preset(u"paper"_s),
                         .split = split ? split->name : QString()};
        record.inputShape = publishedShape(checkpoint, layoutFor(checkpoint, request.layout));
        QJsonObject& settings = record.recipe.settings;
        settings[u"widths"] = checkpoint.widths;
        settings[u"strides"] = checkpoint.strides;
        settings[u"frames"] = publishedInputOf(record.inputShape).frames;
        settings[u"test_samplings"] = 1;
        settings[u"batch"] = 8;
        for (const QString& name : std::as_const(classes.names))
            record.classes << ActionClass{.name = name};
        if (request.input.isEmpty()) record.notes << u"Its input is taken to be %1, by its path alone."_s.arg(input);
        if (!split)
            record.notes
                << u"The checkpoint does not say what it was trained on, so its test clips may be among those."_s;
    }

    static Checkpoint read(const QString& path) {
        NamedArrays weights = readTorchWeights(path);
        auto checkpoint = attempt([&] { return Checkpoint::of(weights); });
        if (!checkpoint) fail(path + u": "_s + checkpoint.error().message);
        return std::move(*checkpoint);
    }

    QString summary() const {
        return u"%1 with %2, on the %3 input of %4 in %5D. It takes %6. Its %7 are %8."_s.arg(
            checkpoint.title, counted(checkpoint.widths.size(), u"block"_s), record.recipe.input,
            layoutOf(record.inputShape).name, QString::number(record.inputShape[u"coordinates"].toInt()),
            publishedInputOf(record.inputShape).describe(), counted(checkpoint.classes, u"class"_s, u"classes"_s),
            someOf(classes.names, 3));
    }
};

} // namespace

QString describeModel(const Project& project, const ModelRequest& request) {
    const ModelPlan plan(project, request);
    return (QStringList{plan.summary()} + plan.record.notes).join(u'\n');
}

void importModel(const Project& project, const ModelRequest& request, JobContext& job) {
    job.report({.stage = u"Preparing"_s});
    const ModelPlan plan(project, request);
    job.note(plan.summary());
    loadEngine().setThreadCount(0);
    LoadedModel model = LoadedModel::untrained(plan.record, {});
    model.network->setWeights(plan.checkpoint.fittedTo(model.network->weights()));
    model.record.parameters = model.network->parameterCount();

    const Catalog catalog = loadCatalog(project);
    const auto partOf = [&](const Clip& clip) {
        return plan.split ? plan.split->parts.value(clip.id, Part::Train) : Part::Test;
    };
    QList<const Clip*> fitting, scored;
    for (const Clip& clip : catalog.clips())
        if (model.streamOf(project, clip) != nullptr) {
            fitting << &clip;
            if (partOf(clip) == Part::Test) scored << &clip;
        }
    if (scored.isEmpty())
        job.note(
            u"The project has no test clip that it takes, so it has no accuracy. predict scores those that come later."_s);
    Scores scores = SampleSet(project, model, scored, job).score(u"Scoring"_s);
    scores.logits.reshape({scored.size(), plan.checkpoint.classes});
    project.database().write([&] {
        model.record.classes = plan.classes.store(project);
        for (const Clip* clip : std::as_const(fitting))
            if (const qsizetype label = model.record.indexOfClass(clip->label); label >= 0)
                model.record.samples << RunSample{.clip = clip->id, .part = partOf(*clip), .label = label};
        StoredRun::createFinished(project, request.run, model.record, scores).saveWeights(model.network->weights());
    });
}

} // namespace kinelens
