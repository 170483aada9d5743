#include "actions/ensemble.h"

namespace kinelens {

Ensemble::Ensemble(const Project& project, const StoredRun& run) {
    add(project, run, 1, 0);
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
                curve.name = classes.at(curve.index).name;
        }
        inspection.layers << layers;
        if (!inspection.inputs.isEmpty()) continue;
        inspection.inputs = model.pipeline->views(*sample, *stream);
        inspection.inputKind = input->kind;
    }
    inspection.guesses = topGuesses(sum, classes);
    return inspection;
}

} // namespace kinelens
