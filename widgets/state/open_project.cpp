#include "widgets/state/open_project.h"

#include "core/store/clip_store.h"
#include "core/store/state_store.h"

#include <QDeadlineTimer>
#include <QElapsedTimer>
#include <QThreadPool>

namespace kinelens {

namespace {

/// Freeing many clips takes too long for the window's thread.
template <typename Large>
void freeElsewhere(Large large) {
    QThreadPool::globalInstance()->start([last = std::move(large)] {});
}

} // namespace

struct OpenProject::Update {
    std::optional<Catalog> catalog;
    QStringList splitNames;
    QList<StoredRun> runs;
    std::array<std::shared_ptr<ShownRun>, 2> shown;
    QMap<QString, Curves> curves;
    QString problem; ///< With one run. The rest of the project still shows.
};

/// Lives on the Store lane, and reads only what has changed.
class OpenProject::Watcher {
public:
    /// Unless it is `urgent`, a large catalog is read seldom enough to leave the lane, and any import, mostly free.
    Update look(const Project& project, const std::optional<std::array<QString, 2>>& wanted, bool urgent) {
        Update update{.splitNames = loadSplitNames(project), .runs = StoredRun::all(project)};
        std::array<QString, 2> names = wanted.value_or(std::array<QString, 2>());
        for (const StoredRun& run : std::as_const(update.runs))
            if (!wanted && run.state() == RunState::Finished && !isPartOf(run.name(), names[0])) names[0] = run.name();
        const auto tryTo = [&](const std::function<void()>& work) {
            if (const auto done = attempt(work); !done) update.problem = done.error().message;
        };
        std::array<std::future<RunResults>, 2> reading;
        for (const StoredRun& run : std::as_const(update.runs)) {
            if (run.state() == RunState::Training || std::ranges::contains(names, run.name()))
                tryTo([&] { update.curves[run.name()] = run.curves(); });
            for (std::size_t slot = 0; slot < names.size(); ++slot) {
                if (run.name() != names.at(slot) || run.state() != RunState::Finished) continue;
                update.shown.at(slot) = knownOrNew(run, Catalog(loadClasses(project), {}));
                if (!update.shown.at(slot)->results) reading.at(slot) = run.results(project);
            }
        }
        if (urgent || rest_.hasExpired() || update.runs != runs_ ||
            std::ranges::any_of(reading, &std::future<RunResults>::valid))
            update.catalog = catalogIfChanged(project);
        for (const auto& [shown, results] : std::views::zip(update.shown, reading)) {
            if (results.valid()) tryTo([&] { shown->results = std::make_shared<RunResults>(results.get()); });
            if (shown && !shown->results) shown.reset();
        }
        shown_ = update.shown;
        runs_ = update.runs;
        return update;
    }

private:
    std::optional<Catalog> catalogIfChanged(const Project& project) {
        const qint64 changes = project.outsideChanges();
        if (changes == seenChanges_) return {};
        QElapsedTimer timer;
        timer.start();
        Catalog catalog = loadCatalog(project);
        seenChanges_ = changes;
        rest_.setRemainingTime(4 * timer.elapsed());
        return catalog;
    }

    /// A new one has no results yet.
    std::shared_ptr<ShownRun> knownOrNew(const StoredRun& run, const Catalog& now) const {
        const auto isAsThen = [&](const ActionClass& then) {
            return now.classOf(then.id).id == then.id && now.className(then.id) == then.name;
        };
        for (const auto& earlier : shown_)
            if (earlier && earlier->run == run && earlier->classes.size() == now.classes().size() &&
                std::ranges::all_of(earlier->classes, isAsThen))
                return earlier;
        return std::make_shared<ShownRun>(run, nullptr, Evaluation(), now.classes());
    }

