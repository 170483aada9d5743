#include "actions/fuse.h"

#include <QRegularExpression>

namespace kinelens {
namespace {

void checkSameClasses(const RunRecord& one, const RunRecord& other, const QString& oneName, const QString& otherName) {
    if (!std::ranges::equal(one.classes, other.classes, {}, &ActionClass::id, &ActionClass::id))
        refuse(u"%1 and %2 do not have the same classes, so their logits cannot be summed."_s.arg(inQuotes(oneName),
                                                                                                  inQuotes(otherName)));
}

void joinSamples(RunRecord& fused, const QList<RunRecord>& parts) {
    QHash<QString, qsizetype> timesTested;
    QHash<QString, Part> learned;
    for (const RunRecord& part : parts)
        for (const RunSample& sample : part.samples)
            if (sample.part == Part::Test)
                ++timesTested[sample.clip];
            else if (learned.value(sample.clip, Part::Test) != Part::Train)
                learned[sample.clip] = sample.part;
    QSet<QString> added;
    qsizetype tested = 0;
    for (const RunRecord& part : parts)
        for (RunSample sample : part.samples) {
            const bool testedByAll = timesTested.value(sample.clip) == parts.size();
            if (added.contains(sample.clip) || (!testedByAll && !learned.contains(sample.clip))) continue;
            added << sample.clip;
            sample.part = learned.value(sample.clip, Part::Test);
            tested += testedByAll ? 1 : 0;
            fused.samples << sample;
        }
    if (tested == 0) refuse(u"No clip is a test clip of all of these runs, so the fusion could not be tested."_s);
    if (tested < timesTested.size())
        fused.notes << u"The runs were tested on different clips. The accuracy is on the %1 that all were tested on."_s
                           .arg(counted(tested, u"clip"_s));
}

} // namespace

QList<RunPart> weighRuns(const QStringList& runs, const QString& weights) {
    static const QRegularExpression separators(uR"([\s,;]+)"_s);
    const QStringList texts = weights.split(separators, Qt::SkipEmptyParts);
    if (!texts.isEmpty() && texts.size() != runs.size())
        refuse(u"There are %1 for %2."_s.arg(counted(texts.size(), u"weight"_s), counted(runs.size(), u"run"_s)));
    QList<RunPart> parts;
    for (const QString& run : runs) {
        const QString text = texts.value(parts.size(), u"1"_s);
        bool valid = false;
        const double weight = text.toDouble(&valid);
        if (!valid || !(weight >= 0 && weight <= 1e6))
            refuse(u"A weight is a number from 0 to a million, not %1."_s.arg(inQuotes(text)));
        parts << RunPart{.run = run, .weight = weight};
    }
    return parts;
}

RunRecord planFusion(const Project& project, const FuseRequest& request) {
    if (request.run.trimmed().isEmpty()) refuse(u"The run needs a name."_s);
    if (request.parts.size() < 2) refuse(u"A fusion needs at least two runs."_s);
    if (std::ranges::none_of(request.parts, [](const RunPart& part) { return part.weight > 0; }))
        refuse(u"At least one weight must be above 0."_s);
    if (StoredRun::find(project, request.run)) refuse(u"There is already a run named %1."_s.arg(inQuotes(request.run)));

    RunRecord fused{.recipe = {.model = u"fusion"_s}, .parts = request.parts};
    QList<RunRecord> records;
    QSet<QString> distinct;
    for (const RunPart& part : request.parts) {
        const RunRecord record = StoredRun::getFinished(project, part.run).record();
        records << record;
        checkSameClasses(records.first(), record, request.parts.first().run, part.run);
        if (!distinct.contains(part.run)) fused.parameters += record.parameters;
        distinct << part.run;
        fused.notes << record.notes;
    }
    fused.notes.removeDuplicates();
    fused.recipe.samples = records.first().recipe.samples;
    fused.recipe.tier = records.first().recipe.tier;
    fused.classes = records.first().classes;
    joinSamples(fused, records);
    return fused;
}

void fuse(const Project& project, const FuseRequest& request, JobContext& job) {
    const RunRecord record = planFusion(project, request);
    const Scores scores = sumScores(project, request.parts);
    job.stopIfCancelled();
    StoredRun::createFinished(project, request.run, record, scores);
}

Scores sumScores(const Project& project, const QList<RunPart>& parts) {
    QStringList order;
    QHash<QString, std::pair<qsizetype, std::vector<float>>> sums; // by clip, with the number of parts in each
    std::int64_t classes = 0;
    for (const RunPart& part : parts) {
        const Scores scores = StoredRun::getFinished(project, part.run).scores();
        if (order.isEmpty()) order = scores.clips;
        classes = scores.logits.shape().at(1);
        for (qsizetype row = 0; row < scores.clips.size(); ++row) {
            auto& [count, sum] = sums[scores.clips[row]];
            ++count;
            sum.resize(classes);
            for (std::int64_t index = 0; index < classes; ++index)
                sum[index] += static_cast<float>(part.weight) * scores.logits.row(row)[index];
        }
    }
    order.removeIf([&](const QString& clip) { return sums[clip].first < parts.size(); });
    std::vector<float> logits;
    for (const QString& clip : std::as_const(order))
        logits.append_range(sums[clip].second);
    return {.clips = order, .logits = Array({order.size(), classes}, std::move(logits))};
}

} // namespace kinelens
