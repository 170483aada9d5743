#include "actions/train/fine_tuning.h"

#include "actions/hub.h"
#include "core/files.h"
#include "importers/containers/torch_file.h"

#include <QCryptographicHash>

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

NamedArrays readPublished(const QString& path) {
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

QString carriedWeights(const Project& project, const QString& source) {
    const QByteArray hash = QCryptographicHash::hash(source.toUtf8(), QCryptographicHash::Sha256);
    return project.folder() + u"/pretrained/"_s + QString::fromLatin1(hash.first(8).toHex());
}

QString pretrainedFile(const Project& project, const QString& source, JobContext& job) {
    if (QFileInfo::exists(carriedWeights(project, source))) return carriedWeights(project, source);
    if (QFileInfo(source).isDir()) return weightsFileIn(source);
    return !QFileInfo::exists(source) && isHubName(source)
               ? fetchFromHub(source, u"give the file as the setting weights. Nothing was trained"_s, job)
               : source;
}

void startFromPretrained(const Project& project, LoadedModel& model, JobContext& job) {
    const QString source = model.pipeline->pretrainedSource();
    if (source.isEmpty()) return;
    const QString path = pretrainedFile(project, source, job);
    job.report({.stage = u"Preparing"_s});
    NamedArrays published = readPublished(path);
    const auto loaded =
        attempt([&] { takeBackbone(model.pipeline->adopt(std::move(published)), model, model.network->weights()); });
    if (!loaded)
        fail(u"%1 does not hold the weights of this %2. %3"_s.arg(
            source, model.record.recipe.settings.value(u"backbone").toString(), loaded.error().message));
}

} // namespace kinelens
