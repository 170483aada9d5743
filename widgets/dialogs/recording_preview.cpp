#include "widgets/dialogs/recording_preview.h"

#include "actions/import/list_recordings.h"
#include "viz/scene_widget.h"
#include "widgets/common/plain_text.h"

#include <QBoxLayout>

namespace kinelens {
namespace {

/// As much as is worth watching to tell what a file is.
constexpr qint64 previewUs = 30'000'000;
constexpr qint64 previewRows = 1'000'000;

} // namespace

struct RecordingPreview::Loaded {
    QString kind;
    QString facts;
    std::shared_ptr<const SceneContent> content;
    std::vector<std::int64_t> times;
    qint64 durationUs = 0;
};

RecordingPreview::RecordingPreview() : facts_(quietLabel({}, Wrap::Yes)) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    for (const SceneKind& kind : sceneKinds()) {
        views_[kind.name] = new SceneWidget(kind.makeScene());
        views_[kind.name]->setObjectName(kind.name + u" preview"_s);
        if (views_.size() > 1) views_[kind.name]->hide();
        layout->addWidget(views_[kind.name], 1);
    }
    facts_->setObjectName(u"facts"_s);
    facts_->setAlignment(Qt::AlignTop);
    facts_->setMinimumHeight(4 * fontMetrics().lineSpacing());
    layout->addWidget(facts_);
    setFixedWidth(320);
    connect(&playhead_, &Playhead::moved, this, [this] {
        for (SceneWidget* view : std::as_const(views_))
            view->change().setTime(playhead_.timeUs());
    });
}

void RecordingPreview::showFile(const FoundFile* file) {
    if (loading_) loading_->cancel();
    const int request = ++request_;
    if (file == nullptr) {
        showLoaded(Loaded());
        return;
    }
    const auto load = [found = *file](JobContext&) {
        Recording recording = found.read({.mostRows = previewRows});
        QStringList facts;
        for (const QString& key : {u"frames"_s, u"people"_s, u"joints"_s, u"layout"_s, u"width"_s, u"height"_s})
            if (recording.details.contains(key))
                facts << key + u":\u00A0"_s + recording.details.value(key).toVariant().toString();
        Loaded loaded{.kind = recording.kind,
                      .facts = (QStringList{facts.join(u",  "), describeJudgements(recording.judged)} + recording.notes)
                                   .filter(u" ")
                                   .join(u'\n'),
                      .durationUs = std::min(recording.durationUs(), previewUs)};
        const std::shared_ptr<Stream> stream = openStream(std::move(recording));
        const SceneKind& kind = sceneKinds().get(loaded.kind);
        const SceneRequest start = kind.request(*stream, 0, {});
        loaded.content = kind.load(*stream, start);
        loaded.durationUs = std::min(loaded.durationUs, start.range.end);
        loaded.times = stream->frameTimes();
        return loaded;
    };
    loading_ = jobs_.start(Lane::Playback, {}, this, load, [this, request](const Result<Loaded>& loaded) {
        if (request == request_) showLoaded(loaded);
    });
}

void RecordingPreview::showLoaded(const Result<Loaded>& result) {
    const Loaded loaded = result.value_or(Loaded());
    facts_->setText(result ? loaded.facts : result.error().message);
    for (const auto& [kind, view] : views_.asKeyValueRange()) {
        if (loaded.content) view->setVisible(kind == loaded.kind);
        view->change().setContent(loaded.content, true);
    }
    playhead_.setClip(loaded.times, loaded.durationUs);
    playhead_.setSpeed(playhead_.watchableSpeed());
    playhead_.setPlaying(loaded.content != nullptr);
}

} // namespace kinelens
