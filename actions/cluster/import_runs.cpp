#include "actions/cluster/import_runs.h"

#include "actions/cluster/export_job.h"
#include "actions/sweep/sweep.h"
#include "core/pieces.h"
#include "core/store/clip_store.h"

namespace kinelens {
namespace {

/// An ensemble's parts and a sweep's runs share the start of their names, and are renamed together.
QString familyOf(const QString& run) {
    return run.section(u'/', 0, 0);
}

bool belongsTo(const Catalog& catalog, const RunRecord& record) {
    const auto isKnown = [&](const ActionClass& one) {
        return one.id == backgroundClass.id || !catalog.classOf(one.id).id.isEmpty();
    };
    return std::ranges::all_of(record.classes, isKnown) &&
           std::ranges::all_of(record.samples,
                               [&](const RunSample& one) { return catalog.indexOf(one.wholeClip()) >= 0; });
}

class Arrival {
public:
    Arrival(const Project& project, const Project& other)
        : project_(project), runs_(StoredRun::all(other)), sweeps_(storedSweeps(other)) {
        for (const StoredRun& run : StoredRun::all(project))
            here_.insert(run.name(), run);
        const Catalog catalog = loadCatalog(project);
        QStringList families;
        for (const StoredRun& run : runs_) {
            if (!belongsTo(catalog, run.record()))
                refuse(u"The run %1 has classes or clips that this project lacks. Import it into the project that it "
                       u"was exported from."_s.arg(inQuotes(run.name())));
            families << familyOf(run.name());
        }
        for (const SweepPlan& plan : sweeps_)
            families << familyOf(plan.name);
        families.removeDuplicates();
        for (const QString& family : std::as_const(families))
            for (int number = 2; clashes(family) || families.contains(result_.renamed.value(family)); ++number)
                result_.renamed[family] = family + u"-%1"_s.arg(number);
    }

    ImportedRuns store(JobContext& job) {
        // A whole is made before its parts, but must not be seen finished without them.
        QList<StoredRun> ordered = runs_;
        std::ranges::stable_partition(ordered, [](const StoredRun& run) { return run.record().parts.isEmpty(); });
        for (qsizetype done = 0; const StoredRun& run : std::as_const(ordered)) {
            job.stopIfCancelled();
            job.report({.stage = u"Copying"_s, .done = done++, .total = ordered.size()});
            const QString name = renamed(run.name());
            if (here_.contains(name) && here_.value(name).state() == RunState::Finished) {
                result_.alreadyThere << name;
            } else if (run.state() != RunState::Finished) {
                result_.unfinished << run.name();
            } else {
                StoredRun::adopt(project_, name, renamed(run.record()), run);
                result_.added << name;
            }
        }
        for (const SweepPlan& plan : sweeps_) {
            storeSweep(project_, renamed(plan));
            result_.sweeps << renamed(plan.name);
        }
        return result_;
    }

private:
    /// Whether the family's present name holds other runs here than those that are coming.
    bool clashes(const QString& family) const {
        const auto runClashes = [&](const StoredRun& run) {
            const auto same = here_.constFind(renamed(run.name()));
            if (familyOf(run.name()) != family || same == here_.cend()) return false;
            const bool bothFinished = same->state() == RunState::Finished && run.state() == RunState::Finished;
            return same->record().toJson() != renamed(run.record()).toJson() ||
                   (bothFinished && same->curves() != run.curves());
        };
        const auto sweepClashes = [&](const SweepPlan& plan) {
            const auto same = familyOf(plan.name) == family ? storedSweep(project_, renamed(plan.name)) : std::nullopt;
            return same && same->toJson() != renamed(plan).toJson();
        };
        return std::ranges::any_of(runs_, runClashes) || std::ranges::any_of(sweeps_, sweepClashes);
    }

    QString renamed(const QString& run) const {
        const QString family = familyOf(run);
        return result_.renamed.value(family, family) + run.mid(family.size());
    }

    void rename(std::initializer_list<QString*> names) const {
        for (QString* name : names)
            *name = renamed(*name);
    }

    RunRecord renamed(RunRecord record) const {
        rename({&record.recipe.teacher, &record.recipe.init});
        for (RunPart& part : record.parts)
            rename({&part.run});
        return record;
    }

    SweepPlan renamed(SweepPlan plan) const {
        rename({&plan.name});
        for (auto& step : plan.steps)
            if (auto* training = std::get_if<TrainRequest>(&step)) {
                rename({&training->run, &training->teacher, &training->init});
            } else {
                rename({&std::get<FuseRequest>(step).run});
                for (RunPart& part : std::get<FuseRequest>(step).parts)
                    rename({&part.run});
            }
        for (SweepPlan::Row& row : plan.rows)
            for (QString& run : row.runs)
                rename({&run});
        return plan;
    }

    const Project& project_;
    const QList<StoredRun> runs_;
    const QList<SweepPlan> sweeps_;
    QHash<QString, StoredRun> here_;
    ImportedRuns result_;
};

} // namespace

QString ImportedRuns::summary() const {
    QStringList sentences{added.isEmpty()
                              ? u"There is no finished run that the project lacks."_s
                              : u"Imported %1: %2."_s.arg(counted(added.size(), u"run"_s), someOf(added, 3))};
    for (const auto& [before, after] : renamed.asKeyValueRange())
        sentences << u"The name %1 is taken here, so it is %2."_s.arg(inQuotes(before), inQuotes(after));
    if (!unfinished.isEmpty())
        sentences << u"Not finished, and left there: %1. Submit the job again to go on."_s.arg(someOf(unfinished, 3));
    return sentences.join(u' ');
}

ImportedRuns importRuns(const Project& project, const QString& folder, JobContext& job) {
    const QString within = QDir(folder).filePath(jobProjectName);
    return Arrival(project, Project::open(Project::existsAt(within) ? within : folder)).store(job);
}

} // namespace kinelens
