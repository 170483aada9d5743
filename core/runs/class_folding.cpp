#include "core/runs/class_folding.h"

#include "core/result.h"

namespace kinelens {

ClassFolding::ClassFolding(const QList<ActionClass>& ofRun, const Catalog& now) {
    for (const ActionClass& old : ofRun) {
        const ActionClass& entry = now.classOf(old.id).id.isEmpty() ? old : now.classOf(old.id);
        indices_ << std::ranges::find(classes_, entry.id, &ActionClass::id) - classes_.begin();
        if (indices_.last() == classes_.size()) classes_ << entry;
    }
}

std::vector<float> ClassFolding::fold(std::span<const float> logits) const {
    if (std::ssize(logits) != indices_.size()) fail(u"The run is damaged: its scores do not match its classes."_s);
    std::vector<float> folded;
    for (qsizetype index = 0; const float logit : logits) {
        const qsizetype into = indices_[index++];
        if (into == std::ssize(folded))
            folded.push_back(logit);
        else
            folded[into] = std::max(folded[into], logit) + std::log1p(std::exp(-std::abs(folded[into] - logit)));
    }
    return folded;
}

void ClassFolding::apply(RunRecord& record, Scores& scores) const {
    record.classes = classes_;
    if (classes_.size() == indices_.size()) return;
    record.notes << u"Merges have made %1 of the %2 that it learned, so mistakes between those no longer count."_s.arg(
        counted(classes_.size(), u"class"_s, u"classes"_s), QString::number(indices_.size()));
    for (RunSample& sample : record.samples)
        if (sample.label >= 0) sample.label = indexOf(sample.label);
    std::vector<float> logits;
    for (qsizetype row = 0; row < scores.clips.size(); ++row)
        logits.append_range(fold(scores.logits.row(row)));
    scores.logits = Array({scores.clips.size(), classes_.size()}, std::move(logits));
}

} // namespace kinelens
