#pragma once

#include "widgets/common/banner.h"
#include "widgets/common/commands.h"
#include "widgets/panels/clip_browser.h"
#include "widgets/state/editor.h"

namespace kinelens {

/// The commands for labelling with a model's help, or blind to it.
class Reviewing : public QObject {
    Q_OBJECT

public:
    Reviewing(Editor& editor, ClipBrowser& browser, Banner& banner, const Commands& commands);

    /// What a chart's bar or cell stands for: clips, or the takes that hold a run's intervals.
    void showChosen(const QString& query);
    /// Likewise, for samples by name.
    void showListed(const QStringList& samples, const QString& first);

Q_SIGNALS:
    void intervalsProposed();

private:
    /// Says so, and gives nothing, if there is none.
    QString chosenRun();
    void showPiece(const Piece& piece);
    void propose();
    void showQueue();
    void addBlindMode(const Commands& commands, const QList<QAction*>& disabled);

    Editor& editor_;
    OpenProject& project_;
    ClipBrowser& browser_;
    Banner& banner_;
};

} // namespace kinelens
