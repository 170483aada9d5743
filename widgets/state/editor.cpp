#include "widgets/state/editor.h"

#include "core/store/clip_store.h"

namespace kinelens {
namespace {

struct Written {
    Changes now;
    std::optional<Catalog> catalog;
    QString undo, redo;
};

Written readBack(const Project& project, const Changes& undoing) {
    constexpr qsizetype mostFollowed = 500;
    Written written;
    bool regroups = false;
    for (const Change& before : undoing | std::views::reverse) {
        written.now << currentState(project, before);
        regroups = regroups || before.state.value(u"merged_into") != written.now.last().state.value(u"merged_into");
    }
    if (regroups || undoing.size() > mostFollowed) written.catalog = loadCatalog(project);
    return written;
}

} // namespace

void Editor::perform(const QString& title, const Plan& plan) {
    store(true, [title, plan](const Project& project, Steps& steps, bool predictionShown) {
        Changes undoing = edit(project, plan, predictionShown);
        if (undoing.isEmpty()) return undoing;
        steps.undo << Step{title, undoing};
        steps.redo.clear();
        return undoing;
    });
}

void Editor::adopt(const QString& title, const Changes& undoing) {
    if (undoing.isEmpty()) return;
    store(true, [title, undoing](const Project&, Steps& steps, bool) {
        steps.undo << Step{title, undoing};
        steps.redo.clear();
        return Changes();
    });
}

void Editor::travel(QList<Step> Steps::* from, QList<Step> Steps::* to) {
    store(false, [from, to](const Project& project, Steps& steps, bool predictionShown) {
        if ((steps.*from).isEmpty()) return Changes();
        const Step step = (steps.*from).takeLast();
        return (steps.*to)
            .emplaceBack(step.title, applyChanges(project, step.changes, Origin::Person, predictionShown))
            .changes;
    });
}

void Editor::store(bool isNew, const std::function<Changes(const Project&, Steps&, bool)>& write) {
    const Clip* clip = current_.clip();
    const bool hasProposals = clip != nullptr && (!clip->proposal.label.isEmpty() ||
                                                  std::ranges::any_of(clip->intervals, &Interval::isProposal));
    project_.start(
        Lane::Store, {}, this,
        [write, steps = steps_, shown = project_.run() != nullptr || (hasProposals && !project_.isBlind())](
            const Project& project, JobContext&) {
            Written written = readBack(project, write(project, *steps, shown));
            written.undo = steps->undo.value(steps->undo.size() - 1).title;
            written.redo = steps->redo.value(steps->redo.size() - 1).title;
            return written;
        },
        [this, isNew](const Result<Written>& written) {
            if (!written) {
                Q_EMIT project_.failed(u"Not saved: "_s + written.error().message);
                return;
            }
            Q_EMIT stepsChanged(written->undo, written->redo);
            if (written->now.isEmpty()) return;
            project_.noteChanges(written->now, written->catalog);
            const auto shown =
                std::ranges::find_if(written->now, [](const Change& change) { return !change.clip.isEmpty(); });
            if (isNew)
                Q_EMIT performed(written->now);
            else if (shown != written->now.end())
                Q_EMIT travelled(*shown);
        });
}

} // namespace kinelens
