#include "widgets/annotate/align_dialog.h"

#include "widgets/dialogs/dialog_form.h"

#include <QComboBox>
#include <QDoubleSpinBox>

namespace kinelens {

AlignDialog::AlignDialog(Editor& editor, QWidget* parent)
    : EditDialog(u"Line up the streams"_s, editor, parent), offset_(new QDoubleSpinBox) {
    auto* form = new DialogForm;
    stream_ = form->addChoice(u"Move"_s, {});
    offset_->setDecimals(4);
    offset_->setRange(-1e6, 1e6);
    offset_->setSuffix(u" s"_s);
    offset_->setKeyboardTracking(false);
    form->addRow(u"It starts at"_s, offset_);
    body()->addLayout(form);
    addButton(u"By &motion"_s, [this] { find(AlignBy::Motion); });
    addButton(u"By &triggers"_s, [this] { find(AlignBy::Triggers); });
    connect(offset_, &QDoubleSpinBox::valueChanged, this, [this, &editor](double seconds) {
        if (chosenStream() == nullptr) return;
        StreamInfo placed = *chosenStream();
        placed.offsetUs = qRound64(1e6 * seconds);
        place(editor.current().id(), placed);
    });
    connect(stream_, &QComboBox::currentIndexChanged, this, &AlignDialog::showOffset);
    connect(&editor.current(), &CurrentClip::changed, this, &AlignDialog::listStreams);
    connect(&editor.project(), &OpenProject::labelsChanged, this, &AlignDialog::showOffset);
    listStreams();
    offset_->setFocus();
    resize(440, 180);
}

const StreamInfo* AlignDialog::chosenStream() const {
    const Clip* clip = editor().current().clip();
    return clip != nullptr ? clip->streamIn(choiceOf(stream_)) : nullptr;
}

void AlignDialog::listStreams() {
    QStringList roles;
    if (const Clip* clip = editor().current().clip())
        for (const StreamInfo& stream : movableStreams(*clip))
            roles << stream.role;
    setChoices(stream_, roles);
    showOffset();
    say(roles.isEmpty() ? u"This clip has no two streams to line up."_s
                        : u"Up and Down move it by a frame. The first stream and the intervals stay where they are."_s);
}

void AlignDialog::showOffset() {
    const Playhead& playhead = editor().current().playhead();
    const QSignalBlocker quiet(offset_);
    offset_->setEnabled(chosenStream() != nullptr);
    offset_->setValue(chosenStream() != nullptr ? static_cast<double>(chosenStream()->offsetUs) / 1e6 : 0);
    offset_->setSingleStep(static_cast<double>(playhead.edgeBeside(playhead.timeUs(), 1) - playhead.timeUs()) / 1e6);
}

void AlignDialog::place(const QString& clipId, const StreamInfo& placed) {
    editor().perform(u"moving the "_s + placed.role,
                     [change = changeTo(clipId, placed)](const Project&) { return Changes{change}; });
}

void AlignDialog::find(AlignBy by) {
    if (chosenStream() == nullptr) return;
    const Clip clip = *editor().current().clip();
    say(u"Looking…"_s);
    editor().project().start(
        Lane::Import, u"Line up "_s + clip.id, this,
        [clip, role = choiceOf(stream_), by](const Project& project, JobContext& job) {
            return findAlignment(project, clip, role, by, job);
        },
        [this, id = clip.id](const Result<Alignment>& found) {
            say(found ? u"Lined up: %1."_s.arg(found->evidence) : found.error().message, !found);
            if (found) place(id, found->placed);
        });
}

} // namespace kinelens
