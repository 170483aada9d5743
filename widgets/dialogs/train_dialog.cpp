#include "widgets/dialogs/train_dialog.h"

#include "actions/train/choose_split.h"
#include "actions/train/plan_run.h"
#include "widgets/common/plain_text.h"
#include "widgets/dialogs/settings_form.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QScrollArea>
#include <QSpinBox>

namespace kinelens {
namespace {

QString choiceOf(const QComboBox* box) {
    return box->currentData().toString();
}

void choose(QComboBox* box, const QString& value) {
    box->setCurrentIndex(std::max(0, box->findData(value)));
}

void setChoices(QComboBox* box, const QStringList& choices, const QString& none = {}) {
    box->clear();
    if (!none.isEmpty()) box->addItem(none);
    for (const QString& choice : choices)
        box->addItem(choice, choice);
}

/// "student" gives "student-2", and that gives "student-3".
QString freeName(const QString& wanted, const QStringList& taken) {
    static const QRegularExpression number(uR"(-\d+$)"_s);
    const QString stem = QString(wanted).remove(number);
    QString name = wanted;
    for (int count = 2; taken.contains(name); ++count)
        name = stem + u'-' + QString::number(count);
    return name;
}

} // namespace

TrainDialog::TrainDialog(OpenProject& project, const BackgroundWork& work, QWidget* parent)
    : CheckedDialog(u"Train a model"_s, u"Train"_s, parent), project_(project), work_(work), form_(new QFormLayout),
      name_(addText(u"Name"_s, {})), model_(addChoice(u"Model"_s, models().names())),
      preset_(addChoice(u"Preset"_s, presetNames())), input_(addChoice(u"Input"_s, {})),
      teacher_(addChoice(u"Teacher"_s, project.runNames(RunState::Finished), u"none"_s)),
      init_(addChoice(u"Start from"_s, project.runNames(RunState::Finished), u"random weights"_s)),
      where_(addText(u"Clips"_s, u"all, or a query: class in (writing, reading)"_s)),
      split_(addChoice(u"Split"_s, splitChoices(project.splitNames()), u"the default"_s)),
      test_(addText(u"Or test on"_s, u"a query: subject in (2, 4)"_s)),
      validation_(addText(u"Validate on"_s, u"nothing, which keeps the last epoch"_s)), seed_(new QSpinBox),
      settings_(new SettingsForm) {
    seed_->setRange(0, std::numeric_limits<int>::max());
    form_->addRow(u"Seed"_s, seed_);
    for (const Model& model : models())
        model_->setItemText(model_->findData(model.name), model.summary.section(u':', 0, 0));

    auto* scroll = new QScrollArea;
    scroll->setWidgetResizable(true);
    scroll->setWidget(settings_);
    auto* columns = new QGridLayout;
    columns->setHorizontalSpacing(18);
    columns->addWidget(headingLabel(u"Run"_s), 0, 0);
    columns->addWidget(headingLabel(u"Settings (point at one for help)"_s), 0, 1);
    columns->addLayout(form_, 1, 0);
    columns->addWidget(scroll, 1, 1);
    columns->setColumnStretch(0, 5);
    columns->setColumnStretch(1, 4);
    body()->addLayout(columns);
    resize(780, 520);

    const ShownRun* shown = project.run();
    fill(shown != nullptr ? shown->results->record().recipe : Recipe(),
         shown != nullptr ? shown->run.name() : u"run-1"_s);
    for (const QComboBox* box : {model_, preset_})
        connect(box, &QComboBox::currentIndexChanged, this, [this] { showModel({}); });
    connect(init_, &QComboBox::currentIndexChanged, this,
            [this] { settings_->hideInherited(!choiceOf(init_).isEmpty()); });
    connect(test_, &QLineEdit::textChanged, this, [this] { split_->setEnabled(test_->text().trimmed().isEmpty()); });
    split_->setEnabled(test_->text().isEmpty());
    connect(settings_, &SettingsForm::changed, this, &TrainDialog::recheck);
}

QComboBox* TrainDialog::addChoice(const QString& label, const QStringList& choices, const QString& none) {
    auto* box = new QComboBox;
    box->setObjectName(label);
    setChoices(box, choices, none);
    form_->addRow(label, box);
    connect(box, &QComboBox::currentIndexChanged, this, &TrainDialog::recheck);
    return box;
}

QLineEdit* TrainDialog::addText(const QString& label, const QString& placeholder) {
    auto* edit = new QLineEdit;
    edit->setObjectName(label);
    edit->setPlaceholderText(placeholder);
    form_->addRow(label, edit);
    connect(edit, &QLineEdit::textChanged, this, &TrainDialog::recheck);
    return edit;
}

void TrainDialog::fill(const Recipe& recipe, const QString& earlierName) {
    QStringList taken = work_.busyRuns();
    for (const StoredRun& run : project_.runs())
        taken << run.name();
    name_->setText(freeName(earlierName, taken));
    choose(model_, recipe.model);
    choose(preset_, recipe.preset);
    choose(teacher_, recipe.teacher);
    choose(init_, recipe.init);
    choose(split_, recipe.split);
    where_->setText(recipe.where);
    test_->setText(recipe.test);
    validation_->setText(recipe.validation);
    seed_->setValue(static_cast<int>(recipe.seed));
    showModel(recipe.settings);
    choose(input_, recipe.input);
}

void TrainDialog::showModel(const QJsonObject& values) {
    const Model& model = models().get(choiceOf(model_));
    const QString input = choiceOf(input_);
    setChoices(input_, model.inputs);
    choose(input_, input);
    // If a preset file of the user's is broken, the check says so.
    const QJsonObject preset = attempt([&] { return model.preset(choiceOf(preset_)); }).value_or(QJsonObject());
    settings_->showSettings(model, preset, values);
    settings_->hideInherited(!choiceOf(init_).isEmpty());
}

TrainRequest TrainDialog::request() const {
    return {.run = name_->text().trimmed(),
            .model = choiceOf(model_),
            .preset = choiceOf(preset_),
            .input = choiceOf(input_),
            .where = where_->text(),
            .split = split_->isEnabled() ? choiceOf(split_) : QString(),
            .test = test_->text(),
            .validation = validation_->text(),
            .teacher = choiceOf(teacher_),
            .init = choiceOf(init_),
            .seed = seed_->value(),
            .settings = settings_->changes()};
}

void TrainDialog::check(int ticket) {
    if (work_.busyRuns().contains(request().run)) {
        conclude(ticket, false, u"A run of that name is already in the job list."_s);
        return;
    }
    project_.start(
        Lane::Inference, {}, this,
        [catalog = project_.catalog(), asked = request()](const Project& project, JobContext&) {
            const RunPlan plan = planRun(project, catalog, asked);
            return (QStringList{plan.summary() + u'.'} + plan.record.notes).join(u'\n');
        },
        [this, ticket](const Result<QString>& plan) {
            conclude(ticket, plan.has_value(), plan ? *plan : plan.error().message);
        });
}

} // namespace kinelens
