#include "actions/train/train_request.h"

#include "core/result.h"
#include "core/text.h"
#include "models/settings.h"

namespace kinelens {
namespace {

constexpr std::array<std::pair<QLatin1StringView, QString TrainRequest::*>, 12> texts{{
    {"run"_L1, &TrainRequest::run},
    {"model"_L1, &TrainRequest::model},
    {"preset"_L1, &TrainRequest::preset},
    {"input"_L1, &TrainRequest::input},
    {"where"_L1, &TrainRequest::where},
    {"split"_L1, &TrainRequest::split},
    {"test"_L1, &TrainRequest::test},
    {"validation"_L1, &TrainRequest::validation},
    {"teacher"_L1, &TrainRequest::teacher},
    {"init"_L1, &TrainRequest::init},
    {"samples"_L1, &TrainRequest::samples},
    {"tier"_L1, &TrainRequest::tier},
}};

} // namespace

QJsonObject TrainRequest::toJson() const {
    QJsonObject json;
    for (const auto& [key, member] : texts)
        if (!(this->*member).isEmpty()) json[key] = this->*member;
    if (seed) json[u"seed"] = *seed;
    if (fold) json[u"fold"] = fold->toJson();
    QJsonObject values;
    for (const auto& [name, text] : settings.asKeyValueRange())
        values[name] = text;
    json[u"settings"] = values;
    return json;
}

TrainRequest TrainRequest::changedBy(const QJsonObject& changes) const {
    TrainRequest changed = *this;
    for (const QString& key : changes.keys()) {
        const QJsonValue value = changes[key];
        const auto* text = std::ranges::find(texts, key, [](const auto& entry) { return QString(entry.first); });
        if (text != texts.end())
            changed.*text->second = value.toString();
        else if (key == u"seed")
            changed.seed = value.toInteger();
        else if (key == u"fold")
            changed.fold = Fold::fromJson(value);
        else if (key == u"settings")
            for (const QString& name : value.toObject().keys())
                changed.settings[name] = Setting::format(value[name]);
        else
            refuse(u"A run has nothing called %1. Settings go under \"settings\"."_s.arg(inQuotes(key)));
    }
    return changed;
}

} // namespace kinelens
