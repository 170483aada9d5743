#include "widgets/labelling.h"

#include "widgets/annotate/class_dialogs.h"
#include "widgets/annotate/history_dialog.h"
#include "widgets/annotate/merge_dialog.h"
#include "widgets/annotate/remarks_form.h"

#include <QApplication>
#include <QMenu>

namespace kinelens {
namespace {

const QString menu = u"Label"_s;

QString asMenuText(QString text) {
    return text.replace(u'&', u"&&"_s);
}

} // namespace

Labelling::Labelling(Editor& editor, Marking& marking, ClipBrowser& browser, ClipDetails& details,
                     const Commands& commands)
    : QObject(&browser), editor_(editor), marking_(marking), browser_(browser), commands_(commands) {
    addUndo();
    commands.add(menu, u"Type a class's name"_s, {Qt::Key_F2}, this, [&details] { details.editLabel(); });
    commands.add(menu, u"Confirm and go on"_s, {Qt::CTRL | Qt::Key_Return, Qt::CTRL | Qt::Key_Enter}, this,
                 [this, &details] {
                     details.commitLabel();
                     confirm();
                 });
    commands.add(menu, u"Take the label or interval away"_s, {Qt::Key_Delete}, this, [this] {
        isRemovingIntervals_ = marking_.remove() || isRemovingIntervals_;
        if (!isRemovingIntervals_ && !marking_.openedAt()) label({});
    });
    connect(&editor.current(), &CurrentClip::changed, this, [this] { isRemovingIntervals_ = false; });
    commands.add(menu, u"Back to the whole clip"_s, {Qt::Key_Escape}, this, [this] {
        const QWidget* focus = QApplication::focusWidget();
        isRemovingIntervals_ = false;
        browser_.focusTable();
        if (focus == QApplication::focusWidget()) marking_.cancel();
    });
    commands.add(menu, u"Write a note"_s, {Qt::Key_F3}, this, [&details] {
        details.commitLabel();
        details.remarks().editNote();
    });
    commands.add(menu, u"Flag it, or not"_s, {Qt::Key_F4}, this, [&details] { details.remarks().toggleFlag(); });
    addDialogs();
    commands.menu(menu)->addSeparator()->setParent(this);

    connect(&editor.project(), &OpenProject::labelsChanged, this, &Labelling::listClassKeys);
    connect(&editor, &Editor::travelled, this, &Labelling::reveal);
    connect(&details, &ClipDetails::labelChosen, this, &Labelling::label);
    connect(&details, &ClipDetails::editingEnded, &browser, &ClipBrowser::focusTable);
    connect(&browser, &ClipBrowser::nameStarted, this, [this, &details](const QString& start) {
        if (editor_.current().playhead().isPlaying()) marking_.close(); // now, and not when the name is typed out
        details.editLabel(start);
    });
}

void Labelling::addUndo() {
    // Never disabled, since an edit may still be on its way to the disk.
    QAction* undo = commands_.add(menu, u"Undo"_s, {Qt::CTRL | Qt::Key_Z}, this, [this] { editor_.undo(); });
    QAction* redo = commands_.add(menu, u"Redo"_s, {Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y}, this,
                                  [this] { editor_.redo(); });
    connect(&editor_, &Editor::stepsChanged, this, [=](const QString& undone, const QString& redone) {
        undo->setText(asMenuText(u"Undo "_s + undone).trimmed());
        redo->setText(asMenuText(u"Redo "_s + redone).trimmed());
    });
}

void Labelling::addDialogs() {
    commands_.add(menu, u"Classes…"_s, {Qt::Key_F5}, this, [this] { (new ClassesDialog(editor_, &browser_))->show(); });
    commands_.add(menu, u"Fields…"_s, {Qt::Key_F6}, this, [this] { (new FieldsDialog(editor_, &browser_))->show(); });
    const auto open = [this]<typename Dialog>(Dialog* dialog) {
        connect(dialog, &Dialog::chosen, this, &Labelling::reveal);
        dialog->show();
    };
    commands_.add(menu, u"History…"_s, {Qt::Key_F7}, this, [=, this] { open(new HistoryDialog(editor_, &browser_)); });
    commands_.add(menu, u"Merge another copy, or settle disagreements…"_s, {Qt::Key_F9}, this,
                  [=, this] { open(new MergeDialog(editor_, &browser_)); });
}

void Labelling::label(const QString& className) {
    const QStringList clips = browser_.selectedClips();
    if (marking_.label(className) || clips.isEmpty()) return;
    const QString subject = clips.size() == 1 ? clips.first() : counted(clips.size(), u"clip"_s);
    editor_.perform(className.isEmpty() ? u"unlabelling "_s + subject : u"labelling %1 as %2"_s.arg(subject, className),
                    std::bind_back(labelChanges, clips, className));
}

void Labelling::confirm() {
    marking_.close();
    if (marking_.confirm()) return;
    editor_.perform(u"confirming a label"_s,
                    std::bind_back(confirmChanges, browser_.selectedClips(), !editor_.project().isBlind()));
    browser_.moveBy(1);
}

void Labelling::listClassKeys() {
    if (const auto keys = classKeys(editor_.project().catalog()); std::exchange(keys_, keys) == keys) return;
    qDeleteAll(std::exchange(keyActions_, {}));
    for (const auto& [key, entry] : keys_.asKeyValueRange())
        keyActions_ << commands_.add(menu, asMenuText(u"Label as "_s + entry.name), {QKeySequence(key)}, this,
                                     [this, name = entry.name] { label(name); });
}

void Labelling::reveal(const Change& change) {
    if (change.clip.isEmpty()) return;
    CurrentClip& current = editor_.current();
    browser_.showClip(change.clip);
    const Interval* interval = change.topic == Topic::Interval ? current.clip()->interval(change.key) : nullptr;
    if (interval != nullptr)
        marking_.select(*interval);
    else
        current.selectInterval({});
}

} // namespace kinelens
