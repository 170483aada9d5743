#include "actions/train/fine_tuning.h"

#include "actions/train/hub.h"
#include "core/files.h"
#include "importers/containers/torch_file.h"

namespace kinelens {
namespace {

void takeAll(const NamedArrays& learned, const QList<ActionClass>& parentClasses, const LoadedModel& model,
             const NamedArrays& fresh) {
    if (learned.size() != fresh.size()) fail(u"It has other layers."_s);
    NamedArrays weights = learned;
    for (const char* name : {engine::classifierWeight, engine::classifierBias}) {
        const Array known = arrayNamed(learned, name);
        Array rows = fresh.at(name);
        if (known.shape().at(0) != parentClasses.size() || known.row(0).size() != rows.row(0).size())
            fail(u"Its classifier has another width."_s);
        for (qsizetype index = 0; index < model.record.classes.size(); ++index) {
            const auto same = std::ranges::find(parentClasses, model.record.classes[index].id, &ActionClass::id);
            if (same != parentClasses.end())
                std::ranges::copy(known.row(same - parentClasses.begin()), rows.row(index).begin());
        }
        weights[name] = rows;
    }
    model.network->setWeights(weights);
}

void takeBackbone(NamedArrays learned, const LoadedModel& model, NamedArrays fresh) {
    for (auto& [name, array] : fresh)
        if (name.starts_with(engine::backbonePrefix)) {
            arrayNamed(learned, name);
            array = std::move(learned.at(name));
        }
    model.network->setWeights(fresh);
}

/// Among a folder's, those that Hugging Face's tools save come first.
QString weightsFileIn(const QDir& folder) {
    for (const QString& name : {u"model.safetensors"_s, u"pytorch_model.bin"_s})
        if (folder.exists(name)) return folder.filePath(name);
    const QStringList names = folder.entryList({u"*.safetensors"_s, u"*.pth"_s, u"*.pt"_s}, QDir::Files);
    if (names.size() != 1)
        fail(u"%1 has %2. Name the one to start from."_s.arg(
            folder.path(), counted(names.size(), u"file of weights"_s, u"files of weights"_s)));
    return folder.filePath(names.first());
}

NamedArrays readPublished(const QString& source, JobContext& job) {
    QString path = source;
    if (QFileInfo(source).isDir())
        path = weightsFileIn(source);
    else if (!QFileInfo::exists(source) && isHubName(source))
        path = fetchFromHub(source, job);
    job.report({.stage = u"Preparing"_s});
    return readBytes(path, 9).endsWith('{') ? readSafetensors(path).arrays : readTorchWeights(path);
}

} // namespace

void startFrom(const StoredRun& parent, LoadedModel& model) {
    NamedArrays fresh = model.network->weights(), learned = parent.weights();
    auto loaded = attempt([&] { takeAll(learned, parent.record().classes, model, fresh); });
    if (!loaded && fresh.begin()->first.starts_with(engine::backbonePrefix))
        loaded = attempt([&] { takeBackbone(std::move(learned), model, std::move(fresh)); });
    if (!loaded)
        refuse(u"These settings do not fit the run %1. %2"_s.arg(inQuotes(parent.name()), loaded.error().message));
}

void startFromPretrained(LoadedModel& model, JobContext& job) {
    const QString source = model.pipeline->pretrainedSource();
    if (source.isEmpty()) return;
    NamedArrays published = readPublished(source, job);
    const auto loaded =
        attempt([&] { takeBackbone(model.pipeline->adopt(std::move(published)), model, model.network->weights()); });
    if (!loaded)
        fail(u"%1 does not hold the weights of this %2. %3"_s.arg(
            source, model.record.recipe.settings.value(u"backbone").toString(), loaded.error().message));
}

} // namespace kinelens
