#pragma once

#include "plugins/include/kinelens/plugin.h"
#include "plugins/plugin_file.h"
#include "widgets/reviewing.h"

namespace kinelens {

/// Holds a plugin's widget, which is made when it is first shown, or says why there is none.
class PluginPanel : public QWidget, plugin::Workbench {
public:
    PluginPanel(const PluginFile& plugin, OpenProject& project, Reviewing& reviewing);
    ~PluginPanel() override;

protected:
    void showEvent(QShowEvent* event) override;

private:
    QList<plugin::Clip> clips() const override;
    void showClips(const QStringList& clipIds) override;
    void onChange(QObject* owner, const std::function<void()>& callback) override;

    const PluginFile& plugin_;
    OpenProject& project_;
    Reviewing& reviewing_;
    QWidget* widget_ = nullptr;
};

} // namespace kinelens
