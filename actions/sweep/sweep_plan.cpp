#include "actions/sweep/sweep_plan.h"

#include "actions/sweep/comparisons.h"
#include "actions/train/plan_run.h"
#include "models/settings.h"

namespace kinelens {
namespace {

constexpr int sweepFormat = 1;
constexpr qsizetype mostRuns = 5000;
/// Unless more is asked for, a quarter of the training subjects is held out once.
constexpr int defaultFolds = 4;

/// One seed and fold, at which every row is run.
struct Repeat {
    qint64 seed;
    std::optional<Fold> fold;

    QString name() const { return u"seed%1"_s.arg(seed) + (fold ? u"-fold%1"_s.arg(fold->index + 1) : QString()); }
};

QString joined(const QString& first, const QString& second) {
    return first.isEmpty() || second.isEmpty() ? first + second : first + u", "_s + second;
}

class Planner {
public:
    Planner(const Project& project, const Catalog& catalog, const SweepRequest& request)
        : project_(project), catalog_(catalog), request_(request),
          on_(request.on.isEmpty() ? sweepTargets().first() : request.on),
          rows_(request.comparison.isEmpty() ? QJsonArray{QJsonObject()} : comparisonNamed(request.comparison).rows),
          variations_(variationsOf(request.varied)), plan_{.name = request.name} {
        if (!sweepTargets().contains(on_))
            refuse(u"A sweep is judged on %1, not %2."_s.arg(sweepTargets().join(u" or "), inQuotes(on_)));
        if (on_ == u"test" && !request.folds.isEmpty())
            refuse(u"Folds choose their own test clips, so they cannot be judged on the split's."_s);
    }

    SweepPlan plan() {
        const QList<Repeat> repeats = listRepeats();
        if (repeats.size() * rows_.size() * variations_.size() > mostRuns)
            refuse(u"That is more than %1, the limit."_s.arg(counted(mostRuns, u"run"_s)));
        // Repeats come outermost, so that a sweep that is stopped early has a whole table.
        for (const Repeat& repeat : repeats) {
            qsizetype index = 0;
            for (const Variation& variation : variations_) {
                runsByRow_.clear();
                for (const QJsonValue row : rows_)
                    addRun(index++, row.toObject(), variation, repeat);
            }
        }
        return plan_;
    }

private:
    /// The subjects that the folds divide.
    qsizetype countSubjects() const {
        TrainRequest first = request_.base.changedBy(variations_.first().changes);
        if (rows_.first()[u"model"].isString()) first.model = rows_.first()[u"model"].toString();
        first.run = newUuid();
        first.teacher.clear();
        if (on_ == u"all") first.fold = Fold{.count = 2, .ofAllClips = true};
        QList<const Clip*> clips;
        for (const RunSample& sample : planRun(project_, catalog_, first).record.samples)
            if (first.fold || sample.part != Part::Test) clips << &catalog_.clip(sample.wholeClip());
        return subjectsOf(clips).size();
    }

    QList<std::optional<Fold>> listFolds() {
        if (on_ == u"test") {
            plan_.method = u"on the test clips"_s;
            return {std::nullopt};
        }
        const auto subjects = static_cast<int>(countSubjects());
        const bool ofAll = on_ == u"all", once = request_.folds.isEmpty() && !ofAll;
        int count = request_.folds == u"subjects" ? subjects : request_.folds.toInt();
        if (request_.folds.isEmpty()) count = subjects < 2 ? defaultFolds : std::min(subjects, defaultFolds);
        if (count < 2 || count > mostRuns)
            refuse(request_.folds == u"subjects" ? u"These clips do not name two subjects, so none can be left out."_s
                                                 : u"The folds are a number from 2, or \"subjects\"."_s);
        const QString what = (ofAll ? u"all "_s : u"the training "_s) + (subjects < 2 ? u"clips"_s : u"subjects"_s);
        plan_.method = u"on %1 %2 folds of %3"_s.arg(once ? u"one of"_s : u"each of"_s, QString::number(count), what);
        QList<std::optional<Fold>> folds;
        for (int index = 0; index < (once ? 1 : count); ++index)
            folds << Fold{.index = index, .count = count, .ofAllClips = ofAll};
        return folds;
    }

    QList<Repeat> listRepeats() {
        if (request_.seeds < 1 || request_.seeds > 100) refuse(u"A sweep takes from 1 to 100 seeds."_s);
        const QList<std::optional<Fold>> folds = listFolds();
        plan_.method = u"Accuracy %1, with %2."_s.arg(plan_.method, counted(request_.seeds, u"seed"_s));
        QList<Repeat> repeats;
        for (int seed = 0; seed < request_.seeds; ++seed)
            for (const std::optional<Fold>& fold : folds)
                repeats << Repeat{.seed = request_.base.seed.value_or(0) + seed, .fold = fold};
        return repeats;
    }

    /// The run that "ROW" or "ROW/PART" stands for, or nothing if it names no earlier row.
    QString runOf(const QString& reference) const {
        if (runsByRow_.contains(reference)) return runsByRow_.value(reference);
        const QString whole = runsByRow_.value(reference.section(u'/', 0, -2));
        return whole.isEmpty() ? whole : partRunName(whole, reference.section(u'/', -1));
    }

