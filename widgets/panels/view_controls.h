#pragma once

#include "viz/scene.h"
#include "widgets/common/commands.h"
#include "widgets/state/current_clip.h"

#include <QWidget>

class QComboBox;

namespace kinelens {

/// Chooses the layer whose attention shows, and what is drawn beside the clip.
class ViewControls : public QWidget {
    Q_OBJECT

public:
    ViewControls(CurrentClip& current, const Commands& commands);

    Overlays overlays() const;
    bool showsInputs() const { return inputs_->isChecked(); }
    bool showsHands() const { return hands_->isChecked(); }

Q_SIGNALS:
    void changed();

private:
    QAction* addSwitch(const Commands& commands, const QString& name, const QString& text, QKeyCombination key);
    void addFlowChoice(const Commands& commands);
    void listLayers();
    void offerWhatApplies();

    CurrentClip& current_;
    QComboBox* layers_;
    QAction* graph_;
    QAction* trails_;
    QAction* hands_;
    QAction* filters_;
    QAction* inputs_;
    QAction* heat_;
    QAction* skeleton_;
    QComboBox* flow_;
    bool flowWasChosen_ = false;
};

} // namespace kinelens
