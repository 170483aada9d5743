#include "actions/ensemble.h"

#include "core/pieces.h"
#include "core/skeleton/recorded_skeletons.h"
#include "core/store/state_store.h"

namespace kinelens {

Ensemble::Ensemble(const Project& project, const StoredRun& run, Hardware hardware) : hardware_(std::move(hardware)) {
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
        members_.push_back(
            {.name = run.name(), .weight = static_cast<float>(weight), .model = LoadedModel::of(run, hardware_)});
    for (const RunPart& part : parts)
        add(project, StoredRun::getFinished(project, part.run), weight * part.weight, depth + 1);
}

bool Ensemble::needs(const QString& kind) const {
    return std::ranges::any_of(members_, [&](const Member& member) {
        const Model& model = *member.model.model;
        return model.streamKind == kind || model.guides.value(member.model.record.recipe.input).kind == kind;
    });
}

QStringList Ensemble::inventionsFor(const Clip& clip) const {
    QStringList all;
    for (const Member& member : members_)
        all << kinelens::inventionsFor(*member.model.pipeline, member.model.record.recipe, {&clip});
    all.removeDuplicates();
    return all;
}

Ensemble::Prepared Ensemble::prepare(const Clip& clip, const StreamOpener& opener, const JobContext& job) const {
    Prepared prepared;
    for (const auto& [name, weight, model] : members_) {
        const auto stream = model.model->open(clip, model.record.recipe.input, opener);
        const StreamInfo& info = *model.model->streamOf(clip, model.record.recipe.input);
        if (const QString objection = model.pipeline->objection(info.details); !objection.isEmpty()) fail(objection);
        prepared << Taken{info, stream, model.pipeline->prepareFor(*model.network, *stream, job)};
    }
    return prepared;
}

Array Ensemble::directionOf(const Contrast& contrast) const {
    Array direction;
    if (contrast.forClass.isEmpty()) return direction;
    const qsizetype count = members_.front().model.record.classes.size();
    direction = Array::filled({count});
    for (const float sign : {1.0F, -1.0F}) {
        const std::vector side(std::from_range,
                               std::views::iota(qsizetype{0}, count) | std::views::filter([&](qsizetype index) {
                                   const QString& id = folding_.classes().at(folding_.indexOf(index)).id;
                                   if (sign > 0 || contrast.againstClass.isEmpty())
                                       return (id == contrast.forClass) == (sign > 0);
                                   return id == contrast.againstClass;
                               }));
        if (side.empty()) refuse(u"The run never learned that class."_s);
        for (const qsizetype index : side)
            direction.values()[index] += sign / static_cast<float>(side.size());
    }
    return direction;
}

QList<Guess> Ensemble::guessWithout(Prepared clip, const Mask& mask, const JobContext& job) const {
    const auto touches = [&](const Taken& taken) {
        return std::ranges::any_of(mask.items, [&](const Hidden& hidden) {
            return taken.info.kind == skeletonKindName ? hidden.area.isNull() : hidden.bodyPart.isEmpty();
        });
    };
    if (!mask.isEmpty() && std::ranges::none_of(clip, touches))
        refuse(clip.first().info.kind == skeletonKindName
                   ? u"The run looks at skeletons, which have body parts and no areas."_s
                   : u"The run looks at pictures or events, which have areas and no body parts."_s);
    for (const auto& [member, taken] : std::views::zip(members_, clip))
        if (touches(taken))
            taken.sample = member.model.pipeline->hide(*member.model.network, *taken.sample, *taken.stream,
                                                       mask.onClockOf(taken.info), job);
    return runOn(clip, false, job).guesses;
}

Inspection Ensemble::runOn(const Prepared& clip, bool explain, const JobContext& job, const Contrast& contrast) const {
    std::vector<float> sum(members_.front().model.record.classes.size());
    const Array direction = directionOf(contrast);
    Inspection inspection;
    for (const auto& [member, taken] : std::views::zip(members_, clip)) {
        const auto& [name, weight, model] = member;
        const auto& [info, stream, sample] = taken;
        const NamedArrays outputs = model.infer({{.sample = sample}}, explain, job, direction);
        for (std::size_t index = 0; index < sum.size(); ++index)
            sum[index] += weight * arrayNamed(outputs, "logits").values()[index];
        if (!explain) continue;
        QList<Explanation> layers = model.pipeline->explain(*sample, outputs);
        if (members_.size() > 1) {
            layers.resize(1);
            layers.first().title = name;
        }
        for (Explanation& layer : layers) {
            layer.kind = info.kind;
            if (!contrast.forClass.isEmpty())
                layer.measure = layer.partSpans.empty() ? u"evidence (logit)"_s : u"evidence (Grad-CAM)"_s;
            for (Explanation::ClassCurve& curve : layer.curves)
                curve.name = folding_.classes().at(folding_.indexOf(curve.index)).name;
        }
        inspection.layers << layers;
        if (!inspection.inputs.isEmpty()) continue;
        inspection.inputs = model.pipeline->views(*sample, *stream);
        inspection.inputKind = info.kind;
    }
    inspection.guesses = topGuesses(folding_.fold(sum), folding_.classes(), folding_.classes().size());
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
        const std::shared_ptr<const Stream> whole =
            model.model->open(clip, model.record.recipe.input, openerOf(project));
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