    void addRun(qsizetype index, QJsonObject row, const Variation& variation, const Repeat& repeat) {
        const QString name = row.take(u"name").toString();
        const QString by = row.take(u"by").toString();
        if (!by.isEmpty() && !catalog_.attributeNames().contains(by))
            refuse(u"The comparison goes by the attribute %1, which no clip has."_s.arg(inQuotes(by)));
        const bool isFirst = index == plan_.rows.size();
        QString title = joined(name, variation.title);
        if (title.isEmpty()) title = request_.base.model;
        QString run = QStringList{request_.name, title, repeat.name()}.join(u'/');
        if (row.contains(u"fuse"))
            run = addFusion(run, row.value(u"fuse").toVariant().toStringList(), Setting::format(row.value(u"weights")));
        else
            addTraining(run, request_.base.changedBy(variation.changes).changedBy(row), repeat, isFirst);
        runsByRow_.insert(name, run);
        if (isFirst) plan_.rows << SweepPlan::Row{.title = title, .by = by};
        plan_.rows[index].runs << run;
    }

    /// A fusion of one run is that run.
    QString addFusion(const QString& run, const QStringList& references, const QString& weights) {
        FuseRequest fusion{.run = run, .parts = weighRuns(references, weights)};
        for (RunPart& part : fusion.parts) {
            const QString reference = std::exchange(part.run, runOf(part.run));
            if (part.run.isEmpty()) refuse(u"A row fuses %1, which is no earlier row."_s.arg(inQuotes(reference)));
        }
        if (fusion.parts.isEmpty()) refuse(u"A row fuses nothing."_s);
        if (fusion.parts.size() == 1) return fusion.parts.first().run;
        plan_.steps << fusion;
        return run;
    }

    void addTraining(const QString& run, TrainRequest training, const Repeat& repeat, bool check) {
        const QString teacher = training.teacher.isEmpty() ? QString() : runOf(training.teacher);
        const QString init = training.init.isEmpty() ? QString() : runOf(training.init);
        training.run = run;
        training.seed = repeat.seed;
        training.fold = repeat.fold;
        if (!teacher.isEmpty()) training.teacher.clear(); // it does not exist yet
        if (!init.isEmpty()) training.init.clear();
        if (check && !(request_.resume && StoredRun::find(project_, run))) planRun(project_, catalog_, training);
        if (!teacher.isEmpty()) training.teacher = teacher;
        if (!init.isEmpty()) training.init = init;
        plan_.steps << training;
    }

    const Project& project_;
    const Catalog& catalog_;
    const SweepRequest& request_;
    const QString on_;
    const QJsonArray rows_;
    const QList<Variation> variations_;
    SweepPlan plan_;
    QHash<QString, QString> runsByRow_;
};

} // namespace

QStringList sweepTargets() {
    return {u"held-out"_s, u"test"_s, u"all"_s};
}

SweepPlan planSweep(const Project& project, const Catalog& catalog, const SweepRequest& request) {
    if (request.name.trimmed().isEmpty()) refuse(u"The sweep needs a name."_s);
    return Planner(project, catalog, request).plan();
}

QJsonObject SweepPlan::toJson() const {
    QJsonArray stepList;
    for (const auto& step : steps) {
        if (const auto* training = std::get_if<TrainRequest>(&step)) {
            stepList << training->toJson();
            continue;
        }
        QJsonArray runs, weights;
        for (const RunPart& part : std::get<FuseRequest>(step).parts) {
            runs << part.run;
            weights << part.weight;
        }
        stepList << QJsonObject{
            {u"run"_s, std::get<FuseRequest>(step).run}, {u"fuse"_s, runs}, {u"weights"_s, weights}};
    }
    QJsonArray rowList;
    for (const Row& row : rows)
        rowList << QJsonObject{
            {u"title"_s, row.title}, {u"runs"_s, QJsonArray::fromStringList(row.runs)}, {u"by"_s, row.by}};
    return {{u"format"_s, sweepFormat},
            {u"name"_s, name},
            {u"method"_s, method},
            {u"steps"_s, stepList},
            {u"rows"_s, rowList}};
}

SweepPlan SweepPlan::fromJson(const QJsonObject& json) {
    if (const int format = json[u"format"].toInt(); format > sweepFormat)
        fail(u"A newer Kinelens made this sweep (format %1; this one reads up to %2)."_s.arg(format).arg(sweepFormat));
    SweepPlan plan{.name = json[u"name"].toString(), .method = json[u"method"].toString()};
    for (const QJsonValue step : json[u"steps"].toArray())
        if (step[u"fuse"].isArray())
            plan.steps << FuseRequest{
                .run = step[u"run"].toString(),
                .parts = weighRuns(step[u"fuse"].toVariant().toStringList(), Setting::format(step[u"weights"]))};
        else
            plan.steps << TrainRequest().changedBy(step.toObject());
    for (const QJsonValue row : json[u"rows"].toArray())
        plan.rows << Row{.title = row[u"title"].toString(),
                         .runs = row[u"runs"].toVariant().toStringList(),
                         .by = row[u"by"].toString()};
    return plan;
}

} // namespace kinelens
