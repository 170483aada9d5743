#include "widgets/dialogs/import_dialog.h"

#include "core/events/stored_events.h"
#include "core/flow/flow_stream.h"
#include "core/skeleton/recorded_skeletons.h"
#include "core/skeleton/upright.h"
#include "importers/events/column_guess.h"
#include "widgets/common/plain_text.h"
#include "widgets/dialogs/dialog_form.h"
#include "widgets/dialogs/recording_preview.h"

#include <QFileDialog>

#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>
#include <QStandardPaths>
#include <QTreeWidget>

namespace kinelens {
namespace {

QString describe(const FoundFiles& found) {
    QSet<QString> classes;
    QStringList datasets;
    QStringList formats;
    qsizetype labelled = 0;
    for (const FoundFile& file : found.files) {
        if (file.dataset != nullptr && !datasets.contains(file.dataset->title)) datasets << file.dataset->title;
        if (!formats.contains(file.importer->title)) formats << file.importer->title;
        if (file.className.isEmpty()) continue;
        classes << file.className;
        ++labelled;
    }
    QString text = counted(found.files.size(), u"recording"_s);
    if (!datasets.isEmpty()) text += u" of "_s + someOf(datasets, 3);
    if (!formats.isEmpty()) text += u", read as "_s + someOf(formats, 3);
    text += labelled == 0 ? u", with no labels. A pattern can take them from the names."_s
                          : u", with %1 in %2."_s.arg(counted(labelled, u"label"_s),
                                                      counted(classes.size(), u"class"_s, u"classes"_s));
    qsizetype intervals = 0;
    for (const AnnotationFile& file : found.annotations)
        intervals += file.contents.intervalCount();
    if (!found.annotations.isEmpty())
        text = (found.files.isEmpty() ? QString() : text + u' ') +
               u"%1, with %2."_s.arg(
                   counted(found.annotations.size(), u"file of annotations"_s, u"files of annotations"_s),
                   counted(intervals, u"interval"_s));
    if (!found.unmatched.isEmpty()) text += u" The pattern does not fit %1."_s.arg(someOf(found.unmatched, 2));
    for (const QString& note : found.notes.mid(0, 2))
        text += u'\n' + note;
    if (!found.problems.isEmpty()) text += u"\n%1: %2"_s.arg(found.problems.first().path, found.problems.first().text);
    return text;
}

} // namespace

ImportDialog::ImportDialog(const QStringList& paths, bool asksForProject, QWidget* parent)
    : CheckedDialog(u"Import recordings"_s, u"Import"_s, parent), options_(new DialogForm), files_(new QTreeWidget),
      preview_(new RecordingPreview) {
    auto* places = new DialogForm;
    addPlaces(places, asksForProject);
    addReadOptions(options_);
    files_->setHeaderLabels({u"recording"_s, u"format"_s, u"label"_s, u"attributes"_s});
    files_->setRootIsDecorated(false);
    files_->setUniformRowHeights(true);
    auto* grid = new QGridLayout;
    grid->setHorizontalSpacing(14);
    grid->addLayout(places, 0, 0);
    grid->addLayout(options_, 0, 1);
    grid->addWidget(files_, 1, 0);
    grid->addWidget(preview_, 1, 1);
    grid->setColumnStretch(0, 1);
    body()->addLayout(grid);
    resize(1060, 640);

    connect(pathsText_, &QLineEdit::textEdited, this,
            [this](const QString& text) { paths_ = QStringList{text.trimmed()}; });
    for (const DialogForm* form : {places, options_})
        connect(form, &DialogForm::changed, this, &ImportDialog::recheck);
    connect(files_, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
        const int row = files_->indexOfTopLevelItem(item);
        preview_->showFile(row >= 0 && row < listed_.size() ? &listed_.at(row) : nullptr);
    });
    setPaths(paths);
    pathsText_->setFocus();
}

void ImportDialog::addPlaces(DialogForm* form, bool asksForProject) {
    const auto askForFolder = [this](const QString& title) { return QFileDialog::getExistingDirectory(this, title); };
    const auto chooseFolder = [=, this] {
        if (const QString folder = askForFolder(u"A folder of recordings"_s); !folder.isEmpty()) setPaths({folder});
    };
    const auto chooseFiles = [this] { setPaths(QFileDialog::getOpenFileNames(this, u"Recordings"_s)); };
    const auto chooseLabels = [this] { labels_->setText(QFileDialog::getOpenFileName(this, u"A table of labels"_s)); };
    const auto chooseProject = [=, this] {
        if (const QString folder = askForFolder(u"The project's folder"_s); !folder.isEmpty())
            project_->setText(folder);
    };
    pathsText_ =
        form->addText(u"From"_s, u"a folder, or files"_s, {{u"Folder…"_s, chooseFolder}, {u"Files…"_s, chooseFiles}});
    pathsText_->setToolTip(plainToolTip(readableFormats()));
    pattern_ = form->addText(u"Pattern"_s, u"Not needed for a known data set. For your own: {class}/{subject}_{*}"_s);
    labels_ = form->addText(u"Labels"_s, u"or a CSV or Excel sheet with the columns clip and label"_s,
                            {{u"Choose…"_s, chooseLabels}});
    project_ = form->addText(u"Project"_s, {}, {{u"Choose…"_s, chooseProject}});
    form->setRowVisible(form->rowCount() - 1, asksForProject);

    const QString documents = QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation);
    QString folder = documents + u"/Kinelens project"_s;
    for (int number = 2; QFileInfo::exists(folder); ++number)
        folder = documents + u"/Kinelens project "_s + QString::number(number);
    project_->setText(QDir::toNativeSeparators(folder));
}

