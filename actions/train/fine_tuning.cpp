#include "actions/train/fine_tuning.h"

namespace kinelens {

void startFrom(const StoredRun& parent, LoadedModel& model) {
    const QList<ActionClass> parentClasses = parent.record().classes;
    const NamedArrays fresh = model.network->weights();
    NamedArrays weights = parent.weights();
    const auto loaded = attempt([&] {
        if (weights.size() != fresh.size()) fail(u"It has other layers."_s);
        for (const char* name : {engine::classifierWeight, engine::classifierBias}) {
            const Array learned = arrayNamed(weights, name);
            Array rows = fresh.at(name);
            if (learned.shape().at(0) != parentClasses.size() || learned.row(0).size() != rows.row(0).size())
                fail(u"Its classifier has another width."_s);
            for (qsizetype index = 0; index < model.record.classes.size(); ++index) {
                const auto same = std::ranges::find(parentClasses, model.record.classes[index].id, &ActionClass::id);
                if (same != parentClasses.end())
                    std::ranges::copy(learned.row(same - parentClasses.begin()), rows.row(index).begin());
            }
            weights[name] = rows;
        }
        model.network->setWeights(weights);
    });
    if (!loaded)
        refuse(u"These settings do not fit the run %1. %2"_s.arg(inQuotes(parent.name()), loaded.error().message));
}

} // namespace kinelens
