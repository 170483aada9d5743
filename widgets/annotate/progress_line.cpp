#include "widgets/annotate/progress_line.h"

namespace kinelens {

ProgressLine::ProgressLine(Editor& editor) : project_(editor.project()) {
    setObjectName(u"progress"_s);
    setForegroundRole(QPalette::PlaceholderText);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    setToolTip(u"A pause counts as two minutes at most."_s);
    connect(&editor, &Editor::performed, this, &ProgressLine::count);
    connect(&project_, &OpenProject::labelsChanged, this, &ProgressLine::showProgress);
}

void ProgressLine::count(const Changes& changes) {
    constexpr qint64 longestPauseMs = 120'000;
    for (const Change& change : changes)
        if (change.topic == Topic::Label || change.topic == Topic::Interval) worked_ << change.clip;
    if (worked_.isEmpty()) return;
    if (sinceEdit_.isValid())
        workingMs_ += std::min(sinceEdit_.elapsed(), longestPauseMs);
    else
        beforeClock_ = worked_.size();
    sinceEdit_.start();
    showProgress();
}

void ProgressLine::showProgress() {
    const QList<Clip>& clips = project_.catalog().clips();
    const qint64 labelled = std::ranges::count_if(clips, [](const Clip& clip) {
        return !clip.label.isEmpty() || !std::ranges::all_of(clip.intervals, &Interval::isProposal);
    });
    QString text = u"%1 of %2 labelled"_s.arg(labelled).arg(clips.size());
    if (!worked_.isEmpty()) text += u". You have done %1"_s.arg(worked_.size());
    if (worked_.size() > beforeClock_ && workingMs_ > 0)
        text += u", at %1 an hour"_s.arg(counted(3'600'000 * (worked_.size() - beforeClock_) / workingMs_, u"clip"_s));
    setText(text + u'.');
}

} // namespace kinelens
