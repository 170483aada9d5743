#include "actions/ensemble.h"

#include "core/pieces.h"
#include "core/store/state_store.h"

namespace kinelens {

Ensemble::Ensemble(const Project& project, const StoredRun& run) {
    add(project, run, 1, 0);
    followClasses(project);
}

void Ensemble::followClasses(const Project& project) {
    folding_ = ClassFolding(members_.front().model.record.classes, Catalog(loadClasses(project), {}));
}

void Ensemble::add(const Project& project, const StoredRun& run, double weight, int depth) {
    constexpr int deepest = 50;
    if (depth > deepest) fail(u"The run %1 is damaged: it is a part of itself."_s.arg(inQuotes(run.name())));
    const QList<RunPart> parts = run.record().parts;
    if (parts.isEmpty())
        members_.push_back({.name = run.name(), .weight = static_cast<float>(weight), .model = LoadedModel::of(run)});
    for (const RunPart& part : parts)
        add(project, StoredRun::getFinished(project, part.run), weight * part.weight, depth + 1);
}

Inspection Ensemble::runOn(const QList<Input>& inputs, bool explain, const JobContext& job) const {
    const QList<ActionClass>& classes = members_.front().model.record.classes;
    std::vector<float> sum(classes.size());
    Inspection inspection;
    for (const auto& [name, weight, model] : members_) {
        auto input = inputs.end();
        for (const QString& kind : model.model->kindsFor(model.record.recipe.input))
            if (input == inputs.end()) input = std::ranges::find(inputs, kind, &Input::kind);
        if (input == inputs.end()) fail(u"It lacks %1."_s.arg(streamKinds().get(model.model->streamKind).noun));
        if (const QString objection = model.pipeline->objection(input->details); !objection.isEmpty()) fail(objection);
        const auto stream = input->open();
        const auto sample = model.pipeline->prepareFor(*model.network, *stream, job);
        const NamedArrays outputs = model.infer({{.sample = sample}}, explain, job);
        for (std::size_t index = 0; index < sum.size(); ++index)
            sum[index] += weight * arrayNamed(outputs, "logits").values()[index];
        if (!explain) continue;
        QList<Explanation> layers = model.pipeline->explain(*sample, outputs);
        if (members_.size() > 1) {
            layers.resize(1);
            layers.first().title = name;
        }
        for (Explanation& layer : layers) {
            layer.kind = input->kind;
            for (Explanation::ClassCurve& curve : layer.curves)
                curve.name = folding_.classes().at(folding_.indexOf(curve.index)).name;
        }
        inspection.layers << layers;
        if (!inspection.inputs.isEmpty()) continue;
        inspection.inputs = model.pipeline->views(*sample, *stream);
        inspection.inputKind = input->kind;
    }
    inspection.guesses = topGuesses(folding_.fold(sum), folding_.classes());
    return inspection;
}

bool Ensemble::takes(const Project& project, const Clip& clip) const {
    return std::ranges::all_of(members_,
                               [&](const Member& member) { return member.model.streamOf(project, clip) != nullptr; });
}

QList<Guess> Ensemble::classify(const Project& project, const Clip& clip, const QList<Piece>& spans,
                                const JobContext& job) const {
    constexpr qsizetype batchSize = 32;
    Array sums = Array::filled({spans.size(), members_.front().model.record.classes.size()});
    std::vector<std::size_t> votes(spans.size());
    for (const auto& [name, weight, model] : members_) {
        const Clip source{.streams = {*model.streamOf(project, clip)}};
        const std::shared_ptr<const Stream> whole = project.openStream(source.streams.first());
        for (qsizetype first = 0; first < spans.size(); first += batchSize) {
            std::vector<Showing> batch;
            std::vector<qsizetype> rows;
            for (qsizetype row = first; row < std::min(first + batchSize, spans.size()); ++row)
                for (const StreamInfo& part : pieceOf(source, spans[row]).streams)
                    if (const auto sample = attempt([&] {
                            return model.pipeline->prepareFor(*model.network, *whole->cut(part.cut.value_or(Cut())),
                                                              job);
                        })) {
                        batch.push_back({.sample = *sample});
                        rows.push_back(row);
                    }
            job.stopIfCancelled();
            if (batch.empty()) continue;
            const Array logits = model.pipeline->infer(*model.network, batch, false, job).at("logits");
            for (qsizetype index = 0; const qsizetype row : rows) {
                std::ranges::transform(sums.row(row), logits.row(index++), sums.row(row).begin(),
                                       [&](float sum, float logit) { return sum + weight * logit; });
                ++votes[row];
            }
        }
    }
    QList<Guess> best;
    for (qsizetype row = 0; row < spans.size(); ++row) {
        const QList<Guess> top = topGuesses(folding_.fold(sums.row(row)), folding_.classes(), 2);
        best << (votes[row] == members_.size() ? top.value(top.first().actionClass.id == backgroundClass.id ? 1 : 0)
                                               : Guess());
    }
    return best;
}

} // namespace kinelens
