#pragma once

#include "widgets/common/panel.h"
#include "widgets/why/side_by_side.h"

class QComboBox;
class QLabel;
class QLineEdit;
class QMenu;

namespace kinelens {

class AreaPad;
class ScoreBars;

/// Questions to the run about the clip in view: its evidence for a class, and its scores with something hidden.
class ProbePanel : public Panel {
    Q_OBJECT

public:
    ProbePanel(OpenProject& project, CurrentClip& current);

    /// While it is not, the views show the clip alone and whole, with attention.
    void setActive(bool active);

private:
    void listClasses();
    void listHideable(QMenu* menu);
    void addHidden(const QString& item);
    void ask();
    void describe();
    void scoreHidden();
    void loadPad();

    OpenProject& project_;
    CurrentClip& current_;
    SideBySide sideBySide_{project_, current_};
    QComboBox* for_;
    QComboBox* against_;
    QComboBox* beside_;
    QLineEdit* hidden_;
    QLabel* note_;
    ScoreBars* scores_;
    AreaPad* pad_;
    QTimer typingPause_;
    QString problem_;
    std::shared_ptr<Job> job_;
    int ticket_ = 0;
    bool active_ = false;
};

} // namespace kinelens
