#include "widgets/panels/player.h"

#include "core/flow/flow_stream.h"
#include "core/skeleton/recorded_skeletons.h"
#include "core/video/video_stream.h"
#include "viz/skeleton/hands_view.h"
#include "widgets/charts/layer_charts.h"
#include "widgets/common/icons.h"
#include "widgets/common/plain_text.h"
#include "widgets/figures/stage_camera.h"
#include "widgets/panels/stage.h"
#include "widgets/panels/stream_view.h"
#include "widgets/panels/timeline.h"
#include "widgets/panels/view_controls.h"
#include "widgets/state/sound_player.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QToolButton>

namespace kinelens {
namespace {

QToolButton* buttonFor(QAction* action, const QString& icon) {
    action->setIcon(themedIcon(icon));
    action->setToolTip(u"%1 (%2)"_s.arg(action->text(), action->shortcut().toString(QKeySequence::NativeText)));
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setAutoRaise(true);
    return button;
}

} // namespace

Player::Player(OpenProject& project, CurrentClip& current, const Marking& marking, const Commands& commands)
    : Panel(u"View"_s), project_(project), current_(current), stage_(new Stage), empty_(quietLabel({}, Wrap::Yes)),
      matrix_(new GraphMatrix), channels_(new ChannelStrip), controls_(new ViewControls(current, commands)) {
    empty_->setAlignment(Qt::AlignCenter);
    empty_->setBackgroundRole(QPalette::Base);
    empty_->setAutoFillBackground(true);
    QSplitter& spaces = stage_->group(Stage::Group::Spaces);
    spaces.addWidget(empty_);
    // Made now, since a window is rebuilt, with a flicker, when it gets its first OpenGL widget.
    for (const SceneKind& kind : sceneKinds())
        stage_->group(kind.isPicture ? Stage::Group::Pictures : Stage::Group::Spaces)
            .addWidget(views_.emplaceBack(new StreamView(kind, project, current)));
    spaces.addWidget(matrix_);
    body()->addWidget(stage_, 1);
    body()->addWidget(new Timeline(project, current, marking));
    body()->addWidget(channels_);
    body()->addWidget(controls_);
    addTransport(commands);
    addSpeed(commands);
    connect(&current, &CurrentClip::streamsArrived, this, &Player::showStreams);
    connect(&project, &OpenProject::clipsChanged, this, [this] {
        if (current_.streams().isEmpty()) showStreams();
    });
    connect(&current, &CurrentClip::inspectionChanged, this, &Player::showInspection);
    connect(&current, &CurrentClip::maskChanged, this, &Player::showInspection);
    connect(&current, &CurrentClip::sideViewsChanged, this, &Player::showSideViews);
    new StageCamera(*stage_, project, current, commands);
    connect(controls_, &ViewControls::changed, this, &Player::showInspection);
    showStreams();
    showInspection();
}

void Player::addTransport(const Commands& commands) {
    Playhead* playhead = &current_.playhead();
    const auto stepper = [&](const QString& text, QKeyCombination key, qsizetype frames) {
        return commands.add(u"Play"_s, text, {key}, this, [=] { playhead->step(frames); });
    };
    constexpr qsizetype allTheWay = std::numeric_limits<int>::max();
    QAction* play = commands.add(u"Play"_s, u"Play or pause"_s, {Qt::Key_Space}, this,
                                 [=] { playhead->setPlaying(!playhead->isPlaying()); });
    QAction* back = stepper(u"Back a frame"_s, Qt::Key_Left, -1);
    QAction* forward = stepper(u"Forward a frame"_s, Qt::Key_Right, 1);
    stepper(u"Back ten frames"_s, Qt::SHIFT | Qt::Key_Left, -10);
    stepper(u"Forward ten frames"_s, Qt::SHIFT | Qt::Key_Right, 10);
    const auto jumper = [&](const QString& text, Qt::Key key, qint64 stepUs) {
        commands.add(u"Play"_s, text, {Qt::ALT | key}, this, [=] { playhead->seek(playhead->exactUs() + stepUs); });
    };
    jumper(u"Back five seconds"_s, Qt::Key_Up, -5'000'000);
    jumper(u"Forward five seconds"_s, Qt::Key_Down, 5'000'000);
    stepper(u"To the start"_s, Qt::Key_Home, -allTheWay);
    stepper(u"To the end"_s, Qt::Key_End, allTheWay);
    QAction* loop =
        commands.add(u"Play"_s, u"Loop"_s, {Qt::Key_L}, this, [=] { playhead->setLooping(!playhead->loops()); });
    loop->setCheckable(true);
    loop->setChecked(playhead->loops());

    QLabel* position = quietLabel();
    position->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    // A fixed size, so that each new frame does not lay the window out again.
    position->setFixedSize(fontMetrics().horizontalAdvance(u"frame 00000 of 00000, 0000.000 s"_s),
                           fontMetrics().height());
    connect(playhead, &Playhead::moved, this, [=] {
        const auto frames = std::ssize(playhead->frameTimes());
        position->setText(frames == 0 ? QString()
                                      : u"frame %1 (0 to %2), %3 s"_s.arg(playhead->frame())
                                            .arg(frames - 1)
                                            .arg(static_cast<double>(playhead->timeUs()) / 1e6, 0, 'f',
                                                 playhead->durationUs() < 2'000'000 ? 3 : 2));
    });
    connect(playhead, &Playhead::stateChanged, this,
            [=] { play->setIcon(themedIcon(playhead->isPlaying() ? u"pause"_s : u"play"_s)); });

    for (QWidget* control :
         std::initializer_list<QWidget*>{position, buttonFor(back, u"back"_s), buttonFor(play, u"play"_s),
                                         buttonFor(forward, u"forward"_s), buttonFor(loop, u"loop"_s)})
        addToTitleBar(control);
}

void Player::addSpeed(const Commands& commands) {
    Playhead* playhead = &current_.playhead();
    auto* speed = new QComboBox;
    speed->setAccessibleName(u"Speed"_s);
    speed->setFocusPolicy(Qt::TabFocus);
    for (const double factor : {0.001, 0.01, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0})
        speed->addItem(u"%1×"_s.arg(factor), factor);
    speed->setCurrentIndex(speed->findData(1.0));
    connect(speed, &QComboBox::currentIndexChanged, this, [=] { playhead->setSpeed(speed->currentData().toDouble()); });

    // An event recording can be over in milliseconds. Until the user chooses a speed, such a clip plays slowly.
    connect(speed, &QComboBox::activated, this, [this] { speedWasChosen_ = true; });
    connect(&current_, &CurrentClip::streamsArrived, this, [=, this] {
        if (!speedWasChosen_) speed->setCurrentIndex(speed->findData(playhead->watchableSpeed()));
    });

    const auto shifter = [&](const QString& text, Qt::Key key, int step) {
        commands.add(u"Play"_s, text, {key}, this, [=, this] {
            speedWasChosen_ = true;
            speed->setCurrentIndex(std::clamp(speed->currentIndex() + step, 0, speed->count() - 1));
        });
    };
    shifter(u"Slower"_s, Qt::Key_Less, -1);
    shifter(u"Faster"_s, Qt::Key_Greater, 1);
    addToTitleBar(speed);

    auto* sound = new SoundPlayer(project_, current_, this);
    auto* mute = new QAction(u"Mute"_s, this);
    mute->setCheckable(true);
    mute->setShortcut(Qt::CTRL | Qt::SHIFT | Qt::Key_M);
    connect(mute, &QAction::toggled, sound, &SoundPlayer::setMuted);
    commands.add(u"Play"_s, mute);
}

void Player::showInspection() {
    matrix_->setGraph(current_.explanation().graph);
    channels_->setExplanation(current_.explanation());
    if (!current_.isInspecting()) {
        matrix_->setVisible(controls_->overlays().graph && !current_.explanation().graph.weights.empty());
        channels_->setVisible(!current_.explanation().channels.empty());
        showInputs();
    }
    showHands();
    showFlow();
    for (StreamView* view : views_ + furtherViews_ + inputViews_ + sideViews_)
        view->setOverlays(controls_->overlays());
}

void Player::showHands() {
    const OpenStream* skeleton = controls_->showsHands() ? current_.stream(skeletonKindName) : nullptr;
    if (hands_ == nullptr && skeleton == nullptr) return;
    if (hands_ == nullptr)
        stage_->group(Stage::Group::Spaces).addWidget(hands_ = new StreamView(handsSceneKind(), project_, current_));
    hands_->setVisible(skeleton != nullptr);
    const OpenStream wanted = skeleton != nullptr ? *skeleton : OpenStream();
    if (hands_->stream() != wanted.stream) hands_->showStream(wanted);
}

void Player::showSideViews() {
    QList<StreamView*> spare = std::exchange(sideViews_, {});
    for (const SideView& side : current_.sideViews())
        sideViews_.emplaceBack(takeOrMake(spare, side.stream.info.kind))
            ->showStream(side.stream, side.title, side.explanation);
    qDeleteAll(spare);
    showInspection();
}

StreamView* Player::takeOrMake(QList<StreamView*>& spare, const QString& kindName) {
    if (const auto fitting = std::ranges::find(std::as_const(spare), kindName, &StreamView::kind);
        fitting != spare.cend())
        return spare.takeAt(fitting - spare.cbegin());
    const SceneKind& kind = sceneKinds().get(kindName);
    auto* view = new StreamView(kind, project_, current_);
    stage_->group(kind.isPicture ? Stage::Group::Pictures : Stage::Group::Spaces).addWidget(view);
    view->setOverlays(controls_->overlays());
    view->show();
    return view;
}

void Player::showInputs() {
    const Inspection& inspection = current_.inspection();
    const QList<InputView> inputs = controls_->showsInputs() ? inspection.inputs : QList<InputView>();
    while (inputViews_.size() > inputs.size())
        delete inputViews_.takeLast();
    for (qsizetype index = 0; index < inputs.size(); ++index) {
        // On the clock of its stream, but under a title, so that it takes no attention.
        const QList<StreamInfo>& streams = current_.clip()->streams;
        const StreamInfo info = *std::ranges::find(streams, inspection.inputKind, &StreamInfo::kind);
        if (index == inputViews_.size()) {
            QSplitter& spaces = stage_->group(Stage::Group::Spaces);
            spaces.insertWidget(spaces.indexOf(matrix_), inputViews_.emplaceBack(new StreamView(
                                                             sceneKinds().get(info.kind), project_, current_)));
            inputViews_.last()->show();
        }
        inputViews_[index]->showStream({.info = info, .stream = inputs[index].stream}, inputs[index].title);
    }
}

void Player::showFlow() {
    StreamView* view = *std::ranges::find(views_, flowKindName, &StreamView::kind);
    const bool wanted =
        flow_.stream && (controls_->overlays().flow != FlowStyle::Hidden || current_.stream(videoKindName) == nullptr);
    view->setVisible(wanted);
    // A view that is hidden has no stream, and so computes nothing.
    if (view->stream() != (wanted ? flow_.stream : nullptr)) view->showStream(wanted ? flow_ : OpenStream());
    stage_->arrange();
}

void Player::showFurtherStreams() {
    QList<StreamView*> spare = std::exchange(furtherViews_, {});
    for (const OpenStream& stream : current_.streams()) {
        if (&stream == current_.stream(stream.info.kind)) continue;
        furtherViews_.emplaceBack(takeOrMake(spare, stream.info.kind))->showStream(stream, stream.info.role);
    }
    qDeleteAll(spare);
}

void Player::showStreams() {
    for (StreamView* view : std::as_const(views_)) {
        if (view->kind() == flowKindName) continue;
        const OpenStream* stream = current_.stream(view->kind());
        view->setVisible(stream != nullptr);
        view->showStream(stream != nullptr ? *stream : OpenStream());
    }
    showFurtherStreams();
    flow_ = {};
    for (const QLatin1StringView kind : {videoKindName, flowKindName})
        if (const OpenStream* source = current_.stream(kind))
            flow_ = {.info = source->info, .stream = flowOf(*source->stream)};
    empty_->setVisible(current_.streams().isEmpty());
    showHands();
    showFlow();
    if (project_.isLoaded() && project_.catalog().clips().isEmpty())
        empty_->setText(u"This project has no clips yet. Drop recordings here, or choose Import."_s);
    else if (current_.clip() != nullptr && current_.problem().isEmpty())
        empty_->setText(
            u"This clip has no recording yet. Import one of its name, and it joins its labels and scores."_s);
    else
        empty_->setText(current_.problem().isEmpty() ? u"No clip is in view."_s : current_.problem());
}

} // namespace kinelens
