#pragma once

#include "widgets/annotate/marking.h"
#include "widgets/common/commands.h"
#include "widgets/common/panel.h"

namespace kinelens {

class TierView;

/// The tiers, with the commands that act on them and a line that says what the keys would do now.
class TierPanel : public Panel {
    Q_OBJECT

public:
    TierPanel(Editor& editor, Marking& marking, const Commands& commands);

Q_SIGNALS:
    /// One of its commands was used, so it should be in view.
    void wanted();

private:
    QAction* add(const QString& text, const QList<QKeySequence>& keys, const std::function<void()>& run);
    void addButton(QAction* action, const QString& text);
    void addMarkingCommands();
    void addViewCommands();
    void askForTier();
    QString hint() const;

    Editor& editor_;
    Marking& marking_;
    const Commands& commands_;
    TierView* view_;
};

} // namespace kinelens
