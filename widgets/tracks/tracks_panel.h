#pragma once

#include "core/skeleton/corrections.h"
#include "widgets/common/commands.h"
#include "widgets/common/panel.h"
#include "widgets/state/editor.h"

class QComboBox;
class QLabel;

namespace kinelens {

class BackgroundWork;
class TrackRows;

/// Corrects who is who in the current clip's skeleton. While it shows, joints can be dragged in the video.
class TracksPanel : public Panel {
    Q_OBJECT

public:
    TracksPanel(Editor& editor, BackgroundWork& work, const Commands& commands);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void addButton(QAction* action, const QString& text);
    void addCorrection(const Commands& commands, Correction::Kind kind, const QString& text, const QString& help,
                       Qt::Key key);
    void listSkeletons();
    void load();
    void showChoice();
    void correct(Correction::Kind kind);
    void showNextDoubt();

    Editor& editor_;
    CurrentClip& current_;
    TrackRows* rows_;
    QComboBox* skeletons_;
    QLabel* hint_;
    QMap<Correction::Kind, QAction*> corrections_;
    QAction* nextDoubt_ = nullptr;
    QString shownClip_;
    int loads_ = 0;
};

} // namespace kinelens
