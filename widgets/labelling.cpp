#include "widgets/labelling.h"

#include "widgets/state/label_command.h"

#include <QMenu>

namespace kinelens {

Labelling::Labelling(OpenProject& project, ClipBrowser& browser, ClipDetails& details, const Commands& commands,
                     QObject* parent)
    : QObject(parent), project_(project), browser_(browser) {
    const QString menu = u"Label"_s;
    QAction* undo = undo_.createUndoAction(this);
    QAction* redo = undo_.createRedoAction(this);
    undo->setShortcut(Qt::CTRL | Qt::Key_Z);
    redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    commands.add(menu, undo);
    commands.add(menu, redo);
    commands.add(menu, u"Type a class's name"_s, {Qt::Key_F2}, this, [&details] { details.editLabel(); });
    commands.add(menu, u"Confirm and go on"_s, {Qt::CTRL | Qt::Key_Return, Qt::CTRL | Qt::Key_Enter}, this, [&] {
        details.commitLabel();
        browser.moveBy(1);
    });
    commands.add(menu, u"Take the label away"_s, {Qt::Key_Delete}, this, [this] { label({}); });
    for (int index = 0; index < 9; ++index)
        numberKeys_ << commands.add(menu, {}, {QKeySequence(Qt::Key_1 + index)}, this,
                                    [this, index] { label(project_.catalog().classes().at(index).name); });
    nameNumberKeys();

    connect(&project, &OpenProject::labelsChanged, this, &Labelling::nameNumberKeys);
    connect(&details, &ClipDetails::labelChosen, this, &Labelling::label);
    connect(&details, &ClipDetails::editingEnded, &browser, &ClipBrowser::focusTable);
    connect(&browser, &ClipBrowser::nameStarted, &details, &ClipDetails::editLabel);
}

void Labelling::label(const QString& className) {
    const QStringList clips = browser_.selectedClips();
    if (clips.isEmpty()) return;
    undo_.push(new LabelCommand(project_, clips, className, [this](const QString& clip) { browser_.showClip(clip); }));
}

void Labelling::nameNumberKeys() {
    const QStringList names = project_.catalog().classNames();
    for (qsizetype index = 0; index < numberKeys_.size(); ++index) {
        numberKeys_[index]->setText(u"Label as "_s + names.value(index).replace(u'&', u"&&"_s));
        numberKeys_[index]->setVisible(index < names.size());
    }
}

} // namespace kinelens
