#include "widgets/reviewing.h"

#include "actions/annotations/propose.h"
#include "actions/annotations/review_queue.h"
#include "core/query/clip_fields.h"

#include <QSettings>

namespace kinelens {
namespace {

const QString menu = u"Run"_s;
constexpr auto blindKey = "blind_projects"_L1;

} // namespace

Reviewing::Reviewing(Editor& editor, ClipBrowser& browser, Banner& banner, const Commands& commands)
    : QObject(&browser), editor_(editor), project_(editor.project()), browser_(browser), banner_(banner) {
    commands.add(menu, u"Propose labels or intervals"_s, {Qt::CTRL | Qt::SHIFT | Qt::Key_P}, this,
                 [this] { propose(); });
    commands.add(menu, u"Review queue"_s, {Qt::CTRL | Qt::SHIFT | Qt::Key_R}, this, [this] { showQueue(); });
    QAction* accept =
        commands.add(menu, u"Accept the selected clips' proposals"_s, {Qt::CTRL | Qt::SHIFT | Qt::Key_A}, this, [this] {
            editor_.perform(u"accepting proposals"_s, std::bind_back(acceptChanges, browser_.selectedClips(), 0.0));
        });
    QAction* reject = commands.add(menu, u"Turn their proposals down"_s, {}, this, [this] {
        editor_.perform(u"turning proposals down"_s, std::bind_back(rejectChanges, browser_.selectedClips()));
    });
    addBlindMode(commands, {accept, reject});
}

void Reviewing::addBlindMode(const Commands& commands, const QList<QAction*>& disabled) {
    auto* blind = new QAction(u"Blind mode: hide predictions"_s, this);
    blind->setShortcut(Qt::CTRL | Qt::SHIFT | Qt::Key_B);
    blind->setCheckable(true);
    commands.add(menu, blind);
    connect(blind, &QAction::toggled, this, [this, disabled](bool isBlind) {
        editor_.current().selectInterval({});
        project_.setBlind(isBlind);
        for (QAction* action : disabled)
            action->setEnabled(!isBlind);
        // It holds when the project is opened again, or the first clip's prediction would show.
        QStringList folders = QSettings().value(blindKey).toStringList();
        folders.removeAll(project_.folder());
        QSettings().setValue(blindKey, isBlind ? folders << project_.folder() : folders);
    });
    blind->setChecked(QSettings().value(blindKey).toStringList().contains(project_.folder()));
}

QString Reviewing::chosenRun() {
    if (project_.runName().isEmpty())
        banner_.say(u"That needs a run. Choose one at the top, or train one on what is labelled so far."_s,
                    Banner::Tone::Problem);
    return project_.runName();
}

void Reviewing::propose() {
    const QString run = chosenRun();
    if (run.isEmpty()) return;
    project_.start(
        Lane::Training, u"Propose with "_s + run, this,
        [run, hardware = project_.hardware()](const Project& project, JobContext& job) {
            return kinelens::propose(project, run, {}, job, hardware);
        },
        [this](const Result<Proposals>& made) {
            project_.refresh();
            if (!made && !made.error().cancelled) Q_EMIT project_.failed(made.error().message);
            if (!made) return;
            editor_.adopt(u"proposing"_s, made->undoing);
            banner_.say(made->summary() + (made->clips > 0 ? u" The filter proposed = yes finds them."_s : QString()));
            if (made->intervals > 0) Q_EMIT intervalsProposed();
        });
}

void Reviewing::showQueue() {
    const QString run = chosenRun();
    if (run.isEmpty()) return;
    project_.start(
        Lane::Import, u"Review queue of "_s + run, this,
        [run](const Project& project, JobContext& job) { return reviewQueue(project, run, job); },
        [this](const Result<QList<QueuedClip>>& queue) {
            if (!queue && !queue.error().cancelled) Q_EMIT project_.failed(queue.error().message);
            if (!queue) return;
            QStringList clips;
            for (const QueuedClip& clip : *queue)
                clips << clip.id;
            if (!clips.isEmpty()) browser_.showFirst(clips);
            banner_.say(clips.isEmpty() ? u"Nothing is waiting for review."_s
                                        : u"The first %1 in the table would teach the run most, in that order."_s.arg(
                                              counted(clips.size(), u"clip"_s)));
        });
}

void Reviewing::showChosen(const QString& query) {
    const ShownRun* shown = project_.run();
    if (shown == nullptr || !shown->results->record().isOfIntervals()) {
        browser_.showClips(query);
        return;
    }
    const RunResults& results = *shown->results;
    const Catalog samples = results.record().samplesIn(project_.catalog());
    QList<const Clip*> pieces =
        attempt([&] { return selectClips(samples, query, &results); }).value_or(QList<const Clip*>());
    if (pieces.isEmpty()) return;
    std::ranges::stable_partition(pieces, [&](const Clip* piece) {
        return results.predictedClass(*results.answer(piece->id)).id != piece->label;
    });
    QStringList takes;
    for (const Clip* piece : std::as_const(pieces))
        takes << piece->wholeId();
    browser_.showFirst(takes);
    showPiece(pieces.first()->piece.value_or(Piece()));
}

void Reviewing::showListed(const QStringList& samples, const QString& first) {
    QHash<QString, Piece> pieces;
    for (const RunSample& sample :
         project_.run() != nullptr ? project_.run()->results->record().samples : QList<RunSample>())
        if (sample.piece) pieces.insert(sample.clip, *sample.piece);
    QStringList clips;
    for (const QString& sample : samples)
        clips << pieces.value(sample, {sample}).clip;
    browser_.showOnly(clips, pieces.value(first, {first}).clip);
    if (pieces.contains(first)) showPiece(pieces[first]);
}

void Reviewing::showPiece(const Piece& piece) {
    editor_.current().selectInterval(piece.interval);
    editor_.current().playhead().seekToMark(piece.beginUs);
    editor_.current().playhead().setPlaying(true);
}

} // namespace kinelens
