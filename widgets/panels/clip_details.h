#pragma once

#include "widgets/common/panel.h"
#include "widgets/state/current_clip.h"

class QComboBox;
class QLabel;

namespace kinelens {

class ScoreBars;

/// The current clip's label, scores, attributes and history.
class ClipDetails : public Panel {
    Q_OBJECT

public:
    ClipDetails(OpenProject& project, CurrentClip& current);

    /// Moves the keyboard to the label. With `start`, that replaces its text.
    void editLabel(const QString& start = {});
    /// Takes what was typed, if anything was.
    void commitLabel();

Q_SIGNALS:
    void labelChosen(const QString& className);
    void editingEnded();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void setUpLabelBox();
    void showLabel();
    void showScores();
    void showAttributes();
    void showHistory();

    OpenProject& project_;
    CurrentClip& current_;
    QLabel* id_;
    QComboBox* label_;
    QLabel* scoresTitle_;
    ScoreBars* scores_;
    QLabel* attributes_;
    QLabel* history_;
    QStringList listedClasses_;
    bool edited_ = false; ///< The box holds what somebody is typing, not the clip's label.
};

} // namespace kinelens
