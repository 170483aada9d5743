#pragma once

#include "widgets/common/panel.h"
#include "widgets/panels/clip_browser.h"

class QListView;

namespace kinelens {

/// The table's clips as looping pictures, with the same selection, so that many can be labelled at once.
class ClipGrid : public Panel {
public:
    ClipGrid(OpenProject& project, ClipBrowser& browser);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    ClipBrowser& browser_;
    QListView* view_;
    Thumbnails loops_;
    QTimer ticks_;
    int tick_ = 0;
};

} // namespace kinelens
