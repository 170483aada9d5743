#include "widgets/dialogs/import_dialog.h"

#include "widgets/common/plain_text.h"

#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QStandardPaths>
#include <QTreeWidget>

namespace kinelens {
namespace {

QString describe(const FoundFiles& found) {
    QSet<QString> classes;
    QStringList datasets;
    qsizetype labelled = 0;
    for (const FoundFile& file : found.files) {
        if (file.dataset != nullptr && !datasets.contains(file.dataset->title)) datasets << file.dataset->title;
        if (file.className.isEmpty()) continue;
        classes << file.className;
        ++labelled;
    }
    QString text = counted(found.files.size(), u"recording"_s);
    if (!datasets.isEmpty()) text += u" of "_s + datasets.join(u" and ");
    text += labelled == 0 ? u", with no labels. A pattern can take them from the names."_s
                          : u", with %1 in %2."_s.arg(counted(labelled, u"label"_s),
                                                      counted(classes.size(), u"class"_s, u"classes"_s));
    if (!found.unmatched.isEmpty()) text += u" The pattern does not fit %1."_s.arg(someOf(found.unmatched, 2));
    if (!found.problems.isEmpty()) text += u"\n%1: %2"_s.arg(found.problems.first().path, found.problems.first().text);
    return text;
}

} // namespace

ImportDialog::ImportDialog(const QStringList& paths, bool asksForProject, QWidget* parent)
    : CheckedDialog(u"Import recordings"_s, u"Import"_s, parent), pathsText_(new QLineEdit), pattern_(new QLineEdit),
      project_(new QLineEdit), preview_(new QTreeWidget) {
    const auto lineWith = [this](QLineEdit* edit, const QList<std::pair<QString, std::function<void()>>>& buttons) {
        auto* line = new QHBoxLayout;
        line->addWidget(edit);
        for (const auto& [text, run] : buttons) {
            auto* button = new QPushButton(text);
            button->setAutoDefault(false);
            connect(button, &QPushButton::clicked, this, run);
            line->addWidget(button);
        }
        return line;
    };
    const auto askForFolder = [this](const QString& title) { return QFileDialog::getExistingDirectory(this, title); };
    const auto chooseFolder = [=, this] {
        if (const QString folder = askForFolder(u"A folder of recordings"_s); !folder.isEmpty()) setPaths({folder});
    };
    const auto chooseFiles = [this] { setPaths(QFileDialog::getOpenFileNames(this, u"Recordings"_s)); };
    const auto chooseProject = [=, this] {
        if (const QString folder = askForFolder(u"The project's folder"_s); !folder.isEmpty())
            project_->setText(folder);
    };

    pathsText_->setObjectName(u"paths"_s);
    pathsText_->setPlaceholderText(readableFormats());
    pattern_->setObjectName(u"pattern"_s);
    pattern_->setPlaceholderText(u"Not needed for a known data set. For your own: {class}/{subject}_{*}"_s);
    project_->setObjectName(u"project"_s);
    auto* form = new QFormLayout;
    form->addRow(u"From"_s, lineWith(pathsText_, {{u"Folder…"_s, chooseFolder}, {u"Files…"_s, chooseFiles}}));
    form->addRow(u"Pattern"_s, pattern_);
    form->addRow(u"Project"_s, lineWith(project_, {{u"Choose…"_s, chooseProject}}));
    preview_->setHeaderLabels({u"file"_s, u"label"_s, u"attributes"_s});
    preview_->setRootIsDecorated(false);
    preview_->setUniformRowHeights(true);
    body()->addLayout(form);
    body()->addWidget(preview_);
    form->setRowVisible(2, asksForProject);
    resize(760, 480);

    connect(pathsText_, &QLineEdit::textEdited, this,
            [this](const QString& text) { paths_ = QStringList{text.trimmed()}; });
    for (const QLineEdit* edit : {pathsText_, pattern_, project_})
        connect(edit, &QLineEdit::textChanged, this, &ImportDialog::recheck);
    const QString documents = QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation);
    QString folder = documents + u"/Kinelens project"_s;
    for (int number = 2; QFileInfo::exists(folder); ++number)
        folder = documents + u"/Kinelens project "_s + QString::number(number);
    project_->setText(QDir::toNativeSeparators(folder));
    setPaths(paths);
}

ImportRequest ImportDialog::request() const {
    return {.paths = paths_, .pattern = pattern_->text()};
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
            if (conclude(ticket, found && !found->files.isEmpty(), found ? describe(*found) : found.error().message))
                showPreview(found.value_or(FoundFiles()));
        });
}

void ImportDialog::showPreview(const FoundFiles& found) {
    // Spread over all of the files, since the first hundred are often of one class.
    constexpr qsizetype mostRows = 100;
    preview_->clear();
    for (qsizetype index = 0; index < found.files.size(); index += (found.files.size() - 1) / mostRows + 1) {
        const FoundFile& file = found.files[index];
        QStringList attributes;
        for (const auto& [name, value] : file.attributes.asKeyValueRange())
            attributes << name + u": "_s + value.toString();
        preview_->addTopLevelItem(new QTreeWidgetItem({file.relativePath, file.className, attributes.join(u", ")}));
    }
    for (int column = 0; column < 2; ++column) {
        preview_->resizeColumnToContents(column);
        preview_->setColumnWidth(column, preview_->columnWidth(column) + 16);
    }
}

} // namespace kinelens
