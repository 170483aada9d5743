#include "actions/loaded_model.h"

#include "actions/nobody.h"
#include "core/base/random.h"
#include "core/video/video_stream.h"
#include "models/engine_loader.h"

namespace kinelens {
namespace {

constexpr std::size_t memoryBudget = std::size_t{2} << 30U;

/// A network that also gets a direction with each input, so that no pipeline has to pass one on.
class Directed final : public engine::Network {
public:
    Directed(engine::Network& network, const Array& direction) : network_(network), direction_(direction) {}

    std::int64_t parameterCount() const override { return network_.parameterCount(); }
    NamedArrays weights() const override { return network_.weights(); }
    void setWeights(const NamedArrays& weights) override { network_.setWeights(weights); }
    NamedArrays infer(const NamedArrays& inputs, bool explain, const engine::StopRequested& stop) override {
        NamedArrays directed = inputs;
        directed["direction"] = direction_;
        return network_.infer(directed, explain, stop);
    }

private:
    engine::Network& network_;
    const Array& direction_;
};

} // namespace

QStringList inventionsFor(const Pipeline& pipeline, const Recipe& recipe, const QList<const Clip*>& clips) {
    QStringList all;
    for (const Clip* clip : clips)
        if (const StreamInfo* stream = modelOf(recipe).streamOf(*clip, recipe.input);
            stream != nullptr && pipeline.objection(stream->details).isEmpty())
            for (const QString& text : {pipeline.invention(stream->details),
                                        stream->isSimulated() ? u"The events are simulated from video."_s : QString()})
                if (!text.isEmpty() && !all.contains(text)) all << text;
    return all;
}

LoadedModel LoadedModel::untrained(RunRecord record, const Hardware& hardware) {
    const Model& model = modelOf(record.recipe);
    auto pipeline = model.makePipeline(record.recipe, record.inputShape);
    engine::NetworkSpec spec = pipeline->network(record.classes.size());
    spec.device = hardware.chosenDevice();
    auto network = loadEngine().createNetwork(spec, record.recipe.seed);
    return {std::move(record), &model, std::move(pipeline), std::move(network), hardware};
}

LoadedModel LoadedModel::of(const StoredRun& run, const Hardware& hardware) {
    RunRecord record = run.record();
    if (record.holdsOnlyScores())
        refuse(u"The run %1 holds only scores, and no network to ask."_s.arg(inQuotes(run.name())));
    LoadedModel model = untrained(std::move(record), hardware);
    model.network->setWeights(run.weights());
    return model;
}

qint64 LoadedModel::clipsAtOnce() const {
    const qint64 ranks = hardware.team != nullptr ? hardware.team->size() : 1;
    const qint64 share = (record.recipe.settings[u"batch"].toInteger() + ranks - 1) / ranks;
    const qint64 most = hardware.atOnce > 0 ? hardware.atOnce : record.recipe.settings[u"at_once"].toInteger();
    return most > 0 ? std::min(most, share) : share;
}

const StreamInfo* LoadedModel::streamOf(const Project& project, const Clip& clip) const {
    const StreamInfo* stream = model->streamOf(clip, record.recipe.input);
    return stream != nullptr && pipeline->objection(stream->details).isEmpty() &&
                   project.storedStream(*stream).fileIsThere() && !showsNobody(project, *stream)
               ? stream
               : nullptr;
}

NamedArrays LoadedModel::infer(std::vector<Showing> batch, bool explain, const JobContext& job,
                               const Array& direction) const {
    Directed directed(*network, direction);
    NamedArrays outputs = pipeline->infer(direction.values().empty() ? *network : directed, batch, explain, job);
    const std::span logits = outputs.at("logits").values();
    for (int sampling = 1; sampling < record.recipe.settings[u"test_samplings"].toInt(); ++sampling) {
        // The same for every clip, so that its scores do not depend on its batch.
        for (Showing& showing : batch)
            showing.seed =
                Random{static_cast<std::uint64_t>(record.recipe.seed), static_cast<std::uint64_t>(sampling)}.next();
        const NamedArrays more = pipeline->infer(*network, batch, false, job);
        std::ranges::transform(logits, more.at("logits").values(), logits.begin(), [&](float mean, float next) {
            return mean + (next - mean) / static_cast<float>(sampling + 1);
        });
    }
    return outputs;
}

SampleSet::SampleSet(const Project& project, const LoadedModel& model, QList<const Clip*> clips, JobContext& job)
    : project_(project), model_(model), clips_(std::move(clips)), job_(job), kept_(clips_.size()) {}

std::shared_ptr<const Sample> SampleSet::sample(qsizetype index) {
    const std::scoped_lock lock(preparing_);
    if (kept_[index]) return kept_[index];
    std::shared_ptr<const Sample> prepared;
    try {
        prepared = model_.pipeline->prepareFor(
            *model_.network, *model_.model->open(*clips_[index], model_.record.recipe.input, openerOf(project_)), job_);
    } catch (const engine::OutOfMemory&) {
        throw;
    } catch (const std::exception& error) {
        job_.stopIfCancelled();
        fail(u"The clip %1: %2"_s.arg(inQuotes(clips_[index]->id), error.what()));
    }
    job_.stopIfCancelled();
    if (keptBytes_ < memoryBudget) {
        kept_[index] = prepared;
        keptBytes_ += prepared->bytes();
    }
    return prepared;
}

void SampleSet::preload() {
    // Ranks start at different places, and so share the work of filling the project's cache.
    const qsizetype first = engine::shareOf(clips_.size(), model_.hardware.team).first;
    for (qsizetype index = 0; index < clips_.size() && keptBytes_ < memoryBudget; ++index) {
        job_.stopIfCancelled();
        sample((first + index) % clips_.size());
        job_.report({.stage = u"Loading"_s, .done = index + 1, .total = clips_.size()});
    }
}

NamedArrays SampleSet::trainingBatch(std::span<const engine::Draw> draws) {
    std::vector<Showing> batch;
    for (const engine::Draw& draw : draws)
        batch.push_back({.sample = sample(static_cast<qsizetype>(draw.sample)), .seed = draw.seed});
    return model_.pipeline->collate(batch);
}

bool SampleSet::isNeverAugmented() {
    return std::ranges::all_of(std::views::iota(qsizetype{0}, clips_.size()), [&](qsizetype index) {
        job_.stopIfCancelled();
        const auto shown = [&, prepared = sample(index)](std::optional<std::uint64_t> seed) {
            return model_.pipeline->collate(std::array{Showing{prepared, seed}});
        };
        // A video model scores a clip by all of its windows, and trains on one.
        return model_.model->streamKind != videoKindName && shown(index + 1) == shown({});
    });
}

Scores SampleSet::score(const QString& stage) {
    const qsizetype batchSize = model_.clipsAtOnce();
    Scores scores;
    for (qsizetype first = 0; first < clips_.size(); first += batchSize) {
        job_.stopIfCancelled();
        std::vector<Showing> batch;
        for (qsizetype index = first; index < std::min(first + batchSize, clips_.size()); ++index) {
            batch.push_back({.sample = sample(index)});
            scores.clips << clips_[index]->id;
            if (!stage.isEmpty()) job_.report({.stage = stage, .done = index + 1, .total = clips_.size()});
        }
        const NamedArrays outputs = model_.infer(std::move(batch), false, job_);
        scores.logits.append(arrayNamed(outputs, "logits"));
        scores.features.append(arrayNamed(outputs, "features"));
    }
    return scores;
}

} // namespace kinelens
