#include "models/skeleton/six_stream.h"

#include "models/skeleton/skeleton_models.h"

namespace kinelens {
namespace {

QList<PartRecipe> partsOf(const Recipe& whole) {
    const bool distils =
        whole.settings[u"distillation"].toDouble() > 0 || whole.settings[u"soft_targets"].toDouble() > 0;
    QList<PartRecipe> parts;
    qint64 seed = 10 * whole.seed; // each part has its own, whichever others there are
    const auto add = [&](const QString& name, const QString& model, const QString& input) -> PartRecipe& {
        Recipe recipe = whole;
        recipe.model = model;
        recipe.input = input;
        recipe.seed = seed++;
        recipe.settings = {};
        for (const Setting& setting : models().get(model).settings())
            recipe.settings[setting.name] = whole.settings[setting.name];
        return parts.emplaceBack(PartRecipe{.name = name, .recipe = recipe});
    };
    for (const QString& stream : {u"joint"_s, u"bone"_s, u"directed"_s}) {
        const bool directed = stream == u"directed";
        const QString input = directed ? u"joint"_s : stream;
        const QString teacher = u"teacher-"_s + stream;
        QJsonObject& taught =
            add(teacher, directed ? u"dgnn"_s : whole.settings[u"teacher_model"].toString(), input).recipe.settings;
        if (whole.settings[u"teacher_epochs"].toInt() > 0) {
            taught[u"epochs"] = whole.settings[u"teacher_epochs"];
            taught[u"drops"] = whole.settings[u"teacher_drops"];
        }
        if (!distils) parts.removeLast();
        for (const QString& view : {QString(), u"-rotated"_s}) {
            PartRecipe& student = add(stream + view, directed ? u"dgcnnet"_s : u"agcnnet"_s, input + view);
            student.recipe.teacher = distils ? teacher : QString();
            student.weight = 1;
        }
    }
    return parts;
}

} // namespace

Model sixStreamModel() {
    using enum Setting::Type;
    Model model = skeletonModel(u"six-stream"_s,
                                u"Six-stream ensemble: three teachers, six distilled students and their fusion"_s, {});
    model.inputs = {u"all"_s};
    model.ownSettings << QList<Setting>{
        {u"teacher_model"_s, u"The teacher of the four AGCNNets"_s, Choice, 0, 0, {u"agcn"_s, u"aagcn"_s}},
        {u"teacher_epochs"_s, u"The teachers' epochs; with 0 they follow the students' schedule"_s, Integer, 0,
         100'000},
        {u"teacher_drops"_s, u"The teachers' drops, if they have their own epochs"_s, Integers, 1, 100'000},
    };
    model.parts = partsOf;
    return model;
}

} // namespace kinelens
