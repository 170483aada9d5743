#pragma once

#include "widgets/common/panel.h"
#include "widgets/state/editor.h"

class QComboBox;
class QLabel;

namespace kinelens {

class RemarksForm;
class ScoreBars;

/// The label, remarks and scores of the current clip or its selected interval, and the clip's
/// attributes and history.
class ClipDetails : public Panel {
    Q_OBJECT

public:
    explicit ClipDetails(Editor& editor);

    RemarksForm& remarks() const { return *remarks_; }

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
    QString describeOrigin() const;
    void showScores();
    void showAttributes();
    void showHistory();

    OpenProject& project_;
    CurrentClip& current_;
    QLabel* id_;
    QComboBox* label_;
    QLabel* origin_;
    RemarksForm* remarks_;
    QLabel* scoresTitle_;
    ScoreBars* scores_;
    QLabel* attributes_;
    QLabel* history_;
    QStringList listedClasses_;
    bool edited_ = false; ///< The box holds what somebody is typing, not the clip's label.
};

} // namespace kinelens
