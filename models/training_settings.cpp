#include "models/training_settings.h"

#include "core/text.h"

namespace kinelens {

QList<Setting> trainingSettings() {
    using enum Setting::Type;
    return {
        {u"epochs"_s, u"Passes over the training clips"_s, Integer, 1, 100'000},
        {u"least_steps"_s,
         u"Unless epochs is given, a small set gets up to four times as many, to reach this many steps"_s, Integer, 0,
         1'000'000},
        {u"train_share"_s, u"Share of each class's training clips that is used"_s, Real, 0.001, 1},
        {u"batch"_s, u"Clips in each step"_s, Integer, 1, 4096},
        {u"optimiser"_s, u"AdamW, or SGD with Nesterov momentum 0.9"_s, Choice, 0, 0, {u"adamw"_s, u"sgd"_s}},
        {u"rate"_s, u"The highest learning rate"_s, Real, 0, 10},
        {u"warmup"_s, u"Epochs over which the rate rises from 0"_s, Integer, 0, 1000},
        {u"drops"_s, u"Epochs at which the rate falls tenfold; with none it follows a cosine"_s, Integers, 1, 100'000},
        {u"decay"_s, u"Weight decay"_s, Real, 0, 1},
        {u"smoothing"_s, u"Label smoothing"_s, Real, 0, 0.9},
        {u"balance"_s, u"Draw every class equally often"_s, Switch},
        {u"distillation"_s, u"Weight of the mean squared distance to a teacher's features"_s, Real, 0, 10'000},
        {u"soft_targets"_s, u"Weight of the divergence from a teacher's softened logits"_s, Real, 0, 1000},
        {u"temperature"_s, u"How much the logits are softened"_s, Real, 0.1, 100},
        {u"test_samplings"_s, u"A clip's logits are the mean over it and augmented copies, this many in all"_s, Integer,
         1, 100},
    };
}

engine::TrainingPlan planFrom(const QJsonObject& settings) {
    return {.batchSize = settings[u"batch"].toInteger(),
            .atOnce = settings[u"at_once"].toInteger(),
            .balanceClasses = settings[u"balance"].toBool(),
            .optimiser = settings[u"optimiser"].toString().toStdString(),
            .schedule = {.epochs = settings[u"epochs"].toInteger(),
                         .rate = settings[u"rate"].toDouble(),
                         .warmupEpochs = settings[u"warmup"].toInteger(),
                         .dropEpochs = integersOf(settings[u"drops"])},
            .weightDecay = settings[u"decay"].toDouble(),
            .labelSmoothing = settings[u"smoothing"].toDouble(),
            .frozenGraphEpochs = settings[u"freeze_graph"].toInteger(),
            .distillationWeight = settings[u"distillation"].toDouble(),
            .softTargetWeight = settings[u"soft_targets"].toDouble(),
            .temperature = settings[u"temperature"].toDouble()};
}

} // namespace kinelens
