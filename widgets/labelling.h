#pragma once

#include "widgets/common/commands.h"
#include "widgets/panels/clip_browser.h"
#include "widgets/panels/clip_details.h"

#include <QUndoStack>

namespace kinelens {

/// Turns keys and the label box into undoable edits of the selected clips.
class Labelling : public QObject {
public:
    Labelling(OpenProject& project, ClipBrowser& browser, ClipDetails& details, const Commands& commands,
              QObject* parent);

private:
    void label(const QString& className);
    void nameNumberKeys();

    OpenProject& project_;
    ClipBrowser& browser_;
    QUndoStack undo_;
    QList<QAction*> numberKeys_;
};

} // namespace kinelens