    QDeadlineTimer rest_;
    QList<StoredRun> runs_;
    qint64 seenChanges_ = -1;
    std::array<std::shared_ptr<ShownRun>, 2> shown_;
};

OpenProject::OpenProject(QString folder, QObject* parent)
    : QObject(parent), folder_(std::move(folder)), watcher_(std::make_shared<Watcher>()) {
    connect(&timer_, &QTimer::timeout, this, [this] {
        if (refreshesUnderWay_ == 0) look(false);
    });
    timer_.start(500);
    refresh();
}

QStringList OpenProject::runNames(RunState state) const {
    QStringList names;
    for (const StoredRun& run : runs_)
        if (run.state() == state) names << run.name();
    return names;
}

void OpenProject::showRuns(const QString& run, const QString& comparison) {
    wanted_ = {run, comparison == run ? QString() : comparison};
    refresh();
}

const Project& OpenProject::connectionOf(Lane lane) {
    auto& connection = connections_.at(static_cast<std::size_t>(lane));
    if (!connection) connection = std::make_unique<Project>(Project::open(folder_));
    return *connection;
}

void OpenProject::look(bool urgent) {
    ++refreshesUnderWay_;
    start(
        Lane::Store, {}, this,
        [watcher = watcher_, wanted = wanted_, urgent](const Project& project, JobContext&) {
            return watcher->look(project, wanted, urgent);
        },
        [this](const Result<Update>& update) {
            --refreshesUnderWay_;
            if (update) apply(*update);
            const QString failure = update ? update->problem : update.error().message;
            if (std::exchange(lastFailure_, failure) != failure && !failure.isEmpty()) Q_EMIT failed(failure);
        });
}

void OpenProject::apply(const Update& update) {
    splitNames_ = update.splitNames;
    const bool clipsDiffer = update.catalog && (!loaded_ || update.catalog->clips().size() != catalog_.clips().size() ||
                                                update.catalog->attributeNames() != catalog_.attributeNames() ||
                                                update.catalog->streamCount() != catalog_.streamCount());
    if (update.catalog) freeElsewhere(std::exchange(catalog_, *update.catalog));
    loaded_ = true;
    const bool runsDiffer = std::exchange(runs_, update.runs) != update.runs;
    const auto shownBefore = std::exchange(shown_, update.shown); // alive until nothing refers to it
    const bool curvesDiffer = std::exchange(curves_, update.curves) != update.curves;
    if (shown_[0] && !wanted_) wanted_ = {runName(), {}};

    const bool judgementsDiffer = update.catalog || shownBefore != shown_;
    if (judgementsDiffer) reevaluate();
    const auto runsIn = [](const std::array<std::shared_ptr<ShownRun>, 2>& shown) {
        return std::pair(shown[0] ? shown[0]->run : StoredRun(), shown[1] ? shown[1]->run : StoredRun());
    };
    // New names for their classes leave the table's rows where they are.
    const bool onlyClassesDiffer = shownBefore != shown_ && runsIn(shownBefore) == runsIn(shown_);
    if (runsIn(shownBefore) != runsIn(shown_)) Q_EMIT shownRunsChanged();
    if (clipsDiffer) Q_EMIT clipsChanged();
    if ((update.catalog || onlyClassesDiffer) && !clipsDiffer) Q_EMIT fieldsChanged();
    if (judgementsDiffer) Q_EMIT labelsChanged();
    if (runsDiffer) Q_EMIT runsChanged();
    if (curvesDiffer) Q_EMIT curvesChanged();
}

void OpenProject::noteChanges(const Changes& changes, const std::optional<Catalog>& reread) {
    const bool hasMoreClips = reread && reread->clips().size() != catalog_.clips().size();
    if (reread) freeElsewhere(std::exchange(catalog_, *reread));
    for (const Change& change : reread ? Changes() : changes)
        catalog_.apply(change);
    reevaluate();
    if (hasMoreClips) Q_EMIT clipsChanged();
    if (std::ranges::any_of(changes, [](const Change& change) { return change.topic != Topic::Label; }))
        Q_EMIT fieldsChanged();
    Q_EMIT labelsChanged();
    if (std::ranges::contains(changes, Topic::Class, &Change::topic)) refresh(); // runs follow their classes
}

void OpenProject::setBlind(bool blind) {
    blind_ = blind;
    Q_EMIT shownRunsChanged();
    Q_EMIT labelsChanged();
}

bool OpenProject::hides(const Edit& edit) const {
    const Change& change = edit.change;
    const bool isOfProposal =
        change.topic == Topic::Proposal || edit.before.contains(u"proposal") || change.state.contains(u"proposal");
    return (blind_ && isOfProposal) || (edit.before.isEmpty() && change.state.isEmpty());
}

void OpenProject::reevaluate() {
    for (const auto& shown : shown_)
        if (shown)
            if (const auto done = attempt([&] { shown->evaluation = evaluate(catalog_, *shown->results); }); !done)
                Q_EMIT failed(done.error().message);
}

} // namespace kinelens
