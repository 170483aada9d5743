#include "widgets/tracks/tracks_panel.h"

#include "actions/annotations/track_edits.h"
#include "widgets/common/plain_text.h"
#include "widgets/dialogs/from_video_dialogs.h"
#include "widgets/tracks/track_rows.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QScrollArea>
#include <QToolButton>

namespace kinelens {
namespace {

using enum Correction::Kind;

const QString menu = u"Tracks"_s;

} // namespace

TracksPanel::TracksPanel(Editor& editor, BackgroundWork& work, const Commands& commands)
    : Panel(menu), editor_(editor), current_(editor.current()), rows_(new TrackRows(current_)),
      skeletons_(new QComboBox), hint_(quietLabel({}, Wrap::Yes)) {
    skeletons_->setAccessibleName(u"Skeleton"_s);
    addToTitleBar(skeletons_);
    const auto find = [this, &work] { (new PoseDialog(editor_.project(), work, current_.id(), this))->open(); };
    addButton(commands.add(menu, u"Find skeletons in videos…"_s, {Qt::CTRL | Qt::SHIFT | Qt::Key_F}, this, find),
              u"Find skeletons…"_s);
    nextDoubt_ = commands.add(menu, u"Next doubtful frame"_s, {Qt::ALT | Qt::SHIFT | Qt::Key_N}, this,
                              [this] { showNextDoubt(); });
    addButton(nextDoubt_, u"Next doubtful"_s);
    addCorrection(commands, Main, u"Make main"_s, u"Make this the main person"_s, Qt::Key_M);
    addCorrection(commands, Swap, u"Swap"_s, u"Swap two people from here on"_s, Qt::Key_S);
    addCorrection(commands, Join, u"Join"_s, u"Join two tracks"_s, Qt::Key_J);
    addCorrection(commands, Fill, u"Fill gap"_s, u"Fill the gap here"_s, Qt::Key_G);
    addCorrection(commands, Delete, u"Delete"_s, u"Delete the track"_s, Qt::Key_D);

    auto* scroll = new QScrollArea;
    scroll->setWidget(rows_);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    body()->addWidget(scroll, 1);
    hint_->setMargin(4);
    body()->addWidget(hint_);
    connect(&current_, &CurrentClip::streamsArrived, this, &TracksPanel::listSkeletons);
    connect(skeletons_, &QComboBox::activated, this, &TracksPanel::load);
    connect(rows_, &TrackRows::chosen, this, &TracksPanel::showChoice);
    showChoice();
}

void TracksPanel::addButton(QAction* action, const QString& text) {
    action->setIconText(text);
    action->setToolTip(u"%1 (%2)"_s.arg(action->text(), action->shortcut().toString(QKeySequence::NativeText)));
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    addToTitleBar(button);
}

void TracksPanel::addCorrection(const Commands& commands, Correction::Kind kind, const QString& text,
                                const QString& help, Qt::Key key) {
    corrections_[kind] = commands.add(menu, help, {Qt::ALT | Qt::SHIFT | key}, this, [this, kind] { correct(kind); });
    addButton(corrections_[kind], text);
}

void TracksPanel::showEvent(QShowEvent* /*event*/) {
    current_.onJointDropped = [this](const QString& role, const Grip& grip) {
        if (!current_.isOpen()) return;
        Correction move{.kind = Move,
                        .person = grip.person,
                        .frames = {grip.frame, grip.frame + 1},
                        .joint = grip.joint,
                        .points = {grip.asRecorded()}};
        move.points.front().setZ(missingValue);
        editor_.perform(u"moving a joint"_s, std::bind_back(trackChanges, current_.id(), role, move));
    };
    listSkeletons();
}

void TracksPanel::hideEvent(QHideEvent* /*event*/) {
    current_.onJointDropped = nullptr;
    showChoice();
}

void TracksPanel::listSkeletons() {
    if (!isVisible()) return;
    const QString before = skeletons_->currentText();
    skeletons_->clear();
    for (const OpenStream& open : current_.streams())
        if (open.info.kind == skeletonKindName) skeletons_->addItem(open.info.role);
    skeletons_->setCurrentIndex(std::max(0, skeletons_->findText(before)));
    skeletons_->setVisible(skeletons_->count() > 1);
    load();
}

void TracksPanel::load() {
    const QList<OpenStream>& streams = current_.streams();
    const auto found =
        std::ranges::find(streams, skeletons_->currentText(), [](const OpenStream& open) { return open.info.role; });
    const OpenStream stream = found != streams.end() ? *found : OpenStream();
    editor_.project().jobs().start(
        Lane::Playback, {}, this,
        [stream](JobContext& job) {
            return stream.stream ? TrackReport::of(*stream.stream->shareAs<SkeletonStream>(), job) : TrackReport();
        },
        [this, stream, clip = current_.id(), number = ++loads_](const Result<TrackReport>& report) {
            if (number != loads_) return;
            if (!report) Q_EMIT editor_.project().failed(report.error().message);
            const bool isNew = std::exchange(shownClip_, clip) != clip || rows_->stream().info.role != stream.info.role;
            rows_->setTracks(stream, report.value_or(TrackReport()), isNew);
        });
}

void TracksPanel::showChoice() {
    const bool hasOne = isVisible() && rows_->person() >= 0;
    for (const auto& [kind, action] : corrections_.asKeyValueRange())
        action->setEnabled(hasOne && ((kind != Swap && kind != Join) || rows_->other() >= 0));
    nextDoubt_->setEnabled(hasOne && !rows_->report().doubtful.empty());
    if (rows_->person() < 0)
        hint_->setText(u"Nobody is tracked in this clip. Find skeletons adds them to videos."_s);
    else if (const std::optional<RowRange> span = rows_->span())
        hint_->setText(
            u"Corrections apply to the frames %1 to %2. Click to let them go."_s.arg(span->begin).arg(span->end - 1));
    else
        hint_->setText(
            u"Click a person, Ctrl+click a second one, or drag over some frames. Drag a wrong joint in the video. Ctrl+Z undoes."_s);
}

void TracksPanel::correct(Correction::Kind kind) {
    if (shownClip_ != current_.id()) return;
    RowRange frames;
    if (kind == Swap || kind == Fill) frames.begin = rows_->frameAtPlayhead();
    if (kind == Fill) frames.end = frames.begin + 1;
    const Correction asked{.kind = kind,
                           .person = rows_->person(),
                           .other = std::max<qsizetype>(0, rows_->other()),
                           .frames = rows_->span().value_or(frames)};
    editor_.perform(u"correcting tracks"_s, std::bind_back(trackChanges, shownClip_, rows_->stream().info.role, asked));
}

void TracksPanel::showNextDoubt() {
    const std::vector<RowRange>& doubtful = rows_->report().doubtful;
    const auto next = std::ranges::upper_bound(doubtful, rows_->frameAtPlayhead(), {}, &RowRange::begin);
    rows_->seekTo((next != doubtful.end() ? *next : doubtful.front()).begin);
}

} // namespace kinelens
