#pragma once

#include "widgets/annotate/marking.h"
#include "widgets/common/commands.h"
#include "widgets/panels/clip_browser.h"
#include "widgets/panels/clip_details.h"

namespace kinelens {

/// Turns keys and the label box into edits of the selected interval, or else of the selected clips.
class Labelling : public QObject {
public:
    Labelling(Editor& editor, Marking& marking, ClipBrowser& browser, ClipDetails& details, const Commands& commands);

private:
    void addUndo();
    void addDialogs();
    void label(const QString& className);
    void confirm();
    void listClassKeys();
    /// Brings its clip and interval into view.
    void reveal(const Change& change);

    Editor& editor_;
    Marking& marking_;
    ClipBrowser& browser_;
    const Commands& commands_;
    QMap<QString, ActionClass> keys_;
    QList<QAction*> keyActions_;
    bool isRemovingIntervals_ = false; ///< So that one Delete too many leaves the clip's label alone.
};

} // namespace kinelens
