#include "widgets/state/label_command.h"

namespace kinelens {

LabelCommand::LabelCommand(OpenProject& project, QStringList clips, QString className,
                           std::function<void(const QString&)> shown)
    : project_(project), clips_(std::move(clips)), className_(std::move(className)), shown_(std::move(shown)) {
    const QString subject = clips_.size() == 1 ? clips_.first() : counted(clips_.size(), u"clip"_s);
    QString text =
        className_.isEmpty() ? u"unlabelling "_s + subject : u"labelling %1 as %2"_s.arg(subject, className_);
    setText(text.replace(u'&', u"&&"_s));
}

void LabelCommand::redo() {
    store([clips = clips_, className = className_, before = before_](const Project& project, bool predictionShown) {
        const LabelResult result = labelClips(project, clips, className, predictionShown);
        *before = result.before;
        Written written{.labels = result.before, .used = result.actionClass};
        for (LabelChange& label : written.labels)
            label.classId = result.actionClass.id;
        return written;
    });
}

void LabelCommand::undo() {
    store([before = before_](const Project& project, bool predictionShown) {
        applyLabels(project, *before, predictionShown);
        return Written{.labels = *before};
    });
    shown_(clips_.first());
}

void LabelCommand::store(const std::function<Written(const Project&, bool)>& write) {
    OpenProject* open = &project_;
    open->start(
        Lane::Store, {}, open,
        [write, predictionShown = open->run() != nullptr](const Project& project, JobContext&) {
            return write(project, predictionShown);
        },
        [open](const Result<Written>& written) {
            if (written)
                open->noteLabels(written->labels, written->used);
            else
                Q_EMIT open->failed(u"The label was not saved: "_s + written.error().message);
        });
}

} // namespace kinelens
