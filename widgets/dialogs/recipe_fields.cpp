#include "widgets/dialogs/recipe_fields.h"

#include "actions/train/choose_split.h"
#include "widgets/common/plain_text.h"
#include "widgets/dialogs/settings_form.h"

#include <QComboBox>
#include <QLineEdit>
#include <QScrollArea>
#include <QSpinBox>

#include <set>

namespace kinelens {

RecipeFields::RecipeFields(const OpenProject& project, DialogForm* form, QObject* parent)
    : QObject(parent), form_(form), model_(form->addChoice(u"Model"_s, models().names())),
      preset_(form->addChoice(u"Preset"_s, presetNames())), input_(form->addChoice(u"Input"_s, {})),
      teacher_(form->addChoice(u"Teacher"_s, project.runNames(RunState::Finished), u"none"_s)),
      init_(form->addChoice(u"Start from"_s, project.runNames(RunState::Finished), u"no run"_s)),
      where_(form->addText(u"Clips"_s, u"all, or a query: class in (writing, reading)"_s)),
      samples_(form->addChoice(u"Samples"_s, {u"clips"_s}, u"clips, or intervals if none has a label"_s)),
      split_(form->addChoice(u"Split"_s, splitChoices(project.splitNames()), u"the default"_s)),
      test_(form->addText(u"Or test on"_s, u"a query: subject in (2, 4)"_s)),
      validation_(form->addText(u"Validate on"_s, u"nothing, which keeps the last epoch"_s)),
      seed_(form->addNumber(u"Seed"_s, 0, std::numeric_limits<int>::max())), settings_(new SettingsForm) {
    for (const Model& model : models()) {
        model_->setItemText(model_->findData(model.name), model.summary.section(u':', 0, 0));
        model_->setItemData(model_->findData(model.name), model.summary, Qt::ToolTipRole);
    }
    std::set<QString> tiers;
    for (const Clip& clip : project.catalog().clips())
        for (const Interval& interval : clip.intervals)
            if (!interval.label.isEmpty()) tiers.insert(interval.tier);
    for (const QString& tier : tiers)
        samples_->addItem(u"intervals of the tier "_s + tier, u'@' + tier);
    form->setRowVisible(samples_, !tiers.empty());
    // The first model that the project's clips can feed.
    const QList<Clip>& clips = project.catalog().clips();
    const auto fitting = std::ranges::find_if(models(), [&](const Model& model) {
        return std::ranges::any_of(clips, [&](const Clip& clip) { return clip.stream(model.streamKind) != nullptr; });
    });
    if (fitting != models().end()) choose(model_, fitting->name);
    showModel({});
    for (const QComboBox* box : {model_, preset_})
        connect(box, &QComboBox::currentIndexChanged, this, [this] { showModel({}); });
    // A preset can differ by input. What the user has changed stays.
    connect(input_, &QComboBox::activated, this, [this] {
        QJsonObject changed;
        for (const auto& [name, text] : settings_->changes().asKeyValueRange())
            changed[name] = text;
        showModel(changed);
    });
    connect(init_, &QComboBox::currentIndexChanged, this,
            [this] { settings_->hideInherited(!choiceOf(init_).isEmpty()); });
    connect(test_, &QLineEdit::textChanged, this, [this] { split_->setEnabled(test_->text().trimmed().isEmpty()); });
    connect(settings_, &SettingsForm::changed, form, &DialogForm::changed);
}

QLayout* RecipeFields::columns(const QString& heading) const {
    auto* scroll = new QScrollArea;
    scroll->setWidgetResizable(true);
    scroll->setWidget(settings_);
    auto* columns = new QGridLayout;
    columns->setHorizontalSpacing(18);
    columns->addWidget(headingLabel(heading), 0, 0);
    columns->addWidget(headingLabel(u"Settings (point at one for help)"_s), 0, 1);
    columns->addLayout(form_, 1, 0);
    columns->addWidget(scroll, 1, 1);
    columns->setColumnStretch(0, 5);
    columns->setColumnStretch(1, 4);
    return columns;
}

void RecipeFields::fill(const Recipe& recipe) {
    choose(model_, recipe.model);
    choose(preset_, recipe.preset);
    choose(teacher_, recipe.teacher);
    choose(init_, recipe.init);
    choose(split_, recipe.split);
    choose(samples_, u'@' + recipe.tier);
    where_->setText(recipe.where);
    test_->setText(recipe.test);
    validation_->setText(recipe.validation);
    seed_->setValue(static_cast<int>(recipe.seed));
    choose(input_, recipe.input);
    showModel(recipe.settings);
}

void RecipeFields::setModelOpen(bool open) const {
    for (QComboBox* box : {model_, input_, teacher_, init_})
        box->setEnabled(open);
}

void RecipeFields::showModel(const QJsonObject& values) {
    const Model& model = models().get(model_->currentData().toString());
    const QString input = choiceOf(input_);
    setChoices(input_, model.inputs);
    choose(input_, input);
    for (QComboBox* box : {teacher_, init_})
        box->setEnabled(model_->isEnabled() && !model.parts);
    // If a preset file of the user's is broken, the check says so.
    const QJsonObject preset =
        attempt([&] { return model.preset(choiceOf(preset_), choiceOf(input_)); }).value_or(QJsonObject());
    settings_->showSettings(model, preset, values);
    settings_->hideInherited(!choiceOf(init_).isEmpty());
}

TrainRequest RecipeFields::request() const {
    return {.model = choiceOf(model_),
            .preset = choiceOf(preset_),
            .input = choiceOf(input_),
            .where = where_->text(),
            .split = choiceOf(split_),
            .test = test_->text(),
            .validation = validation_->text(),
            .teacher = choiceOf(teacher_),
            .init = choiceOf(init_),
            .samples = choiceOf(samples_).startsWith(u'@') ? intervalSamplesName : choiceOf(samples_),
            .tier = choiceOf(samples_).section(u'@', 1),
            .seed = seed_->value(),
            .settings = settings_->changes()};
}

} // namespace kinelens
