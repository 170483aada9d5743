#include "widgets/why/side_by_side.h"

#include "actions/findings/likeness.h"

namespace kinelens {

/// Lives on the Inference lane.
struct SideBySide::Worker {
    Inspector inspector;
    std::shared_ptr<const RunResults> shown; ///< The window's, which lack the features.
    std::optional<RunResults> results;
    std::unique_ptr<Likeness> likeness;

    /// It is stretched to last as long as `beside`, so that the two play in step.
    SideView viewOf(const Project& project, const StoredRun& run, const Clip& clip, const Clip& beside,
                    const Contrast& contrast, JobContext& job) {
        const auto inspection = attempt([&] { return inspector.inspect(project, run, clip, job, contrast); });
        job.stopIfCancelled();
        SideView view{.explanation = inspection ? inspection->layers.value(0) : Explanation()};
        const StreamInfo* explained = clip.stream(view.explanation.kind);
        StreamInfo& info = view.stream.info = explained != nullptr ? *explained : clip.streams.first();
        view.stream.stream = project.openStream(info);
        if (clip.id == beside.id) return view;
        info.offsetUs = 0;
        info.rate = static_cast<double>(info.durationUs + 1) / static_cast<double>(beside.endUs() + 1);
        return view;
    }

    QList<SideView> nearestTo(const Project& project, const ShownRun& run, const Catalog& catalog, const Clip& clip,
                              const Contrast& contrast, JobContext& job) {
        if (shown != run.results || !likeness) {
            likeness.reset();
            likeness = std::make_unique<Likeness>(results.emplace(run.run.record(), run.run.scores(true), catalog));
            shown = run.results;
        }
        const RunResults::Answer* answer = shown->answer(clip.id);
        if (answer == nullptr) return {};
        const QList<Guess> guesses = shown->guesses(*answer);
        const QString own = clip.label.isEmpty() ? guesses.first().actionClass.id : clip.label;
        QList<SideView> views;
        for (const QString& classId :
             {own, guesses.value(guesses.first().actionClass.id == own ? 1 : 0).actionClass.id})
            if (const Clip* near = likeness->nearestCorrect(clip.id, classId, catalog);
                near != nullptr && !near->streams.isEmpty())
                views.emplaceBack(viewOf(project, run.run, *near, clip, contrast, job)).title =
                    u"%1 (%2)"_s.arg(catalog.className(classId), near->id);
        return views;
    }
};

SideBySide::SideBySide(OpenProject& project, CurrentClip& current)
    : project_(project), current_(current), worker_(std::make_shared<Worker>()) {
    connect(&current, &CurrentClip::inspectionStarted, this, &SideBySide::update);
}

void SideBySide::show(With with) {
    with_ = with;
    update();
}

void SideBySide::update() {
    if (job_) job_->cancel();
    ++ticket_;
    const ShownRun* run = with_ == With::ComparedRun ? project_.comparison() : project_.run();
    if (with_ == With::Nothing || run == nullptr || current_.clip() == nullptr || current_.clip()->streams.isEmpty()) {
        current_.setSideViews({});
        return;
    }
    // The views keep their room meanwhile, but not what belonged to the clip before.
    QList<SideView> waiting;
    for (const SideView& view : current_.sideViews())
        waiting << SideView{u"…"_s, {view.stream.info}};
    if (std::exchange(clip_, current_.id()) != current_.id()) current_.setSideViews(waiting);
    job_ = project_.start(
        Lane::Inference, {}, this,
        [worker = worker_, with = with_, run = ShownRun{run->run, run->results}, catalog = project_.catalog(),
         clip = *current_.clip(), contrast = current_.contrast()](const Project& project, JobContext& job) {
            if (with == With::NearestCorrect) return worker->nearestTo(project, run, catalog, clip, contrast, job);
            SideView view = worker->viewOf(project, run.run, clip, clip, contrast, job);
            const RunResults::Answer* answer = run.results->answer(clip.id);
            view.title =
                run.run.name() + (answer != nullptr ? u": "_s + run.results->predictedClass(*answer).name : QString());
            return QList{view};
        },
        [this, ticket = ticket_](const Result<QList<SideView>>& views) {
            if (ticket == ticket_) current_.setSideViews(views.value_or(QList<SideView>()));
        });
}

} // namespace kinelens
