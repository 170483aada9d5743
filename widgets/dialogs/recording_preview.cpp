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
    std::shared_ptr<const Stream> stream;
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
    connect(&playhead_, &Playhead::moved, this, &RecordingPreview::followPlayhead);
}

void RecordingPreview::showFile(const FoundFile* file) {
    if (loading_) loading_->cancel();
    const int request = ++request_;
    if (file == nullptr) {
        showLoaded(Loaded());
        return;
    }
    const auto load = [found = *file](JobContext& job) {
        Recording recording = found.read({.mostRows = previewRows, .onRows = [&](qint64) { job.stopIfCancelled(); }});
        QStringList facts;
        for (const QString& key : {u"frames"_s, u"people"_s, u"joints"_s, u"layout"_s, u"width"_s, u"height"_s})
            if (recording.details.contains(key))
                facts << key + u":\u00A0"_s + recording.details.value(key).toVariant().toString();
        Loaded loaded{.kind = recording.kind,
                      .facts = (QStringList{facts.join(u",  "), describeJudgements(recording.judged)} + recording.notes)
                                   .filter(u" ")
                                   .join(u'\n'),
                      .durationUs = std::min(recording.durationUs(), previewUs)};
        loaded.stream = openStream(std::move(recording));
        return loaded;
    };
    loading_ = jobs_.start(Lane::Playback, {}, this, load, [this, request](const Result<Loaded>& loaded) {
        if (request == request_) showLoaded(loaded);
    });
}

void RecordingPreview::showLoaded(const Result<Loaded>& result) {
    const Loaded loaded = result.value_or(Loaded());
    facts_->setText(result ? loaded.facts : result.error().message);
    kind_ = loaded.kind;
    stream_ = loaded.stream;
    shown_.reset();
    for (const auto& [kind, view] : views_.asKeyValueRange()) {
        if (stream_) view->setVisible(kind == kind_);
        view->change().setContent(nullptr, true);
    }
    playhead_.setClip(stream_ ? stream_->frameTimes() : std::vector<std::int64_t>(), loaded.durationUs);
    playhead_.setSpeed(playhead_.watchableSpeed());
    playhead_.setPlaying(stream_ != nullptr);
}

void RecordingPreview::followPlayhead() {
    if (!stream_) return;
    SceneWidget* view = views_[kind_];
    view->change().setTime(playhead_.timeUs());
    const SceneKind& kind = sceneKinds().get(kind_);
    const SceneRequest wanted = kind.request(*stream_, playhead_.timeUs(), {.detail = view->scene().detail()});
    if (shown_ == wanted || std::exchange(busy_, true)) return;
    jobs_.start(
        Lane::Playback, {}, this, [&kind, stream = stream_, wanted](JobContext&) { return kind.load(*stream, wanted); },
        [this, view, wanted, stream = stream_](const Result<std::shared_ptr<const SceneContent>>& content) {
            busy_ = false;
            if (stream == stream_) {
                view->change().setContent(content.value_or(nullptr), !std::exchange(shown_, wanted));
                if (!content) facts_->setText(content.error().message);
            }
            followPlayhead();
        });
}

} // namespace kinelens
