#include "widgets/panels/view_controls.h"

#include "core/flow/flow_stream.h"
#include "core/skeleton/recorded_skeletons.h"
#include "core/video/video_stream.h"
#include "widgets/common/plain_text.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QToolButton>

namespace kinelens {

ViewControls::ViewControls(CurrentClip& current, const Commands& commands)
    : current_(current), layers_(new QComboBox), flow_(new QComboBox) {
    layers_->setObjectName(u"layer"_s);
    layers_->setAccessibleName(u"Layer"_s);
    layers_->setFocusPolicy(Qt::TabFocus);
    layers_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    layers_->setMinimumContentsLength(8);
    layers_->setEnabled(false);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(quietLabel(u"Attention of"_s));
    layers_->setMaximumWidth(36 * fontMetrics().averageCharWidth() + 40);
    layout->addWidget(layers_, 1);
    layout->addStretch();
    graph_ = addSwitch(commands, u"Graph"_s, u"Show the graph"_s, Qt::CTRL | Qt::Key_G);
    trails_ = addSwitch(commands, u"Trails"_s, u"Show the joints' trails"_s, Qt::CTRL | Qt::Key_J);
    hands_ = addSwitch(commands, u"Hands"_s, u"Show a close-up of the hands"_s, Qt::CTRL | Qt::SHIFT | Qt::Key_H);
    filters_ = addSwitch(commands, u"Filters"_s, u"Show the noise filters"_s, Qt::CTRL | Qt::Key_D);
    inputs_ = addSwitch(commands, u"Input"_s, u"Show the preprocessed and rotated input"_s, Qt::CTRL | Qt::Key_P);
    heat_ = addSwitch(commands, u"Heat"_s, u"Show Grad-CAM over the pictures"_s, Qt::CTRL | Qt::Key_H);
    skeleton_ = addSwitch(commands, u"Pose"_s, u"Show the skeleton over the video"_s, Qt::CTRL | Qt::Key_B);
    heat_->setChecked(true);
    skeleton_->setChecked(true);
    addFlowChoice(commands);
    for (const QString& name : {u"input"_s, u"heat"_s, u"pose"_s, u"flow"_s})
        findChild<QWidget*>(name)->hide();

    const auto choose = [this](int index) {
        if (index >= 0 && index < layers_->count()) current_.chooseLayer(layers_->itemText(index));
    };
    connect(layers_, &QComboBox::activated, this, choose);
    commands.add(u"View"_s, u"Previous layer"_s, {Qt::Key_BracketLeft}, this,
                 [=, this] { choose(layers_->currentIndex() - 1); });
    commands.add(u"View"_s, u"Next layer"_s, {Qt::Key_BracketRight}, this,
                 [=, this] { choose(layers_->currentIndex() + 1); });
    connect(&current, &CurrentClip::inspectionChanged, this, &ViewControls::listLayers);
    connect(&current, &CurrentClip::streamsArrived, this, &ViewControls::offerWhatApplies);
}

Overlays ViewControls::overlays() const {
    return {.graph = graph_->isChecked(),
            .trails = trails_->isChecked(),
            .filters = filters_->isChecked(),
            .heat = heat_->isChecked(),
            .skeleton = skeleton_->isChecked(),
            .flow = static_cast<FlowStyle>(flow_->currentIndex())};
}

void ViewControls::addFlowChoice(const Commands& commands) {
    flow_->setObjectName(u"flow"_s);
    flow_->setAccessibleName(u"Flow"_s);
    flow_->setToolTip(
        u"Optical flow: in the wheel's colours, as arrows over the video, or as a network gets it (Ctrl+L)"_s);
    flow_->setFocusPolicy(Qt::TabFocus);
    flow_->addItems({u"No flow"_s, u"Flow colours"_s, u"Flow arrows"_s, u"Flow input"_s});
    layout()->addWidget(flow_);
    const auto choose = [this](int index) {
        flowWasChosen_ = true;
        flow_->setCurrentIndex(index % flow_->count());
        Q_EMIT changed();
    };
    connect(flow_, &QComboBox::activated, this, choose);
    commands.add(u"View"_s, u"Next view of the flow"_s, {Qt::CTRL | Qt::Key_L}, this,
                 [=, this] { choose(flow_->currentIndex() + 1); });
}

QAction* ViewControls::addSwitch(const Commands& commands, const QString& name, const QString& text,
                                 QKeyCombination key) {
    QAction* action = commands.add(u"View"_s, text, {key}, this, [this] { Q_EMIT changed(); });
    action->setCheckable(true);
    action->setIconText(name);
    action->setToolTip(u"%1 (%2)"_s.arg(text, action->shortcut().toString(QKeySequence::NativeText)));
    auto* button = new QToolButton;
    button->setObjectName(name.toLower());
    button->setDefaultAction(action);
    layout()->addWidget(button);
    return action;
}

void ViewControls::offerWhatApplies() {
    if (current_.streams().isEmpty()) return;
    const auto applies = [&](bool Overlays::* overlay) {
        return std::ranges::any_of(current_.streams(), [&](const OpenStream& stream) {
            return sceneKinds().get(stream.info.kind).overlays.contains(overlay);
        });
    };
    findChild<QWidget*>(u"trails"_s)->setVisible(applies(&Overlays::trails));
    findChild<QWidget*>(u"filters"_s)->setVisible(applies(&Overlays::filters));
    findChild<QWidget*>(u"graph"_s)->setVisible(applies(&Overlays::graph));
    const auto has = [&](const QString& kind) { return current_.stream(kind) != nullptr; };
    findChild<QWidget*>(u"hands"_s)->setVisible(has(skeletonKindName));
    findChild<QWidget*>(u"pose"_s)->setVisible(has(videoKindName) && has(skeletonKindName));
    flow_->setVisible(has(videoKindName) || has(flowKindName));
    if (current_.isInspecting()) return;
    findChild<QWidget*>(u"input"_s)->setVisible(!current_.inspection().inputs.isEmpty());
    findChild<QWidget*>(u"heat"_s)->setVisible(!current_.explanation().partSpans.empty());
    // Until the user chooses, a run that looks at flow shows it.
    if (!flowWasChosen_ && flow_->currentIndex() == 0 && current_.explanation().input[u"input"] == flowKindName) {
        flow_->setCurrentIndex(static_cast<int>(FlowStyle::Input));
        Q_EMIT changed();
    }
}

void ViewControls::listLayers() {
    // Between two clips there are none for a moment, and the list should not flicker.
    if (current_.isInspecting()) return;
    layers_->clear();
    for (const Explanation& layer : current_.inspection().layers)
        layers_->addItem(layer.title);
    layers_->setCurrentText(current_.explanation().title);
    layers_->setEnabled(layers_->count() > 0);
    offerWhatApplies();
}

} // namespace kinelens
