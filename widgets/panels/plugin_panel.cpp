#include "widgets/panels/plugin_panel.h"

#include "widgets/common/plain_text.h"

#include <QBoxLayout>

namespace kinelens {

PluginPanel::PluginPanel(const PluginFile& plugin, OpenProject& project, Reviewing& reviewing)
    : plugin_(plugin), project_(project), reviewing_(reviewing) {
    (new QVBoxLayout(this))->setContentsMargins({});
}

PluginPanel::~PluginPanel() {
    delete widget_; // while its workbench is whole
}

void PluginPanel::showEvent(QShowEvent* /*event*/) {
    if (widget_ != nullptr) return;
    const auto made = attempt([&] { return plugin_.as<plugin::Panel>().createWidget(*this); });
    widget_ = made.value_or(nullptr);
    if (widget_ == nullptr)
        widget_ = plainLabel(made ? u"The plugin made no widget."_s : made.error().message, Wrap::Yes);
    layout()->addWidget(widget_);
    widget_->show();
}

QList<plugin::Clip> PluginPanel::clips() const {
    const Catalog& catalog = project_.catalog();
    const RunResults* results = project_.run() != nullptr ? project_.run()->results.get() : nullptr;
    QList<plugin::Clip> all;
    all.reserve(catalog.clips().size());
    for (const Clip& clip : catalog.clips()) {
        plugin::Clip& given = all.emplaceBack(plugin::Clip{clip.id, catalog.className(clip.label), clip.attributes});
        if (const RunResults::Answer* answer = results != nullptr ? results->answer(clip.id) : nullptr) {
            given.prediction = results->predictedClass(*answer).name;
            given.confidence = answer->confidence;
            given.isTestClip = answer->part == Part::Test;
        }
    }
    return all;
}

void PluginPanel::showClips(const QStringList& clipIds) {
    if (!clipIds.isEmpty()) reviewing_.showListed(clipIds, clipIds.first());
}

void PluginPanel::onChange(QObject* owner, const std::function<void()>& callback) {
    for (const auto signal : {&OpenProject::clipsChanged, &OpenProject::labelsChanged})
        connect(&project_, signal, owner, [this, callback] {
            if (const auto called = attempt(callback); !called)
                Q_EMIT project_.failed(plugin_.title() + u": "_s + called.error().message);
        });
}

} // namespace kinelens
