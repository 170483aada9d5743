#include "widgets/panels/stage.h"

namespace kinelens {

Stage::Stage() {
    addWidget(&group(Group::Pictures));
    addWidget(&group(Group::Spaces));
}

void Stage::arrange() {
    constexpr int plenty = 10'000; // more than any screen, so that all shrink in proportion
    QList<const QWidget*> shown;
    QList<int> shares;
    for (const Group which : {Group::Pictures, Group::Spaces}) {
        QSplitter& views = group(which);
        const qsizetype before = shown.size();
        for (int index = 0; index < views.count(); ++index)
            if (!views.widget(index)->isHidden()) shown << views.widget(index);
        views.setVisible(shown.size() > before);
        shares << plenty * static_cast<int>(shown.size() - before);
    }
    if (std::exchange(shown_, shown) == shown) return;
    setOrientation(shown.size() > 2 ? Qt::Vertical : Qt::Horizontal);
    setSizes(shown.size() > 2 ? QList{plenty, plenty} : shares);
    for (QSplitter* views : groups_)
        views->setSizes(QList<int>(views->count(), plenty));
}

} // namespace kinelens
