#include "widgets/dialogs/sweep_dialog.h"

#include "actions/sweep/comparisons.h"
#include "actions/sweep/sweep.h"
#include "models/model.h"
#include "widgets/dialogs/hardware_row.h"

#include <QComboBox>
#include <QLineEdit>
#include <QSpinBox>

namespace kinelens {

SweepDialog::SweepDialog(OpenProject& project, BackgroundWork& work, QWidget* parent)
    : JobDialog(u"Sweep"_s, u"Start"_s, project, work, parent) {
    addName(u"sweep-1"_s);
    comparison_ = form()->addChoice(u"Compare"_s, {}, u"nothing ready-made"_s);
    // If a file of the user's is broken, the ready-made ones are missing and the rest still works.
    if (const auto listed = attempt([&] { return &comparisons(); }))
        for (const Comparison& comparison : **listed)
            comparison_->addItem(comparison.title, comparison.name);
    varied_ = form()->addText(u"Vary"_s, u"such as: rate=0.01,0.003  input=joint,bone"_s);
    seeds_ = form()->addNumber(u"Seeds"_s, 1, 100);
    on_ = form()->addChoice(u"Judge on"_s, sweepTargets());
    for (const auto& [target, text] : {std::pair(u"held-out"_s, u"held-out training subjects"_s),
                                       {u"test"_s, u"the split's test clips, for a final figure"_s},
                                       {u"all"_s, u"folds of all clips"_s}})
        on_->setItemText(on_->findData(target), text);
    folds_ = form()->addText(u"Folds"_s, u"a number, or \"subjects\" to leave each one out"_s);
    recipe_ = new RecipeFields(project, form(), this);
    body()->addLayout(recipe_->columns(u"Sweep"_s));
    where_ = addHardware();
    resize(860, 640);
    connect(comparison_, &QComboBox::currentIndexChanged, this,
            [this] { recipe_->setModelOpen(choiceOf(comparison_).isEmpty()); });
    connect(on_, &QComboBox::currentIndexChanged, this, [this] { folds_->setEnabled(choiceOf(on_) != u"test"); });
}

SweepRequest SweepDialog::request() const {
    static const QRegularExpression beforeKey(uR"([\s,;]*\s(?=\w+\s*=))"_s);
    SweepRequest asked{.name = name(),
                       .base = recipe_->request(),
                       .comparison = choiceOf(comparison_),
                       .varied = varied_->text().trimmed().split(beforeKey, Qt::SkipEmptyParts),
                       .seeds = seeds_->value(),
                       .folds = folds_->isEnabled() ? folds_->text().trimmed() : QString(),
                       .on = choiceOf(on_)};
    // The default stays unsaid, since a model that is varied may have another.
    if (const Model* model = models().find(asked.base.model);
        model != nullptr && asked.base.input == model->inputs.first())
        asked.base.input.clear();
    return asked;
}

JobDialog::Trial SweepDialog::trial() const {
    return [asked = request()](const Project& project, const Catalog& catalog) {
        const SweepPlan plan = prepareSweep(project, catalog, asked);
        return u"%1 for %2. %3"_s.arg(counted(plan.steps.size(), u"run"_s), counted(plan.rows.size(), u"row"_s),
                                      plan.method);
    };
}

void SweepDialog::start(BackgroundWork& work) const {
    where_->start(work, request());
}

} // namespace kinelens