void ImportDialog::addReadOptions(DialogForm* form) {
    const QString judged = u"from the files"_s;
    // If a layout of the user's is broken, the preview says so.
    layout_ = form->addChoice(u"Layout"_s, attempt([] { return layouts().names(); }).value_or(QStringList()), judged);
    const QString fromFile = u"a layout's file…"_s;
    layout_->addItem(fromFile);
    connect(layout_, &QComboBox::textActivated, this, [this, fromFile](const QString& text) {
        if (text != fromFile) return;
        const QString path = QFileDialog::getOpenFileName(this, u"A layout"_s, {}, u"*.json"_s);
        if (!path.isEmpty()) layout_->insertItem(1, QFileInfo(path).fileName(), path);
        layout_->setCurrentIndex(path.isEmpty() ? 0 : 1);
    });
    up_ = form->addChoice(u"Up"_s, upAxes(), judged);
    axes_ = form->addText(u"Array axes"_s, u"from the shape, or such as NCTVM"_s);
    rate_ = form->addText(u"Frames a second"_s, u"from the files, or else 30"_s);
    bound_ = form->addText(u"Flow's bound"_s, u"20 pixels, for denseflow's images"_s);
    columns_ = form->addText(u"Columns"_s, u"as guessed, or such as x,y,t,-p"_s);
    columns_->setToolTip(u"The order in a table of events. _ passes over a column, and -p says that 1 is OFF."_s);
    timeUnit_ = form->addChoice(u"Unit of time"_s, timeUnits(), u"as guessed"_s);
    sensor_ = form->addText(u"Sensor"_s, u"from the files, or such as 346x260"_s);
    turn_ = form->addChoice(u"Turn clockwise"_s, {u"90"_s, u"180"_s, u"270"_s}, u"no"_s);
}

/// All of them while it is not known what the files are.
void ImportDialog::offerOptionsFor(const FoundFiles& found) {
    if (found.files.isEmpty() && found.problems.isEmpty()) return;
    const auto has = [&](const QString& kind) {
        return !found.problems.isEmpty() ||
               std::ranges::any_of(found.files, [&](const FoundFile& file) { return file.importer->kind == kind; });
    };
    constexpr int rateRow = 3, boundRow = 4;
    for (int row = 0; row < options_->rowCount(); ++row)
        options_->setRowVisible(row, has(row <= rateRow ? skeletonKindName : eventsKindName));
    options_->setRowVisible(boundRow, has(flowKindName));
    if (std::ranges::any_of(found.files, [](const FoundFile& file) { return file.importer->fileForEachFrame; }))
        options_->setRowVisible(rateRow, true);
}

ImportRequest ImportDialog::request() const {
    // What is no number is out of every range, and the check says so.
    const auto numberIn = [](const QLineEdit* edit) {
        bool isNumber = false;
        const double number = edit->text().replace(u',', u'.').toDouble(&isNumber);
        return isNumber || edit->text().trimmed().isEmpty() ? number : -1;
    };
    return {.paths = paths_,
            .pattern = pattern_->text(),
            .labels = labels_->text().trimmed(),
            .options = {.layout = choiceOf(layout_),
                        .up = choiceOf(up_),
                        .axes = axes_->text().trimmed(),
                        .framesPerSecond = numberIn(rate_),
                        .flowBound = numberIn(bound_),
                        .columns = columns_->text().trimmed(),
                        .timeUnit = choiceOf(timeUnit_),
                        .sensor = sensor_->text().trimmed(),
                        .turnDegrees = choiceOf(turn_).toInt()}};
}

QString ImportDialog::projectFolder() const {
    return project_->text().trimmed();
}

void ImportDialog::setPaths(const QStringList& paths) {
    if (paths.isEmpty()) return;
    paths_ = paths;
    pathsText_->setText(someOf(paths, 3));
    recheck();
}

void ImportDialog::check(int ticket) {
    if (search_) search_->cancel();
    if (paths_.value(0).isEmpty() || projectFolder().isEmpty()) {
        conclude(ticket, false, projectFolder().isEmpty() ? u"Name a folder for the project."_s : QString());
        return;
    }
    search_ = jobs_.start(
        Lane::Import, {}, this, [asked = request()](JobContext& job) { return findFiles(asked, job); },
        [this, ticket](const Result<FoundFiles>& found) {
            if (conclude(ticket, found && !(found->files.isEmpty() && found->annotations.isEmpty()),
                         found ? describe(*found) : found.error().message))
                showFiles(found.value_or(FoundFiles()));
        });
}

void ImportDialog::showFiles(const FoundFiles& found) {
    // Spread over all of the files, since the first hundred are often of one class.
    constexpr qsizetype mostRows = 100;
    const int chosen = files_->indexOfTopLevelItem(files_->currentItem());
    offerOptionsFor(found);
    listed_.clear();
    files_->clear();
    for (qsizetype index = 0; index < found.files.size(); index += (found.files.size() - 1) / mostRows + 1) {
        const FoundFile& file = listed_.emplaceBack(found.files[index]);
        QStringList attributes;
        for (const auto& [name, value] : file.attributes.asKeyValueRange())
            attributes << name + u": "_s + value.toString();
        files_->addTopLevelItem(
            new QTreeWidgetItem({file.relativePath, file.importer->name, file.className, attributes.join(u", ")}));
    }
    for (int column = 0; column < 3; ++column) {
        files_->resizeColumnToContents(column);
        files_->setColumnWidth(column, std::min(files_->columnWidth(column) + 16, 300));
    }
    files_->setCurrentItem(files_->topLevelItem(chosen >= 0 && chosen < listed_.size() ? chosen : 0));
}

} // namespace kinelens
