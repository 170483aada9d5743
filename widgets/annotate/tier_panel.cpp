#include "widgets/annotate/tier_panel.h"

#include "widgets/annotate/align_dialog.h"
#include "widgets/annotate/tier_view.h"
#include "widgets/common/plain_text.h"
#include "widgets/dialogs/dialog_form.h"

#include <QDialogButtonBox>
#include <QLineEdit>
#include <QToolButton>

namespace kinelens {

TierPanel::TierPanel(Editor& editor, Marking& marking, const Commands& commands)
    : Panel(u"Tiers"_s), editor_(editor), marking_(marking), commands_(commands), view_(new TierView(editor, marking)) {
    QLabel* keys = quietLabel(hint());
    keys->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    body()->addWidget(view_, 1);
    body()->addWidget(keys);
    connect(&marking, &Marking::changed, keys, [this, keys] { keys->setText(hint()); });
    addMarkingCommands();
    addViewCommands();
}

QAction* TierPanel::add(const QString& text, const QList<QKeySequence>& keys, const std::function<void()>& run) {
    return commands_.add(u"Intervals"_s, text, keys, this, [this, run] {
        Q_EMIT wanted();
        run();
    });
}

void TierPanel::addButton(QAction* action, const QString& text) {
    action->setIconText(text);
    action->setToolTip(action->shortcut().isEmpty()
                           ? action->text()
                           : u"%1 (%2)"_s.arg(action->text(), action->shortcut().toString(QKeySequence::NativeText)));
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setFocusPolicy(Qt::NoFocus);
    addToTitleBar(button);
}

void TierPanel::addMarkingCommands() {
    using enum Marking::End;
    Marking* marking = &marking_;
    addButton(add(u"Start an interval"_s, {Qt::Key_I}, [=] { marking->open(); }), u"Start"_s);
    addButton(add(u"End it"_s, {Qt::Key_O}, [=] { marking->close(); }), u"End"_s);
    addButton(add(u"Mark a point event"_s, {Qt::Key_Period}, [=] { marking->addPoint(); }), u"Point"_s);
    addButton(add(u"Split at the playhead"_s, {Qt::Key_Slash}, [=] { marking->split(); }), u"Split"_s);
    addButton(add(u"Merge with the next"_s, {Qt::CTRL | Qt::Key_Slash}, [=] { marking->join(); }), u"Merge"_s);
    add(u"Move its start to the playhead"_s, {Qt::SHIFT | Qt::Key_I}, [=] { marking->moveToPlayhead(Start); });
    add(u"Move its end to the playhead"_s, {Qt::SHIFT | Qt::Key_O}, [=] { marking->moveToPlayhead(Finish); });
    const auto addNudges = [&](const QString& what, Marking::End end, Qt::KeyboardModifiers modifiers) {
        add(u"Nudge %1 back"_s.arg(what), {modifiers | Qt::Key_Left}, [=] { marking->nudge(end, -1); });
        add(u"Nudge %1 forward"_s.arg(what), {modifiers | Qt::Key_Right}, [=] { marking->nudge(end, 1); });
    };
    addNudges(u"its start"_s, Start, Qt::AltModifier);
    addNudges(u"its end"_s, Finish, Qt::AltModifier | Qt::ShiftModifier);
    addNudges(u"all of it"_s, Both, Qt::ControlModifier | Qt::ShiftModifier);
    add(u"Previous interval"_s, {Qt::CTRL | Qt::Key_Left}, [=] { marking->selectNext(-1); });
    add(u"Next interval"_s, {Qt::CTRL | Qt::Key_Right}, [=] { marking->selectNext(1); });
    add(u"Tier above"_s, {Qt::CTRL | Qt::Key_Up}, [=] { marking->stepTier(-1); });
    add(u"Tier below"_s, {Qt::CTRL | Qt::Key_Down}, [=] { marking->stepTier(1); });
    addButton(add(u"New tier…"_s, {Qt::CTRL | Qt::Key_N}, [this] { askForTier(); }), u"New tier…"_s);
    add(u"A tier for each person"_s, {}, [=] { marking->addTierForEachPerson(); });
}

void TierPanel::addViewCommands() {
    addButton(add(u"Line up the streams…"_s, {Qt::Key_F8}, [this] { (new AlignDialog(editor_, this))->show(); }),
              u"Line up…"_s);
    auto* snap = new QAction(u"Snap to other ends and triggers"_s, this);
    snap->setCheckable(true);
    snap->setChecked(true);
    connect(snap, &QAction::toggled, view_, &TierView::setSnapping);
    commands_.add(u"Intervals"_s, snap);
    addButton(snap, u"Snap"_s);
    const auto zoomBy = [this](double factor) {
        return [this, factor] { view_->zoom(factor, editor_.current().playhead().timeUs()); };
    };
    addButton(add(u"Zoom out"_s, {Qt::Key_Minus}, zoomBy(0.5)), u"−"_s);
    addButton(add(u"Zoom in"_s, {Qt::Key_Plus, Qt::Key_Equal}, zoomBy(2)), u"+"_s);
    addButton(add(u"Show the whole clip"_s, {Qt::Key_0}, zoomBy(1e-12)), u"Fit"_s);
}

void TierPanel::askForTier() {
    auto* dialog = new QDialog(this);
    dialog->setWindowTitle(u"New tier"_s);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* form = new DialogForm;
    dialog->setLayout(form);
    const QLineEdit* name = form->addText(u"Name"_s, marking_.tier().name);
    const QLineEdit* person = form->addText(u"Person"_s, u"anybody"_s);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    form->addRow(buttons);
    connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    connect(dialog, &QDialog::accepted, this, [this, name, person] {
        const QString typed = name->text().simplified();
        marking_.useTier({typed.isEmpty() ? name->placeholderText() : typed, person->text().simplified()});
    });
    dialog->open();
}

QString TierPanel::hint() const {
    if (marking_.openedAt())
        return u"O ends the interval after the frame in view. A class's key ends it with that class. Esc gives up."_s;
    const Interval* selected = editor_.current().interval();
    if (selected == nullptr)
        return u"I starts an interval, or drag on a tier. Ctrl+Left and Right select one. Scroll to zoom, and right-drag to pan."_s;
    if (selected->isProposal)
        return u"Ctrl+Enter accepts the proposal, Delete turns it down, and a class's key or name accepts it as that class."_s;
    return u"A key or a name gives its class. Alt+Left and Right nudge its start, and with Shift its end. Esc goes back to the whole clip."_s;
}

} // namespace kinelens
